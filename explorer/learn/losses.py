"""What a line is charged for each row, and the objective that training makes small.

A row's margin is y × f(x), where f(x) = w · x + b and y is its side, −1 or +1.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from explorer.core.arrays import Floats, Matrix
from explorer.core.errors import InputError
from explorer.core.progress import Progress, unwatched
from explorer.learn.solvers.linear_svm import linear_svm
from explorer.learn.solvers.logistic import logistic_regression
from explorer.learn.vectors.space import is_dense

LossName: TypeAlias = Literal["hinge", "log", "perceptron", "zero-one"]
Weights: TypeAlias = tuple[Floats, float]  # w and b, in model space
MARGIN_NOISE = 1e-7  # a solver leaves a row that is on the margin this near to 1


@dataclass(frozen=True)
class Loss:
    """`of` gives the loss at each margin. It is `penalized` if its objective counts ‖w‖ too."""

    title: str
    formula: str
    of: Callable[[Floats], Floats]
    penalized: bool


LOSSES: dict[LossName, Loss] = {
    "hinge": Loss("hinge", "max(0, 1 − y·f(x))", lambda m: np.maximum(0, 1 - m), True),
    "log": Loss("log", "ln(1 + exp(−y·f(x)))", lambda m: np.logaddexp(0, -m), True),
    "perceptron": Loss("perceptron", "max(0, −y·f(x))", lambda m: np.maximum(0, -m), False),
    "zero-one": Loss("0-1", "1 if y·f(x) ≤ 0, else 0", lambda m: (m <= 0).astype(float), False),
}


@dataclass(frozen=True, eq=False)
class TwoSides:
    """The rows that one line is to separate."""

    points: Matrix  # (rows, features), in model space
    sides: Floats  # −1 or +1 for each row; both occur
    row_weights: Floats  # 1 for each row, unless classes are balanced

    def margins(self, w: Floats, b: float) -> Floats:
        return np.asarray(self.sides * (self.points @ w + b))


@dataclass(frozen=True)
class Objective:
    """½‖w‖² + C × Σ loss; or just Σ loss, for a loss that is not `penalized`.

    Attributes:
        C: Infinite for the hard margin, which is only for the hinge loss.
        per_row: It is divided by C × rows, which moves no optimum: mean loss + ‖w‖² / (2·C·rows).
    """

    loss: LossName = "hinge"
    C: float = 1.0
    per_row: bool = False

    def with_loss(self, loss: LossName) -> "Objective":
        hard = math.isinf(self.C) and loss != "hinge"
        return Objective(loss, 1.0 if hard else self.C, self.per_row)

    def summed_loss(self, rows: TwoSides, margins: Floats) -> float:
        return float(rows.row_weights @ LOSSES[self.loss].of(margins))

    def total(self, summed_loss: float, squared_length: float, count: int) -> float:
        """From Σ loss, ‖w‖² and the number of rows."""
        if not LOSSES[self.loss].penalized:
            return summed_loss
        if self.per_row:
            return summed_loss / count + squared_length / (2 * self.C * count)
        if math.isinf(self.C):
            return math.inf if summed_loss > MARGIN_NOISE * count else squared_length / 2
        return squared_length / 2 + self.C * summed_loss

    def at(self, rows: TwoSides, w: Floats, b: float) -> float:
        return self.total(self.summed_loss(rows, rows.margins(w, b)), float(w @ w), len(rows.sides))

    def optimum(self, rows: TwoSides, progress: Progress = unwatched) -> Weights:
        """The line of the linear SVM for the hinge loss, and of logistic regression for log loss.

        Raises:
            InputError: If there is none, or it cannot be worked out.
        """
        costs = self.C * rows.row_weights
        if self.loss == "log":
            w, b = logistic_regression(rows.points, 1 * (rows.sides > 0), costs, progress)
            return w[0], float(b[0])
        if self.loss != "hinge":
            raise InputError("This loss has no single best line.")
        if not is_dense(rows.points):
            raise InputError("For documents, choose the SVM to see the best line.")
        solved = linear_svm(rows.points, rows.sides, costs, progress)
        return solved.w, solved.b

    def best_scale(self, rows: TwoSides, distances: Floats) -> float:
        """The ‖w‖ that suits a line best, which a line alone leaves open.

        Args:
            distances: Of each row from the line, in model space; negative on the wrong side.
        """
        from scipy.optimize import minimize_scalar

        if math.isinf(self.C) and distances.min() > 0:
            return float(1 / distances.min())
        if math.isinf(self.C) or not LOSSES[self.loss].penalized:
            return Objective().best_scale(rows, distances)

        def value(exponent: float) -> float:
            scale = math.exp(exponent)
            return self.total(self.summed_loss(rows, scale * distances), scale**2, len(distances))

        # Beyond this, the penalty alone is more than the objective of w = 0.
        most = math.log(2 * self.C * rows.row_weights.sum()) / 2
        least = min(most - 1, math.log(1e-6 / (abs(distances).max() or 1)))
        return math.exp(minimize_scalar(value, bounds=(least, most), options={"xatol": 1e-10}).x)
