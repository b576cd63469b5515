"""Draws images: as a gallery of tiles, as an icon, or inside rich text."""

import math
from base64 import b64encode

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QIcon,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPaintEngine,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
)
from PySide6.QtWidgets import QToolTip, QWidget

from explorer.core.arrays import Bools
from explorer.core.wording import counted
from explorer.explain.galleries import Gallery, Tile
from explorer.tables.text_table import TextTable
from explorer.ui.theme import Theme
from explorer.ui.widgets.exportable import paint_focus
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.markers import paint_marker
from explorer.ui.widgets.pictures import picture_bytes
from explorer.ui.widgets.text import describe, shortened, tooltip

# The same in a dark theme, where a photograph must not turn into its negative.
PAPER, INK = "#ffffff", "#101418"
_ABOVE_ZERO, _BELOW_ZERO = "#1558b8", "#d6401c"
_ICON_SIDE = 96
_LINE, _GAP, _STRIPE = 15, 6, 3
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


def tile_image(tile: Tile) -> QImage:
    """With a pixel for each of the tile's."""
    colours = (PAPER, _ABOVE_ZERO if tile.signed else INK, _BELOW_ZERO)
    paper, above, below = (np.frombuffer(bytes.fromhex(each[1:]), np.uint8) for each in colours)
    shades = np.nan_to_num(tile.shades)[..., None]
    mixed = (1 - abs(shades)) * paper + abs(shades) * np.where(shades < 0, below, above)
    height, width = tile.shades.shape
    content = mixed.round().astype(np.uint8).tobytes()
    return QImage(content, width, height, 3 * width, QImage.Format.Format_RGB888).copy()


def _enlarged(tile: Tile, side: int) -> QImage:
    """By a whole factor, so that its pixels stay sharp and equal."""
    image = tile_image(tile)
    return image.scaled(image.size() * math.ceil(side / max(tile.shades.shape)))


def tile_icon(tile: Tile) -> QIcon:
    pixmap = QPixmap.fromImage(_enlarged(tile, _ICON_SIDE))
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


def tile_html(tile: Tile, side: int) -> str:
    """An element of rich text that holds the picture itself, with `side` as its longer side."""
    image = _enlarged(tile, 2 * side)
    png = picture_bytes(".png", lambda painter, _: painter.drawImage(0, 0, image), image.size())
    size = image.size().scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio)
    source = f"data:image/png;base64,{b64encode(png).decode()}"
    return f'<img src="{source}" width="{size.width()}" height="{size.height()}">'


def paint_tile(painter: QPainter, tile: Tile, room: QRectF, theme: Theme) -> QRectF:
    """As large as `room` allows, in its middle. Returns where it lies."""
    image = tile_image(tile)
    box = QRectF(
        QPointF(), QSizeF(image.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
    )
    box.moveCenter(room.center())
    box = QRectF(box.toRect())
    # A viewer of SVG or PDF would blur the pixels, so it gets them enlarged.
    on_screen = painter.paintEngine().type() == QPaintEngine.Type.Raster
    painter.drawImage(box, image if on_screen else _enlarged(tile, round(4 * room.height())))
    if tile.signed:
        _stripe(painter, tile.shades < 0, box)
    painter.setPen(theme.pen(theme.rule))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)
    return box


def _stripe(painter: QPainter, pixels: Bools, box: QRectF) -> None:
    """Pale lines across those pixels, so that a sign does not rest on colour alone."""
    height, width = box.height() / len(pixels), box.width() / pixels.shape[1]
    painter.setPen(QPen(QColor(PAPER), 1, c=Qt.PenCapStyle.FlatCap))
    for y in np.arange(1.5, box.height(), _STRIPE):
        edges = np.flatnonzero(np.diff(pixels[int(y / height)], prepend=False, append=False))
        for left, right in (box.left() + width * edges).reshape(-1, 2).tolist():
            painter.drawLine(QPointF(left, box.top() + y), QPointF(right, box.top() + y))


