"""A picture in a pyqtgraph view. The screen and the exports are both drawn by it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGraphicsScene

from explorer.ui.canvas.axis import PlotAxis
from explorer.ui.canvas.drawing.images import PlotImage
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.items import LayerImageItem, PaintedItem
from explorer.ui.canvas.layer import Layer, all_layers
from explorer.ui.canvas.picture import BOTTOM_MARGIN, LEFT_MARGIN, Picture

_BACKGROUND, _TITLE, _AXES, _CAPTIONS = -1000, -999, 500, 1000  # z values, around the layers'


class PlotView(pg.GraphicsView):  # type: ignore[misc]
    """A `ViewBox` that holds the layers' images, two axes, and an item for each painted layer."""

    def __init__(self) -> None:
        super().__init__(background=None)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.view_box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.view_box.disableAutoRange()
        self.axes = (PlotAxis("bottom"), PlotAxis("left"))
        self._background, self._captions = PaintedItem(_BACKGROUND), PaintedItem(_CAPTIONS)
        self._title = PaintedItem(_TITLE)
        for axis in self.axes:
            axis.setZValue(_AXES)
        for item in (self._background, self._title, self.view_box, *self.axes, self._captions):
            self.addItem(item)
        self.images: dict[str, LayerImageItem] = {}
        self._painted: dict[str, PaintedItem] = {}
        self._labels: dict[str, list[QRectF]] = {}  # where each layer has written

    def show_picture(self, picture: Picture, on_screen: bool = True, vector: bool = False) -> None:
        """Set every item. On the screen, layers that hold still keep a bitmap."""
        mapping, ratio = picture.mapping, picture.mapping.ratio if on_screen else None
        x0, x1, y0, y1 = mapping.bounds
        self.view_box.setGeometry(mapping.rect)
        self.view_box.setRange(xRange=(x0, x1), yRange=(y0, y1), padding=0)
        self._show_axes(picture)
        self._background.show_painting(
            picture.paint_background, QRectF(QPointF(), picture.size), ratio, picture.background_key
        )
        self._title.show_painting(picture.paint_title, picture.title_rect, ratio, picture.title_key)
        drawn = picture.drawn_layers()
        for layer in self._concerned(drawn):
            image = layer.image(drawn[layer]) if layer in drawn else None
            self._show_image(layer, image, picture.opacity(layer.name))
            if not layer.live:
                self._show_layer(picture, layer, drawn, ratio, vector)
        self.show_live(picture, vector)

    def show_live(self, picture: Picture, vector: bool = False) -> None:
        """Set the items that follow the pointer."""
        drawn = picture.drawn_layers()
        for layer in self._concerned(drawn):
            if layer.live:
                self._show_layer(picture, layer, drawn, None, vector)
        self._captions.show_painting(picture.paint_captions, picture.mapping.rect)

    def _concerned(self, drawn: Mapping[Layer, Any]) -> list[Layer]:
        """The layers to draw, and those that have an item to clear."""
        items = self._painted.keys() | self.images.keys()
        return [layer for layer in all_layers() if layer in drawn or layer.name in items]

    def _show_axes(self, picture: Picture) -> None:
        mapping, theme, rect = picture.mapping, picture.state.theme, picture.mapping.rect
        x0, x1, y0, y1 = mapping.bounds
        low, high = mapping.units.reading(np.array([[x0, y0], [x1, y1]])).tolist()
        gap = theme.pixels(1) + 1  # so that no tick reaches into the plot
        left, below = theme.pixels(LEFT_MARGIN - 4), theme.pixels(BOTTOM_MARGIN - 4)
        rects = (
            QRectF(rect.left(), rect.bottom() + gap, rect.width(), below),
            QRectF(rect.left() - left - gap, rect.top(), left, rect.height()),
        )
        for place, name in enumerate(picture.axis_names):
            self.axes[place].show_categories(mapping.units.categories[place])
            self.axes[place].show_range(
                rects[place], low[place], high[place], name, mapping.units.suffix, theme
            )

    def _show_image(self, layer: Layer, image: PlotImage | None, opacity: float) -> None:
        if image is not None and layer.name not in self.images:
            self.images[layer.name] = LayerImageItem(layer.order)
            self.view_box.addItem(self.images[layer.name], ignoreBounds=True)
        if layer.name in self.images:
            self.images[layer.name].show_image(image)
            self.images[layer.name].setOpacity(opacity)

    def _show_layer(
        self,
        picture: Picture,
        layer: Layer,
        drawn: Mapping[Layer, Any],
        ratio: float | None,
        vector: bool,
    ) -> None:
        self._labels.pop(layer.name, None)
        if layer not in drawn or type(layer).paint is Layer.paint:
            if layer.name in self._painted:
                self._painted[layer.name].clear()
            return
        if layer.name not in self._painted:
            self._painted[layer.name] = PaintedItem(layer.order)
            self.addItem(self._painted[layer.name])
        painting = partial(_paint_layer, picture, layer, drawn[layer], self._labels, vector)
        item, inputs = self._painted[layer.name], layer.paint_key(picture.state)
        key = None if inputs is None else (inputs, picture.mapping, picture.state.theme)
        item.show_painting(painting, picture.mapping.rect, ratio, key)
        item.setOpacity(picture.opacity(layer.name))

    def paint_on(self, painter: QPainter, size: QSizeF) -> None:
        """For a file or the clipboard."""
        whole = QRectF(QPointF(), size)
        self.scene().prepareForPaint()
        self.scene().render(painter, whole, whole)
        self._raise_failures()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self._raise_failures()

    def _raise_failures(self) -> None:
        for item in (self._background, self._title, *self._painted.values(), self._captions):
            item.raise_failure()


def _paint_layer(
    picture: Picture,
    layer: Layer,
    result: Any,
    labels: dict[str, list[QRectF]],
    vector: bool,
    painter: QPainter,
) -> None:
    taken = [box for name, boxes in labels.items() if name != layer.name for box in boxes]
    plot = PlotPainter(painter, picture.mapping, picture.state.theme, vector, taken.copy())
    layer.paint(plot, picture.state, result)
    labels[layer.name] = plot.labels[len(taken) :]
