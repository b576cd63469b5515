"""An SVM's kernel, and features whose dot products are that kernel."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, Matrix
from explorer.core.progress import Progress

_KERNEL_CELLS = 2_000_000  # worked out at once
_MOST_RANK, _MOST_FEATURE_CELLS = 1500, 10_000_000


@dataclass(frozen=True)
class KernelFunction:
    """As `SVC` defines it. Rows are dense, or sparse for documents."""

    name: str  # "linear", "rbf" or "poly"
    gamma: float
    degree: int
    coef0: float

    def __call__(self, rows: Matrix, others: Matrix) -> Floats:
        """(rows, others)"""
        from scipy.spatial.distance import cdist
        from sklearn.utils.extmath import row_norms, safe_sparse_dot

        if self.name != "rbf":
            return self.of_products(safe_sparse_dot(rows, others.T, dense_output=True))
        own, theirs = row_norms(rows, squared=True), row_norms(others, squared=True)
        # A matrix product is quicker on many features, but loses digits far from the origin.
        if isinstance(rows, np.ndarray) and (rows.shape[1] <= 4 or self.gamma * own.max() > 1e3):
            squares = cdist(rows, others, "sqeuclidean")
        else:
            squares = own[:, None] + theirs - 2 * safe_sparse_dot(rows, others.T, dense_output=True)
        squares *= -self.gamma
        return np.asarray(np.exp(squares, out=squares))

    def of_products(self, products: Floats) -> Floats:
        """The linear or polynomial kernel, given the rows' dot products."""
        if self.name == "linear":
            return products
        base = self.gamma * products + self.coef0
        power = base.copy()
        for _ in range(self.degree - 1):  # many times faster than pow()
            power *= base
        return power

    def diagonal(self, rows: Matrix) -> Floats:
        """The kernel between each row and itself."""
        from sklearn.utils.extmath import row_norms

        squares = row_norms(rows, squared=True)
        return np.ones(len(squares)) if self.name == "rbf" else self.of_products(squares)

    def sums(self, rows: Matrix, others: Matrix, weights: Floats, progress: Progress) -> Floats:
        """Per row, the sum over the `others` of weight × kernel."""
        if self.name == "linear":
            return np.asarray(rows @ (others.T @ weights))
        size, parts = max(1, _KERNEL_CELLS // len(weights)), []
        for start in range(0, rows.shape[0], size):
            progress(0)
            parts.append(self(rows[start : start + size], others) @ weights)
        return np.concatenate(parts)

    def features(self, rows: Matrix, progress: Progress) -> Floats | None:
        """F such that F @ F.T is the kernel but for rounding; None if F would be too large.

        It is a Cholesky factor with pivoting, which needs few columns for a smooth kernel.
        """
        count, left = rows.shape[0], self.diagonal(rows)
        rounding = 1e-14 * abs(left)
        factor = np.zeros((min(count, _MOST_RANK, _MOST_FEATURE_CELLS // count) + 1, count))
        for rank in range(len(factor)):
            progress(0)
            left[left <= rounding] = 0
            if not left.any():
                return factor[: max(rank, 1)].T
            pivot = int(left.argmax())
            column = self(rows[[pivot]], rows)[0] - factor[:rank, pivot] @ factor[:rank]
            factor[rank] = column / np.sqrt(left[pivot])
            left -= factor[rank] ** 2
            left[pivot] = 0
        return None
