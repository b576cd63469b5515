"""Selects points by a click or a box, and drags the selection."""

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.ui.canvas.drawing.clipping import corners
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.tool import DraggedRows, Tool, row_at, row_pixels
from explorer.ui.theme import faded


class Select(Tool):
    title, key = "Select and move", "M"
    icon, order = "select", 30
    tip = "Click or drag a box to select points, Shift to add more; then drag them or press Delete."
    cursor = Qt.CursorShape.ArrowCursor

    def begin(self) -> None:
        selected, row = self.store.selected_rows(), row_at(self.canvas, self.press.pixel)
        self._kept = selected if self.press.extend else selected[:0]
        self._dragged_rows = None
        if row is None:
            self.store.select(self._kept)
            return
        if self.press.extend or row not in selected:
            selected = np.setxor1d(self._kept, [row])
            self.store.select(selected)
        self._dragged_rows = DraggedRows(self, selected)

    def drag(self, pixel: Floats) -> None:
        if self._dragged_rows:
            self._dragged_rows.carry(self, pixel)
            return
        low, high = np.sort([self.press.pixel, pixel], axis=0)
        point_pixels = row_pixels(self.canvas)
        boxed = np.flatnonzero(((point_pixels >= low) & (point_pixels <= high)).all(axis=1))
        self.store.select(np.union1d(self._kept, boxed))

    def paint(self, plot: PlotPainter) -> None:
        if self.dragged and not self._dragged_rows:
            (x0, y0), (x1, y1), theme = self.press.pixel, self.last, plot.theme
            plot.area(
                [corners((x0, x1, y0, y1))], faded(theme.accent, 0.1), theme.pen(theme.accent)
            )
