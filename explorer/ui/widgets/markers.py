"""The marker shapes of the classes, and icons."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPainterPath, QPixmap, QPolygonF
from PySide6.QtSvg import QSvgRenderer

from explorer.core.classes import ClassStyle
from explorer.ui.theme import Theme

_ICON_PIXELS = 96


def _star(radii: list[float], turn: float = 0.0) -> list[tuple[float, float]]:
    angles = [2 * math.pi * (index / len(radii) + turn) for index in range(len(radii))]
    return [(r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True)]


def _plus(arm: float, half: float) -> list[tuple[float, float]]:
    corners = [(-half, -arm), (half, -arm), (half, -half)]
    for _ in range(3):
        corners += [(-y, x) for x, y in corners[-3:]]
    return corners


# Sized to look as heavy as a circle of radius 1.
_OUTLINES: dict[str, Sequence[tuple[float, float]]] = {
    "triangle": _star([1.4] * 3),
    "square": _star([1.25] * 4, 1 / 8),
    "diamond": _star([1.3, 1.1] * 2),
    "plus": _plus(1.2, 0.45),
    "wedge": _star([1.4] * 3, 1 / 2),
    "star": _star([1.45, 0.7] * 5),
    "pentagon": _star([1.15] * 5),
    "hourglass": [(-1, -1), (1, -1), (0.3, 0), (1, 1), (-1, 1), (-0.3, 0)],
    "hexagon": _star([1.1] * 6),
}
_STROKES: dict[str, Sequence[tuple[float, float, float, float]]] = {
    "cross": [(-1, -1, 1, 1), (-1, 1, 1, -1)],
    "hatch": [(-1, 0, 0, -1), (-1, 1, 1, -1), (0, 1, 1, 0)],
    "dash": [(-1, 0, 1, 0)],
    "dashes": [(-1.2, 0, -0.55, 0), (0.55, 0, 1.2, 0)],
    "whisker across": [(-1, 0, 1, 0), (-1, -0.3, -1, 0.3), (1, -0.3, 1, 0.3)],
    "whisker upward": [(0, -1, 0, 1), (-0.3, -1, 0.3, -1), (-0.3, 1, 0.3, 1)],
}


def marker_path(marker: str, radius: float) -> QPainterPath:
    """A class marker, or one of the marks that are made of strokes, around the origin."""
    path = QPainterPath()
    if marker == "circle":
        path.addEllipse(QPointF(), radius, radius)
    elif marker in _STROKES:
        for x0, y0, x1, y1 in _STROKES[marker]:
            path.moveTo(x0 * radius, y0 * radius)
            path.lineTo(x1 * radius, y1 * radius)
    else:
        path.addPolygon(QPolygonF([QPointF(x * radius, y * radius) for x, y in _OUTLINES[marker]]))
        path.closeSubpath()
    return path


def paint_marker(
    painter: QPainter, style: ClassStyle, centre: QPointF, radius: float, theme: Theme
) -> None:
    path = marker_path(style.marker, radius).translated(centre)
    painter.fillPath(path, QColor(theme.solid(style.colour)))


def _blank() -> QPixmap:
    pixmap = QPixmap(_ICON_PIXELS, _ICON_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def _icon(pixmap: QPixmap) -> QIcon:
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)  # a selected row must not tint a class's colour
    return icon


@lru_cache(maxsize=256)
def class_icon(style: ClassStyle, theme: Theme) -> QIcon:
    pixmap = _blank()
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_marker(painter, style, QRectF(pixmap.rect()).center(), _ICON_PIXELS / 3.1, theme)
    return _icon(pixmap)


@cache
def _svg(name: str) -> str:
    return (files("explorer.assets") / "icons" / f"{name}.svg").read_text(encoding="utf-8")


def icon_image(name: str, pixels: int, ink: str = "black") -> QImage:
    image = QImage(pixels, pixels, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(QByteArray(_svg(name).replace("currentColor", ink).encode())).render(painter)
    return image


@cache
def named_icon(name: str, theme: Theme) -> QIcon:
    """An icon from assets/icons, in the colour of the text."""
    pixmap = QPixmap.fromImage(icon_image(name, _ICON_PIXELS, theme.ink))
    icon, faint = _icon(pixmap), _blank()
    with QPainter(faint) as painter:  # Qt's own greying leaves a light icon looking enabled
        painter.setOpacity(0.35)
        painter.drawPixmap(0, 0, pixmap)
    icon.addPixmap(faint, QIcon.Mode.Disabled)
    return icon
