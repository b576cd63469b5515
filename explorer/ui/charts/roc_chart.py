"""The ROC curve or the precision-recall curve, with a dot at the present threshold."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats, Ints
from explorer.core.wording import exact, figure, percent
from explorer.learn.evaluation.roc import RocCurve
from explorer.tables.text_table import TextTable
from explorer.ui.charts.chart import Chart
from explorer.ui.theme import Theme

RocKind: TypeAlias = Literal["roc", "precision"]
_MOST_DRAWN = 2000  # points; far more than the chart has pixels across
_TICKS = [(share / 100, f"{share}%") for share in range(0, 101, 25)]


@dataclass(frozen=True)
class RocPlot:
    """All that the chart shows, apart from its dot."""

    curve: RocCurve
    kind: RocKind

    @property
    def points(self) -> tuple[Floats, Floats]:
        curve = self.curve
        return (
            (curve.false_positive_rate, curve.recall)
            if self.kind == "roc"
            else (curve.recall, curve.precision)
        )

    def nearest(self, x: float, y: float) -> int:
        xs, ys = self.points
        return int(np.hypot(xs - x, ys - y).argmin())

    def place_of(self, counts: Ints) -> tuple[float, float]:
        """Where a confusion matrix lies."""
        (right_no, wrong_yes), (wrong_no, right_yes) = counts.tolist()
        recall, called = right_yes / (right_yes + wrong_no), right_yes + wrong_yes
        if self.kind == "roc":
            return wrong_yes / (wrong_yes + right_no), recall
        return recall, right_yes / called if called else float(self.curve.precision[0])


class RocChart(Chart):
    def __init__(self) -> None:
        super().__init__("ROC curve")
        self._shown: tuple[RocPlot, Theme] | None = None
        self.marker: Any = None

    def show_plot(self, plot: RocPlot, counts: Ints, theme: Theme) -> None:
        """The dot goes to the confusion matrix `counts`; a drag moves nothing else."""
        place = plot.place_of(counts)

        def drawing(chart: "RocChart", theme: Theme) -> None:
            chart._draw(plot, place, theme)

        self.setAccessibleName("ROC curve" if plot.kind == "roc" else "Precision-recall curve")
        self.show_drawing(drawing, _table(plot.curve), theme, _summary(plot, place))

    def _draw(self, plot: RocPlot, place: tuple[float, float], theme: Theme) -> None:
        if self._shown == (plot, theme):
            self.marker.setData([place[0]], [place[1]])
            return
        self._shown, curve, roc = (plot, theme), plot.curve, plot.kind == "roc"
        self.begin(
            theme,
            *(("false positive rate", "true positive rate") if roc else ("recall", "precision")),
        )
        self.set_limits(-0.03, 1.04, -0.03, 1.05)
        for side in ("bottom", "left"):
            self.set_ticks(side, _TICKS)
        by_chance = [0, 1] if roc else [curve.precision[-1]] * 2
        self.line([0, 1], by_chance, self.pen(theme.quiet, 1, Qt.PenStyle.DashLine))
        self.words(
            "guessing",
            0.6 if roc else 0.02,
            0.6 if roc else by_chance[0],
            (0, 0 if roc or by_chance[0] > 0.3 else 1),
            theme.quiet,
        )
        count = len(curve.scores)
        drawn = np.unique(np.linspace(0, count, min(count + 1, _MOST_DRAWN)).round().astype(int))
        xs, ys = (each[drawn] for each in plot.points)
        if not roc:  # in steps, whose area is the average precision
            xs, ys = xs.repeat(2)[:-1], ys.repeat(2)[1:]
        self.line(xs, ys, self.pen(theme.accent, 2.2))
        area = (
            f"AUC = {curve.auc:.3f}"
            if roc
            else f"average precision = {curve.average_precision:.3f}"
        )
        self.words(area, 1, 0, (1, 1), theme.ink)
        self.marker = self.dot(*place, theme.ink)


def _summary(plot: RocPlot, place: tuple[float, float]) -> str:
    curve, (x, y) = plot.curve, map(percent, place)
    if plot.kind == "roc":
        return (
            f"The ROC curve, with an area of {curve.auc:.3f} under it. At the present threshold "
            f"the true positive rate is {y}, and the false positive rate is {x}."
        )
    return (
        f"Precision against recall, with an average precision of {curve.average_precision:.3f}. "
        f"At the present threshold the precision is {y}, and the recall is {x}."
    )


def _table(curve: RocCurve) -> TextTable:
    """A line for each point, with the lowest score that is called positive there."""
    rates = curve.false_positive_rate, curve.recall, curve.precision

    def line(point: int) -> list[str]:
        counts = curve.true_positives[point], curve.false_positives[point]
        shares = [figure(each[point], 6) for each in rates]
        if not point:
            return ["inf", *map(str, counts), *shares[:2], ""]
        return [exact(curve.scores[point - 1]), *map(str, counts), *shares]

    headers = [
        "threshold",
        "true positives",
        "false positives",
        "false positive rate",
        "recall",
        "precision",
    ]
    return TextTable(headers, len(curve.scores) + 1, line)
