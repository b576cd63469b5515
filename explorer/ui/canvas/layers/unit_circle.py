"""The circle onto which length normalization slides the points."""

import numpy as np
from PySide6.QtCore import Qt

from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.view.hiding import NOTHING

_TURN = np.linspace(0, 2 * np.pi, 360)


class UnitCircle(Layer):
    name = "unit-circle"
    title = "Unit circle"
    order = 40
    gives_away = NOTHING

    def concerns(self, scene: Scene, side: int) -> bool:
        return scene.model_view

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        units, theme = plot.mapping.units, plot.theme
        if units.circle is not None:
            ring = np.column_stack([np.cos(_TURN), np.sin(_TURN)]) * units.circle + units.offset
            plot.curves(
                [plot.mapping.pixels(ring)], theme.pen(theme.quiet, 1, Qt.PenStyle.DashLine)
            )


add_layers(UnitCircle())
