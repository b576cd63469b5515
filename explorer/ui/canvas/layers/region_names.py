"""The name of each large decision region's class, for those who cannot tell the tints apart."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from explorer.core.arrays import Floats
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.widgets.text import shortened

_SIDE = 160  # cells along the longer side, among which a place is chosen
_LEAST_ROOM = 4  # cells from a name's middle to the edge of its region
_MOST_NAMES = 30


class RegionName(NamedTuple):
    position: Floats
    name: str


class RegionNames(Layer):
    name = "region-names"
    category_axes = True
    title = "Names in the regions"
    tip = "Writes the name of its class in each large region, so that you do not need the colours."
    order = 56
    rare = True

    def key(self, state: PlotState) -> object:
        return state.picture_key

    def compute(self, state: PlotState, task: Task) -> list[RegionName]:
        from scipy import ndimage

        grid = state.viewport.coarser(_SIDE)
        winners = state.model.draft(state.plane, grid, task.progress).winners
        free = np.ones(winners.shape, bool)
        x0, x1, y0, y1 = grid.bounds
        cells = (state.fit.problem.positions - (x0, y0)) / (x1 - x0, y1 - y0) * free.shape[::-1]
        columns, rows = cells[((cells >= 0) & (cells < free.shape[::-1])).all(axis=1)].astype(int).T
        free[rows, columns] = False
        from_points = ndimage.distance_transform_edt(free)
        found = []
        for code in np.unique(winners):
            inside = winners == code
            room = ndimage.distance_transform_edt(np.pad(inside, 1))[1:-1, 1:-1]
            regions, _ = ndimage.label(inside)
            large = np.unique(regions[room >= _LEAST_ROOM])
            # Deep inside its region, and as far from the points as that allows.
            merit = np.where(room >= _LEAST_ROOM, np.minimum(room, from_points), -1)
            for row, column in (
                ndimage.maximum_position(merit, regions, large) if large.size else ()
            ):
                position = np.array([grid.xs[column], grid.ys[row]])
                found.append(RegionName(position, state.fit.classes[code].name))
        return found[:_MOST_NAMES]

    def paint(self, plot: PlotPainter, state: PlotState, result: list[RegionName]) -> None:
        plot.painter.setFont(plot.theme.font(1.25, bold=True))
        plot.painter.setPen(QColor(plot.theme.quiet))
        centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
        for position, name in result:
            x, y = plot.mapping.pixels(position[None])[0]
            plot.painter.drawText(QRectF(x, y, 0, 0), centred, shortened(name, 20))


add_layers(RegionNames())
