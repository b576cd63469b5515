"""Draws a confusion matrix, with each class's precision, recall and F1 under it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from explorer.core.classes import ClassStyle
from explorer.core.wording import counted
from explorer.learn.evaluation.confusion import Confusion
from explorer.tables.text_table import TextTable
from explorer.ui.theme import Theme
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.keys import ARROWS
from explorer.ui.widgets.markers import paint_marker
from explorer.ui.widgets.text import describe, shortened, tooltip

_LINE = 22
_NARROWEST_CELL = 26
_MOST_AT_FULL_SIZE, _SMALLER = 8, 0.8  # so that ten digits fit beside the canvas
_LONGEST_NAME = 24
_MEASURES = ("precision", "recall", "F1")
_MEANINGS = (
    "Precision is the share of a column that is correct. Recall, or sensitivity, is the share of a "
    "row that is correct. F1 is their harmonic mean."
)
_Align = Qt.AlignmentFlag


def confusion_table(confusion: Confusion, styles: Sequence[ClassStyle]) -> TextTable:
    measures = np.column_stack((confusion.precision, confusion.recall, confusion.f1))
    headers = ["true class", *(f"predicted {style.name}" for style in styles), *_MEASURES]
    lines = [
        [style.name, *map(str, counts), *(f"{value:.3f}" for value in values)]
        for style, counts, values in zip(styles, confusion.counts, measures, strict=True)
    ]
    return TextTable.of(headers, lines)


class ConfusionGrid(QWidget):
    picked = Signal(int, int)  # the true class and the predicted one

    def __init__(self) -> None:
        super().__init__()
        set_id(self, "confusion-matrix")
        describe(self, "Confusion matrix", "Click a cell to select its points on the canvas.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.confusion: Confusion | None = None
        self._styles: tuple[ClassStyle, ...] = ()
        self._theme = Theme()
        self._cell: tuple[int, int] | None = None
        self._metrics = QFontMetricsF(self._theme.font())
        self._name_width = self._cells_width = 0.0

    def show_confusion(
        self, confusion: Confusion, styles: tuple[ClassStyle, ...], theme: Theme
    ) -> None:
        if len(styles) > _MOST_AT_FULL_SIZE:
            theme = replace(theme, scale=_SMALLER * theme.scale)
        self.confusion, self._styles, self._theme, self._cell = confusion, styles, theme, None
        self.setFixedHeight(theme.pixels(_LINE) * (2 * len(styles) + 3) + theme.pixels(10))
        self._metrics = metrics = QFontMetricsF(theme.font())
        names = [shortened(style.name, _LONGEST_NAME) for style in styles]
        self._name_width = max(map(metrics.horizontalAdvance, names)) + theme.pixels(28)
        widest = metrics.horizontalAdvance(f"{confusion.counts.max():,}") + theme.pixels(8)
        self._cells_width = max(
            theme.pixels(160), len(styles) * max(widest, theme.pixels(_NARROWEST_CELL))
        )
        self.setAccessibleDescription(self._summary(confusion))
        self.setMinimumWidth(round(min(self._name_width, theme.pixels(90)) + self._cells_width))
        self.update()

    def _summary(self, confusion: Confusion) -> str:
        right = np.diag(confusion.counts)
        wrong = confusion.counts - np.diag(right)
        summary = (
            f"True classes against predicted ones: {right.sum():,} of "
            f"{counted(int(confusion.counts.sum()), 'row')} are right."
        )
        if not wrong.any():
            return summary
        true, predicted = divmod(int(wrong.argmax()), len(wrong))
        return f"{summary} The most common mistake: {self._reading(true, predicted)}"

    @property
    def roomy_width(self) -> int:
        """At which no name is cut, unless the classes are too many for that."""
        named = self._name_width * len(self._styles) if len(self._styles) <= 12 else 0
        return round(self._name_width + max(named, self._cells_width, self._theme.pixels(270)))

    @property
    def _left(self) -> float:
        """The room for class names."""
        return max(self._theme.pixels(44), min(self._name_width, self.width() - self._cells_width))

    def cell_rect(self, true: int, predicted: int) -> QRectF:
        line, width = self._theme.pixels(_LINE), (self.width() - self._left) / len(self._styles)
        return QRectF(self._left + predicted * width, (true + 2) * line, width, line)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setClipRect(event.rect())
            self.paint_on(painter)

    def text_table(self) -> TextTable:
        return (
            TextTable.of([], [])
            if self.confusion is None
            else confusion_table(self.confusion, self._styles)
        )

    def redrawn(self, theme: Theme) -> "ConfusionGrid":
        copy = ConfusionGrid()
        if self.confusion is not None:
            copy.show_confusion(self.confusion, self._styles, theme)
        return copy

    def paint_on(self, painter: QPainter) -> None:
        if self.confusion is None or not self._styles:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._theme.font())
        self._paint_matrix(painter, self.confusion)
        self._paint_measures(painter, self.confusion)

    def _paint_matrix(self, painter: QPainter, confusion: Confusion) -> None:
        theme, line, left = self._theme, self._theme.pixels(_LINE), self._left
        seen = painter.clipBoundingRect() if painter.hasClipping() else QRectF(self.rect())
        painter.setPen(QColor(theme.quiet))
        across = min(self.width() - left, theme.pixels(700 if len(self._styles) <= 12 else 160))
        painter.drawText(QRectF(left, 0, across, line), _Align.AlignCenter, "predicted")
        painter.drawText(QRectF(0, line, left, line), _Align.AlignVCenter, "true")
        for true, style in enumerate(self._styles):
            self._paint_name(painter, style, self.cell_rect(-1, true), centred=True)
            self._paint_name(painter, style, QRectF(0, (true + 2) * line, left, line))
            first = self.cell_rect(true, 0)
            for predicted, count in enumerate(confusion.counts[true].tolist()):
                box = first.translated(predicted * first.width(), 0).adjusted(1, 1, -1, -1)
                if not box.intersects(seen):  # a hundred classes make 10,000 cells
                    continue
                share = (count / max(1, confusion.support[true])) ** 0.5
                colour = theme.visited if true == predicted else theme.alarm
                painter.fillRect(box, theme.tint(colour, 0.42 * share))
                painter.setPen(QColor(theme.ink if count else theme.quiet))
                painter.drawText(box, _Align.AlignCenter, f"{count:,}")
        if self._cell is not None:
            painter.setPen(theme.pen(theme.accent, 2))
            painter.drawRect(self.cell_rect(*self._cell).adjusted(1, 1, -1, -1))
        elif self.hasFocus():
            painter.setPen(theme.pen(theme.quiet, 1, Qt.PenStyle.DotLine))
            painter.drawRect(self.cell_rect(0, 0).adjusted(1, 1, -1, -1))

    def _paint_measures(self, painter: QPainter, confusion: Confusion) -> None:
        theme, line, left = self._theme, self._theme.pixels(_LINE), self._left
        top = (len(self._styles) + 2) * line + theme.pixels(8)
        width = min(theme.pixels(90), (self.width() - left) / len(_MEASURES))
        columns = (confusion.precision, confusion.recall, confusion.f1)
        for column, (title, values) in enumerate(zip(_MEASURES, columns, strict=True)):
            for place, text in enumerate([title, *(f"{value:.2f}" for value in values)]):
                painter.setPen(QColor(theme.ink if place else theme.quiet))
                box = QRectF(left + column * width, top + place * line, width, line)
                painter.drawText(box, _Align.AlignCenter | Qt.TextFlag.TextDontClip, text)
        for place, style in enumerate(self._styles, start=1):
            self._paint_name(painter, style, QRectF(0, top + place * line, left, line))

    def _paint_name(
        self, painter: QPainter, style: ClassStyle, box: QRectF, centred: bool = False
    ) -> None:
        theme, metrics, mark = self._theme, self._metrics, self._theme.pixels(17)
        name = metrics.elidedText(
            shortened(style.name, 60), Qt.TextElideMode.ElideRight, box.width() - mark - 2
        )
        name = "" if name == "…" else name
        left = box.left() + centred * (box.width() - mark - metrics.horizontalAdvance(name)) / 2
        paint_marker(
            painter, style, QPointF(left + 0.42 * mark, box.center().y()), 0.28 * mark, theme
        )
        painter.setPen(QColor(theme.ink))
        painter.drawText(
            QRectF(left + mark, box.top(), box.width(), box.height()), _Align.AlignVCenter, name
        )

    def deselect(self) -> None:
        self._cell = None
        if self.confusion is not None:
            self.setAccessibleDescription(self._summary(self.confusion))
        self.update()

    def _has_cell(self, true: int, predicted: int) -> bool:
        return min(true, predicted) >= 0 and max(true, predicted) < len(self._styles)

    def _cell_at(self, point: QPointF) -> tuple[int, int]:
        first = self.cell_rect(0, 0)
        offset = point - first.topLeft()
        return int(offset.y() // first.height()), int(offset.x() // first.width())

    def _reading(self, true: int, predicted: int) -> str:
        assert self.confusion is not None
        rows = counted(int(self.confusion.counts[true, predicted]), "row")
        names = self._styles[true].name, self._styles[predicted].name
        return f"{rows} of class {names[0]}, predicted as {names[1]}."

    def _pick(self, true: int, predicted: int) -> None:
        if self._has_cell(true, predicted):
            self._cell = (true, predicted)
            self.setAccessibleDescription(self._reading(true, predicted))
            self.update()
            self.picked.emit(true, predicted)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self._styles:
            cell = self._cell_at(QPointF(event.pos()))
            tip = f"{self._reading(*cell)} Click to select." if self._has_cell(*cell) else _MEANINGS
            QToolTip.showText(event.globalPos(), tooltip(tip), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._styles:
            self._pick(*self._cell_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = ARROWS.get(event.key())
        if step is None:
            super().keyPressEvent(event)
        elif self._cell is None:
            self._pick(0, 0)
        else:
            self._pick(self._cell[0] + step[1], self._cell[1] + step[0])
