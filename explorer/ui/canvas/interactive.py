"""A canvas that takes the mouse and the keyboard."""

import sys

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QHelpEvent,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
    QToolTip,
)

from explorer.core.arrays import Floats
from explorer.core.dataset import Dataset
from explorer.core.wording import listed
from explorer.explain.galleries import row_tile
from explorer.scene.scene import Scene
from explorer.scene.stages.framing import panned
from explorer.ui.canvas.canvas import Canvas
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.gaussian_drag import DragGaussian, handle_at
from explorer.ui.canvas.summary import summary_of
from explorer.ui.canvas.tool import BRUSH, MousePress, Tool, row_at, tool_named
from explorer.ui.canvas.tools.probe import probe_at
from explorer.ui.charts.gallery import tile_html
from explorer.ui.state.store import Store
from explorer.ui.widgets.keys import ARROWS, ENTER, key_name
from explorer.ui.widgets.text import shortened, tooltip

_KEY_STEP = 10  # pixels; 1 with Shift
_SUMMARY_MILLISECONDS = 250
_ZOOM_PER_NOTCH = 1.2
_NOTCH = 120  # of a wheel, in Qt's eighths of a degree
_TYPED_INTO = (QLineEdit, QAbstractSpinBox, QPlainTextEdit, QTextEdit)


def _keys_help() -> str:
    return (
        f"Arrow keys move a cursor, Enter uses the tool there, {key_name('Ctrl+Return')} starts a "
        "drag, and Space pins the probe."
    )


def _pixel(point: QPointF) -> Floats:
    return np.array([point.x(), point.y()])


def _is_trackpad(event: QWheelEvent) -> bool:
    if event.phase() != Qt.ScrollPhase.NoScrollPhase or event.angleDelta().x():
        return True
    if event.deviceType() == QInputDevice.DeviceType.TouchPad:
        return True
    # Windows calls a trackpad a mouse, and only its steps of less than a notch tell it apart.
    fine = event.angleDelta().y() % _NOTCH != 0
    return fine and (sys.platform == "win32" or not event.pixelDelta().isNull())


