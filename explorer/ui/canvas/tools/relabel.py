"""Gives the points under the brush the current class."""

from explorer.core.arrays import Floats
from explorer.core.targets import Classes
from explorer.scene.edits.rows import relabel
from explorer.ui.canvas.tool import Tool


class Relabel(Tool):
    title, key = "Relabel points", "R"
    icon, order = "relabel", 50
    tip = "Drag over points to give them the current class; the right button gives the other."
    targets = (Classes,)
    has_brush = True

    def begin(self) -> None:
        self.drag(self.press.pixel)

    def drag(self, pixel: Floats) -> None:
        self.edit("Relabel", lambda scene: relabel(scene, self.rows_brushed(pixel), self.label()))
