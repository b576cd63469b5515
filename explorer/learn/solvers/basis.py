"""Linear algebra that keeps its digits on features of very different scales."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats

# What cancels to less than this share of the terms that made it is rounding error.
_CANCELLED = 1e-13


@dataclass(frozen=True, eq=False)
class Basis:
    """The same linear model in other coordinates.

    Weights `v` on `features` give the scores that `weights(v)` gives on the rows less `centre`,
    and the squared length of `weights(v)` is `penalties @ v**2`. So a penalized problem keeps its
    optimum, which normalizing alone would change.
    """

    features: Floats  # (rows, rank): independent columns with mean 0 and deviation 1
    centre: Floats  # (columns,)
    directions: Floats  # (columns, rank), orthonormal
    spreads: Floats  # (rank,): the rows' deviation along each direction

    @property
    def penalties(self) -> Floats:
        return self.spreads**-2

    def weights(self, v: Floats) -> Floats:
        """From (..., rank) to (..., columns)."""
        return np.asarray((v / self.spreads) @ self.directions.T)


def basis_of(points: Floats) -> Basis:
    """For dense rows. Constant, repeated and dependent columns add nothing to the rank."""
    from scipy.linalg import qr

    columns = np.array(points.T, dtype=float, order="C")
    centre = np.where(np.ptp(columns, axis=1) > 0, columns.mean(axis=1), columns[:, 0])
    columns -= centre[:, None]
    sizes = np.linalg.norm(columns, axis=1)
    # With the largest column first, QR keeps each column's own digits. An SVD would not.
    varying = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    directions = np.zeros((len(sizes), 0))
    if len(varying):
        _, triangle, order = qr(columns[varying].T, mode="raw", pivoting=True, overwrite_a=True)
        triangle = triangle[:, np.argsort(order)]
        triangle[abs(triangle) < _CANCELLED * sizes[varying]] = 0
        rotation = qr(triangle[triangle.any(axis=1)].T, mode="economic", pivoting=True)[0]
        directions = np.zeros((len(sizes), rotation.shape[1]))
        directions[varying] = rotation
    features = directions.T @ columns
    lengths = np.linalg.norm(features, axis=1)
    real = lengths > _CANCELLED * (sizes @ abs(directions))
    spreads = lengths[real] / np.sqrt(len(points))
    return Basis((features[real] / spreads[:, None]).T, centre, directions[:, real], spreads)


def triangular_factor(scaled: Floats, penalties: Floats) -> Floats:
    """The upper triangle R with RᵀR = scaled @ scaled.T + diag(penalties)."""
    system = scaled @ scaled.T + np.diag(penalties)
    with suppress(np.linalg.LinAlgError):
        triangle = np.linalg.cholesky(system).T
        if (triangle.diagonal() ** 2 > 1e-10 * system.diagonal()).all():
            return np.asarray(triangle, float)
    # A few rows outweigh the rest, whose digits the product has lost. QR is slower but keeps them.
    stacked = np.vstack([scaled.T, np.diag(np.sqrt(penalties))])
    return np.asarray(np.linalg.qr(stacked, mode="r"))
