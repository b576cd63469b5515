"""A square to draw in with the mouse."""

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from explorer.core.arrays import Floats
from explorer.ui.charts.gallery import INK, PAPER
from explorer.ui.theme import Theme, faded
from explorer.ui.widgets.text import describe

_MERGE_MOVES = Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents
_PEN = 0.06  # of the pad's side


class DrawingPad(QWidget):
    drawn = Signal()  # a stroke has begun or grown
    lifted = Signal()
    wiped = Signal()

    def __init__(self) -> None:
        super().__init__()
        describe(self, "Drawing pad", "Draw with the mouse, at any size. A right-click clears it.")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.theme = Theme()
        self._strokes: list[list[QPointF]] = []  # in shares of the pad's side
        self._down = False
        self._merged_moves = QCoreApplication.testAttribute(_MERGE_MOVES)
        self._waiting = QTimer(self, singleShot=True)  # one signal for all the moves that wait
        self._waiting.timeout.connect(self.drawn)

    @property
    def strokes(self) -> list[Floats]:
        """Each of shape (points, 2): across and down."""
        return [np.array([(each.x(), each.y()) for each in stroke]) for stroke in self._strokes]

    def clear(self) -> None:
        self._strokes, self._down = [], False
        self._waiting.stop()
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.wiped.emit()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._down = True
            self._strokes.append([])
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._down:
            point = event.position() / self.width()
            self._strokes[-1].append(QPointF(*np.clip([point.x(), point.y()], 0, 1)))
            self.update()
            self._waiting.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._down = False
        self._waiting.stop()
        self.lifted.emit()

    def event(self, event: QEvent) -> bool:
        """While it is busy, Qt keeps only the last move, which would cut a stroke's corners."""
        if event.type() == QEvent.Type.Enter:
            QCoreApplication.setAttribute(_MERGE_MOVES, False)
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.Hide):
            QCoreApplication.setAttribute(_MERGE_MOVES, self._merged_moves)
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self.theme.pen(self.theme.accent))
            painter.setBrush(QColor(PAPER))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            if not self._strokes:
                painter.setPen(faded(INK, 0.6))
                painter.drawText(QRectF(self.rect()), Qt.AlignmentFlag.AlignCenter, "Draw here")
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pen = QPen(QColor(INK), _PEN * self.width(), c=Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            for stroke in self._strokes:
                points = [point * self.width() for point in stroke]
                painter.drawPoint(points[0])
                painter.drawPolyline(QPolygonF(points))
