"""The exact linear support vector machine between two classes of dense rows."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.errors import UnsolvedError
from explorer.core.progress import Progress, unwatched
from explorer.learn.solvers.basis import basis_of
from explorer.learn.solvers.hinge import HingeProblem
from explorer.learn.solvers.working_set import solve_hinge

# It stands for none. Classes that are less than about 1e-9 deviations apart then count as touching.
_LEAST_PENALTY = 1e-18


class InseparableError(UnsolvedError):
    """A hard margin was asked for, and no plane separates the classes."""

    pair = (0, 1)  # the classes, where there are more


@dataclass(frozen=True, eq=False)
class LinearSvm:
    """The decision value is `w @ x + b`, and `w` is the sum of α × side × row."""

    w: Floats
    b: float
    alphas: Floats  # per row, from 0 to its cost


def linear_svm(
    points: Floats, sides: Floats, costs: Floats, progress: Progress = unwatched
) -> LinearSvm:
    """Minimizes ½‖w‖² + Σ cost × max(0, 1 − side × (w · x + b)).

    Where several b are optimal it takes the middle one, as libsvm does. Where several sets of
    multipliers are, as for repeated rows, all the rows that can take a share do, unless w is 0.

    Args:
        points: (rows, features), in any units.
        sides: −1 or 1 for each row; both occur.
        costs: C for each row. If they are infinite, the margin is hard.

    Raises:
        InseparableError: There is no hard margin.
        UnsolvedError: The optimum could not be proved.
    """
    basis = basis_of(points)
    terms = np.vstack([basis.features.T * sides, sides])
    problem = HingeProblem(terms, np.ones(len(sides)), costs, np.append(basis.penalties, 0))
    if np.isinf(costs).any():
        problem = replace(problem, costs=np.full(len(sides), _hard_cost(problem, progress)))
    # Where no w · x can reach 0.1, smaller costs only shrink α and w in proportion. Solving at
    # that size keeps w's digits, which would be lost beside a b of ±1.
    reach = problem.costs.sum() * (basis.features**2 @ basis.spreads**2).max()
    shrink = min(10 * reach, 1.0) or 1.0
    unit = problem.costs.max()
    problem = replace(
        problem, costs=problem.costs / unit, penalties=problem.penalties * shrink / unit
    )
    v, shares = solve_hinge(problem, progress)
    if _has_no_direction(problem, shares):
        v, shares = np.zeros_like(v), _fewest_pushing(problem, shares, progress)
    b = middle_intercept(sides - basis.features @ v[:-1], sides, problem.costs)
    if shrink < 1:
        b = round(b) + shrink * (b - round(b))
    w = basis.weights(shrink * v[:-1])
    return LinearSvm(w, float(b - w @ basis.centre), shares * unit)


def _hard_cost(problem: HingeProblem, progress: Progress) -> float:
    """A finite C that gives the hard margin: the α sum to ‖w‖², which any separator bounds."""
    v, _ = solve_hinge(replace(_unpenalized(problem), costs=problem.targets), progress)
    if problem.shortfalls(v).max() > 0.25:
        raise InseparableError("No plane separates the classes.")
    return float(4 * problem.penalties @ v**2)


def _has_no_direction(problem: HingeProblem, alphas: Floats) -> bool:
    """Whether w is 0 but for rounding, as on XOR: one side pushes fully, and nothing moves."""
    full, later = alphas == problem.costs, problem.terms[-1] > 0
    balanced = abs(problem.terms @ alphas).max() <= 1e-14 * alphas.sum()
    return bool(balanced and (full[later].all() or full[~later].all()))


def _fewest_pushing(problem: HingeProblem, alphas: Floats, progress: Progress) -> Floats:
    """Where w is 0 a whole class is on the margin. This leaves the pushing to a few of its rows.

    Slightly lower targets for the rows far from the other class make one choice the best.
    """
    sides, free = problem.terms[-1], alphas < problem.costs
    if not free.any():
        return alphas
    points, larger = problem.terms[:-1] * sides, sides == sides[free][0]
    distances = np.linalg.norm(points - points[:, ~larger].mean(axis=1, keepdims=True), axis=0)
    targets = 1 - 0.01 * larger * distances / (distances.max() or 1)
    with suppress(UnsolvedError):
        _, fewer = solve_hinge(replace(_unpenalized(problem), targets=targets), progress)
        if _has_no_direction(problem, fewer):
            return fewer
    return alphas


def _unpenalized(problem: HingeProblem) -> HingeProblem:
    return replace(problem, penalties=np.where(problem.penalties > 0, _LEAST_PENALTY, 0))


def middle_intercept(bends: Floats, sides: Floats, costs: Floats) -> float:
    """The b that makes the hinge loss least; of several, the middle one.

    `bends` has the b that puts each row on its margin. There the loss's slope rises by its cost.
    """
    order = np.argsort(bends)
    shares = costs / costs.min()
    slopes = np.cumsum(shares[order]) - shares[sides > 0].sum()
    level = 1e-10 * len(sides)
    return float(bends[order[np.searchsorted(slopes, [-level, level])]].mean())
