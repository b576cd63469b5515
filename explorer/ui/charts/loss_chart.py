"""The four losses against y·f(x), with each row as a dot on one of them."""

from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from explorer.core.arrays import Floats
from explorer.core.classes import ClassStyle
from explorer.core.wording import counted, figure
from explorer.explain.losses import LineCost
from explorer.learn.losses import LOSSES
from explorer.tables.text_table import TextTable
from explorer.ui.charts.chart import Chart, round_numbers
from explorer.ui.theme import Theme
from explorer.ui.widgets.keys import ARROWS, ENTER

_STYLES = {
    "hinge": Qt.PenStyle.SolidLine,
    "log": Qt.PenStyle.DashLine,
    "perceptron": Qt.PenStyle.DashDotLine,
    "zero-one": Qt.PenStyle.DotLine,
}
_PLACES = 50  # across the chart; in a crowd, one of the rows at each stands for them all
_REACH = 10  # pixels


class LossChart(Chart):
    pointed = Signal(object)  # the place of the dot under the pointer, among the rows; or None
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__("Loss chart")
        self._dots = np.empty((0, 2))
        self._ring: Any = None
        self._lit: Any = None
        self._styles: list[ClassStyle] = []  # of each dot
        self._rank = -1  # of the dot that the keys have reached, from the left

    def show_cost(self, cost: LineCost, theme: Theme) -> None:
        margins = cost.margins
        summary = (
            f"The {LOSSES[cost.objective.loss].title} loss of {counted(len(margins), 'row')} "
            f"against y·f(x). That is below 0 for {np.sum(margins < 0):,} of them, and the losses "
            f"add up to {figure(cost.losses.sum())}."
        )
        self.show_drawing(
            lambda chart, theme: chart._draw(cost, theme), _table(cost), theme, summary
        )

    def _draw(self, cost: LineCost, theme: Theme) -> None:
        self.begin(theme, "y·f(x)", "loss")
        self.plotItem.getAxis("left").setWidth(theme.pixels(42))
        low, high = min(-2, cost.margins.min()), max(3, cost.margins.max())
        spare, top = 0.04 * (high - low), 1.08 * (1 - low)
        self.set_limits(low - spare, high + spare, -0.06 * top, top)
        if high - low < 25:  # with 0 and 1, where the curves bend
            ticks = {1, *round_numbers(low, high)}
            self.set_ticks("bottom", [(n, figure(n)) for n in ticks])
        xs = np.linspace(low - spare, high + spare, 120)
        xs = np.union1d(xs, [*np.linspace(-2, 3, 21), 1e-9])  # with the corners and the jump
        for place, (name, loss) in enumerate(LOSSES.items()):
            own = name == cost.objective.loss
            colour = theme.accent if own else theme.quiet
            pen = self.pen(colour, 2.2 if own else 1.2, _STYLES[name])
            self.line(xs, loss.of(xs), pen)
            x, y = high - 8.5 * spare, top * (0.95 - 0.105 * place)  # a key, where no curve goes
            self.line([x - 3.5 * spare, x], [y, y], pen)
            self.words(loss.title, x, y, (0, 0.5), colour)
        self._dots = np.column_stack([cost.margins, cost.losses])
        problem = cost.separation.fit.problem
        labels = problem.labels[cost.separation.rows]
        drawn = np.random.default_rng(0).permutation(len(labels))  # so no class covers another
        if len(labels) > _PLACES:
            places = np.round((cost.margins[drawn] - low) / (high - low) * _PLACES)
            drawn = drawn[np.unique(places, return_index=True)[1]]
        for label in np.unique(labels[drawn]):
            self.markers(self._dots[drawn[labels[drawn] == label]], problem.classes[label], 3.5)
        self._ring, self._lit = self.ring(theme.visited), None
        self._styles = [problem.classes[label] for label in labels.tolist()]

    def light(self, place: int | None) -> None:
        if self._ring is not None and (place is not None or len(self._ring.data)):
            self._ring.setData(pos=self._dots[[] if place is None else [place]])
            if self._lit is not None:
                self.plotItem.removeItem(self._lit)
                self._lit = None
            # The dot that is drawn there may stand for a row of the other class.
            if place is not None:
                self._lit = self.markers(self._dots[[place]], self._styles[place], 4.5)

    def _dot_at(self, event: QMouseEvent) -> int | None:
        if not len(self._dots):
            return None
        box = self.plotItem.vb
        spot = box.mapSceneToView(QPointF(self.mapToScene(event.position().toPoint())))
        gaps: Floats = np.hypot(*((self._dots - (spot.x(), spot.y())) / box.viewPixelSize()).T)
        return int(gaps.argmin()) if gaps.min() <= self.theme.pixels(_REACH) else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self._dot_at(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := self._dot_at(event)) is not None:
            self.chosen.emit(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and Right go from dot to dot, and Enter chooses one."""
        right, _ = ARROWS.get(event.key(), (0, 0))
        if not len(self._dots) or not (right or event.key() in ENTER):
            event.ignore()
            return
        self._rank = int(np.clip(self._rank + right, 0, len(self._dots) - 1))
        place = int(np.argsort(self._dots[:, 0])[self._rank])
        (self.pointed if right else self.chosen).emit(place)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)


def _table(cost: LineCost) -> TextTable:
    numbers = cost.separation.fit.problem.data.row_numbers[cost.separation.rows]
    losses = {f"{loss.title} loss": loss.of(cost.margins) for loss in LOSSES.values()}
    return TextTable.of_numbers({"row": numbers.tolist(), "y·f(x)": cost.margins, **losses})
