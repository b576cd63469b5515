"""Draws a confusion matrix, with each class's precision, recall and F1 under it."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.core.classes import ClassStyle
from explorer.learn.confusion import Confusion
from explorer.qt.look import Look
from explorer.qt.markers import paint_marker
from explorer.qt.text import describe, shortened

_LINE = 22
_NARROWEST_CELL = 26
_MEASURES = ("precision", "recall", "F1")
_Align = Qt.AlignmentFlag
_ARROWS = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


class ConfusionGrid(QWidget):
    picked = Signal(int, int)  # the true class and the predicted one

    def __init__(self) -> None:
        super().__init__()
        describe(self, "Confusion matrix", "Click a cell to select its points on the canvas.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.confusion: Confusion | None = None
        self._styles: tuple[ClassStyle, ...] = ()
        self._look = Look()
        self._cell: tuple[int, int] | None = None

    def show_confusion(
        self, confusion: Confusion, styles: tuple[ClassStyle, ...], look: Look
    ) -> None:
        self.confusion, self._styles, self._look, self._cell = confusion, styles, look, None
        self.setFixedHeight(look.pixels(_LINE) * (2 * len(styles) + 3) + look.pixels(10))
        self.setMinimumWidth(look.pixels(max(250, 70 + _NARROWEST_CELL * len(styles))))
        self.update()

    @property
    def _left(self) -> float:
        """The room for class names."""
        metrics, px = QFontMetricsF(self._look.font()), self._look.pixels
        wanted = max(metrics.horizontalAdvance(s.name[:40]) for s in self._styles) + px(28)
        spare = self.width() - px(max(160, _NARROWEST_CELL * len(self._styles)))
        return max(px(64), min(wanted, spare))

    def cell_rect(self, true: int, predicted: int) -> QRectF:
        line, width = self._look.pixels(_LINE), (self.width() - self._left) / len(self._styles)
        return QRectF(self._left + predicted * width, (true + 2) * line, width, line)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_on(painter)

    def paint_on(self, painter: QPainter) -> None:
        if self.confusion is None or not self._styles:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._look.font())
        self._paint_matrix(painter, self.confusion)
        self._paint_measures(painter, self.confusion)

    def _paint_matrix(self, painter: QPainter, confusion: Confusion) -> None:
        look, line, left = self._look, self._look.pixels(_LINE), self._left
        painter.setPen(QColor(look.quiet))
        painter.drawText(
            QRectF(left, 0, self.width() - left, line), _Align.AlignCenter, "predicted"
        )
        painter.drawText(QRectF(0, line, left, line), _Align.AlignVCenter, "true")
        for true, style in enumerate(self._styles):
            self._paint_name(painter, style, self.cell_rect(-1, true), centred=True)
            self._paint_name(painter, style, QRectF(0, (true + 2) * line, left, line))
            first = self.cell_rect(true, 0)
            for predicted, count in enumerate(confusion.counts[true].tolist()):
                box = first.translated(predicted * first.width(), 0).adjusted(1, 1, -1, -1)
                share = (count / max(1, confusion.support[true])) ** 0.5
                colour = look.visited if true == predicted else look.alarm
                painter.fillRect(box, look.tint(colour, 0.42 * share))
                painter.setPen(QColor(look.ink if count else look.quiet))
                painter.drawText(box, _Align.AlignCenter, f"{count:,}")
        if self._cell is not None:
            painter.setPen(look.pen(look.accent, 2))
            painter.drawRect(self.cell_rect(*self._cell).adjusted(1, 1, -1, -1))

    def _paint_measures(self, painter: QPainter, confusion: Confusion) -> None:
        look, line, left = self._look, self._look.pixels(_LINE), self._left
        top = (len(self._styles) + 2) * line + look.pixels(8)
        width = min(look.pixels(90), (self.width() - left) / len(_MEASURES))
        columns = (confusion.precision, confusion.recall, confusion.f1)
        for column, (title, values) in enumerate(zip(_MEASURES, columns, strict=True)):
            for place, text in enumerate([title, *(f"{value:.2f}" for value in values)]):
                painter.setPen(QColor(look.ink if place else look.quiet))
                box = QRectF(left + column * width, top + place * line, width, line)
                painter.drawText(box, _Align.AlignCenter | Qt.TextFlag.TextDontClip, text)
        for place, style in enumerate(self._styles, start=1):
            self._paint_name(painter, style, QRectF(0, top + place * line, left, line))

    def _paint_name(
        self, painter: QPainter, style: ClassStyle, box: QRectF, centred: bool = False
    ) -> None:
        look, metrics, mark = self._look, QFontMetricsF(self._look.font()), self._look.pixels(17)
        name = metrics.elidedText(
            shortened(style.name, 60), Qt.TextElideMode.ElideRight, box.width() - mark - 2
        )
        name = "" if name == "…" else name
        left = box.left() + centred * (box.width() - mark - metrics.horizontalAdvance(name)) / 2
        paint_marker(
            painter, style, QPointF(left + 0.42 * mark, box.center().y()), 0.28 * mark, look
        )
        painter.setPen(QColor(look.ink))
        painter.drawText(
            QRectF(left + mark, box.top(), box.width(), box.height()), _Align.AlignVCenter, name
        )

    def _pick(self, true: int, predicted: int) -> None:
        if min(true, predicted) >= 0 and max(true, predicted) < len(self._styles):
            self._cell = (true, predicted)
            self.update()
            self.picked.emit(true, predicted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._styles:
            first = self.cell_rect(0, 0)
            offset = event.position() - first.topLeft()
            self._pick(int(offset.y() // first.height()), int(offset.x() // first.width()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _ARROWS.get(Qt.Key(event.key()))
        if step is None:
            super().keyPressEvent(event)
        elif self._cell is None:
            self._pick(0, 0)
        else:
            self._pick(self._cell[0] + step[0], self._cell[1] + step[1])
