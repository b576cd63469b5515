"""What lies over the window while presenting: the pen's ink, the pointer, and a black screen."""

from typing import Literal, TypeAlias

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QCursor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QAbstractButton, QWidget

from explorer.ui.state.store import Store
from explorer.ui.theme import faded
from explorer.ui.widgets.freehand import Freehand

InHand: TypeAlias = Literal["", "pen", "pointer"]
_RED = "#f01818"
_PEN_WIDTH, _EDGE = 3.5, 2.5
_DOT, _GLOW = 7, 20  # radii of the pointer
_MODIFIERS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta)


class _Overlay(Freehand):
    """Keeps the size of the window. It is hidden until it is needed."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.hide()

    def cover(self) -> None:
        self._window.installEventFilter(self)
        self.setGeometry(self._window.rect())
        self.show()
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._window.rect())
        return False


class Ink(_Overlay):
    """With the pen or the pointer in hand, the mouse changes nothing that lies underneath."""

    def __init__(self, window: QWidget, store: Store, controls: QWidget) -> None:
        """The buttons in `controls` can still be pressed."""
        super().__init__(window)
        self._store, self._controls = store, controls
        self.setAccessibleName("Pen and pointer")
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.in_hand: InHand = ""
        self.strokes: list[list[QPointF]] = []
        self._drawing = False
        self._spot = QPointF()

    def toggle(self, tool: InHand) -> None:
        """Take it in hand, or put it away. The ink stays."""
        self.in_hand = "" if tool == self.in_hand else tool
        self._store.set_hover(None)
        self._spot = QPointF(self._window.mapFromGlobal(QCursor.pos()))
        self._show()

    def wipe(self) -> None:
        self.strokes = []
        self._show()

    def put_away(self) -> None:
        self.in_hand = ""
        self.wipe()

    def _show(self) -> None:
        shapes, self._drawing = Qt.CursorShape, False
        self.setCursor(shapes.BlankCursor if self.in_hand == "pointer" else shapes.CrossCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not self.in_hand)
        if self.in_hand or self.strokes:
            self.cover()
            self.update()
        else:
            self.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._controls.mapFrom(self._window, event.position().toPoint())
        under = self._controls.childAt(place) if self._controls.isVisible() else None
        if isinstance(under, QAbstractButton):
            under.click()
        elif self.in_hand == "pen" and event.button() == Qt.MouseButton.LeftButton:
            self._drawing = True
            self.strokes.append([])
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before, self._spot = self._spot, event.position()
        if self._drawing:
            self.strokes[-1].append(self._spot)
        if self._drawing or self.in_hand == "pointer":
            reach = self._store.theme.pixels(_GLOW) + 2
            swept = QRectF(before, self._spot).normalized().toAlignedRect()
            self.update(swept.adjusted(-reach, -reach, reach, reach))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drawing = False

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._store.theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            # An edge of paper sets the ink off from a class of a similar colour.
            for colour, width in ((theme.paper, _PEN_WIDTH + _EDGE), (_RED, _PEN_WIDTH)):
                pen = theme.pen(colour, width)
                pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
                painter.setPen(pen)
                for stroke in self.strokes:
                    painter.drawPoint(stroke[0])
                    painter.drawPolyline(QPolygonF(stroke))
            if self.in_hand == "pointer":
                for radius, fill, edge in (
                    (_GLOW, faded(_RED, 0.22), _RED),
                    (_DOT, QColor(_RED), theme.paper),
                ):
                    painter.setPen(theme.pen(edge, 1.5))
                    painter.setBrush(fill)
                    painter.drawEllipse(self._spot, theme.pixels(radius), theme.pixels(radius))


class Blackout(_Overlay):
    """Any key or click ends it, and does nothing else, so that nothing changes unseen."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAccessibleName("Blank screen")
        self.setAccessibleDescription("Any key brings the picture back.")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setCursor(Qt.CursorShape.BlankCursor)

    def take_key(self, event: QKeyEvent) -> None:
        """A key that is held down does not make it flicker."""
        pressed = event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat()
        if pressed and event.key() not in _MODIFIERS:
            self.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
