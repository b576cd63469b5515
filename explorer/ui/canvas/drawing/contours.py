"""Level lines of a smooth function across the canvas, in data units."""

from typing import Any

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.viewport import Viewport
from explorer.scene.stages.framing import centre_and_span, from_centre

_TOLERANCE = 0.02  # of a cell of the grid, in each of four rounds


def contour_grid(viewport: Viewport, longest_side: int) -> Viewport:
    """A little wider than the view, so that lines reach its edges."""
    coarse = viewport.coarser(longest_side)
    centre, span = centre_and_span(coarse.bounds)
    size = np.array([coarse.width, coarse.height])
    return Viewport(from_centre(centre, span * (size + 2) / size), *(size + 2).tolist())


class Contours:
    def __init__(self, grid: Viewport, values: Floats) -> None:
        from contourpy import contour_generator

        self._cell = centre_and_span(grid.bounds)[1] / (grid.width, grid.height)
        self._generator: Any = contour_generator(
            grid.xs,
            grid.ys,
            values.reshape(grid.height, grid.width),
            line_type="Separate",
            fill_type="OuterOffset",
        )

    def lines(self, level: float) -> list[Floats]:
        return [self._thinned(line) for line in self._generator.lines(level)]

    def band(self, low: float, high: float) -> list[Floats]:
        """The outlines, holes included, of where the function lies between two levels."""
        shapes, offsets = self._generator.filled(low, high)
        return [
            self._thinned(outline)
            for points, starts in zip(shapes, offsets, strict=True)
            for outline in np.split(points, starts[1:-1])
        ]

    def _thinned(self, line: Floats) -> Floats:
        """Without the points that make no visible difference, so that it is painted sooner."""
        for _ in range(4 if len(line) > 60 else 0):
            start = line[:-2:2]
            middle, end = ((each - start) / self._cell for each in (line[1:-1:2], line[2::2]))
            along = np.sum(middle * end, axis=1) / np.maximum(np.sum(end * end, axis=1), 1e-30)
            gaps = np.hypot(*(middle - along.clip(0, 1)[:, None] * end).T)
            line = np.delete(line, 1 + 2 * np.flatnonzero(gaps < _TOLERANCE), axis=0)
        return line
