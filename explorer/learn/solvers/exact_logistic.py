"""The logistic solver as a scikit-learn estimator. Importing this loads scikit-learn."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.extmath import softmax

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.progress import Progress, unwatched
from explorer.learn.solvers.logistic import logistic_regression


class ExactLogistic(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The model of `LogisticRegression`, at its optimum whatever the units of the features."""

    def __init__(self, C: float = 1.0, class_weight: str | None = None) -> None:
        self.C, self.class_weight = C, class_weight

    def fit(self, X: Matrix, y: Ints, progress: Progress = unwatched) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        costs = self.C * compute_sample_weight(self.class_weight, codes)
        self.coef_, self.intercept_ = logistic_regression(X, codes, costs, progress)
        return self

    def _scores(self, X: Matrix) -> Floats:
        scores = np.asarray(X @ self.coef_.T + self.intercept_)
        return np.hstack([np.zeros_like(scores), scores]) if len(self.coef_) == 1 else scores

    def predict(self, X: Matrix) -> Ints:
        return np.asarray(self.classes_[self._scores(X).argmax(axis=1)])

    def predict_proba(self, X: Matrix) -> Floats:
        return np.asarray(softmax(self._scores(X), copy=False))
