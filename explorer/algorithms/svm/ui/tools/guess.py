"""Draws a separator of the student's own, or moves one end of it or of a candidate."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.targets import Classes
from explorer.scene.features import plots_numbers
from explorer.scene.options import Line
from explorer.scene.scene import Scene
from explorer.ui.canvas.tool import REACH, Tool

from ...drawn_lines import with_candidate
from ...options import margins, with_margins
from ..candidates import handles


class DrawSeparator(Tool):
    title, key = "Draw a separator", "G"
    tip = "Drag a line between the classes to see its margin and mistakes; right-click removes it."
    targets = (Classes,)
    places_points = True

    @classmethod
    def suits(cls, scene: Scene) -> bool:
        return super().suits(scene) and plots_numbers(scene.data, scene.features)

    def begin(self) -> None:
        self._fixed = self.press.pixel
        self._candidate: int | None = None  # the place of the one in hand
        scene, mapping, theme = self.store.scene, self.canvas.mapping, self.store.theme
        lines: dict[int | None, Floats] = {
            place: handles(line, mapping, theme)
            for place, line in enumerate(margins(scene).candidates)
        }
        if scene.drawn_line is not None:
            lines[None] = mapping.pixels(np.reshape(scene.drawn_line, (2, 2)))
        reach = float(theme.pixels(1.5 * REACH))
        for place, ends in lines.items():
            gaps = np.linalg.norm(ends - self.press.pixel, axis=1)
            if gaps.min(initial=np.inf) <= reach:
                self._candidate, self._fixed, reach = place, ends[gaps.argmax()], gaps.min()
        if self.press.other:
            self.edit("Remove the separator", lambda scene: self._with_line(scene, None))

    def _with_line(self, scene: Scene, line: Line | None) -> Scene:
        if self._candidate is None:
            return with_margins(scene, guess=line)
        return with_candidate(scene, self._candidate, line)

    def drag(self, pixel: Floats) -> None:
        def drawn(scene: Scene) -> Scene:
            x0, y0, x1, y1 = self.position(np.array([self._fixed, pixel])).ravel().tolist()
            return scene if (x0, y0) == (x1, y1) else self._with_line(scene, (x0, y0, x1, y1))

        if not self.press.other:
            self.edit("Draw a separator", drawn)
