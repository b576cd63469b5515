"""A grid of round numbers, to which points and the probe snap."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.row_kinds import ANY_TARGET
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.theme import faded

_LEAST_GAP = 30  # pixels between lines


def _steps(mapping: PlotMapping) -> Floats:
    """Along each axis 1 or 5 times a power of ten, so that whole numbers stay on the grid."""
    least = _LEAST_GAP * np.abs(mapping.per_pixel)
    power = 10.0 ** np.ceil(np.log10(least))
    return np.asarray(np.where(power / 2 >= least, power / 2, power))


def placed(mapping: PlotMapping, pixels: Floats, on_grid: bool) -> Floats:
    """The positions at which the pointer puts something."""
    positions, steps = mapping.positions(pixels), _steps(mapping)
    return mapping.rounded(np.round(positions / steps) * steps if on_grid else positions) + 0.0


class SnapGrid(Layer):
    name = "grid"
    title = "Snap to a grid"
    tip = "Points and the probe land on round numbers. Zoom in for a finer grid."
    order = 25
    targets = ANY_TARGET
    needs_model = False
    rare = True

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        limits = np.reshape(plot.mapping.bounds, (2, 2))
        for axis, step in enumerate(_steps(plot.mapping)):
            low, high = limits[axis] / step
            places = step * np.arange(np.ceil(low), np.floor(high) + 1)
            lines = np.tile(limits.T, (len(places), 1, 1))
            lines[:, :, axis] = places[:, None]
            plot.segments(plot.mapping.pixels(lines), plot.theme.pen(faded(plot.theme.ink, 0.14)))


add_layers(SnapGrid())
