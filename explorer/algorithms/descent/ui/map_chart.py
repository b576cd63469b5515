"""The map of the objective: its level lines, the path of the run and the optimum."""

from collections.abc import Iterable

import numpy as np

from explorer.core.wording import figure
from explorer.tables.text_table import TextTable
from explorer.ui.canvas.drawing.contours import Contours
from explorer.ui.charts.chart import Chart
from explorer.ui.theme import Theme, mix

from ..objective_map import ObjectiveMap

_LEVELS = np.linspace(0.1, 0.95, 8) ** 2  # shares of the map that lie lower: evenly spaced rings
_X, _Y = "w across", "w up"


def _place(w: Iterable[float]) -> str:
    return f"({', '.join(figure(each, 3) for each in w)})"


class MapChart(Chart):
    def __init__(self) -> None:
        super().__init__("Map of the objective")

    def show_map(self, shown: ObjectiveMap, theme: Theme) -> None:
        table = TextTable.of_numbers({_X: shown.path[:, 0], _Y: shown.path[:, 1]})
        summary = f"The objective's level lines, and the path of w, now at {_place(shown.here)}."
        summary += "" if shown.best is None else f" The best w is {_place(shown.best)}."
        self.show_drawing(lambda chart, theme: chart._draw(shown, theme), table, theme, summary)

    def _draw(self, shown: ObjectiveMap, theme: Theme) -> None:
        self.begin(theme, _X, _Y)
        grid = shown.grid
        self.set_limits(grid.xs[0], grid.xs[-1], grid.ys[0], grid.ys[-1])
        contours = Contours(grid, shown.values)
        for share, level in zip(_LEVELS, np.quantile(shown.values, _LEVELS), strict=True):
            pen = self.pen(mix(theme.quiet, theme.rule, share**0.5).name(), 1)
            for line in contours.lines(level):
                self.line(line[:, 0], line[:, 1], pen)
        (xs, ys), done = shown.path.T, slice(shown.travelled)
        self.line(xs, ys, self.pen(mix(theme.paper, theme.accent, 0.35).name(), 1))
        self.line(xs[done], ys[done], self.pen(theme.accent, 1.8))
        if shown.best is not None:
            x, y = shown.best
            self.dot(x, y, theme.visited)
            self.words("best", x, y, (0.5, 1.15), theme.visited)
        (x0, x1, y0, y1), (x, y) = grid.bounds, shown.here
        if x0 <= x <= x1 and y0 <= y <= y1:
            self.dot(x, y, theme.ink)
