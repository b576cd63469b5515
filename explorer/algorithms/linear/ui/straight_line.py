"""The least-squares line, to hold any other curve against."""

from PySide6.QtCore import Qt

from explorer.core.errors import InputError
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import fit_problem
from explorer.ui.canvas.drawing.curves import Curve
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol, line_symbol
from explorer.ui.canvas.layer import CurveLayer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme

from ..learner import Linear

_COLOUR = "#e69f00"


class StraightLine(CurveLayer):
    name = "straight-line"
    title = "Best straight line"
    tip = "The least-squares line through the training points, to compare with the model's curve."
    order = 51

    def key(self, state: PlotState) -> object:
        return (state.fit.problem, state.plane, state.viewport)

    def compute(self, state: PlotState, task: Task) -> Curve:
        fit = fit_problem(state.fit.problem, Linear(), progress=task.progress)
        if fit.regressor is None:
            raise InputError(fit.hint)
        return Curve.of(fit.regressor, state.plane, state.viewport, task.progress)

    def paint(self, plot: PlotPainter, state: PlotState, result: Curve) -> None:
        pen = plot.theme.pen(_COLOUR, 2.5, Qt.PenStyle.DashLine)
        plot.curves([result.pixels(plot.mapping)], pen)

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return [(line_symbol(_COLOUR, theme, 2.5), "best straight line")]


add_layers(StraightLine())
