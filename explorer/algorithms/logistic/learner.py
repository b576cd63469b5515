"""Logistic regression, at the optimum of scikit-learn's objective."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, Matrix
from explorer.core.child_process import can_be_cancelled
from explorer.core.errors import UnsolvedError
from explorer.core.glossary import definition
from explorer.core.settings import Normalize
from explorer.learn.estimator import EstimatorModel, is_slow_to_factor
from explorer.learn.learner import Learner
from explorer.learn.losses import Objective
from explorer.learn.parameters import normalization, parameter
from explorer.learn.ranges import LogRange
from explorer.learn.registry import register
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import is_dense


class LogisticModel(EstimatorModel):
    """A score w · x + b for each class, or a single one for the later of two."""

    recentring = "each"

    def __init__(self, rows: TrainingRows, settings: Learner, C: float) -> None:
        from explorer.learn.solvers.exact_logistic import ExactLogistic

        super().__init__(rows, settings, ExactLogistic(C))

    def _fit(self, points: Matrix, rows: TrainingRows) -> None:
        try:
            if can_be_cancelled() and is_slow_to_factor(points):
                super()._fit(points, rows)
            else:
                self.estimator.fit(points, self.codes, rows.progress)
        except UnsolvedError as error:
            raw = self.space.normalize == "none" and is_dense(points)
            advice = "Normalize the features." if raw else "Use a lower C."
            text = f"Logistic regression was not fitted. {error} {advice}"
            raise UnsolvedError(text, "zscore" if raw else "lower-c") from None

    def _plane(self) -> tuple[Floats, float]:
        return self.estimator.coef_[0], float(self.estimator.intercept_[0])

    def linear_weights(self) -> Floats:
        w = self.estimator.coef_
        return np.vstack([-w, w]) if len(w) == 1 else np.asarray(w)

    def term_weights(self) -> tuple[str, Floats]:
        return "its weight in the class's score", self.linear_weights()


@register
@dataclass(frozen=True)
class Logistic(Learner):
    """Logistic regression: a straight boundary, with a probability on either side."""

    title = "Logistic regression"
    tip = definition("logistic")
    order = 50
    imports = ("sklearn.linear_model", "explorer.learn.solvers.exact_logistic")
    default_layers = ("contours",)

    C: float = parameter(
        1.0,
        LogRange(1e-3, 1e3),
        "A lower C keeps the weights small (regularization), so the probabilities are less "
        "extreme.",
        simpler="lower",
    )
    normalize: Normalize = normalization()

    def fit(self, rows: TrainingRows) -> LogisticModel:
        return LogisticModel(rows, self, self.C)

    @property
    def is_linear(self) -> bool:
        return True

    @property
    def objective(self) -> Objective:
        return Objective("log", self.C)
