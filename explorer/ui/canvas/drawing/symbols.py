"""Draws many markers at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap, QPixmapCache

from explorer.core.arrays import Array, Floats, Ints
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.theme import Theme
from explorer.ui.widgets.markers import marker_path

MOST_MARKERS = 6000  # in view; more than that would hide each other, and become dots


@dataclass(frozen=True)
class Symbol:
    """Colours are Qt colour names; "" draws nothing."""

    marker: str
    radius: float
    fill: str = ""
    line: str = ""
    line_width: float = 1.0
    halo: str = ""  # around the line, to set it off from what lies under it

    def paint(self, painter: QPainter, centre: QPointF) -> None:
        path = marker_path(self.marker, self.radius).translated(centre)
        if self.halo:
            painter.strokePath(path, _pen(self.halo, self.line_width + 1.8))
        if self.fill:
            painter.fillPath(path, QColor(self.fill))
        if self.line:
            painter.strokePath(path, _pen(self.line, self.line_width))


def _pen(colour: str, width: float) -> QPen:
    pen = QPen(QColor(colour), width)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return pen


def _strip(symbols: Sequence[Symbol], ratio: float) -> QPixmap:
    """The stamps side by side, in square cells."""
    key = f"stamps {hash((tuple(symbols), ratio))}"
    strip = QPixmap()
    if QPixmapCache.find(key, strip):
        return strip
    cell = 2 * math.ceil(max(1.5 * s.radius + s.line_width + 1.5 for s in symbols) * ratio)
    strip = QPixmap(cell * len(symbols), cell)
    strip.fill(Qt.GlobalColor.transparent)
    with QPainter(strip) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        for place, symbol in enumerate(symbols):
            symbol.paint(painter, QPointF(place + 0.5, 0.5) * (cell / ratio))
    QPixmapCache.insert(key, strip)
    return strip


def paint_symbols(
    painter: QPainter, mapping: PlotMapping, pixels: Floats, kinds: Ints, symbols: Sequence[Symbol]
) -> None:
    strip = _strip(symbols, mapping.ratio)
    cell = strip.height()
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(pixels))
    fields = fragments.ndarray()
    fields[:, :2] = np.round(pixels * mapping.ratio)
    fields[:, 2] = kinds * cell
    fields[:, 3:] = (0, cell, cell, 1, 1, 0, 1)  # top, size, scale, rotation, opacity
    painter.save()
    painter.scale(1 / mapping.ratio, 1 / mapping.ratio)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawPixmapFragments(*fragments.drawargs(), strip)  # type: ignore[call-arg]
    painter.restore()


@lru_cache(maxsize=4)
def _shuffled(count: int) -> Ints:
    return np.random.default_rng(0).permutation(count)


def paint_dots(
    painter: QPainter, mapping: PlotMapping, pixels: Floats, kinds: Ints, symbols: Sequence[Symbol]
) -> None:
    """Shuffled, or the last class of a sorted file would cover the others."""
    viewport = mapping.viewport
    side = max(1, round(mapping.ratio * (2 if len(pixels) < 40_000 else 1)))
    order = _shuffled(1 << len(pixels).bit_length())
    order = order[order < len(pixels)]
    x, y = ((pixels[order] - (mapping.left, mapping.top)) * mapping.ratio - (side - 1) / 2).T
    width, height = viewport.width + side, viewport.height + side
    places = y.astype(np.intp).clip(0, height - side) * width
    places += x.astype(np.intp).clip(0, width - side)
    colours = np.array([QColor(s.fill or s.line).rgb() for s in symbols], np.uint32)[kinds[order]]
    canvas = np.zeros((height, width), dtype=np.uint32)
    for down, right in np.ndindex(side, side):
        canvas.ravel()[places + down * width + right] = colours
    painter.drawImage(mapping.rect, _as_image(canvas[:-side, :-side]))


def _as_image(colours: Array) -> QImage:
    """From premultiplied 0xAARRGGBB values (height, width), top row first."""
    colours = np.ascontiguousarray(colours, dtype=np.uint32)
    kind = QImage.Format.Format_ARGB32_Premultiplied
    return QImage(colours.data, colours.shape[1], colours.shape[0], kind).copy()


def line_symbol(colour: str, theme: Theme, width: float = 3.5) -> Symbol:
    """What stands for a line in the legend."""
    return Symbol("dash", 6 * theme.scale, line=colour, line_width=width * theme.scale)


def mean_symbol(marker: str, colour: str, theme: Theme, radius: float = 9) -> Symbol:
    """A class's own marker, large and outlined, for the middle of the class."""
    scale = theme.scale
    return Symbol(marker, radius * scale, theme.solid(colour), theme.ink, 2 * scale, theme.paper)
