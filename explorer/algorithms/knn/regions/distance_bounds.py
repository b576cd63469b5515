"""Bounds on how near each training row is, over a whole cell of pixels.

Arrays are (candidates, down, across, cells): each cell is cut into `down` by `across` parts.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from explorer.core.arrays import Array, Floats, Ints
from explorer.learn.pixels.pixel_grid import EPSILON, AlignedGrid, PixelGrid
from explorer.learn.vectors.space import ModelSpace

from ..neighbours import COSINE_ZERO, paired_distances, tie_reach
from ..settings import Metric

Range = tuple[Floats, Floats]  # least and greatest
_SINGLE_ERROR = 4e-6  # over 60 roundings of single precision
_LEAST_POWER = np.float32(1e-30)
_POWER_ERROR = 6e-5  # of `_power`, whose exponent is at most 70 in size and is off by six roundings
_MOST_POWER = 16  # with a larger p, the powers of the nearer rows would underflow


@dataclass(frozen=True, eq=False)
class Parts:
    """The first and last pixel of each part of some cells, and each cell's candidate rows."""

    columns: tuple[Ints, Ints]  # (across, cells)
    lines: tuple[Ints, Ints]  # (down, cells)
    rows: Ints  # (candidates, cells)
    padding: Floats  # (candidates, cells): infinite where a shorter list has ended, else 0
    anchored: bool = False  # all are compared with the first candidate, so measure from that


class DistanceBounds(ABC):
    depth = 1  # the memory that a bound takes, in numbers

    @abstractmethod
    def distances(self, parts: Parts) -> Range:
        """Bounds on each distance, widened by what the tie rule counts as equal."""

    def keys(self, parts: Parts) -> Range:
        """Bounds such that a row wholly below another is the nearer throughout the part."""
        return self.distances(parts)


def _ends(coordinates: Floats, pixels: tuple[Ints, Ints]) -> Range:
    first, last = coordinates[pixels[0]], coordinates[pixels[1]]
    return (first, last) if coordinates[0] <= coordinates[-1] else (last, first)


def _single(values: Floats) -> Array:
    return values.astype(np.float32)


def _power(gaps: Floats, unit: Floats, p: float) -> Array:
    """(gaps / unit)^p in single precision, but at least about half of _LEAST_POWER.

    A logarithm and an exponential take a fraction of the time of NumPy's power.
    """
    logs = _single(gaps / unit)
    np.log(np.maximum(logs, np.float32((_LEAST_POWER / 2) ** (1 / p)), out=logs), out=logs)
    logs *= np.float32(p)
    return np.exp(logs, out=logs)


def _rough_norm(first: Floats, second: Floats, p: float) -> Floats:
    """(first^p + second^p)^(1/p), to within half of _SINGLE_ERROR."""
    p = min(p, 1e7)  # beyond that it is the larger of the two, as nearly as this
    larger = np.maximum(first, second)
    powers = _power(np.minimum(first, second), np.maximum(larger, 1e-300), p)
    return np.asarray(larger * np.exp(np.log(1 + powers) / np.float32(p)))


def _outer(along_x: Floats, along_y: Floats, combine: np.ufunc = np.add) -> Floats:
    return np.asarray(combine(along_x[:, None], along_y[:, :, None]))


