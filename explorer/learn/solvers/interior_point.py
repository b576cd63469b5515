"""Mehrotra's primal-dual interior point method, for a `HingeProblem`.

An iteration solves one linear system with a row for each variable, so its time is linear in the
rows. Once the iterates show which rows lie on the margin, that solution is worked out exactly.
"""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.errors import UnsolvedError
from explorer.core.progress import Progress
from explorer.learn.solvers.active_set import exact_solution
from explorer.learn.solvers.basis import triangular_factor
from explorer.learn.solvers.hinge import TOLERANCE, HingeProblem

_MOST_ITERATIONS = 400  # 10 to 40 are usual; values near 1e100 take over 100
_STEP_SHARE = 0.995  # of the way to the nearest bound
# Duality gaps, as shares of the objective: where to try the exact solution, and where to stop.
_NEAR_GAP, _LEAST_GAP = 1e-5, 1e-16


@dataclass(frozen=True, eq=False)
class _Point:
    """An iterate, or a step. Each of `duals` times its match in `slacks` goes to 0."""

    v: Floats
    duals: Floats  # (2, rows): α, and cost − α
    slacks: Floats  # (2, rows): how far outside the margin, and how far inside

    @property
    def gap(self) -> float:
        return float(np.vdot(self.duals, self.slacks))

    def longest_step(self, step: "_Point") -> float:
        """The multiple of `step`, up to 1, at which a dual or a slack reaches 0."""
        return -1 / min(-1.0, (step.duals / self.duals).min(), (step.slacks / self.slacks).min())

    def moved(self, step: "_Point", length: float) -> "_Point":
        return _Point(
            self.v + length * step.v,
            self.duals + length * step.duals,
            self.slacks + length * step.slacks,
        )


def interior_point(problem: HingeProblem, progress: Progress) -> tuple[Floats, Floats]:
    """The optimal v, and each row's multiplier.

    Raises:
        UnsolvedError: Neither the optimality conditions nor the duality gap prove an optimum.
    """
    targets, proved = problem.targets, None
    point = _Point(
        np.zeros(len(problem.penalties)),
        np.tile(problem.costs / 2, (2, 1)),
        1 + np.maximum([-targets, targets], 0),
    )
    for _ in range(_MOST_ITERATIONS):
        progress(0)
        try:
            point = _next_point(problem, point)
        except (np.linalg.LinAlgError, FloatingPointError):
            break
        gap = point.gap / (problem.penalties @ point.v**2 / 2 + problem.costs @ point.slacks[1])
        if gap > _NEAR_GAP:
            continue
        alphas = _multipliers(problem, point)
        if (exact := exact_solution(problem, point.v, alphas)) is not None:
            return exact
        if gap < TOLERANCE and problem.is_stationary(point.v, point.duals[0]):
            proved = point.v, alphas
        if gap < _LEAST_GAP:
            break
    if proved is None:
        raise UnsolvedError("Rounding errors stop the solver from finding the best boundary.")
    return proved


@np.errstate(over="raise", invalid="raise", divide="raise")
def _next_point(problem: HingeProblem, point: _Point) -> _Point:
    """A predictor step toward a gap of 0 tells how far the corrected step should aim."""
    from scipy.linalg import cho_solve

    terms, duals, slacks = problem.terms, point.duals, point.slacks
    ratios = slacks / duals
    weights = 1 / (ratios[0] + ratios[1])
    factor = triangular_factor(terms * np.sqrt(weights), problem.penalties), False
    imbalance = terms @ duals[0] - problem.penalties * point.v
    infeasibility = problem.shortfalls(point.v) + slacks[0] - slacks[1]

    def step_for(changes: Floats) -> _Point:
        """Newton's step, where each product of a dual and a slack changes by dual × change."""
        wanted = infeasibility + changes[0] - changes[1]
        v = cho_solve(factor, imbalance + terms @ (weights * wanted), check_finite=False)
        alphas = weights * (wanted - v @ terms)
        # Large weights magnify the rounding in that difference; a second solve takes it out.
        error = imbalance + terms @ alphas - problem.penalties * v
        refinement = cho_solve(factor, error, check_finite=False)
        v, alphas = v + refinement, alphas - weights * (refinement @ terms)
        both = np.array([alphas, -alphas])
        return _Point(v, both, changes - ratios * both)

    predictor, gap = step_for(-slacks), point.gap
    progress_made = point.moved(predictor, point.longest_step(predictor)).gap / gap
    aim = progress_made**3 * gap / duals.size
    step = step_for((aim - predictor.duals * predictor.slacks) / duals - slacks)
    return point.moved(step, _STEP_SHARE * point.longest_step(step))


def _multipliers(problem: HingeProblem, point: _Point) -> Floats:
    """The iterate's α, put at 0 or at the cost where they seem to be heading there."""
    unit = np.minimum(problem.costs, point.duals[0].max())
    size = np.clip(abs(point.v[:-1]).sum(), 1e-6, 1)
    pushing, below = point.duals / unit > point.slacks / size
    return np.asarray(np.where(pushing & below, point.duals[0], pushing * problem.costs))
