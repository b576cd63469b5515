"""A ring around the row that is pointed at in a chart."""

import numpy as np
from PySide6.QtGui import QColor

from explorer.core.row_kinds import ANY_ROWS
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.theme import faded


class PointedRow(Layer):
    name = "pointed"
    title = "The row that is pointed at"
    order = 63
    row_kinds = ANY_ROWS
    needs_model = False
    live = True

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        if state.positions is None or state.highlights.pointed is None:
            return
        theme, rows = (
            plot.theme,
            np.flatnonzero(state.scene.data.row_numbers == state.highlights.pointed),
        )
        # Filled and green, so that it is not taken for the ring of a support vector.
        glow = faded(theme.visited, 0.3).name(QColor.NameFormat.HexArgb)
        ring = Symbol("circle", 17 * theme.scale, glow, theme.visited, 1.5 * theme.scale)
        plot.markers(plot.mapping.point_pixels(state.positions[rows]), [ring])


add_layers(PointedRow())