class AlignedBounds(DistanceBounds):
    """For a plane along two features, where a distance has a term for each axis."""

    def __init__(self, points: Floats, metric: Metric, axes: AlignedGrid) -> None:
        self.metric, self.axes = metric, axes
        self.reach = tie_reach(len(points))
        # The share by which `distances` widens its bounds.
        self.margin = self.reach + _SINGLE_ERROR * isinstance(metric, float)
        self.pixels = (axes.xs, axes.ys)
        self.places = (points[:, axes.x_feature].copy(), points[:, axes.y_feature].copy())
        self.rest: Floats | None = None  # the term of the other features
        if axes.others:
            rest = paired_distances(points[:, axes.others], axes.through, metric)
            self.rest = rest * rest if metric == "euclidean" else rest

    def _base(self, parts: Parts) -> Floats:
        return parts.padding if self.rest is None else parts.padding + self.rest[parts.rows]

    def distances(self, parts: Parts) -> Range:
        nearest, furthest = [], []
        for axis, pixels in enumerate((parts.columns, parts.lines)):
            low, high = _ends(self.pixels[axis], pixels)
            places = self.places[axis][parts.rows][:, None]
            before, after = low - places, places - high
            nearest.append(np.maximum(np.maximum(before, after), 0) * (1 - self.margin))
            furthest.append(np.minimum(before, after) * -(1 + self.margin))
        base = self._base(parts)[:, None]
        return (
            self._combined(nearest, base * (1 - 2 * self.margin)),
            self._combined(furthest, base * (1 + 2 * self.margin)),
        )

    def _combined(self, gaps: list[Floats], base: Floats) -> Floats:
        if isinstance(self.metric, float):
            across = (
                gaps[0] + base if self.rest is None else _rough_norm(gaps[0], base, self.metric)
            )
            return _rough_norm(across[:, None], gaps[1][:, :, None], self.metric)
        if self.metric == "chebyshev":
            return _outer(np.maximum(gaps[0], base), gaps[1], np.maximum)
        if self.metric == "manhattan":
            return _outer(gaps[0] + base, gaps[1])
        squares = _outer(gaps[0] * gaps[0] + base, gaps[1] * gaps[1])
        return np.sqrt(squares, out=squares)

    def keys(self, parts: Parts) -> Range:
        """Distances (squared, if Euclidean) less that of a near spot amid the candidates.

        What all distances gain together cancels, so the bounds stay tight far from the data.
        Each cell has a unit of its own, in which single precision is enough, and quicker.
        """
        if isinstance(self.metric, float):
            return self._powers(parts, self.metric)
        if self.metric == "chebyshev":
            return self.distances(parts)
        squared = self.metric == "euclidean"
        axes, sizes, spreads = [], [], []
        for axis, pixels in enumerate((parts.columns, parts.lines)):
            places = self.places[axis][parts.rows]
            least, most = places.min(axis=0), places.max(axis=0)
            low, high = _ends(self.pixels[axis], pixels)
            spot = places[0] if parts.anchored else ((low + high) / 2).clip(least, most)
            axes.append((low - spot, high - spot, places[:, None] - spot))
            sizes.append(np.maximum(high - spot, spot - low).max(axis=0) + (most - least))
            spreads.append(most - least)
        size = np.maximum(sizes[0] + sizes[1], 1e-150)
        # No term exceeds `span`, nor any distance `scale`.
        span, scale = (spreads[0] + spreads[1]) * size**squared, size * size**squared
        base = parts.padding
        if self.rest is not None:
            rest = self.rest[parts.rows]
            least, most = rest.min(axis=0), rest.max(axis=0)
            base, span, scale = base + (rest - least), span + (most - least), scale + most
        slack = self.reach * scale + _SINGLE_ERROR * span + 1e-300
        unit = span + slack
        lows, highs = [], []
        for low, high, offsets in axes:
            if squared:
                own, factor = _single(offsets / size), _single(offsets * (size / unit))
                at_low, at_high = (factor * (own - _single(2 * end / size)) for end in (low, high))
            else:
                at_low, at_high = (
                    _single((abs(end - offsets) - abs(end)) / unit) for end in (low, high)
                )
            # Each term is monotonic along its axis.
            lows.append(np.minimum(at_low, at_high))
            highs.append(np.maximum(at_low, at_high, out=at_high))
        lows[0] += _single((base - slack) / unit)[:, None]
        highs[0] += _single((base + slack) / unit)[:, None]
        return _outer(lows[0], lows[1]), _outer(highs[0], highs[1])

    def _powers(self, parts: Parts, p: float) -> Range:
        """As `keys`, of Minkowski distances to the power p. Each cell's longest gap is its unit."""
        if p > _MOST_POWER:
            return self.distances(parts)
        gaps = []  # per axis, from both ends of each part to the candidates, and last to the spot
        for axis, pixels in enumerate((parts.columns, parts.lines)):
            places = self.places[axis][parts.rows]
            ends = np.array(_ends(self.pixels[axis], pixels))
            middle = ((ends[0, 0] + ends[1, -1]) / 2).clip(places.min(axis=0), places.max(axis=0))
            spot = places[0] if parts.anchored else middle
            own = ends[:, None] - np.vstack([places, spot])[:, None]
            gaps.append(np.abs(own, out=own))
        rest = np.zeros((1, 1)) if self.rest is None else self.rest[parts.rows]
        longest = (each.max(axis=(0, 1, 2)) for each in gaps)
        unit = reduce(np.maximum, longest, np.maximum(rest.max(axis=0), 1e-150))
        margin = np.float32(_POWER_ERROR + p * (_SINGLE_ERROR / 8 + 2 * self.reach))
        lows, highs = [], []
        for own in gaps:
            powers = _power(own, unit, p)
            slack = powers[0] + powers[1]
            slack = margin * (slack[:-1] + slack[-1]) + _LEAST_POWER
            # A power of 1 or more is convex, so each term is monotonic along its axis.
            first, last = powers[:, :-1] - powers[:, -1:]
            lows.append(np.minimum(first, last) - slack)
            highs.append(np.maximum(first, last) + slack)
        base = _single(parts.padding) + _power(rest, unit, p)
        lows[0] += (base * (1 - margin) - _LEAST_POWER)[:, None]
        highs[0] += (base * (1 + margin))[:, None]
        return _outer(lows[0], lows[1]), _outer(highs[0], highs[1])


