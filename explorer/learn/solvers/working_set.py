"""Solves a `HingeProblem` of many rows exactly, by solving for the rows near the margin.

A sample tells roughly where the margin is. The rows far inside or outside it are replaced by their
means, as Portnoy and Koenker do for quantile regression. That can only lower the objective, and
changes nothing if they all stay where they were, so the solution is then the optimum of all rows.
"""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.progress import Progress
from explorer.learn.solvers.hinge import HingeProblem
from explorer.learn.solvers.interior_point import interior_point

_ROWS_PER_VARIABLE = 1500  # with fewer, it is quicker to solve for all rows at once
_SAMPLE_STEP = 8


def solve_hinge(problem: HingeProblem, progress: Progress) -> tuple[Floats, Floats]:
    """As `interior_point`, but quicker on many rows."""
    variables, rows = problem.terms.shape
    if rows < _ROWS_PER_VARIABLE * variables:
        return interior_point(problem, progress)
    later = problem.terms[-1] > 0
    shortfalls = problem.shortfalls(solve_hinge(_sample(problem, later), progress)[0])
    groups = 2 * later + (shortfalls > 0)
    # The sample's margin is off by about the root of the variables over the sample's rows.
    count = int(3 * np.sqrt(variables * rows * _SAMPLE_STEP))
    near = np.zeros(rows, bool)
    while count < rows / 2:
        near[np.argpartition(abs(shortfalls), count)[:count]] = True
        v, alphas = _solve_near(problem, near, groups, progress)
        misplaced = problem.misplaced(v, alphas) & ~near
        if not misplaced.any():
            return v, alphas
        if misplaced.sum() < count:
            near |= misplaced
        count = int(1.5 * count)
    return interior_point(problem, progress)


def _sample(problem: HingeProblem, later: Bools) -> HingeProblem:
    """Some rows of each side, which together cost as much as the whole side."""
    random, parts, costs = np.random.default_rng(0), [], []
    for side in (np.flatnonzero(later), np.flatnonzero(~later)):
        part = random.choice(side, max(len(side) // _SAMPLE_STEP, min(len(side), 200)), False)
        parts.append(part)
        costs.append(problem.costs[part] * len(side) / len(part))
    rows = np.concatenate(parts)
    terms, targets = problem.terms.take(rows, axis=1), problem.targets[rows]
    return replace(problem, terms=terms, targets=targets, costs=np.concatenate(costs))


def _solve_near(
    problem: HingeProblem, near: Bools, groups: Ints, progress: Progress
) -> tuple[Floats, Floats]:
    """Solves for the `near` rows and each group's mean, whose α its members then share."""
    members = np.array([(groups == group) & ~near for group in range(4)])
    shares = members[members.any(axis=1)] * problem.costs
    totals = shares.sum(axis=1)
    means = shares.T / totals
    merged = replace(
        problem,
        terms=np.hstack([problem.terms @ means, problem.terms.compress(near, axis=1)]),
        targets=np.concatenate([problem.targets @ means, problem.targets[near]]),
        costs=np.concatenate([totals, problem.costs[near]]),
    )
    v, merged_alphas = interior_point(merged, progress)
    alphas = merged_alphas[: len(totals)] / totals @ shares
    alphas[near] = merged_alphas[len(totals) :]
    return v, alphas
