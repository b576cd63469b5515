"""Lines along which the winning class has one probability."""

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.core.classes import ClassStyle
from explorer.core.wording import percent
from explorer.ui.canvas.drawing.contours import Contours, contour_grid
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.region_colours import edge_colour
from explorer.ui.canvas.layer import OfferedLayer, PlotState, add_layers
from explorer.ui.jobs.task import Task

_LEVELS = (0.75, 0.9, 0.99)
_MOST_LABELLED = 4  # classes
_Lines = list[tuple[ClassStyle, float, list[Floats]]]


class ProbabilityContours(OfferedLayer):
    name = "contours"
    title = "Probability contours"
    tip = (
        "Where a class's probability reaches 75%, 90% and 99%. Larger weights bring these lines "
        "closer together."
    )
    order = 28

    def key(self, state: PlotState) -> object:
        return state.picture_key

    def compute(self, state: PlotState, task: Task) -> _Lines:
        grid = contour_grid(state.viewport, 200)
        shares = state.model.probabilities(state.plane.lift(grid.positions), task.progress)
        assert shares is not None
        lines = []
        for style, own in zip(state.fit.classes, shares.T, strict=True):
            contours = Contours(grid, _log_odds(own))  # which vary evenly from sample to sample
            lines += [(style, p, contours.lines(float(_log_odds(np.array(p))))) for p in _LEVELS]
        return lines

    def paint(self, plot: PlotPainter, state: PlotState, result: _Lines) -> None:
        theme, mapping = plot.theme, plot.mapping
        for style, level, lines in result:
            colour, pixels = edge_colour(style, theme), list(map(mapping.pixels, lines))
            plot.curves(pixels, theme.pen(colour, 1.2, Qt.PenStyle.DashLine))
            seen = [line[mapping.holds(line, -theme.pixels(22))] for line in pixels]
            longest = max(seen, key=len, default=np.empty((0, 2)))
            if len(longest) and len(result) <= _MOST_LABELLED * len(_LEVELS):
                plot.tag(longest[np.argsort(longest @ (-0.1, 1))], percent(level), theme.ink)


def _log_odds(shares: Floats) -> Floats:
    shares = shares.clip(1e-15, 1 - 1e-15)
    return np.asarray(np.log(shares / (1 - shares)))


add_layers(ProbabilityContours())