class BallBounds(DistanceBounds):
    """For any plane and space: no distance changes by more than the query moves."""

    def __init__(
        self,
        points: Floats,
        metric: Metric,
        space: ModelSpace,
        at: Callable[[Floats, Floats], Floats],
        xs: Range,
        ys: Range,
        noise: Floats,
    ) -> None:
        """`at` and `noise` are as in a PixelGrid; `xs` and `ys` give each pixel's extent."""
        self.points, self.metric, self.space = points, metric, space
        self.at, self.xs, self.ys, self.noise = at, xs, ys, noise
        self.reach = tie_reach(len(points))
        self.depth = max(1, points.shape[1] // 4)

    def _extents(self, parts: Parts) -> tuple[Range, Range]:
        (left, right), (bottom, top) = parts.columns, parts.lines
        return (self.xs[0][left], self.xs[1][right]), (self.ys[0][bottom], self.ys[1][top])

    def _balls(self, parts: Parts) -> tuple[Floats, Floats]:
        """Each part's centre in model space, and its radius; the furthest point is a corner."""
        xs, ys = self._extents(parts)
        centres = self.at((xs[0] + xs[1])[None] / 2, (ys[0] + ys[1])[:, None] / 2)
        corners = np.stack([self.at(x[None], y[:, None]) for x in xs for y in ys])
        if not self.space.radial:
            radii = paired_distances(corners, centres, self.metric).max(axis=0)
            return centres, radii + 3 * self.noise.sum()
        both = np.concatenate([centres[None], corners])
        sizes = np.maximum(np.sqrt(np.einsum("...i,...i", both, both)), 1e-140)
        units, shortest = both / sizes[..., None], sizes.min(axis=0)
        chords = paired_distances(units[1:], units[0], "euclidean").max(axis=0)
        chords += 16 * self.noise.sum() / shortest + 16 * EPSILON
        # A part that spans a wide angle may hold the origin, and so every direction.
        chords[(chords > 1) | (shortest <= 1e-140)] = 2.1
        if self.space.cosine:
            return units[0], chords
        roots = np.sqrt(self.space.weights)
        below_two = self.metric == "manhattan" or (
            isinstance(self.metric, float) and self.metric < 2
        )
        gain = np.linalg.norm(roots) if below_two else roots.max()
        return units[0] * roots, chords * gain

    def distances(self, parts: Parts) -> Range:
        centres, radii = self._balls(parts)
        points = self.points.take(parts.rows, axis=0)[:, None, None]
        middle = paired_distances(points, centres, self.metric)
        if self.metric == "cosine":
            chords = np.sqrt(2 * middle)
            low = np.maximum(chords - radii, 0) ** 2 / 2
            high = (np.maximum(chords, np.sqrt(2 * COSINE_ZERO)) + radii) ** 2 / 2
            low[low < 2 * COSINE_ZERO] = 0
        else:
            low, high = np.maximum(middle * (1 - self.reach) - radii, 0), middle + radii
        padding = parts.padding[:, None, None]
        return low * (1 - self.reach) + padding, high * (1 + self.reach) + padding


class LinearBounds(BallBounds):
    """For any plane, where the order of the rows follows a linear function of the pixel.

    That holds of Euclidean distance in an affine space, and of cosine distance.
    """

    def __init__(
        self, points: Floats, metric: Metric, space: ModelSpace, pixels: PixelGrid
    ) -> None:
        xs, ys = (pixels.xs, pixels.xs), (pixels.ys, pixels.ys)
        super().__init__(points, metric, space, pixels.at, xs, ys, pixels.noise)
        noise = pixels.noise.sum()
        if metric == "cosine":
            offsets, self.levels = points, -2 * points @ pixels.centre
            size = np.linalg.norm(pixels.centre) + pixels.radius
            self.slack = np.full(len(points), 4 * (self.reach * size + noise))
        else:
            offsets = points - pixels.centre
            self.levels = np.einsum("ij,ij->i", offsets, offsets)
            sizes = np.sqrt(self.levels) + pixels.radius + noise
            self.slack = sizes * (self.reach * sizes + 2 * noise)
        self.slopes = (-2 * offsets @ pixels.across, -2 * offsets @ pixels.up)

    def keys(self, parts: Parts) -> Range:
        lows, highs = [], []
        for slopes, (first, last) in zip(self.slopes, self._extents(parts), strict=True):
            own = slopes[parts.rows]
            common = own[0] if parts.anchored else (own.min(axis=0) + own.max(axis=0)) / 2
            own = (own - common)[:, None]
            at_first, at_last = own * first, own * last
            lows.append(np.minimum(at_first, at_last))
            highs.append(np.maximum(at_first, at_last))
        base = self.levels[parts.rows] + parts.padding
        slack = self.slack[parts.rows].max(axis=0) + 1e-300
        lows[0] += (base - slack)[:, None]
        highs[0] += (base + slack)[:, None]
        return _outer(lows[0], lows[1]), _outer(highs[0], highs[1])
