"""For a quantity: the tube within which a miss costs nothing, and the rows that hold it."""

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.core.row_kinds import ANY_ROWS
from explorer.core.targets import Quantity
from explorer.core.wording import figure
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import plots_height, plots_predictions
from explorer.ui.canvas.drawing.curves import Curve
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import MOST_MARKERS, Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme, faded

from ..learner import Svm
from ..regressor import SvmRegressor
from .layers import SupportVectors, support_ring


def _model(state: PlotState) -> SvmRegressor:
    assert isinstance(state.fit.model, SvmRegressor)
    return state.fit.model


class Tube(Layer):
    name, shares = "tube", "margin"
    title = "The ε-tube"
    tip = "The band within ε of the prediction. A point inside it costs the SVM nothing."
    order = 30
    models, row_kinds, targets, any_axes = (Svm,), ANY_ROWS, (Quantity,), True

    def concerns(self, scene: Scene, side: int) -> bool:
        return plots_height(scene) and super().concerns(scene, side)

    def key(self, state: PlotState) -> object:
        return (state.fit, state.viewport, plots_predictions(state.scene) or state.plane)

    def compute(self, state: PlotState, task: Task) -> tuple[Curve, float]:
        model, viewport = _model(state), state.viewport
        if plots_predictions(state.scene):
            return Curve(viewport.xs, viewport.xs), model.settings.epsilon
        return Curve.of(model, state.plane, viewport, task.progress), model.settings.epsilon

    def paint(self, plot: PlotPainter, state: PlotState, result: tuple[Curve, float]) -> None:
        (curve, epsilon), theme = result, plot.theme
        above, below = (curve.pixels(plot.mapping, lift) for lift in (epsilon, -epsilon))
        plot.area([np.vstack([above, below[::-1]])], faded(theme.ink, 0.1))
        plot.curves([above, below], theme.pen(theme.quiet, 1, Qt.PenStyle.DashLine))

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        settings = scene.models[side]
        assert isinstance(settings, Svm)
        band = Symbol("square", 6 * theme.scale, theme.tint(theme.ink, 0.15).name())
        return [(band, f"within ε = {figure(settings.epsilon, 3)}")]


class TubeSupport(Layer):
    name, shares = "tube-support", SupportVectors.name
    title = "Support vectors"
    tip = (
        "Circles the points on the tube's edges or outside it. The prediction depends only on them."
    )
    order = 55
    models, row_kinds, targets, any_axes = (Svm,), ANY_ROWS, (Quantity,), True

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        model, pixels = _model(state), _support_pixels(state, plot.mapping)
        if len(pixels) and not _is_crowded(plot.mapping, pixels):
            radius = 1.7 * plot.marker_radius(len(state.scene.data))
            symbols = [support_ring(radius, at_bound, plot.theme) for at_bound in (False, True)]
            at_bound = abs(model.weights) >= model.settings.C * (1 - 1e-9)
            plot.markers(pixels, symbols, at_bound.astype(np.intp))

    def caption(self, state: PlotState, mapping: PlotMapping, result: None) -> str:
        crowded = _is_crowded(mapping, _support_pixels(state, mapping))
        return "There are too many support vectors to circle. Zoom in to see them." * crowded

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return SupportVectors().legend(scene, side, theme)


def _support_pixels(state: PlotState, mapping: PlotMapping) -> Floats:
    problem = state.fit.problem
    places = state.positions if plots_predictions(state.scene) else problem.positions
    if places is None or len(places) != len(problem.data):
        return np.empty((0, 2))
    return mapping.point_pixels(places[problem.train[_model(state).support]])


def _is_crowded(mapping: PlotMapping, pixels: Floats) -> bool:
    return bool(np.count_nonzero(mapping.holds(pixels)) > MOST_MARKERS // 4)


add_layers(Tube(), TubeSupport())
