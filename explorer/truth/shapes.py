"""The generators that add Gaussian noise to a shape. Each shape is read off its generator."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TypeAlias

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress, portion
from explorer.core.settings import Recipe, Shape
from explorer.core.viewport import Plane, Viewport
from explorer.tables.generators import PLACINGS, units_of
from explorer.truth.boxes import LOWEST_LOG, Boxes
from explorer.truth.population import Population
from explorer.truth.quadrature import CellGrid

# With less noise the boundary is drawn as with this much, which moves it by 0.003 at most.
LEAST_DRAWN_NOISE = 0.02
_LEAST_NOISE = 1e-6
_MOST_NODES = 1200  # for a class
_REACH = 4.0  # of the noise, beyond the shape
_CELLS = 256  # each way
_Placing: TypeAlias = Callable[[Floats, Floats], Floats]  # a class's points, from u and v


def _nodes(length: float, noise: float, most: int) -> tuple[Floats, Floats]:
    """Places from 0 to 1 and their weights, to integrate along a line of this length.

    They are Chebyshev's, which crowd at the ends: beyond an end, the nearest one counts most.
    """
    count = min(most, 16 + math.ceil(1.1 * length / noise))
    angles = (np.arange(count) + 0.5) * np.pi / count
    return (1 - np.cos(angles)) / 2, np.sin(angles) / np.sin(angles).sum()


def _length(points: Floats) -> float:
    return float(np.hypot(*np.diff(points, axis=0).T).sum())


_STEPS = np.linspace(0, 1, 65)


def _curve(place: _Placing, noise: float) -> tuple[Floats, Floats, Floats]:
    u, weights = _nodes(_length(place(_STEPS, _STEPS)), noise, _MOST_NODES)
    points = place(u, u)
    return points, points, weights


def _disc(place: _Placing, noise: float) -> tuple[Floats, Floats, Floats]:
    """u is the square of the way out from the centre, and v the way round."""
    rim = _length(place(np.ones_like(_STEPS), _STEPS))
    radii, weights = _nodes(rim / (2 * np.pi), noise, 24)
    spokes = min(_MOST_NODES // len(radii), 12 + math.ceil(rim / noise))
    # Each ring is turned by the golden angle, so that the nodes do not line up.
    turns = np.arange(spokes)[:, None] / spokes + 0.618034 * np.arange(len(radii))
    points = place(np.tile(radii**2, spokes), turns.ravel() % 1)
    weights = np.tile(radii * weights, spokes)
    return points, points, weights / weights.sum()


def _rectangles(count: int, place: _Placing, noise: float) -> tuple[Floats, Floats, Floats]:
    """Each takes an equal part of u."""
    starts = np.arange(count) / count
    ends = place(starts + (1 - 1e-12) / count, np.ones(count))
    corners = np.array([place(starts, np.zeros(count)), ends])
    return corners.min(axis=0), corners.max(axis=0), np.full(count, 1 / count)


_FORMS: dict[Shape, Callable[[_Placing, float], tuple[Floats, Floats, Floats]]] = {
    "blobs": _disc,
    "moons": _curve,
    "circles": _curve,
    "spirals": _curve,
    "xor": partial(_rectangles, 2),
    "stripes": partial(_rectangles, 2),
    "unequal-scales": partial(_rectangles, 1),
}


@lru_cache(maxsize=8)
def _classes(shape: Shape, count: int, noise: float) -> tuple[Boxes, ...]:
    def place(code: int, u: Floats, v: Floats) -> Floats:
        return PLACINGS[shape](np.full(len(u), code), u, v)

    parts = (_FORMS[shape](partial(place, code), noise) for code in range(count))
    return tuple(Boxes(lows, highs, weights / count) for lows, highs, weights in parts)


class NoisyShape(Population):
    """Its sums are done before the axes are stretched, where the noise is alike both ways."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        self._stretch, self._shift = units_of(recipe.shape)

    def _boxes(self, noise: float) -> tuple[Boxes, ...]:
        return _classes(self.recipe.shape, self.recipe.class_count, noise)

    def _places(self, viewport: Viewport) -> tuple[Floats, Floats]:
        (across, up), (x, y) = self._stretch, self._shift
        return (viewport.xs - x) / across, (viewport.ys - y) / up

    def _edges(self, noise: float, cells: int) -> Floats:
        """(2, cells + 1): lines in x and in y, round all but the rarest points."""
        boxes, spare = self._boxes(noise), _REACH * noise + 1e-3
        low = np.min([each.lows.min(axis=0) for each in boxes], axis=0) - spare
        high = np.max([each.highs.max(axis=0) for each in boxes], axis=0) + spare
        return np.linspace(low, high, cells + 1).T

    def _visible_noise(self, viewport: Viewport) -> float:
        x0, x1, y0, y1 = viewport.bounds
        pixel = np.array([(x1 - x0) / viewport.width, (y1 - y0) / viewport.height]) / self._stretch
        return max(self.recipe.noise, LEAST_DRAWN_NOISE, float(pixel.min()))

    def is_blurred(self, viewport: Viewport) -> bool:
        return self._visible_noise(viewport) > self.recipe.noise

    def _unstretched(self, xs: Floats, ys: Floats, noise: float) -> Floats:
        return np.array([each.density(xs, ys, noise) for each in self._boxes(noise)])

    def _densities(self, viewport: Viewport) -> Floats:
        densities = self._unstretched(*self._places(viewport), self._visible_noise(viewport))
        return np.asarray(densities / self._stretch.prod())

    def peaks(self, viewport: Viewport) -> Floats:
        noise = self._visible_noise(viewport)
        xs, ys = self._edges(noise, 128)
        highest = self._flipped(self._unstretched(xs, ys, noise)).max(axis=(1, 2))
        return np.asarray(highest / self._stretch.prod())

    def _log_densities(self, viewport: Viewport, progress: Progress) -> Floats:
        (xs, ys), noise = self._places(viewport), max(self.recipe.noise, LEAST_DRAWN_NOISE)
        if self.recipe.shape == "blobs":  # the nearest disc wins at any noise, and more is quicker
            noise = max(noise, 0.2)
        logs = np.log(self._unstretched(xs, ys, noise).clip(np.exp(LOWEST_LOG)))
        if logs.min() < LOWEST_LOG / 3:
            for code, each in enumerate(self._boxes(noise)):
                logs[code] = each.log_density(xs, ys, noise, portion(progress, code, len(logs)))
        return np.asarray(logs - np.log(self._stretch.prod()))

    def _grids(self) -> list[CellGrid]:
        noise = max(self.recipe.noise, _LEAST_NOISE)
        edges = self._edges(noise, _CELLS)
        masses = np.array([each.masses(edges[0], edges[1], noise) for each in self._boxes(noise)])
        (x0, y0), (x1, y1) = (edges.T[[0, -1]] * self._stretch + self._shift).tolist()
        viewport = Viewport((x0, x1, y0, y1), _CELLS, _CELLS)
        return [CellGrid.of(Plane(), viewport, self._flipped(masses))]
