"""The one scale of colours for a quantity, which its map, its points and its key share."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyqtgraph as pg

from explorer.core.arrays import Floats, Ints
from explorer.core.classes import ClassStyle
from explorer.core.dataset import Dataset
from explorer.core.rounding import round_step
from explorer.core.targets import Quantity
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import plots_height
from explorer.ui.theme import Theme, mix

_STEPS = 96
_MOST_LEVELS = 12


@cache
def _styles(dark: bool) -> tuple[ClassStyle, ...]:
    """Viridis, which colour-blind readers can follow, paled so that lines show on both its ends."""
    colours = pg.colormap.get("viridis").getLookupTable(nPts=_STEPS, mode="qcolor")
    paper = Theme(dark).paper
    return tuple(ClassStyle("", mix(each, paper, 0.25).name(), "circle") for each in colours)


@dataclass(frozen=True)
class ValueColours:
    """From the least of the rows' values to the greatest. One beyond takes the end's colour."""

    low: float
    high: float
    dark: bool

    @classmethod
    def of(cls, data: Dataset, theme: Theme) -> "ValueColours":
        values = data.labels[data.labelled]
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
        room = 0.0 if high > low else max(1.0, abs(low) / 100)
        return cls(low - room, high + room, theme.dark)

    @property
    def styles(self) -> tuple[ClassStyle, ...]:
        return _styles(self.dark)

    def shares(self, values: Floats) -> Floats:
        """How far along the scale each value is, from 0 to 1."""
        return np.asarray((values.clip(self.low, self.high) - self.low) / (self.high - self.low))

    def steps(self, values: Floats) -> Ints:
        """Per value an index into `styles`, or -1 for NaN."""
        places = np.rint(self.shares(values) * (_STEPS - 1))
        return np.where(np.isnan(places), -1, places).astype(np.intp)

    def style(self, value: float) -> ClassStyle:
        return self.styles[int(self.steps(np.array(value)))]

    @property
    def levels(self) -> Floats:
        """Round values within the scale, for its contour lines and its ticks."""
        gap = round_step((self.high - self.low) / _MOST_LEVELS)
        return np.asarray(gap * np.arange(np.floor(self.low / gap) + 1, np.ceil(self.high / gap)))


def value_colours(scene: Scene, theme: Theme) -> ValueColours | None:
    """None unless the canvas shows a quantity by colour."""
    coloured = isinstance(scene.data.target, Quantity) and not plots_height(scene)
    return ValueColours.of(scene.data, theme) if coloured else None
