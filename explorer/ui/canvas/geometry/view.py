"""The widget that shows a diagram with its text, and turns it with the mouse or the keys."""

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, QSize, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.tables.text_table import TextTable
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.geometry.camera import Camera
from explorer.ui.canvas.geometry.diagram import Diagram, DiagramText
from explorer.ui.canvas.legend import class_legend
from explorer.ui.jobs.tracking import track
from explorer.ui.theme import Theme
from explorer.ui.widgets.exportable import paint_focus
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.text import describe, left_to_right

_STAGE_MILLISECONDS = 1300
_DEGREES_PER_PIXEL = 0.4
_KEY_TURNS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (5, 0),
    Qt.Key.Key_Right: (-5, 0),
    Qt.Key.Key_Up: (0, -5),
    Qt.Key.Key_Down: (0, 5),
}
_WIDE = 1.45  # from this shape on, the text stands beside the picture
_TEXT_SHARE = 0.34
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap


class DiagramView(QWidget):
    altered = Signal()  # what it shows
    turned = Signal(object)  # the Camera that the user asks for

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        set_id(self, "geometry-diagram")
        describe(self, "Geometry", "Drag it, or use the arrow keys, to turn it. F9 enlarges it.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.theme, self.camera, self.stage = theme, Camera(), 0.0
        self.diagram: Diagram | None = None
        self.refusal = ""  # why there is none
        self._held: QPointF | None = None
        self._animation = QVariantAnimation(self, duration=_STAGE_MILLISECONDS)
        track(self._animation)
        self._animation.setEasingCurve(QEasingCurve.Type.InOutSine)
        self._animation.valueChanged.connect(self._reach_stage)
        self.altered.connect(self.update)
        self.altered.connect(self._summarize)

    def _summarize(self) -> None:
        summary = self.refusal
        if self.diagram is not None:
            text = self.diagram.stages[min(round(self.stage), len(self.diagram.stages) - 1)]
            parts = filter(None, (text.heading, *text.facts, *text.notes))
            summary = " ".join(f"{part.removesuffix('.')}." for part in parts)
        self.setAccessibleDescription(summary)

    def show_diagram(self, diagram: Diagram | None, refusal: str = "") -> None:
        self.diagram, self.refusal = diagram, refusal
        turns = diagram is not None and diagram.turns
        self.setCursor(Qt.CursorShape.OpenHandCursor if turns else Qt.CursorShape.ArrowCursor)
        self.altered.emit()

    def go_to(self, stage: int, gradually: bool) -> None:
        self._animation.stop()
        if gradually and self.diagram is not None:
            start = self.stage
            self._animation.setKeyValues([(0.0, start), (1.0, float(stage))])
            self._animation.start()
        else:
            self._reach_stage(float(stage))

    def _reach_stage(self, stage: float) -> None:
        self.stage = stage
        self.altered.emit()

    def look_from(self, camera: Camera) -> None:
        self.camera = camera
        self.altered.emit()

    def _turn(self, turn: float, tilt: float) -> None:
        if self.diagram is not None and self.diagram.turns:
            self.turned.emit(self.camera.moved(turn, tilt))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None and event.buttons() & Qt.MouseButton.LeftButton:
            moved = (event.position() - self._held) * _DEGREES_PER_PIXEL
            self._held = event.position()
            self._turn(-moved.x(), moved.y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEY_TURNS:
            self._turn(*_KEY_TURNS[event.key()])
        else:
            event.ignore()

    def text_table(self) -> TextTable:
        return TextTable.of([], []) if self.diagram is None else self.diagram.text_table()

    def redrawn(self, theme: Theme) -> "DiagramView":
        copy = DiagramView(Theme(theme.dark))  # its type grows with its size
        copy.camera, copy.stage = self.camera, self.stage
        copy.show_diagram(self.diagram, self.refusal)
        return copy

    def paint_on(self, painter: QPainter) -> None:
        self.paint_to_fit(painter, self.size(), vector=True)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.paper))
            self.paint_to_fit(painter, self.size(), vector=False)
            paint_focus(painter, self, self.theme)

    def paint_to_fit(self, painter: QPainter, size: QSize, vector: bool) -> None:
        width, height = size.width(), size.height()
        scale = round(max(self.theme.scale, min(width / 720, height / 320)), 1)
        theme, ratio = Theme(self.theme.dark, scale), painter.device().devicePixelRatioF()
        gap = theme.pixels(8)
        room = QRectF(0, 0, width, height).adjusted(gap, gap, -gap, -gap)
        painter.save()
        if self.diagram is None:
            painter.setFont(theme.font(1.1))
            painter.setPen(QColor(theme.quiet))
            centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(room, centred, left_to_right(self.refusal))
        else:
            whole = PlotMapping(0, 0, width, height, ratio, (0, 1, 0, 1))
            self._paint_diagram(self.diagram, PlotPainter(painter, whole, theme, vector), room)
        painter.restore()

    def _paint_diagram(self, diagram: Diagram, plot: PlotPainter, room: QRectF) -> None:
        """The text has the same room at every stage, so that the picture holds still."""
        theme, stage = plot.theme, min(self.stage, len(diagram.stages) - 1)
        beside, gap = room.width() > _WIDE * room.height(), theme.pixels(8)
        column, picture = QRectF(room), QRectF(room)
        if beside:
            picture.setWidth((1 - _TEXT_SHARE) * room.width())
            column.setLeft(picture.right() + gap)
        legend = class_legend(diagram.classes, theme, column.width())
        tall = max(_write(plot, text, column, False) for text in diagram.stages) + legend.height
        if beside:
            column.setTop(max(room.top(), room.center().y() - tall / 2))
        else:
            picture.setHeight(max(room.height() - tall - gap, room.height() / 2))
            picture.setHeight(min(picture.height(), 1.1 * picture.width()))
            column.setTop(picture.bottom() + gap)
        x, y = picture.topLeft().toTuple()
        within = PlotMapping(
            x, y, picture.width(), picture.height(), plot.mapping.ratio, (0, 1) * 2
        )
        drawing = PlotPainter(plot.painter, within, theme, plot.vector)
        diagram.paint(drawing, picture, self.camera, stage)
        height = _write(plot, diagram.stages[round(stage)], column, True)
        legend.paint(plot, column.left(), column.top() + height, None)


def _write(plot: PlotPainter, text: DiagramText, column: QRectF, visibly: bool) -> float:
    """Returns the height that it takes."""
    theme, box = plot.theme, QRectF(column.left(), column.top(), column.width(), 1e5)
    for part, font, colour in (
        (text.heading, theme.font(1.15, bold=True), theme.ink),
        ("\n".join(filter(None, text.facts)), theme.font(1.05), theme.ink),
        (" ".join(filter(None, text.notes)), theme.font(0.85), theme.quiet),
    ):
        if not (part := left_to_right(part)):
            continue
        if visibly:
            plot.painter.setFont(font)
            plot.painter.setPen(QColor(colour))
            plot.painter.drawText(box, _WRAPPED, part)
        height = QFontMetricsF(font).boundingRect(box, _WRAPPED, part).height()
        box.translate(0, height + theme.pixels(5))
    return box.top() - column.top()
