"""The space in which a model measures: normalization, then feature weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from explorer.core.arrays import Floats, Matrix
from explorer.core.errors import InputError
from explorer.core.settings import Normalize
from explorer.core.viewport import Plane
from explorer.core.wording import counted

# Coordinates in model space stop here, so that their squares stay finite.
FURTHEST = 1e150
# A feature that lies this many times its range from 0 loses digits in single precision.
FAR_RANGES = 100
# scikit-learn's trees take values within 1e-7 as equal.
NARROW_RANGE = 1e-3

# Distances held at once: a few milliseconds of work.
BLOCK = 1 << 17


def is_dense(vectors: Matrix) -> bool:
    return isinstance(vectors, np.ndarray)


def row_sums(documents: Matrix, values: Floats) -> Floats:
    """Per sparse row, the sum of `values`, which has one for each stored entry."""
    shell = type(documents)((values, documents.indices, documents.indptr), shape=documents.shape)
    return np.asarray(shell @ np.ones(documents.shape[1]))


def lengths(vectors: Matrix) -> Floats:
    if is_dense(vectors):
        return np.asarray(np.sqrt((vectors * vectors).sum(axis=1)), dtype=float)
    return np.sqrt(row_sums(vectors, np.square(vectors.data, dtype=float)))


def unit_rows(vectors: Matrix) -> Matrix:
    """Each row at length 1; a zero row stays zero."""
    divisors = lengths(vectors)
    divisors[divisors == 0] = 1
    if is_dense(vectors):
        return vectors / divisors[:, None]
    units = vectors.astype(float)
    units.data /= np.repeat(divisors, np.diff(units.indptr))
    return units


@dataclass(frozen=True, eq=False)
class ModelSpace:
    """Normalized is `(value - offset) / spread`, or under `length` the row at unit length."""

    normalize: Normalize
    offset: Floats
    spread: Floats
    weights: Floats
    cosine: bool  # distances are angles, so `transform` ends on unit vectors

    @property
    def radial(self) -> bool:
        """Whether only the direction from `offset` counts. Otherwise `transform` is affine."""
        return self.cosine or self.normalize == "length"

    @cached_property
    def is_moved(self) -> bool:
        """Whether `offset` and `spread` change anything."""
        return bool(self.offset.any() or np.any(self.spread != 1))

    @property
    def stretch(self) -> Floats:
        """Model units per data unit along each feature, before any scaling to unit length."""
        return np.sqrt(self.weights) / self.spread

    @property
    def direction_stretch(self) -> Floats:
        """As `stretch`, less the weights where those apply after the scaling to unit length."""
        return np.ones_like(self.spread) if self.radial and not self.cosine else self.stretch

    def normalized(self, vectors: Matrix) -> Matrix:
        if self.normalize == "none" and not self.is_moved:
            return vectors
        if self.normalize == "length":
            return unit_rows(vectors)
        with np.errstate(over="ignore"):
            return ((vectors - self.offset) / self.spread).clip(-FURTHEST, FURTHEST)

    def weighted(self, vectors: Matrix) -> Matrix:
        normalized = self.normalized(vectors)
        if np.all(self.weights == 1):
            return normalized
        roots = np.sqrt(self.weights)
        if not is_dense(vectors):
            return normalized.multiply(roots).tocsr()
        return (normalized * roots).clip(-FURTHEST, FURTHEST)

    def transform(self, vectors: Matrix) -> Matrix:
        """Rows in data units as the model sees them."""
        weighted = self.weighted(vectors)
        return unit_rows(weighted) if self.cosine else weighted

    def on_plane(self, w: Floats, b: float, plane: Plane) -> Floats:
        """The score w · x + b of model space, as `[0] × x + [1] × y + [2]` on the canvas.

        The space must not be `radial`.
        """
        steps = np.array([plane.across, plane.up, plane.origin - self.offset])
        return np.asarray(steps @ (w * self.stretch) + (0, 0, b))


def learn_space(
    vectors: Matrix,
    normalize: Normalize,
    weights: Sequence[float] | None = None,
    cosine: bool = False,
) -> ModelSpace:
    """Learn from the training rows. A constant feature is shifted but not scaled."""
    width = vectors.shape[1]
    if weights is not None and len(weights) != width:
        given = counted(len(weights), "feature weight")
        raise InputError(f"{given} given for {counted(width, 'feature')}; give one for each.")
    offset, spread = np.zeros(width), np.ones(width)
    if normalize in ("minmax", "zscore"):
        if not is_dense(vectors):
            raise InputError(f"{normalize} does not apply to documents; use length or none.")
        low, high = vectors.min(axis=0), vectors.max(axis=0)
        if normalize == "minmax":
            offset, spread = low, high - low
        else:
            offset, spread = np.where(low == high, low, vectors.mean(axis=0)), vectors.std(axis=0)
        spread = np.where((low == high) | (spread == 0), 1.0, spread)
    weight_array = np.ones(width) if weights is None else np.array(weights, dtype=float)
    return ModelSpace(normalize, offset, spread, weight_array, cosine)


def dot_table(points: Matrix, queries: Matrix) -> Floats:
    """The dot product of every query with every point, (queries, points)."""
    if is_dense(points):
        return np.asarray(queries @ points.T)
    if queries.shape[0] * queries.shape[1] <= 16 * BLOCK:
        return np.ascontiguousarray((points @ queries.T.toarray()).T, dtype=float)
    return np.ascontiguousarray((points @ queries.T).toarray().T, dtype=float)


Recentring = Literal["each", "together", "each and widened"]


def recentred_space(
    vectors: Matrix, normalize: Normalize, recentring: Recentring | None
) -> ModelSpace:
    """As `learn_space`, but without normalization, features far from 0 are moved to it.

    That is for a model whose answer it cannot change, save by rounding. "together" moves all
    features by one amount, and "each and widened" also gives a very narrow feature the range 1.
    """
    space = learn_space(vectors, normalize)
    if normalize != "none" or recentring is None or not is_dense(vectors):
        return space
    axis = None if recentring == "together" else 0
    low, high = vectors.min(axis=axis), vectors.max(axis=axis)
    middle, span = (low + high) / 2, high - low
    far = abs(middle) > FAR_RANGES * np.where(span > 0, span, span.max())
    narrow = (span > 0) & (span < NARROW_RANGE) & (recentring == "each and widened")
    return replace(
        space,
        offset=space.offset + np.where(far, middle, 0),
        spread=space.spread * np.where(narrow, span, 1),
    )
