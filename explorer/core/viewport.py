"""Which part of feature space a picture shows, and at how many pixels."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.checks import require_whole
from explorer.core.errors import InputError

Bounds: TypeAlias = tuple[float, float, float, float]  # x0, x1, y0, y1


def require_bounds(bounds: Bounds) -> None:
    x0, x1, y0, y1 = bounds
    if not all(map(math.isfinite, (x1 - x0, y1 - y0))) or x0 == x1 or y0 == y1:
        raise InputError(f"The bounds {bounds} must be finite, with x0 ≠ x1 and y0 ≠ y1.")


@dataclass(frozen=True)
class Viewport:
    """Pixel [j, i] stands for the point (xs[i], ys[j]), so row 0 lies at y0."""

    bounds: Bounds
    width: int
    height: int

    def __post_init__(self) -> None:
        require_bounds(self.bounds)
        require_whole("The width", self.width, 1)
        require_whole("The height", self.height, 1)

    @property
    def xs(self) -> Floats:
        x0, x1, _, _ = self.bounds
        return x0 + (np.arange(self.width) + 0.5) * (x1 - x0) / self.width

    @property
    def ys(self) -> Floats:
        _, _, y0, y1 = self.bounds
        return y0 + (np.arange(self.height) + 0.5) * (y1 - y0) / self.height

    @property
    def positions(self) -> Floats:
        """Every pixel's position, row after row: (height * width, 2)."""
        return np.stack(np.meshgrid(self.xs, self.ys), axis=-1).reshape(-1, 2)

    def coarser(self, longest_side: int) -> "Viewport":
        """The same bounds with at most `longest_side` pixels each way."""
        shrink = max(1.0, max(self.width, self.height) / longest_side)
        return Viewport(
            self.bounds, max(2, round(self.width / shrink)), max(2, round(self.height / shrink))
        )


def nearest_category(coordinates: Floats, count: int) -> Ints:
    """On an axis of `count` categories, which lie at 0, 1, 2 and so on."""
    return np.asarray(np.rint(coordinates).clip(0, count - 1), dtype=np.intp)


@dataclass(frozen=True)
class Plane:
    """The canvas in feature space: (x, y) stands for `origin + x * across + y * up`.

    With two features it is the whole space, with more a slice. An axis that the model does not
    use has a zero direction. So has an axis of categories, which is not flat: each of its bands
    stands for one category, and `one_hot` gives, per axis, the feature of each band.
    """

    origin: tuple[float, ...] = (0.0, 0.0)
    across: tuple[float, ...] = (1.0, 0.0)
    up: tuple[float, ...] = (0.0, 1.0)
    one_hot: tuple[tuple[int, ...], ...] = ((), ())

    def lift(self, positions: Floats) -> Floats:
        """Canvas positions (n, 2) as feature vectors (n, features)."""
        origin, across, up = np.array([self.origin, self.across, self.up], dtype=float)
        vectors: Floats = np.empty((len(positions), len(origin)))
        # NumPy is slow along a short last axis, so a few features are taken one at a time.
        few = len(origin) <= 4 and len(positions) > 500
        for part in [slice(at, at + 1) for at in range(len(origin))] if few else [slice(None)]:
            start = origin[part] + positions[:, :1] * across[part]
            np.add(start, positions[:, 1:] * up[part], out=vectors[:, part])
        for features, coordinates in zip(self.one_hot, positions.T, strict=True):
            if count := len(features):
                vectors[:, features] = np.eye(count)[nearest_category(coordinates, count)]
        return vectors

    def distinct(self, axis: int, coordinates: Floats) -> tuple[Floats, Ints]:
        """Those along an axis that a model can tell apart, and the index in them of each given."""
        if count := len(self.one_hot[axis]):
            return np.arange(count, dtype=float), nearest_category(coordinates, count)
        if any((self.across, self.up)[axis]):
            return coordinates, np.arange(len(coordinates))
        return coordinates[:1], np.zeros(len(coordinates), np.intp)
