"""Support vector regression, checked against the conditions of its optimum.

It minimizes ½‖w‖² + C × Σ max(0, |value − f(x)| − ε). Each row is two hinges, one for each wall of
the tube, so the classifier's solvers serve: the interior point method for dense rows without a
kernel, and otherwise libsvm first.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.errors import UnsolvedError
from explorer.core.progress import Progress, unwatched
from explorer.learn.solvers.basis import basis_of
from explorer.learn.solvers.hinge import HingeProblem
from explorer.learn.solvers.kernels import KernelFunction
from explorer.learn.solvers.linear_svm import middle_intercept
from explorer.learn.solvers.one_against_one import (
    LAST_LIMIT,
    MOST_LIBSVM_ROWS,
    USUAL_LIMIT,
    fit_within,
    is_plain_linear,
)
from explorer.learn.solvers.working_set import solve_hinge

# How far a prediction may miss the optimality conditions, as a share of the values' deviation.
_TUBE_FINE, _TUBE_COARSE = 1e-5, 1e-3
_MOST_FINE_ROWS = 3000


@dataclass(frozen=True, eq=False)
class Tube:
    """The prediction is Σ weight × kernel(row, x) + intercept."""

    support: Ints  # indices of rows, ascending
    weights: Floats  # from −C to C; above 0 for a row that pulls the prediction up
    intercept: float
    normal: Floats | None = None  # w, for dense rows and no kernel; the sum would lose its digits

    def values(self, kernel: KernelFunction, points: Matrix, queries: Matrix) -> Floats:
        """`points` are the rows that it was fitted to."""
        if self.normal is not None:
            return np.asarray(queries @ self.normal + self.intercept)
        if not len(self.support):
            return np.full(queries.shape[0], self.intercept)
        return kernel.sums(queries, points[self.support], self.weights, unwatched) + self.intercept


def tube_rows(kernel: str, points: Matrix, seed: int) -> Ints:
    """All rows or, of too many for libsvm, a sample."""
    count = points.shape[0]
    if count <= MOST_LIBSVM_ROWS or is_plain_linear(kernel, points):
        return np.arange(count)
    return np.sort(np.random.default_rng(seed).choice(count, MOST_LIBSVM_ROWS, replace=False))


def solve_tube(
    points: Matrix,
    values: Floats,
    kernel: KernelFunction,
    C: float,
    epsilon: float,
    progress: Progress = unwatched,
    fit: Callable[[Any, int, Matrix, Floats], Any] = fit_within,
) -> Tube:
    """The optimum for a finite C. `fit` does what `fit_within` does, perhaps in another process.

    Raises:
        UnsolvedError: No solver reached the optimum.
    """
    plain, middle = is_plain_linear(kernel.name, points), float(values.min() + values.max()) / 2
    if np.ptp(values) <= 2 * epsilon:  # a level tube holds every row
        return Tube(
            np.empty(0, np.intp), np.empty(0), middle, np.zeros(points.shape[1]) if plain else None
        )
    # The same problem in units of the values' deviation, so that one tolerance suits any values.
    centre, unit = float(np.median(values)), float(values.std())
    values, C, epsilon = (values - centre) / unit, C / unit, epsilon / unit
    if plain:
        tube = _linear_tube(points, values, C, epsilon, progress)
    else:
        tube = _kernel_tube(points, values, kernel, C, epsilon, progress, fit)
    normal = None if tube.normal is None else tube.normal * unit
    return Tube(tube.support, tube.weights * unit, tube.intercept * unit + centre, normal)


def _linear_tube(
    points: Floats, values: Floats, C: float, epsilon: float, progress: Progress
) -> Tube:
    basis, sides = basis_of(points), np.repeat([1.0, -1.0], len(values))
    terms = np.vstack([np.tile(basis.features.T, 2) * sides, sides])
    targets, costs = sides * np.tile(values, 2) - epsilon, np.ones(len(sides))
    v, shares = solve_hinge(
        HingeProblem(terms, targets, costs, np.append(basis.penalties / C, 0)), progress
    )
    b = middle_intercept(sides * targets - np.tile(basis.features @ v[:-1], 2), sides, costs)
    w, weights = basis.weights(v[:-1]), C * (shares * sides).reshape(2, -1).sum(axis=0)
    support = np.flatnonzero(weights)
    return Tube(support, weights[support], float(b - w @ basis.centre), w)


def _kernel_tube(
    points: Matrix,
    values: Floats,
    kernel: KernelFunction,
    C: float,
    epsilon: float,
    progress: Progress,
    fit: Callable[[Any, int, Matrix, Floats], Any],
) -> Tube:
    from sklearn.svm import SVR

    def miss(tube: Tube) -> float:
        """By how much it fails the Karush-Kuhn-Tucker conditions, in double precision."""
        above, weights = values - tube.values(kernel, points, points), np.zeros(len(values))
        weights[tube.support] = tube.weights
        # A row that could pull harder must not be outside the tube, nor one that pulls inside it.
        slack = [(side * above - epsilon)[side * weights < C * (1 - 1e-9)] for side in (1, -1)]
        idle = epsilon - np.sign(tube.weights) * above[tube.support]
        return float(np.concatenate([*slack, idle]).max(initial=0))

    precision = _TUBE_FINE if len(values) <= _MOST_FINE_ROWS else _TUBE_COARSE
    own = {"gamma": kernel.gamma, "degree": kernel.degree, "coef0": kernel.coef0}
    svr = SVR(kernel=kernel.name, C=C, epsilon=epsilon, tol=precision / 10, **own)
    for limit in (USUAL_LIMIT // 4, LAST_LIMIT):
        progress(0)
        drafts = []
        try:
            svr = fit(svr, limit, points, values)
            duals = (
                svr.dual_coef_
                if isinstance(svr.dual_coef_, np.ndarray)
                else svr.dual_coef_.toarray()
            )
            drafts.append(Tube(svr.support_, duals[0], float(svr.intercept_[0])))
        except ValueError as error:
            if "not finite" not in str(error):
                raise
        if drafts and miss(drafts[0]) <= precision:
            return drafts[0]
        has_features = limit < LAST_LIMIT and not (kernel.name == "poly" and kernel.coef0 < 0)
        if has_features and (features := kernel.features(points, progress)) is not None:
            drafts.append(
                replace(_linear_tube(features, values, C, epsilon, progress), normal=None)
            )
            if miss(drafts[-1]) > _TUBE_COARSE:
                raise UnsolvedError("Rounding errors in the kernel's values hide the best curve.")
        if drafts and miss(drafts[-1]) <= _TUBE_COARSE:
            return drafts[-1]
    raise UnsolvedError("The solver is too slow on these rows to reach the best curve.")
