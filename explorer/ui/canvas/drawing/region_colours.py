"""Turns the class at each pixel into colours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from explorer.core.arrays import Array, Floats
from explorer.core.classes import ClassStyle
from explorer.core.progress import Progress
from explorer.core.viewport import Plane, Viewport
from explorer.learn.model import Classifier, Raster
from explorer.ui.canvas.drawing.images import PlotImage, packed
from explorer.ui.canvas.drawing.rasters import RecentRasters, edges
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme, mix

_SHADES = 24
_SHADING_SIDE = 220
# Once the exact picture has taken so many seconds, one of so many pixels a side stands in.
_DRAFTS = ((0.2, 72), (0.8, 256))


@dataclass(frozen=True)
class RegionColours:
    classes: Sequence[ClassStyle]  # one for each of the model's
    theme: Theme
    ratio: float
    hatched: bool = False
    shaded: bool = False

    def regions(
        self,
        model: Classifier,
        plane: Plane,
        viewport: Viewport,
        task: Task,
        rasters: RecentRasters,
    ) -> PlotImage:
        """The exact picture. While it takes long, coarse ones are published."""
        drafts = list(_DRAFTS)

        def progress(share: float) -> None:
            task.progress(share)
            if drafts and task.age > drafts[0][0] and share < 0.7:
                coarse = viewport.coarser(drafts.pop(0)[1])
                rough = model.draft(plane, coarse, lambda _: task.progress(share))
                task.publish(self._coloured(rough, None, exact=False))

        raster = rasters.raster(model, plane, viewport, progress)
        return self._shaded(raster, task) if self.shaded else self._coloured(raster, None)

    def _shaded(self, raster: Raster, task: Task) -> PlotImage:
        """Slow shading does not hold up the regions."""
        waited = False

        def progress(share: float) -> None:
            nonlocal waited
            task.progress(share)
            if not waited and task.age > 0.2:
                waited = True
                task.publish(self._coloured(raster, None))

        return self._coloured(raster, _shades(raster, progress))

    def _colours(self, strengths: Floats) -> Array:
        """(classes, strengths)"""
        tint = self.theme.tint
        rows = [[packed(tint(style.colour, each)) for each in strengths] for style in self.classes]
        return np.array(rows, dtype=np.uint32)

    def _coloured(self, raster: Raster, shades: Array | None, exact: bool = True) -> PlotImage:
        """A boundary pixel is a deeper tone of its own class, so no island hides under a line."""
        winners = raster.winners
        plain, hatch = self._colours(np.array([0.22, 0.6])).T
        edge = np.array([packed(edge_colour(s, self.theme)) for s in self.classes], dtype=np.uint32)
        if shades is None:
            colours = plain.take(winners)
        else:
            colours = self._colours(np.linspace(0.04, 0.38, _SHADES))[winners, shades]
        if exact:
            weight = max(1, round(self.ratio * self.theme.scale))
            if self.hatched and raster.tied is not None:
                marked = raster.tied & stripes(raster.viewport, weight)[::-1]
                colours[marked] = hatch[winners[marked]]
            places = np.flatnonzero(edges(winners, thickness=weight))
            colours.ravel()[places] = edge[winners.ravel()[places]]
        return PlotImage(colours, raster.viewport.bounds, exact)


def edge_colour(style: ClassStyle, theme: Theme) -> QColor:
    return mix(style.colour, theme.ink, 0.3)


def stripes(viewport: Viewport, weight: int) -> Array:
    """Diagonal lines, as a (height, width) mask."""
    line = np.arange(viewport.width + viewport.height - 1) % (7 * weight) < weight
    return np.lib.stride_tricks.sliding_window_view(line, viewport.width)


def _shades(raster: Raster, progress: Progress) -> Array:
    """The model's confidence on a coarse grid, interpolated to every pixel."""
    from PIL import Image

    viewport, grid = raster.viewport, raster.viewport.coarser(_SHADING_SIDE)
    sure = raster.model.shading(raster.plane.lift(grid.positions), progress)
    levels = np.nan_to_num(sure).clip(0, 1).reshape(grid.height, grid.width) * (_SHADES - 1)
    coarse = Image.fromarray(levels.round().astype(np.uint8))
    return np.asarray(coarse.resize((viewport.width, viewport.height), Image.Resampling.BILINEAR))
