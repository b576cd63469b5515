"""A function of one feature, drawn from its value at every pixel column."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress
from explorer.core.viewport import Plane, Viewport
from explorer.learn.regressor import Regressor
from explorer.ui.canvas.drawing.mapping import PlotMapping

_STEEP = 3  # pixels of rise from one column to the next, above which a model with steps has jumped
_OVERHANG = 10  # pixels beyond the frame at which a curve that leaves it is cut off


@dataclass(frozen=True, eq=False)
class Curve:
    xs: Floats
    values: Floats
    has_steps: bool = False

    @classmethod
    def of(cls, model: Regressor, plane: Plane, viewport: Viewport, progress: Progress) -> "Curve":
        return cls(viewport.xs, model.surface(plane, viewport, progress)[0], model.has_steps)

    def pixels(self, mapping: PlotMapping, lift: float = 0.0) -> Floats:
        """The corners of its line, raised by `lift` in data units. A jump is drawn upright."""
        _, _, y0, y1 = mapping.bounds
        spare = _OVERHANG * abs(mapping.per_pixel[1])
        heights = (self.values + lift).clip(y0 - spare, y1 + spare)
        points = mapping.pixels(np.column_stack([self.xs, heights]))
        if self.has_steps:
            at = np.flatnonzero(abs(np.diff(points[:, 1])) > _STEEP)
            before, after = points[at], points[at + 1]
            before[:, 0] = after[:, 0] = (before[:, 0] + after[:, 0]) / 2
            corners = np.stack([before, after], axis=1).reshape(-1, 2)
            points = np.insert(points, np.repeat(at + 1, 2), corners, axis=0)
        level = np.diff(points[:, 1]) == 0
        return np.delete(points, 1 + np.flatnonzero(level[:-1] & level[1:]), axis=0)
