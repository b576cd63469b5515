"""For a quantity with more than two features: each row's prediction against its actual value."""

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.row_kinds import ANY_ROWS
from explorer.core.targets import Quantity
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import (
    PREDICTED_ACTUAL,
    can_plot_predictions,
    plots_predictions,
)
from explorer.scene.stages.predicted_actual import CROSS_VALIDATED
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol, line_symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.theme import Theme
from explorer.view.hiding import NOT_YET, SCORES


class PredictedActual(Layer):
    """It draws the diagonal. While it is on, the canvas takes its axes."""

    name = PREDICTED_ACTUAL
    title = "Predicted against actual"
    tip = "Plots each row's prediction against its true value. Switch it off to plot features."
    order = 7
    row_kinds, targets, any_axes = ANY_ROWS, (Quantity,), True
    needs_model = False

    def concerns(self, scene: Scene, side: int) -> bool:
        return can_plot_predictions(scene)

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        ends = np.repeat(plot.mapping.bounds[:2], 2).reshape(1, 2, 2)
        pen = plot.theme.pen(plot.theme.ink, 1.5, Qt.PenStyle.DashLine)
        plot.segments(plot.mapping.pixels(ends), pen)

    def caption(self, state: PlotState, mapping: PlotMapping, result: None) -> str:
        return NOT_YET if state.hidden & SCORES else ""

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return [(line_symbol(theme.ink, theme, 1.5), "a perfect prediction")]


class LeftOutPredictions(Layer):
    """Only a switch: `row_positions` reads it."""

    name, shares = "cv-values", CROSS_VALIDATED
    title = "Cross-validated predictions"
    tip = "Gives each point the prediction that it gets when it is left out of the training."
    order = 8
    row_kinds, targets, any_axes = ANY_ROWS, (Quantity,), True
    needs_model = False

    def concerns(self, scene: Scene, side: int) -> bool:
        return plots_predictions(scene)


add_layers(PredictedActual(), LeftOutPredictions())
