"""An axis of the plot, with tick labels that stay short far from the origin."""

import html
import math
import re
from typing import Any, Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from explorer.ui.theme import Theme
from explorer.ui.widgets.text import shortened

_LONGEST_TICK = 6  # characters; more would run into the name of the y axis
_CENTRE = Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class PlotAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: Literal["left", "bottom"]) -> None:
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.setTickDensity(1.3)
        self._spacing = 1.0
        self._shown: object = None
        self._theme: Theme | None = None
        self._name = ""
        self._specs: Any = None
        self._categories: tuple[str, ...] = ()

    def show_categories(self, names: tuple[str, ...]) -> None:
        """They lie at 0, 1, 2 and so on, in place of the numbers; () brings those back."""
        if names != self._categories:
            self._categories, self._shown = names, None

    def show_range(
        self, rect: QRectF, low: float, high: float, name: str, units: str, theme: Theme
    ) -> None:
        """`units` is an aside to the name. A common part of long labels goes there too."""
        if self._shown == (shown := (rect, low, high, name, units, theme)):
            return
        self._shown, self._specs = shown, None
        length = rect.height() if self.orientation == "left" else rect.width()
        self._spacing = spacing = self.tickSpacing(low, high, length / theme.scale)[0][0]
        first = math.ceil(low / spacing) * spacing
        long = any(len(f"{first + step * spacing:.13g}") > _LONGEST_TICK for step in (0, 1))
        long &= not self._categories
        base = first if long and max(abs(low), abs(high)) >= 50 * spacing else 0.0
        asides = ", ".join(filter(None, [units, f"ticks {base:+,.13g}" if base else ""]))
        name = shortened(name, 80) + (f" ({asides})" if asides else "")
        name = QFontMetricsF(theme.font()).elidedText(name, Qt.TextElideMode.ElideMiddle, length)
        if (name, theme) != (self._name, self._theme):
            self._name, self._theme = name, theme
            self._restyle(name, theme)
        self.setMinimumSize(rect.size())
        self.setMaximumSize(rect.size())
        self.setGeometry(rect)
        self.resizeEvent()  # which centres the name
        self.setRange(low - base, high - base)

    def _restyle(self, name: str, theme: Theme) -> None:
        self.setPen(QPen(Qt.PenStyle.NoPen))  # the plot has a border all round
        self.setTickPen(theme.pen(theme.quiet))
        self.setTextPen(theme.pen(theme.quiet))
        self.setTickFont(theme.font(0.88))
        self.setStyle(
            tickLength=theme.pixels(3),
            tickTextOffset=theme.pixels(3),
            hideOverlappingLabels=theme.pixels(14),
            autoExpandTextSpace=False,
        )
        self.label.setFont(theme.font())
        self.setLabel(html.escape(name), color=theme.ink)

    def labelString(self) -> str:
        return str(super().labelString()).replace(" </span>", "</span>")  # it leaves room for units

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if self._categories:  # the ticks part the bands, and `paint` writes their names
            edges = np.arange(len(self._categories) - 1) + 0.5
            return [(1.0, edges[(low <= edges) & (edges <= high)].tolist())]
        steps = np.arange(
            math.ceil(low / self._spacing - 1e-6), math.floor(high / self._spacing) + 1
        )
        return [(self._spacing, np.clip(steps * self._spacing, low, high).tolist())]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._categories:
            return [""] * len(values)
        rounded = [round(value / spacing) * spacing + 0.0 for value in values]
        labels = [f"{value:.13g}" for value in rounded]
        if any(len(label) > _LONGEST_TICK for label in labels):
            labels = [re.sub(r"e\+?(-?)0?", r"e\1", f"{value:.3g}") for value in rounded]  # 2e6
        return [label.replace("-", "−") for label in labels]

    def paint(self, painter: QPainter, option: object, widget: object = None) -> None:
        """Not through pyqtgraph's QPicture, which rescales on a device of another resolution."""
        self._specs = self._specs or self.generateDrawSpecs(painter)
        if self._specs is not None:
            painter.setClipRect(self.boundingRect())  # in an SVG the last item's clip would linger
            self.drawPicture(painter, *self._specs)
        if self._categories and self._theme is not None:
            self._paint_categories(painter, self._theme)

    def _paint_categories(self, painter: QPainter, theme: Theme) -> None:
        """Each name in what is seen of its band. On the left long names are turned."""
        (low, high), upright, size = self.range, self.orientation == "left", self.size()
        length = size.height() if upright else size.width()
        painter.save()
        painter.setFont(theme.font(0.88))
        painter.setPen(theme.pen(theme.ink))
        metrics, gap, beside = painter.fontMetrics(), theme.pixels(4), theme.pixels(42)
        band = length / (high - low)
        longest = max(map(metrics.horizontalAdvance, self._categories))
        turned, every = upright and min(band, longest) > beside, math.ceil(metrics.height() / band)
        if turned:
            painter.translate(size.width() - gap - metrics.height(), length)
            painter.rotate(-90)
        for place, name in list(enumerate(self._categories))[::every]:
            start, end = np.clip((place + np.array([-0.5, 0.5]) * every - low) * band, 0, length)
            box, across = QRectF(start, gap * (not turned), end - start, metrics.height()), _CENTRE
            if upright and not turned:
                box, across = (
                    QRectF(size.width() - gap - beside, length - end, beside, end - start),
                    _RIGHT,
                )
            if end - start >= metrics.height():
                text = metrics.elidedText(
                    shortened(name, 80), Qt.TextElideMode.ElideRight, int(box.width())
                )
                painter.drawText(box, across, text)
        painter.restore()
