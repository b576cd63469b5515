"""From nearly the optimum of a `HingeProblem` to the optimum itself.

If it is known which rows lie on the margin, the optimality conditions are linear equations.
"""

import numpy as np

from explorer.core.arrays import Bools, Floats
from explorer.learn.solvers.hinge import TOLERANCE, HingeProblem

_MOST_GUESSES = 3
_NEGLIGIBLE = 1e-12  # a singular value or a curvature, beside 1


def exact_solution(
    problem: HingeProblem, v: Floats, alphas: Floats
) -> tuple[Floats, Floats] | None:
    """The optimal v and α, or None if the given ones were not near enough to lead to them.

    The first guess is that the rows whose α is strictly between its bounds lie on the margin.
    """
    costs, unit = problem.costs, alphas.max()
    if not unit:
        return None
    free = (alphas > 0) & (alphas < costs)
    for _ in range(_MOST_GUESSES):
        exact, wanted = _on_margin(problem, v, alphas, free, unit)
        # A row can be on the margin and yet have α at one of its bounds.
        rounding = TOLERANCE / 10 * np.minimum(costs, unit)
        alphas = np.where(wanted < rounding, 0, np.where(wanted > costs - rounding, costs, wanted))
        if problem.is_optimal(exact, alphas):
            return exact, alphas
        free = (free & (abs(wanted - alphas) <= rounding)) | problem.misplaced(exact, alphas)
    return None


def _on_margin(
    problem: HingeProblem, v: Floats, alphas: Floats, free: Bools, unit: float
) -> tuple[Floats, Floats]:
    """The nearest solution with the `free` rows on the margin, whose α may leave their bounds.

    `unit` is the size of the largest α.
    """
    # In these units no penalty is above 1, so one threshold serves to tell the ranks.
    scales = np.maximum(problem.penalties / unit, 1) ** -0.5
    penalties = problem.penalties / unit * scales**2
    terms = problem.terms[:, free] * scales[:, None]
    left, lengths, right = np.linalg.svd(terms, full_matrices=int(free.sum()) < len(v))
    rank = np.count_nonzero(lengths > _NEGLIGIBLE * lengths.max(initial=0))
    held, loose, inverse = left[:, :rank], left[:, rank:], right[:rank].T / lengths[:rank]

    def imbalance(v: Floats) -> Floats:
        return np.asarray(scales * (problem.terms @ alphas - problem.penalties * v) / unit)

    # Put the free rows on the margin, minimize in the directions left, and balance with their α.
    v = v + scales * (held @ (problem.shortfalls(v)[free] @ inverse))
    curvatures, axes = np.linalg.eigh(loose.T * penalties @ loose)
    curved = loose @ axes[:, curvatures > _NEGLIGIBLE]
    v = v + scales * (curved @ (imbalance(v) @ curved / curvatures[curvatures > _NEGLIGIBLE]))
    balanced = alphas.copy()
    balanced[free] -= unit * (inverse @ (held.T @ imbalance(v)))
    return v, balanced
