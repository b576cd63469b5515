"""Deletes the points under the brush."""

from functools import partial

from explorer.core.arrays import Floats
from explorer.scene.edits.rows import delete_rows
from explorer.ui.canvas.tool import Tool


class Erase(Tool):
    title, key = "Erase points", "E"
    also = ("delete a point", "remove a point")
    icon, order = "erase", 40
    tip = "Drag over points to delete them."
    has_brush = True

    def begin(self) -> None:
        self.drag(self.press.pixel)

    def drag(self, pixel: Floats) -> None:
        self.edit("Erase", partial(delete_rows, rows=self.rows_brushed(pixel)))
