"""Draws a separator of the student's own, or moves one of its ends."""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats
from explorer.plot.tool import REACH, Tool
from explorer.scene.scene import Scene


class DrawSeparator(Tool):
    name, title, key = "guess", "Draw a separator", "G"
    tip = "Drag a line between the classes to see its margin and mistakes; right-click removes it."
    places_points = True

    def begin(self) -> None:
        self._fixed = self.press.pixel
        line = self.store.scene.guess
        if self.press.other:
            self.edit("Remove the separator", lambda scene: replace(scene, guess=None))
        elif line is not None:
            ends = self.canvas.mapping.pixels(np.reshape(line, (2, 2)))
            gaps = np.linalg.norm(ends - self.press.pixel, axis=1)
            if gaps.min() <= self.store.theme.pixels(1.5 * REACH):
                self._fixed = ends[gaps.argmax()]

    def drag(self, pixel: Floats) -> None:
        def drawn(scene: Scene) -> Scene:
            x0, y0, x1, y1 = self.position(np.array([self._fixed, pixel])).ravel().tolist()
            return replace(scene, guess=(x0, y0, x1, y1))

        if not self.press.other:
            self.edit("Draw a separator", drawn)