class InteractiveCanvas(Canvas):
    pointed = Signal(str)  # the pointer's coordinates, or ""

    def __init__(self, store: Store, side: int) -> None:
        self._gesture: Tool | None = None
        self._pointer: Floats | None = None
        self._under_pointer: object = None
        super().__init__(store, side)
        self._button = Qt.MouseButton.NoButton
        self._by_keys = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Right-hand canvas" if side else "Canvas")
        self.setAccessibleDescription(_keys_help())
        self._summary_wait = QTimer(self, singleShot=True, interval=_SUMMARY_MILLISECONDS)
        self._summary_wait.timeout.connect(self._summarize)
        self.painted.connect(self._summary_wait.start)
        store.mode_changed.connect(self._show_tool)
        self._show_tool()

    @property
    def _tool(self) -> type[Tool]:
        return tool_named(self.store.view.tool)

    @property
    def in_hand(self) -> bool:
        return self._pointer is not None or self._gesture is not None

    def _summarize(self) -> None:
        """Once the picture holds still, so that it slows no drag."""
        if self._in_use:
            self.setAccessibleDescription(f"{summary_of(self.picture())} {_keys_help()}")

    def _show_tool(self) -> None:
        self.viewport().setCursor(self._tool.cursor)
        self.viewport().update()

    def _scene_changed(self) -> None:
        super()._scene_changed()
        if not isinstance(self.store.scene.data.target, self._tool.targets):
            self.store.edit_view(tool="point")

    def request_layers(self) -> None:
        """When the plot moves under a resting pointer, the probe stays with the pointer."""
        super().request_layers()
        mapping = self.mapping
        under = (mapping.bounds, mapping.rect, mapping.units, bool(self.store.fits))
        if under != self._under_pointer:
            self._under_pointer = under
            if self._pointer is not None and self._gesture is None:
                self._point_at(self._pointer)

    def _point_at(self, pixel: Floats | None) -> None:
        self._pointer = pixel if pixel is not None and self.mapping.holds(pixel) else None
        hovering = self._pointer is not None and self._gesture is None
        self.store.set_hover(probe_at(self, pixel) if hovering and pixel is not None else None)
        text = ""
        if self._pointer is not None:
            x, y = self.mapping.units.reading(
                self.mapping.rounded(self.mapping.positions(self._pointer))
            )
            text = f"x {self.mapping.units.text_at(0, x)}   y {self.mapping.units.text_at(1, y)}"
            row = row_at(self, self._pointer) if self._by_keys else None
            if row is not None:  # as the tooltip does for the mouse
                text += "   " + describe_row(self.store.scene, row).partition("\n")[0]
        self.pointed.emit(text)
        if self._gesture is None:
            on_handle = pixel is not None and self._takes_handle(self._tool, pixel)
            self.viewport().setCursor(
                Qt.CursorShape.SizeAllCursor if on_handle else self._tool.cursor
            )
        if self._tool.has_brush or self._by_keys:
            self.viewport().update()

    def _takes_handle(self, tool: type[Tool], pixel: Floats) -> bool:
        moves = tool in (tool_named("point"), tool_named("select"))
        return moves and handle_at(self, pixel) is not None

    def _begin(self, tool: type[Tool], press: MousePress) -> None:
        self.store.edit_view(side=self.side)
        self.hold_units(True)
        if self._takes_handle(tool, press.pixel) and not press.other:
            tool = DragGaussian
        self._gesture = tool(self, press)

    def _finish(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            gesture.finish()
            self.store.end_gesture()
            self.hold_units(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel, button = _pixel(event.position()), event.button()
        self.store.edit_view(side=self.side)
        tools = {
            Qt.MouseButton.LeftButton: self._tool,
            Qt.MouseButton.RightButton: self._tool,
            Qt.MouseButton.MiddleButton: tool_named("pan"),
        }
        if self._gesture is None and button in tools and self.mapping.holds(pixel):
            shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._button = button
            self._begin(
                tools[button], MousePress(pixel, button == Qt.MouseButton.RightButton, shift)
            )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._by_keys and self._gesture is not None:  # a nudged mouse must not take the drag
            return
        self._by_keys = False
        if self.isActiveWindow() and not isinstance(QApplication.focusWidget(), _TYPED_INTO):
            self.setFocus()  # so that Space pins the probe, and does not press the last button
        self._point_at(_pixel(event.position()))
        if self._gesture is not None:
            self._gesture.move_to(_pixel(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self._finish()
            self._point_at(_pixel(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self._gesture is not None:  # a dialog took the mouse, and no release will come
            self._gesture = None
            self.store.end_gesture()
            self.hold_units(False)
        if self._by_keys:
            self._point_at(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms, and two fingers pan. Windows reports a pinch as Ctrl with the wheel."""
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier or not _is_trackpad(event):
            self._zoom(
                _ZOOM_PER_NOTCH ** (event.angleDelta().y() / _NOTCH), _pixel(event.position())
            )
        elif self._gesture is None:
            moved = event.angleDelta() / 2 if event.pixelDelta().isNull() else event.pixelDelta()
            self.set_view(panned(self.view, -_pixel(QPointF(moved)) * self.mapping.per_pixel))

    def _zoom(self, factor: float, pixel: Floats) -> None:
        if self._gesture is None and factor > 0 and factor != 1:
            self.zoom(factor, self.mapping.positions(pixel))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, rect, view = Qt.Key(event.key()), self.mapping.rect, self.store.view
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        pixel = _pixel(rect.center()) if self._pointer is None else self._pointer
        if self._gesture is not None and not self._by_keys:
            return
        if key in ARROWS:
            self._by_keys = True
            pixel = pixel + np.multiply(ARROWS[key], 1 if shift else _KEY_STEP)
            self._point_at(pixel := self.mapping.nearest_inside(pixel))
            if self._gesture is not None:
                self._gesture.move_to(pixel)
        elif self._gesture is not None:
            if key in (*ENTER, Qt.Key.Key_Escape):
                self._finish()
                self._point_at(pixel)
        elif key in ENTER and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._by_keys, self._button = True, Qt.MouseButton.LeftButton  # a click ends it too
            self._begin(self._tool, MousePress(pixel, extend=shift))
            self._point_at(pixel)
            self.store.announced.emit("Drag with the arrow keys. Enter lets go.")
        elif key in ENTER:
            self._begin(self._tool, MousePress(pixel, other=shift))
            self._finish()
        elif key == Qt.Key.Key_Space and (view.shows("tools") or view.tool == "probe"):
            self._begin(tool_named("probe"), MousePress(pixel))
            self._finish()
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            row = row_at(self, _pixel(QPointF(event.pos())))
            QToolTip.showText(event.globalPos(), "" if row is None else self._tip(row), self)
            return True
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self._zoom(1 + event.value(), _pixel(event.position()))
            return True
        return bool(super().viewportEvent(event))

    def _tip(self, row: int) -> str:
        fit, text = (
            self.store.fit,
            tooltip(
                describe_stack(self.store.scene.data, self.store.positions, row)
                + describe_row(self.store.scene, row)
            ),
        )
        tile = row_tile(fit.problem, row) if fit and self.store.is_current(fit) else None
        return (
            text if tile is None else f"{text}<p>{tile_html(tile, self.store.theme.pixels(84))}</p>"
        )

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._gesture is not None:
            event.accept()  # an undo in mid-stroke would pull the rows from under it
            return True
        return super().event(event)

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        """What belongs to the tool in hand, and to no export."""
        theme = self.store.theme
        plot = PlotPainter(painter, self.mapping, theme)
        if self._gesture is not None:
            self._gesture.paint(plot)
        if self._pointer is not None:
            centre = QPointF(*self._pointer)
            if self._tool.has_brush:
                Symbol("circle", theme.pixels(BRUSH), line=theme.quiet).paint(plot.painter, centre)
            if self._by_keys:
                cursor = Symbol("circle", theme.pixels(9), "", theme.accent, 2, theme.paper)
                cursor.paint(plot.painter, centre)
        if len(self.store.scene.models) == 2 and self.store.view.side == self.side:
            plot.painter.fillRect(0, 0, self.width(), theme.pixels(3), theme.accent)


def describe_stack(data: Dataset, positions: Floats | None, row: int) -> str:
    """A line that counts the rows on the same spot as this one, by class; "" if it is alone."""
    if positions is None or len(rows := np.flatnonzero((positions == positions[row]).all(1))) < 2:
        return ""
    sizes = zip(data.classes, data.take(rows).class_sizes().tolist(), strict=True)
    counts = listed([f"{size:,} of {shortened(style.name, 20)}" for style, size in sizes if size])
    return f"{len(rows):,} rows lie here" + (f": {counts}.\n" if counts else ".\n")


def describe_row(scene: Scene, row: int) -> str:
    data, features = scene.data, scene.features
    name = data.target.value_text(data.labels[row]) if data.labelled[row] else "no label"
    lines = [f"Row {data.row_numbers[row]}: {name}" + (" (test)" if data.held_out[row] else "")]
    lines += [shortened(line, 60) for line in features.kind.row_values(data, features.inputs, row)]
    return "\n".join(lines + features.kind.row_text(data, row))
