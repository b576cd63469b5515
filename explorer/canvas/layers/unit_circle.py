"""The circle onto which length normalization slides the points."""

import numpy as np
from PySide6.QtCore import Qt

from explorer.canvas.layer import Layer, Subject
from explorer.canvas.sheet import Sheet

_TURN = np.linspace(0, 2 * np.pi, 360)


class UnitCircle(Layer):
    name = "unit-circle"
    title = "Unit circle"
    order = 40

    def paint(self, sheet: Sheet, subject: Subject, result: None) -> None:
        lens, look = sheet.frame.lens, sheet.look
        if lens.circle is not None:
            ring = np.column_stack([np.cos(_TURN), np.sin(_TURN)]) * lens.circle + lens.offset
            sheet.curves([sheet.frame.pixels(ring)], look.pen(look.quiet, 1, Qt.PenStyle.DashLine))


LAYERS = (UnitCircle(),)
