"""The plot's rectangle, and the way between data units and pixels for whole arrays.

The view box is set from it. Unlike the box, it is a frozen value that a worker may hold.
"""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QRectF

from explorer.core.arrays import Bools, Floats
from explorer.core.viewport import Bounds, Viewport
from explorer.scene.stages.axis_units import AxisUnits


@dataclass(frozen=True)
class PlotMapping:
    """Lengths are in logical pixels; the rectangle's edges lie on device pixels."""

    left: float
    top: float
    width: float
    height: float
    ratio: float  # device pixels per logical one
    bounds: Bounds
    units: AxisUnits = field(default_factory=AxisUnits)
    former_units: AxisUnits = field(default_factory=AxisUnits)
    arrived: float = 1.0  # how far an animation has come from the former units

    @property
    def rect(self) -> QRectF:
        return QRectF(self.left, self.top, self.width, self.height)

    @property
    def viewport(self) -> Viewport:
        """One sample for each device pixel."""
        return Viewport(
            self.bounds, round(self.width * self.ratio), round(self.height * self.ratio)
        )

    @property
    def per_pixel(self) -> Floats:
        """Data units per pixel, rightward and downward."""
        x0, x1, y0, y1 = self.bounds
        return np.array([(x1 - x0) / self.width, (y0 - y1) / self.height])

    def pixels(self, positions: Floats) -> Floats:
        """For places in the plane, such as the corners of a line."""
        x0, _, _, y1 = self.bounds
        return np.asarray((positions - (x0, y1)) / self.per_pixel + (self.left, self.top))

    def point_pixels(self, positions: Floats) -> Floats:
        """The pixels of rows and probes, which the units may move."""
        placed = self.units.place(positions)
        if self.arrived < 1:
            start = self.former_units.place(positions)
            placed = start + (placed - start) * self.arrived
        return self.pixels(placed)

    def positions(self, pixels: Floats) -> Floats:
        x0, _, _, y1 = self.bounds
        return np.asarray((pixels - (self.left, self.top)) * self.per_pixel + (x0, y1))

    def rounded(self, positions: Floats) -> Floats:
        """Without the digits that a tenth of a pixel cannot tell apart."""
        scale = 10.0 ** np.ceil(-np.log10(np.abs(self.per_pixel) / 10))
        return np.asarray(np.round(positions * scale) / scale)

    def holds(self, pixels: Floats, slack: float = 0.0) -> Bools:
        x, y = pixels[..., 0] - self.left, pixels[..., 1] - self.top
        across = (x >= -slack) & (x <= self.width + slack)
        return np.asarray(across & (y >= -slack) & (y <= self.height + slack))

    def nearest_inside(self, pixels: Floats) -> Floats:
        far = (self.left + self.width, self.top + self.height)
        return np.asarray(pixels.clip((self.left, self.top), far))
