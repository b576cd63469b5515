"""A square to draw in, with the mouse or the keys."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF

from explorer.core.arrays import Floats
from explorer.ui.charts.gallery import INK, PAPER
from explorer.ui.theme import Theme, faded
from explorer.ui.widgets.freehand import Freehand
from explorer.ui.widgets.keys import ARROWS, ENTER
from explorer.ui.widgets.text import describe

_PEN = 0.06  # of the pad's side
_KEY_STEP = 0.08
_TIP = (
    "Draw with the mouse, at any size. A right-click clears it. The arrow keys move the pen, and "
    "Enter puts it down or lifts it."
)


class DrawingPad(Freehand):
    drawn = Signal()  # a stroke has begun or grown
    lifted = Signal()
    wiped = Signal()

    def __init__(self) -> None:
        super().__init__()
        describe(self, "Drawing pad", _TIP)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.theme = Theme()
        self._strokes: list[list[QPointF]] = []  # in shares of the pad's side
        self._down = False
        self._pen = QPointF(0.5, 0.5)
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
            self._put_down(event.position() / self.width())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move_to(event.position() / self.width())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._lift()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self._move_to(self._pen + QPointF(*ARROWS[event.key()]) * _KEY_STEP)
        elif event.key() not in ENTER:
            event.ignore()
        elif self._down:
            self._lift()
        else:
            self._put_down(self._pen)

    def _put_down(self, point: QPointF) -> None:
        self._down = True
        self._strokes.append([])
        self._move_to(point)

    def _move_to(self, point: QPointF) -> None:
        self._pen = QPointF(*np.clip([point.x(), point.y()], 0, 1))
        if self._down:
            self._strokes[-1].append(self._pen)
            self._waiting.start()
        self.update()

    def _lift(self) -> None:
        self._down = False
        self._waiting.stop()
        self.lifted.emit()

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
            if self.hasFocus():
                painter.setPen(self.theme.pen(self.theme.accent, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(self._pen * self.width(), pen.widthF(), pen.widthF())
