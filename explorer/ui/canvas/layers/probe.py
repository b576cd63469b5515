"""The probe."""

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.core.classes import ClassStyle
from explorer.core.row_kinds import ANY_ROWS, ANY_TARGET
from explorer.explain.explanation import Explanation
from explorer.scene.stages.axis_units import plots_predictions
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.widgets.text import shortened
from explorer.ui.widgets.value_colours import value_colours
from explorer.view.hiding import NOTHING

MOST_LINES = 300


class ProbeLayer(Layer):
    row_kinds = ANY_ROWS
    live = needs_probe = True

    def draws(self, state: PlotState) -> bool:
        why = state.explanation
        # Just after a change of algorithm, the explanation is still that of the one before.
        if why is None or not isinstance(why.fit.settings, self.models or object):
            return False
        return bool(np.isfinite(why.position).all()) and super().draws(state)


class ProbeMarker(ProbeLayer):
    name = "probe"
    title = "Probe"
    order = 70
    targets, any_axes = ANY_TARGET, True
    gives_away = NOTHING

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        explanation, theme, features = state.explanation, plot.theme, state.scene.features
        assert explanation is not None
        if plots_predictions(state.scene):
            _paint_level(plot, explanation)
            return
        pixel = plot.mapping.point_pixels(explanation.position[None])
        if explanation.value is None and explanation.fit.problem.plots_target:
            _paint_upright(plot, pixel[0, 0])
            return
        style = None if explanation.winner is None else explanation.fit.classes[explanation.winner]
        if explanation.value is not None:
            scale = value_colours(state.scene, theme)
            colour = scale.style(explanation.value).colour if scale else theme.accent
            style = ClassStyle(explanation.prediction_text, colour, "circle")
        fill = theme.solid(style.colour) if style else theme.paper
        if features.kind.by_direction and not features.projection:
            plot.arrows(plot.mapping.pixels(np.zeros(2)), pixel, theme.pen(theme.ink, 2))
        if state.scene.probe is None:
            plot.markers(pixel, [Symbol("circle", 3.5 * theme.scale, fill, theme.ink, theme.scale)])
            return
        pin = Symbol("star", 8 * theme.scale, fill, theme.ink, 1.5 * theme.scale, theme.paper)
        plot.markers(pixel, [pin])
        if state.highlights.stepping:  # a label would hide the search around it
            return
        name = shortened(style.name, 20) + (" (tie)" if explanation.tied else "") if style else "?"
        plot.label(pixel[0], f"probe: {name}", bold=True, avoid=_in_the_way(plot, explanation))


def _in_the_way(plot: PlotPainter, explanation: Explanation) -> Floats:
    """The pixels that the label should leave clear, each as many times as it matters.

    A voter matters most, then any other point, and last a line to a voter.
    """
    problem, pixels = explanation.fit.problem, plot.mapping.point_pixels
    voters = pixels(problem.positions[explanation.deciding_rows[:MOST_LINES]])
    points = pixels(problem.positions[problem.train[:MOST_LINES]])
    lines = np.linspace(pixels(explanation.position[None]), voters, 6)[1:].reshape(-1, 2)
    return np.vstack([voters.repeat(20, axis=0), points.repeat(3, axis=0), lines])


def _paint_upright(plot: PlotPainter, x: float) -> None:
    """While its prediction is hidden, a probe on a curve has no height."""
    ends = np.array([[x, plot.mapping.top + 1], [x, plot.mapping.rect.bottom()]])
    plot.segments(ends[None], plot.theme.pen(plot.theme.accent, 1.5, Qt.PenStyle.DashLine))
    plot.label(ends[0], "probe: ?", bold=True)


def _paint_level(plot: PlotPainter, explanation: Explanation) -> None:
    """A probe has a predicted value and no actual one, so it is a level line."""
    if explanation.value is not None:
        x0, x1, _, _ = plot.mapping.bounds
        ends = plot.mapping.pixels(np.array([[x0, explanation.value], [x1, explanation.value]]))
        plot.segments(ends[None], plot.theme.pen(plot.theme.accent, 1.5))
        plot.label(ends[0] + (1, 0), f"probe: {explanation.prediction_text}", bold=True)


add_layers(ProbeMarker())
