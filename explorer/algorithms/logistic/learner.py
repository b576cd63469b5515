"""Logistic regression from scikit-learn, run to convergence."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.errors import Notice
from explorer.core.settings import Normalize
from explorer.learn.estimator import EstimatorModel
from explorer.learn.learner import Learner
from explorer.learn.parameters import normalization, parameter
from explorer.learn.ranges import LogRange
from explorer.learn.registry import register
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import is_dense

_MOST_NEWTON_WEIGHTS = 500  # Newton's method needs no scaling, but its cost grows with their cube


class LogisticModel(EstimatorModel):
    """A score w · x + b for each class, or a single one for the later of two."""

    recentring = "each"

    def __init__(self, rows: TrainingRows, settings: Learner, C: float) -> None:
        from sklearn.linear_model import LogisticRegression

        weights = rows.vectors.shape[1] * len(np.unique(rows.labels))
        if is_dense(rows.vectors) and weights <= _MOST_NEWTON_WEIGHTS:
            estimator = LogisticRegression(solver="newton-cholesky", tol=1e-10, max_iter=1000)
        else:
            estimator = LogisticRegression(tol=1e-8, max_iter=3000)
        # From 1.10 on, scikit-learn takes alpha = 1 / C, and warns of C.
        estimator.set_params(**{"alpha": 1 / C} if hasattr(estimator, "alpha") else {"C": C})
        super().__init__(rows, settings, estimator)
        if len(self.classes) > 1 and estimator.n_iter_.max() >= estimator.max_iter:
            self.converged = False
            raw = settings.normalize == "none" and is_dense(rows.vectors)
            text = (
                "Logistic regression stopped before it converged, so its boundary is approximate."
            )
            self.notices += (Notice(text, "zscore" if raw else None),)

    def term_weights(self) -> tuple[str, Floats]:
        w = self.estimator.coef_
        return "its weight in the class's score", np.vstack([-w, w]) if len(w) == 1 else w


@register
@dataclass(frozen=True)
class Logistic(Learner):
    """Logistic regression: a straight boundary, with a probability on either side."""

    title = "Logistic regression"
    tip = "Logistic regression: a straight boundary, with a probability on either side."
    order = 50
    imports = ("sklearn.linear_model",)
    default_layers = ("contours",)

    C: float = parameter(
        1.0,
        LogRange(1e-3, 1e3),
        "Smaller values keep the weights small, and the probabilities cautious.",
        simpler="lower",
    )
    normalize: Normalize = normalization()

    def fit(self, rows: TrainingRows) -> LogisticModel:
        return LogisticModel(rows, self, self.C)
