"""A layer's result that has a colour for every pixel."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from explorer.core.arrays import Array
from explorer.core.viewport import Bounds


@dataclass(frozen=True, eq=False)
class PlotImage:
    colours: Array  # (height, width) values of `packed`; row 0 lies at y0
    bounds: Bounds
    exact: bool = True  # a coarse draft is not, and is drawn smoothed

    @property
    def rgba(self) -> Array:
        """(height, width, 4) bytes."""
        return np.ascontiguousarray(self.colours)[..., None].view(np.uint8)


def packed(colour: QColor | str) -> np.uint32:
    """A colour's red, green, blue and alpha bytes as one number, which NumPy moves sooner."""
    each = QColor(colour)
    channels = np.array([each.red(), each.green(), each.blue(), each.alpha()], np.uint8)
    return np.uint32(channels.view(np.uint32)[0])
