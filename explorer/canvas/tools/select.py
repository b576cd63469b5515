"""Selects points by a click or a box, and drags the selection."""

import numpy as np
from PySide6.QtCore import Qt

from explorer.canvas.clipping import corners
from explorer.canvas.sheet import Sheet
from explorer.canvas.tool import Carried, Stroke, row_at, spots_of
from explorer.core.arrays import Floats
from explorer.qt.look import faded


class Select(Stroke):
    name, title, key = "select", "Select and move", "M"
    tip = "Click or drag a box to select points, Shift to add more; then drag them or press Delete."
    cursor = Qt.CursorShape.ArrowCursor

    def begin(self) -> None:
        selected, row = self.store.selected_rows(), row_at(self.canvas, self.press.pixel)
        self._kept = selected if self.press.extend else selected[:0]
        self._carried = None
        if row is None:
            self.store.select(self._kept)
            return
        if self.press.extend or row not in selected:
            selected = np.setxor1d(self._kept, [row])
            self.store.select(selected)
        self._carried = Carried(self, selected)

    def drag(self, pixel: Floats) -> None:
        if self._carried:
            self._carried.carry(self, pixel)
            return
        low, high = np.sort([self.press.pixel, pixel], axis=0)
        spots = spots_of(self.canvas)
        boxed = np.flatnonzero(((spots >= low) & (spots <= high)).all(axis=1))
        self.store.select(np.union1d(self._kept, boxed))

    def paint(self, sheet: Sheet) -> None:
        if self.dragged and not self._carried:
            (x0, y0), (x1, y1), look = self.press.pixel, self.last, sheet.look
            sheet.area([corners((x0, x1, y0, y1))], faded(look.accent, 0.1), look.pen(look.accent))
