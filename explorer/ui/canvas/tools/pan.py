"""Moves the view."""

from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.ui.canvas.tool import Tool


class Pan(Tool):
    title, key = "Pan", "H"
    icon, order = "pan", 70
    tip = "Drag to move the view. With any tool, the middle button pans and the wheel zooms."
    cursor = Qt.CursorShape.OpenHandCursor

    @property
    def pans(self) -> bool:
        return True

    def drag(self, pixel: Floats) -> None:
        self.pan(pixel)
