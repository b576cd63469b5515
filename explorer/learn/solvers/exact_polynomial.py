"""Polynomial least squares as an estimator, for scripts. Importing this loads scikit-learn."""

from typing import Self

from sklearn.base import BaseEstimator, RegressorMixin

from explorer.core.arrays import Floats
from explorer.learn.solvers.polynomial import fit_polynomial


class ExactPolynomial(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """`PolynomialFeatures` and then `Ridge`, at the optimum even where those lose their digits."""

    def __init__(self, degree: int = 1, ridge: float = 0.0) -> None:
        self.degree, self.ridge = degree, ridge

    def fit(self, X: Floats, y: Floats) -> Self:
        self.polynomial_ = fit_polynomial(X, y, self.degree, self.ridge)
        return self

    def predict(self, X: Floats) -> Floats:
        return self.polynomial_.values(X)