class GalleryChart(QWidget):
    """Tiles in lines of equal length, each with its class and its caption underneath."""

    picked = Signal(int)  # the number of a tile's row

    def __init__(self, name: str, per_line: int = 5, side: int = 54) -> None:
        """`name` is its stable id. A tile is `side` pixels high, and as wide if there is room."""
        super().__init__()
        set_id(self, name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.gallery, self._theme = Gallery("", ()), Theme()
        self._per_line, self.side = per_line, side
        self._line_height = 0

    def show_gallery(self, gallery: Gallery, theme: Theme) -> None:
        self.gallery, self._theme, tiles = gallery, theme, gallery.tiles
        describe(self, gallery.title, gallery.note)
        names = [", ".join(filter(None, (tile.label, tile.caption))) for tile in tiles]
        summary = f"{counted(len(tiles), 'picture')}: {'; '.join(filter(None, names))}."
        self.setAccessibleDescription(f"{summary} {gallery.note}".strip())
        texts = any(tile.label for tile in tiles) + any(tile.caption for tile in tiles)
        self._line_height = theme.pixels(self.side + texts * _LINE + _GAP)
        self.setFixedHeight(self._line_height * math.ceil(len(tiles) / self._per_line))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(self._per_line * self._theme.pixels(self.side + _GAP), self.height())

    def tile_rect(self, place: int) -> QRectF:
        """With the room for its captions."""
        widest = self._theme.pixels(1.4 * self.side)
        width = min(widest, self.width() / min(self._per_line, max(1, len(self.gallery.tiles))))
        line, column = divmod(place, self._per_line)
        return QRectF(column * width, line * self._line_height, width, self._line_height)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_on(painter)
            paint_focus(painter, self, self._theme)

    def paint_on(self, painter: QPainter) -> None:
        theme, line = self._theme, self._theme.pixels(_LINE)
        painter.setFont(theme.font(0.9))
        for place, tile in enumerate(self.gallery.tiles):
            cell = self.tile_rect(place)
            room = QRectF(cell.left(), cell.top(), cell.width(), theme.pixels(self.side))
            box = paint_tile(painter, tile, room.adjusted(2, 2, -2, -1), theme)
            if tile.row is not None and tile.row == self.gallery.lit:
                painter.setPen(theme.pen(theme.accent, 2))
                painter.drawRect(box)
            text = QRectF(cell.left(), room.bottom(), cell.width(), line)
            if tile.style is not None:
                name = self._write(painter, tile.label, text.adjusted(line, 0, 0, 0), theme.ink)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                centre = QPointF(name.left() - 0.55 * line, text.center().y())
                paint_marker(painter, tile.style, centre, 0.27 * line, theme)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            else:
                self._write(painter, tile.label, text, theme.ink)
            text.translate(0, line * bool(tile.label))
            self._write(painter, tile.caption, text, theme.quiet)

    def _write(self, painter: QPainter, text: str, room: QRectF, colour: str) -> QRectF:
        metrics = painter.fontMetrics()
        if metrics.horizontalAdvance(text) > room.width():  # a number must not be cut short
            text = text.removeprefix("row ")
        text = metrics.elidedText(
            shortened(text, 40), Qt.TextElideMode.ElideRight, int(room.width())
        )
        painter.setPen(QColor(colour))
        painter.drawText(room, Qt.AlignmentFlag.AlignCenter, text)
        return painter.boundingRect(room, Qt.AlignmentFlag.AlignCenter, text)

    def text_table(self) -> TextTable:
        lines = [[str(tile.row or ""), tile.label, tile.caption] for tile in self.gallery.tiles]
        return TextTable.of(["row", "label", "caption"], lines)

    def redrawn(self, theme: Theme) -> "GalleryChart":
        copy = GalleryChart("", self._per_line, self.side)
        copy.show_gallery(self.gallery, theme)
        return copy

    def _tile_at(self, point: QPointF) -> Tile | None:
        tiles = enumerate(self.gallery.tiles)
        return next((tile for place, tile in tiles if self.tile_rect(place).contains(point)), None)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (tile := self._tile_at(QPointF(event.pos()))):
            words = [f"Row {tile.row}" if tile.row else "", tile.label]
            text = tooltip(": ".join(filter(None, words))) + f"<p>{tile_html(tile, 140)}</p>"
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (tile := self._tile_at(event.position())) and tile.row is not None:
            self.picked.emit(tile.row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows = [tile.row for tile in self.gallery.tiles if tile.row is not None]
        step = _STEPS.get(Qt.Key(event.key()))
        if step is None or not rows:
            super().keyPressEvent(event)
        else:
            place = rows.index(self.gallery.lit) + step if self.gallery.lit in rows else 0
            self.picked.emit(rows[place % len(rows)])
