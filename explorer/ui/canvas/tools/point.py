"""Click to add a point. A drag moves what it starts on: the probe, a point or the view."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.scene.edits.rows import add_points
from explorer.ui.canvas.tool import DraggedRows, Tool, can_place_points, row_at
from explorer.ui.canvas.tools.probe import on_pinned_probe, pin


class Point(Tool):
    title, key = "Add points", "A"
    icon, order = "point", 10
    tip = "Click to add a point, right-click for the other class, and drag a point to move it."
    quantity_tip = "Click to add a point, and drag a point to move it."

    def begin(self) -> None:
        self._on_probe = on_pinned_probe(self.canvas, self.press.pixel)
        self._row = row_at(self.canvas, self.press.pixel)
        movable = self._row is not None and can_place_points(self.store.scene)
        self._dragged_rows = DraggedRows(self, np.array([self._row])) if movable else None

    @property
    def pans(self) -> bool:
        return not (self._on_probe or self._dragged_rows)

    def drag(self, pixel: Floats) -> None:
        if self._on_probe:
            pin(self, pixel)
        elif self._dragged_rows:
            self._dragged_rows.carry(self, pixel)
        else:
            self.pan(pixel)

    def finish(self) -> None:
        if self.dragged:
            return
        if self.press.extend:
            pin(self, self.press.pixel, snap=True)
        elif self._row is not None and not can_place_points(self.store.scene):
            self.store.select(np.array([self._row]))
        else:
            self.edit(
                "Add a point",
                lambda scene: add_points(
                    scene, self.position(self.press.pixel[None]), self.label()
                ),
            )
