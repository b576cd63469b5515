"""Draws a quantity's predicted values against the actual ones."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.core.classes import PLAIN
from explorer.core.wording import counted, figure
from explorer.scene.stages.framing import bounds_around
from explorer.scene.stages.scores import ScoredRows, Scores
from explorer.tables.text_table import TextTable
from explorer.ui.charts.chart import Chart
from explorer.ui.theme import Theme

_MOST_DOTS = 2000


class PredictionsChart(Chart):
    def __init__(self) -> None:
        super().__init__("Predicted against actual")

    def show_predictions(self, scores: Scores, kind: ScoredRows, theme: Theme) -> None:
        """Of very many rows it draws an even sample. Its table has them all."""
        rows, actual, predicted = scores.scored(kind)
        numbers = scores.fit.problem.data.row_numbers[rows]
        table = TextTable.of_numbers({"row": numbers, "actual": actual, "predicted": predicted})
        places = np.column_stack([actual, predicted])[:: 1 + len(rows) // _MOST_DOTS]
        gaps = np.abs(predicted - actual)
        summary = (
            f"The {kind} predictions of {counted(len(rows), 'row')} against their actual values. "
            f"Half are within {figure(np.median(gaps), 3)}, and the worst is "
            f"{figure(gaps.max(), 3)} away."
        )
        self.show_drawing(partial(_draw, places), table, theme, summary)


def _draw(places: Floats, chart: Chart, theme: Theme) -> None:
    chart.begin(theme, "actual", "predicted")
    low, high, _, _ = bounds_around(places[:, [0, 0]])
    span = high - low  # a wild prediction must not squash the others
    places = places[(low - span <= places[:, 1]) & (places[:, 1] <= high + span)]
    chart.line([low, high], [low, high], chart.pen(theme.ink, 1.5, Qt.PenStyle.DashLine))
    chart.markers(places, PLAIN, 3 if len(places) < 300 else 2)
    chart.set_limits(low, high, places[:, 1].min(initial=low), places[:, 1].max(initial=high))
