"""The problem that a linear support vector machine solves, and the test of a solution."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Bools, Floats

TOLERANCE = 1e-9  # of each optimality condition, relative to the terms in it
_ROUNDING = 1e-14


@dataclass(frozen=True, eq=False)
class HingeProblem:
    """Minimize  ½ penalties · v²  +  costs · max(0, targets − v @ terms)  over v.

    For classes, a row's column of `terms` is its features and a 1, times its side (±1), and its
    target is 1. In the dual, each row has a multiplier α between 0 and its cost.
    """

    terms: Floats  # (variables, rows); the last variable is the intercept
    targets: Floats  # (rows,)
    costs: Floats  # (rows,), finite and above 0
    penalties: Floats  # (variables,); above 0, but 0 for the intercept

    def shortfalls(self, v: Floats) -> Floats:
        """Per row: positive inside its margin, and negative outside it."""
        return np.asarray(self.targets - v @ self.terms)

    def margin_tolerance(self, v: Floats) -> float:
        """A shortfall no larger than this in size counts as 0."""
        size = float(abs(v[:-1]).sum())
        return TOLERANCE * min(size, 1.0) + _ROUNDING * (size + abs(float(v[-1])))

    def is_stationary(self, v: Floats, alphas: Floats) -> bool:
        """Whether v is the sum of the rows times their multipliers."""
        errors = self.penalties * v - self.terms @ alphas
        return bool((abs(errors) <= TOLERANCE * alphas.sum()).all())

    def is_optimal(self, v: Floats, alphas: Floats) -> bool:
        """The Karush-Kuhn-Tucker conditions, for multipliers that are within their bounds."""
        return not self.misplaced(v, alphas).any() and self.is_stationary(v, alphas)

    def misplaced(self, v: Floats, alphas: Floats) -> Bools:
        """The rows inside the margin that could push harder, and those outside it that push."""
        shortfalls, tolerance = self.shortfalls(v), self.margin_tolerance(v)
        slack = (shortfalls > tolerance) & (alphas < self.costs)
        return np.asarray(slack | ((shortfalls < -tolerance) & (alphas > 0)))
