"""A chart of where a kd-tree stops paying."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from explorer.tables.text_table import TextTable
from explorer.ui.charts.chart import Chart
from explorer.ui.state.store import Store
from explorer.ui.theme import Theme
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import paragraph, say, tooltip

from ..kdtree.dimensions import DimensionCurve, dimension_curve
from ..learner import Knn


class DimensionsPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed)
        self.chart = Chart("Distances computed against dimensions")
        set_id(self.chart, "dimensions-chart")
        self.chart.setToolTip(tooltip("With more dimensions, fewer cells can be pruned."))
        self.sentence = paragraph(quiet=True)
        self.add(self.chart, self.sentence)
        self._worker = self.new_worker("Searching in more dimensions", delay=0.3)
        self._worker.done.connect(self._show)
        self._worker.refused.connect(self._refuse)

    def refresh(self) -> None:
        theme, settings = self.store.theme, self.store.settings
        self.chart.setFixedHeight(theme.pixels(170))
        self.chart.setBackground(theme.paper)
        knn = settings if isinstance(settings, Knn) else Knn(1)
        k, metric = 500 if knn.k == "all" else min(knn.k, 500), knn.distance
        self._worker.request(
            (k, metric, theme), lambda task: dimension_curve(500, k, metric, progress=task.progress)
        )

    def _refuse(self, reason: str) -> None:
        say(self.sentence, reason)

    def _show(self, curve: DimensionCurve) -> None:
        columns = {
            "dimensions": curve.dimensions,
            "kd-tree": curve.distances_computed,
            "brute force": [curve.brute_force] * len(curve.dimensions),
        }
        self.chart.show_drawing(
            partial(_draw, curve), TextTable.of_numbers(columns), self.store.theme
        )
        say(self.sentence, curve.sentence)


def _draw(curve: DimensionCurve, chart: Chart, theme: Theme) -> None:
    xs, most = np.array(curve.dimensions, dtype=float), curve.brute_force
    chart.begin(theme, "dimensions", "distances")
    chart.line(xs, np.full(len(xs), most), chart.pen(theme.quiet, 1.5, Qt.PenStyle.DashLine))
    chart.line(xs, np.array(curve.distances_computed), chart.pen(theme.accent, 2.5))
    chart.words("brute force", xs[0], most, (0, 1), theme.quiet)
    middle = len(xs) // 2
    chart.words("kd-tree", xs[middle], curve.distances_computed[middle], (0, 0), theme.accent)
    chart.set_limits(0, xs[-1] + 0.5, 0, 1.25 * most)
