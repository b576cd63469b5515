"""Ticks and axis names around the plot."""

import math
import re
from functools import cache

import numpy as np
from pyqtgraph import AxisItem
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from explorer.core.arrays import Floats
from explorer.plot.painter import PlotPainter
from explorer.qt.text import shortened

LEFT_MARGIN = 66
RIGHT_MARGIN = 14
BOTTOM_MARGIN = 40
_LONGEST_TICK = 6  # characters; more would run into the name of the y axis
_Align = Qt.AlignmentFlag


@cache
def _ruler() -> AxisItem:
    ruler = AxisItem("bottom")
    ruler.setTickDensity(1.3)
    return ruler


def ticks(low: float, high: float, pixels: float) -> tuple[Floats, list[str], str]:
    """The values, their labels, and what is to be added to labels that would be too long."""
    spacing = _ruler().tickSpacing(low, high, pixels)[0][0]
    values = np.arange(math.ceil(low / spacing), math.floor(high / spacing) + 1.0) * spacing
    labels = [f"{value + 0.0:.13g}" for value in values]
    if all(len(label) <= _LONGEST_TICK for label in labels):
        return values, labels, ""
    base = 0.0 if np.abs(values).max() < 50 * spacing else values[0]
    labels = [_short(round((value - base) / spacing) * spacing) for value in values]
    return values, labels, f"{base:+,.13g}" if base else ""


def _short(value: float) -> str:
    """2e6 for 2e+06."""
    return re.sub(r"e\+?(-?)0?", r"e\1", f"{value:.3g}")


def paint_axes(plot: PlotPainter, names: tuple[str, str]) -> None:
    painter, mapping, theme = plot.painter, plot.mapping, plot.theme
    units, rect, px = mapping.units, mapping.rect, theme.pixels
    x0, x1, y0, y1 = mapping.bounds
    low, high = units.reading(np.array([[x0, y0], [x1, y1]]))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(theme.pen(theme.rule))
    painter.drawRect(rect.adjusted(-0.5, -0.5, 0.5, 0.5))
    for axis, length in enumerate((mapping.width, mapping.height)):
        values, labels, base = ticks(low[axis], high[axis], length / theme.scale)
        shares = (values - low[axis]) / (high[axis] - low[axis])
        painter.setFont(theme.font(0.88))
        painter.setPen(theme.pen(theme.quiet))
        metrics = QFontMetricsF(painter.font())
        for share, label in zip(shares.tolist(), labels, strict=True):
            if axis == 0:
                if (1 - share) * length + px(RIGHT_MARGIN) < metrics.horizontalAdvance(label) / 2:
                    continue
                foot = QPointF(rect.left() + share * length, rect.bottom() + 1)
                painter.drawLine(foot, foot + QPointF(0, px(3)))
                box = QRectF(foot.x() - px(40), foot.y() + px(4), px(80), px(16))
            else:
                foot = QPointF(rect.left() - 1, rect.bottom() - share * length)
                painter.drawLine(foot, foot - QPointF(px(3), 0))
                box = QRectF(foot.x() - px(86), foot.y() - px(8), px(80), px(16))
            across = _Align.AlignRight if axis else _Align.AlignHCenter
            painter.drawText(box, across | _Align.AlignVCenter, label.replace("-", "−"))
        asides = ", ".join(filter(None, [units.suffix, base and f"ticks {base}"]))
        _paint_name(plot, axis, shortened(names[axis], 80) + (f" ({asides})" if asides else ""))


def _paint_name(plot: PlotPainter, axis: int, name: str) -> None:
    painter, theme, rect = plot.painter, plot.theme, plot.mapping.rect
    font, length = theme.font(), rect.height() if axis else rect.width()
    painter.save()
    painter.setFont(font)
    painter.setPen(QColor(theme.ink))
    if axis:
        painter.translate(rect.left() - theme.pixels(LEFT_MARGIN - 8), rect.center().y())
        painter.rotate(-90)
    else:
        painter.translate(rect.center().x(), rect.bottom() + theme.pixels(BOTTOM_MARGIN - 10))
    text = QFontMetricsF(font).elidedText(name, Qt.TextElideMode.ElideMiddle, length)
    box = QRectF(-length / 2, -theme.pixels(10), length, theme.pixels(20))
    painter.drawText(box, _Align.AlignCenter, text)
    painter.restore()
