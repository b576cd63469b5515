"""Whether a hard margin exists, which libsvm would search for without end."""

from itertools import combinations

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.learn.vectors.space import is_dense, learn_space

from .settings import SvmSettings

_MOST_KERNEL_ROWS = 1500  # beyond this the solver's own limit has to tell
_INFEASIBLE = 2  # a status of linprog


def inseparable_pair(
    points: Matrix, codes: Ints, settings: SvmSettings, gamma: float
) -> tuple[int, int] | None:
    """A pair of classes that the kernel cannot part, or None if there is none to be found."""
    for pair in combinations(range(codes.max() + 1), 2):
        rows = np.flatnonzero(np.isin(codes, pair))
        if not _can_part(
            points[rows], np.where(codes[rows] == pair[1], 1.0, -1.0), settings, gamma
        ):
            return pair
    return None


def _can_part(points: Matrix, sides: Floats, settings: SvmSettings, gamma: float) -> bool:
    from scipy import sparse
    from scipy.optimize import linprog
    from sklearn.metrics.pairwise import polynomial_kernel

    if settings.kernel == "rbf":  # it parts any points that differ
        rows = (
            points
            if is_dense(points)
            else points @ np.random.default_rng(0).random((points.shape[1], 2))
        )
        return not set(map(tuple, rows[sides > 0])) & set(map(tuple, rows[sides < 0]))
    if settings.kernel == "poly":
        if len(sides) > _MOST_KERNEL_ROWS:
            return True
        kernel = polynomial_kernel(
            points, degree=settings.degree, gamma=gamma, coef0=settings.coef0
        )
        strengths, directions = np.linalg.eigh(kernel)
        points = directions[:, abs(strengths) > 1e-12 * abs(strengths).max()]
    elif is_dense(points):  # each feature to one scale, for the solver's tolerances
        points = learn_space(points, "minmax").transform(points)
    # Some w and b must put every row at least 1 on its own side.
    signed = sparse.diags(-sides) @ sparse.hstack(
        [sparse.csr_matrix(points), np.ones((len(sides), 1))]
    )
    return bool(
        linprog(np.zeros(signed.shape[1]), signed, -np.ones(len(sides)), bounds=(None, None)).status
        != _INFEASIBLE
    )
