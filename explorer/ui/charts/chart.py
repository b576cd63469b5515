"""A small pyqtgraph plot in the product's look, which reports clicks in place of panning."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Self

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPainterPath, QPen, QTransform, QWheelEvent

from explorer.core.arrays import Floats
from explorer.core.classes import ClassStyle
from explorer.tables.text_table import TextTable
from explorer.ui.theme import Theme
from explorer.ui.widgets.markers import marker_path

EMPTY = "The chart is empty at present."


class Chart(pg.PlotWidget):  # type: ignore[misc]
    """Its labels are HTML to pyqtgraph, so they hold none of the user's text."""

    picked = Signal(float, float)  # on a click or a drag, in the plot's coordinates
    released = Signal()

    def __init__(self, name: str = "") -> None:
        super().__init__(enableMenu=False)
        self.theme = Theme()
        self._drawing: Callable[[Any, Theme], None] | None = None
        self._table = TextTable.of([], [])
        self.setAccessibleName(name)
        self.setAccessibleDescription(EMPTY)
        self.setProperty("role", "chart")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAntialiasing(True)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.plotItem.hideButtons()
        for side in ("bottom", "left"):  # only now: on a labelled axis this call rescales the ticks
            self.plotItem.getAxis(side).enableAutoSIPrefix(False)
        # Unused. As a child, its many widgets would be styled again whenever the chart is moved.
        self.destroyed.connect(self.plotItem.getMenu().deleteLater)
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.layout.setContentsMargins(2, 6, 10, 2)

    def show_drawing(
        self, drawing: Callable[[Self, Theme], None], table: TextTable, theme: Theme, summary: str
    ) -> None:
        """`drawing` starts with `begin`. It is kept with its numbers, and run again to export.

        `summary` says what the chart shows, in sentences, for a screen reader.
        """
        self.setAccessibleDescription(summary)
        self._drawing, self._table = drawing, table
        drawing(self, theme)

    def text_table(self) -> TextTable:
        return self._table

    def redrawn(self, theme: Theme) -> Self:
        copy = type(self)()
        if self._drawing is not None:
            self._drawing(copy, theme)
        return copy

    def begin(self, theme: Theme, x_name: str, y_name: str) -> None:
        """Empty it, to be drawn anew."""
        self.theme = theme
        self.plotItem.clear()
        self.setBackground(theme.paper)
        for side, name in (("bottom", x_name), ("left", y_name)):
            axis = self.plotItem.getAxis(side)
            axis.setPen(theme.rule)
            axis.setTextPen(theme.quiet)
            axis.setTickFont(theme.font(0.85))
            axis.setTicks(None)
            axis.setStyle(maxTickLevel=0, hideOverlappingLabels=False)
            axis.setLabel(name, color=theme.ink, **{"font-size": f"{theme.pixels(12)}px"})
            axis.resizeEvent()  # or a name of another length stays off centre
        self.plotItem.getAxis("left").setWidth(theme.pixels(50))
        self.plotItem.getAxis("bottom").setHeight(theme.pixels(36))

    def set_ticks(self, side: str, ticks: Sequence[tuple[float, str]]) -> None:
        self.plotItem.getAxis(side).setTicks([list(ticks)])

    def set_limits(self, x0: float, x1: float, y0: float, y1: float) -> None:
        self.plotItem.setRange(xRange=(x0, x1), yRange=(y0, y1), padding=0)

    def pen(
        self, colour: str, width: float = 2, style: Qt.PenStyle = Qt.PenStyle.SolidLine
    ) -> QPen:
        pen = self.theme.pen(colour, width, style)
        pen.setCosmetic(True)
        return pen

    def line(self, xs: Any, ys: Any, pen: QPen | None) -> Any:
        curve = pg.PlotCurveItem(xs, ys, pen=pen, antialias=True)
        self.plotItem.addItem(curve)
        return curve

    def upright(self, colour: str) -> Any:
        """A vertical line that can be moved with `setValue`."""
        line = pg.InfiniteLine(0, 90, pen=self.pen(colour, 1.5))
        self.plotItem.addItem(line, ignoreBounds=True)
        return line

    def dot(self, x: float, y: float, colour: str) -> Any:
        dot = pg.ScatterPlotItem([x], [y], size=self.theme.pixels(11), brush=colour, pen=None)
        self.plotItem.addItem(dot)
        return dot

    def markers(self, places: Floats, style: ClassStyle, radius: float) -> Any:
        """A class's own marker at each of the places, (count, 2)."""
        shape, colour = _unit_marker(style.marker), self.theme.solid(style.colour)
        size = 2 * self.theme.pixels(radius)
        markers = pg.ScatterPlotItem(pos=places, symbol=shape, size=size, brush=colour, pen=None)
        self.plotItem.addItem(markers)
        return markers

    def ring(self, colour: str) -> Any:
        """A ring that is nowhere until it is placed with `setData`. Exports leave it out."""
        ring = pg.ScatterPlotItem(size=self.theme.pixels(17), brush=None, pen=self.pen(colour))
        self.plotItem.addItem(ring)
        return ring

    def words(self, text: str, x: float, y: float, anchor: tuple[float, float], colour: str) -> Any:
        item = pg.TextItem(text, colour, anchor=anchor)
        item.setFont(self.theme.font(0.88))
        item.setPos(x, y)
        self.plotItem.addItem(item, ignoreBounds=True)
        return item

    def paint_on(self, painter: QPainter) -> None:
        """For a file. Shapes are drawn here, in pixels, because of two traps in Qt's SVG.

        Many readers scale a cosmetic pen, and a clip lasts until another is set.
        """
        kinds = (pg.PlotCurveItem, pg.FillBetweenItem, pg.InfiniteLine, pg.ScatterPlotItem)
        shapes = [
            item for item in self.plotItem.items if isinstance(item, kinds) and item.isVisible()
        ]
        for shape in shapes:
            shape.hide()
        self.render(painter, QRectF(self.viewport().rect()), self.viewport().rect())
        plot = self.plotItem.vb.sceneBoundingRect()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(plot)
        painter.setPen(self.theme.pen(self.theme.rule))
        painter.drawPolyline([plot.topLeft(), plot.bottomLeft(), plot.bottomRight()])
        for shape in sorted(shapes, key=lambda shape: shape.zValue()):
            shape.show()
            _paint_in_pixels(painter, shape, plot)
        painter.restore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            point = self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint()))
            self.picked.emit(point.x(), point.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def round_numbers(low: float, high: float) -> range:
    """Up to five whole numbers in that range, evenly spaced."""
    sizes = (lead * 10**power for power in range(9) for lead in (1, 2, 5))
    size = next(size for size in sizes if (high - low) / size < 5)
    return range(math.ceil(low / size) * size, math.floor(high) + 1, size)


@cache
def _unit_marker(marker: str) -> QPainterPath:
    """One path for each shape, since pyqtgraph keeps its bitmaps by the path's identity."""
    return marker_path(marker, 0.5)


def _paint_in_pixels(painter: QPainter, shape: Any, plot: QRectF) -> None:
    if isinstance(shape, pg.FillBetweenItem):
        painter.fillPath(shape.mapToScene(shape.path()), shape.brush())
        return
    if isinstance(shape, pg.ScatterPlotItem):
        for spot in shape.points():
            own = spot.symbol()
            marker = own if isinstance(own, QPainterPath) else _unit_marker("circle")
            marker = QTransform.fromScale(spot.size(), spot.size()).map(marker)
            painter.fillPath(marker.translated(shape.mapToScene(spot.pos())), spot.brush())
        return
    if isinstance(shape, pg.InfiniteLine):
        pen, path = shape.pen, QPainterPath(QPointF(shape.scenePos().x(), plot.top()))
        path.lineTo(shape.scenePos().x(), plot.bottom())
    else:
        pen, path = shape.opts["pen"], shape.mapToScene(shape.getPath())
    if pen is not None:
        pen = QPen(pen)
        pen.setCosmetic(False)
        painter.strokePath(path, pen)
