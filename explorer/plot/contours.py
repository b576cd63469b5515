"""Level lines of a smooth function across the canvas, in data units."""

from typing import Any

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.viewport import Viewport
from explorer.scene.framing import centre_and_span, from_centre


def contour_grid(viewport: Viewport, longest_side: int) -> Viewport:
    """A little wider than the view, so that lines reach its edges."""
    coarse = viewport.coarser(longest_side)
    centre, span = centre_and_span(coarse.bounds)
    size = np.array([coarse.width, coarse.height])
    return Viewport(from_centre(centre, span * (size + 2) / size), *(size + 2).tolist())


class Contours:
    def __init__(self, grid: Viewport, values: Floats) -> None:
        from contourpy import contour_generator

        self._generator: Any = contour_generator(
            grid.xs,
            grid.ys,
            values.reshape(grid.height, grid.width),
            line_type="Separate",
            fill_type="OuterOffset",
        )

    def lines(self, level: float) -> list[Floats]:
        return list(self._generator.lines(level))

    def band(self, low: float, high: float) -> list[Floats]:
        """The outlines, holes included, of where the function lies between two levels."""
        shapes, offsets = self._generator.filled(low, high)
        return [
            outline
            for points, starts in zip(shapes, offsets, strict=True)
            for outline in np.split(points, starts[1:-1])
        ]
