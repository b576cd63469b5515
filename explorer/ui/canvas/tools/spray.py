"""Scatters points around the pointer."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.scene.edits.rows import add_points
from explorer.ui.canvas.tool import BRUSH, Tool

_FIRST_BURST = 5
_PIXELS_PER_POINT = 6


class Spray(Tool):
    title, key = "Spray points", "S"
    icon, order = "spray", 20
    tip = "Drag to scatter points of the current class; the right button sprays the other."
    quantity_tip = "Drag to scatter points."
    places_points = has_brush = True
    snaps = False

    def begin(self) -> None:
        scene = self.store.scene
        self._random = np.random.default_rng([scene.validation.seed, len(scene.data)])
        self._travelled = 0.0
        self._scatter(np.tile(self.press.pixel, (_FIRST_BURST, 1)))

    def drag(self, pixel: Floats) -> None:
        self._travelled += float(np.hypot(*(pixel - self.last)))
        count, self._travelled = divmod(self._travelled, _PIXELS_PER_POINT)
        if count:
            self._scatter(np.linspace(pixel, self.last, int(count), endpoint=False))

    def _scatter(self, centres: Floats) -> None:
        pixels = self._random.normal(centres, self.store.theme.pixels(BRUSH) / 2)
        pixels = pixels[self.canvas.mapping.holds(pixels)]
        if len(pixels):
            self.edit("Spray", lambda scene: add_points(scene, self.position(pixels), self.label()))
