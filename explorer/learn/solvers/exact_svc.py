"""The SVM's solvers as a scikit-learn estimator, for scripts. Importing this loads scikit-learn."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_class_weight

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.progress import unwatched
from explorer.learn.solvers.kernels import KernelFunction
from explorer.learn.solvers.one_against_one import resolved_gamma, rows_to_learn, solve_pairs


class ExactSvc(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The model of `SVC`, at its optimum even where `SVC` would not reach it.

    With a kernel, or on documents, it learns from a sample of many rows, drawn with `seed`.
    """

    def __init__(
        self,
        kernel: str = "rbf",
        C: float = 1.0,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        class_weight: str | None = None,
        seed: int = 0,
    ) -> None:
        self.kernel, self.C, self.gamma, self.degree, self.coef0 = kernel, C, gamma, degree, coef0
        self.class_weight, self.seed = class_weight, seed

    def fit(self, X: Matrix, y: Ints) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        rows = rows_to_learn(self.kernel, X, codes, self.seed)
        self.points_, codes = X[rows].astype(float), codes[rows]
        gamma = resolved_gamma(self.gamma, self.points_)
        self.kernel_ = KernelFunction(self.kernel, gamma, self.degree, self.coef0)
        weights = compute_class_weight(self.class_weight, classes=np.unique(codes), y=codes)
        self.machines_, _ = solve_pairs(self.points_, codes, self.kernel_, self.C, weights)
        self.support_ = rows[np.unique(np.concatenate([it.support for it in self.machines_]))]
        return self

    def decision_function(self, X: Matrix) -> Floats:
        """A column for each pair of classes, positive for the later; a vector for one pair."""
        columns = []
        for it in self.machines_:
            if it.normal is None:
                sums = self.kernel_.sums(X, self.points_[it.support], it.weights, unwatched)
            else:
                sums = X @ it.normal
            columns.append(np.where(abs(sums + it.intercept) <= it.tie, 0, sums + it.intercept))
        return columns[0] if len(columns) == 1 else np.column_stack(columns)

    def predict(self, X: Matrix) -> Ints:
        first, second = np.triu_indices(len(self.classes_), 1)
        winners = np.where(self.decision_function(X).reshape(X.shape[0], -1) < 0, first, second)
        wins = [(winners == code).sum(axis=1) for code in range(len(self.classes_))]
        return np.asarray(self.classes_[np.argmax(wins, axis=0)])
