"""Support vector regression as an estimator, for scripts. Importing this loads scikit-learn."""

from typing import Self

from sklearn.base import BaseEstimator, RegressorMixin

from explorer.core.arrays import Floats, Matrix
from explorer.learn.solvers.kernels import KernelFunction
from explorer.learn.solvers.one_against_one import resolved_gamma
from explorer.learn.solvers.tube import solve_tube, tube_rows


class ExactSvr(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The model of `SVR`, at its optimum even where `SVR` would not reach it.

    With a kernel, or on documents, it learns from a sample of many rows, drawn with `seed`.
    """

    def __init__(
        self,
        kernel: str = "rbf",
        C: float = 1.0,
        epsilon: float = 0.1,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        seed: int = 0,
    ) -> None:
        self.kernel, self.C, self.epsilon, self.gamma = kernel, C, epsilon, gamma
        self.degree, self.coef0, self.seed = degree, coef0, seed

    def fit(self, X: Matrix, y: Floats) -> Self:
        rows = tube_rows(self.kernel, X, self.seed)
        self.points_ = X[rows].astype(float)
        gamma = resolved_gamma(self.gamma, self.points_)
        self.kernel_ = KernelFunction(self.kernel, gamma, self.degree, self.coef0)
        self.tube_ = solve_tube(self.points_, y[rows], self.kernel_, self.C, self.epsilon)
        self.support_ = rows[self.tube_.support]
        return self

    def predict(self, X: Matrix) -> Floats:
        return self.tube_.values(self.kernel_, self.points_, X)
