"""The graphics items that put a picture's parts into a pyqtgraph scene."""

import math
from collections.abc import Callable
from typing import TypeAlias

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from explorer.ui.canvas.drawing.images import PlotImage

_Painting: TypeAlias = Callable[[QPainter], None]


class PaintedItem(pg.GraphicsObject):  # type: ignore[misc]
    """Whatever a function paints within a rectangle, in the view's pixels.

    With a `ratio` it keeps a bitmap of that, so that what follows the pointer is quick to draw.
    """

    def __init__(self, order: float) -> None:
        super().__init__()
        self.setZValue(order)
        self._rect = QRectF()
        self._painting: _Painting | None = None
        self._ratio: float | None = None
        self._bitmap: QPixmap | None = None
        self._key: object = None
        self._failure: Exception | None = None

    def show_painting(
        self, painting: _Painting, rect: QRectF, ratio: float | None = None, key: object = None
    ) -> None:
        """The bitmap is kept if there is a `key`, and it equals the last one."""
        if rect != self._rect:
            self.prepareGeometryChange()
        if key is None or (key, rect, ratio) != (self._key, self._rect, self._ratio):
            self._bitmap = None
        self._painting, self._rect, self._ratio, self._key = painting, rect, ratio, key
        self.show()

    def clear(self) -> None:
        self._painting = self._bitmap = self._key = None
        self.hide()

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, option: object, widget: object = None) -> None:
        """An exception waits for `raise_failure`: leaving from here, it would crash PySide."""
        try:
            self._paint(painter)
        except Exception as error:
            self._failure = error

    def raise_failure(self) -> None:
        """Raise what the painting raised since the last call, if anything."""
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure

    def _paint(self, painter: QPainter) -> None:
        if self._painting is None:
            return
        if self._ratio is None:
            painter.setClipRect(self._rect)
            self._painting(painter)
            return
        if self._bitmap is None:
            width, height = (
                math.ceil(side * self._ratio - 1e-6)
                for side in (self._rect.width(), self._rect.height())
            )
            self._bitmap = QPixmap(width, height)
            self._bitmap.setDevicePixelRatio(self._ratio)
            self._bitmap.fill(Qt.GlobalColor.transparent)
            with QPainter(self._bitmap) as own:
                own.translate(-self._rect.topLeft())
                self._painting(own)
        painter.drawPixmap(self._rect.topLeft(), self._bitmap)


class LayerImageItem(pg.ImageItem):  # type: ignore[misc]
    """A layer's image, placed in data units, so that it moves with the view until it is redone."""

    def __init__(self, order: float) -> None:
        super().__init__(axisOrder="row-major")
        self.setZValue(order)
        self.shown: PlotImage | None = None

    def show_image(self, image: PlotImage | None) -> None:
        self.setVisible(image is not None)
        if image is None:
            self.clear()
        elif image is not self.shown:
            x0, x1, y0, y1 = image.bounds
            self.setImage(image.rgba, autoLevels=False, levels=None)
            self.setRect(x0, y0, x1 - x0, y1 - y0)
        self.shown = image

    def paint(self, painter: QPainter, *others: object) -> None:
        smooth = self.shown is not None and not self.shown.exact
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        super().paint(painter, *others)
