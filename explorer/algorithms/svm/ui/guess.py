"""A student's own separator, with its margin and mistakes."""

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.core.errors import InputError
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.theme import faded
from explorer.view.hiding import NOTHING

from ..drawn_lines import judge_guess


class GuessedLine(Layer):
    name = "guess"
    title = "Your separator"
    order = 62
    live = True
    gives_away = NOTHING

    def concerns(self, scene: Scene, side: int) -> bool:
        return scene.drawn_line is not None

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        line, theme, mapping = state.scene.drawn_line, plot.theme, plot.mapping
        assert line is not None
        if mapping.units.moves_points:
            return
        try:
            guess = judge_guess(state.fit, state.scene.chosen_classes, line)
        except InputError:
            return
        left, right, middle = (
            extended(mapping.pixels(np.reshape(each, (2, 2))))
            for each in (*guess.margin_lines, line)
        )
        plot.area([np.vstack([left, right[::-1]])], faded(theme.accent, 0.16))
        plot.segments(np.array([left, right]), theme.pen(theme.accent, 1, Qt.PenStyle.DashLine))
        plot.segments(middle[None], theme.pen(theme.accent, 2.5))
        positions = state.fit.problem.positions
        cross = Symbol("cross", 6 * theme.scale, "", theme.alarm, 2 * theme.scale, theme.paper)
        plot.markers(mapping.point_pixels(positions[guess.mistakes]), [cross])
        handle = Symbol("circle", 6 * theme.scale, theme.paper, theme.accent, 2.5 * theme.scale)
        plot.markers(mapping.pixels(np.reshape(line, (2, 2))), [handle])

    def caption(self, state: PlotState, mapping: PlotMapping, result: None) -> str:
        assert state.scene.drawn_line is not None
        if mapping.units.moves_points:
            return "Your line is in data units: switch back to them to see it."
        try:
            return judge_guess(
                state.fit, state.scene.chosen_classes, state.scene.drawn_line
            ).sentence
        except InputError as error:
            return str(error)


def extended(ends: Floats) -> Floats:
    """Far past the canvas, both ways."""
    step = ends[1] - ends[0]
    reach = 2 * np.abs(ends).max() + 20_000
    return np.asarray(ends[0] + np.outer([-reach, reach], step / (np.hypot(*step) or 1)))


add_layers(GuessedLine())
