"""A bar for each class."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.core.arrays import Floats
from explorer.core.classes import ClassStyle
from explorer.core.wording import figure, percent
from explorer.tables.text_table import TextTable
from explorer.ui.theme import Theme
from explorer.ui.widgets.exportable import paint_focus
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.markers import paint_marker
from explorer.ui.widgets.text import describe, shortened

_MOST_BARS = 6
_LINE = 22


class TallyBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        set_id(self, "tally")
        describe(self, "Tally", "The class with the longest bar wins.")
        self.bars: list[tuple[ClassStyle, float]] = []
        self._theme = Theme()
        self._shares = False
        self._all: tuple[tuple[ClassStyle, ...], Floats] = ((), np.empty(0))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_tally(
        self, classes: tuple[ClassStyle, ...], tally: Floats, theme: Theme, shares: bool = False
    ) -> None:
        """Of many classes, the leading ones."""
        leading = np.sort(np.argsort(-tally, kind="stable")[:_MOST_BARS])
        self.bars, self._theme = [(classes[code], float(tally[code])) for code in leading], theme
        self._shares, self._all = shares, (classes, tally)
        bars = ", ".join(f"{style.name} {self._text(value)}" for style, value in self.bars)
        self.setAccessibleDescription(f"A bar for each class: {bars}.")
        self.setFixedHeight(theme.pixels(_LINE) * len(self.bars))
        self.update()

    def _text(self, value: float) -> str:
        """As the verdict words it, but a share too small to round is not made larger."""
        if not self._shares:
            return figure(value)
        return "< 0.1%" if 0 < value < 0.001 else percent(value)

    def text_table(self) -> TextTable:
        return TextTable.of(
            ["class", "tally"],
            [[style.name, figure(value, 6)] for style, value in zip(*self._all, strict=True)],
        )

    def redrawn(self, theme: Theme) -> "TallyBars":
        copy = TallyBars()
        copy.show_tally(*self._all, theme, self._shares)
        return copy

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_on(painter)
            paint_focus(painter, self, self._theme)

    def paint_on(self, painter: QPainter) -> None:
        if not self.bars:
            return
        theme, px = self._theme, self._theme.pixels
        metrics, line = QFontMetricsF(theme.font()), px(_LINE)
        names = [
            metrics.elidedText(
                shortened(style.name, 40), Qt.TextElideMode.ElideRight, self.width() / 3
            )
            for style, _ in self.bars
        ]
        start = px(26) + max(map(metrics.horizontalAdvance, names))
        widest = max(metrics.horizontalAdvance(self._text(value)) for _, value in self.bars)
        room = self.width() - start - max(px(56), widest + px(8))
        most = max(value for _, value in self.bars) or 1
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font())
        painter.setPen(QColor(theme.ink))
        for place, ((style, value), name) in enumerate(zip(self.bars, names, strict=True)):
            top, length, middle = (
                place * line,
                room * value / most,
                Qt.AlignmentFlag.AlignVCenter,
            )
            paint_marker(painter, style, QPointF(px(7), top + line / 2), px(5), theme)
            painter.drawText(QRectF(px(18), top, start, line), middle, name)
            bar = QRectF(start, top + px(4), max(1, length), line - px(8))
            painter.fillRect(bar, QColor(theme.solid(style.colour)))
            painter.drawText(
                QRectF(bar.right() + px(5), top, px(90), line), middle, self._text(value)
            )
