"""The key under the plot: the classes or a colour bar, then the marks that layers add."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient

from explorer.core.classes import ClassStyle
from explorer.core.wording import figure
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import all_layers
from explorer.ui.theme import Theme
from explorer.ui.widgets.text import shortened
from explorer.ui.widgets.value_colours import ValueColours, value_colours

_LINE = 20
_BAR = 32
_MARK = 18
_GAP = 12
_FEWEST_CLASSES = 6  # so many are named even if that takes more lines

_Entry: TypeAlias = tuple[Symbol | None, str, float]  # with its width


@dataclass(frozen=True)
class Legend:
    lines: tuple[tuple[_Entry, ...], ...]
    height: int
    colours: ValueColours | None = None  # for a bar above the lines
    quantity: str = ""  # the bar's name

    def paint(self, plot: PlotPainter, left: float, top: float, width: float | None) -> None:
        """Centred in `width`; without one, from the left."""
        painter, theme = plot.painter, plot.theme
        if self.colours is not None and width is not None:
            self._paint_bar(plot, self.colours, QRectF(left, top, width, theme.pixels(_BAR)))
            top += theme.pixels(_BAR)
        painter.setFont(theme.font())
        for number, line in enumerate(self.lines):
            taken = sum(entry[2] for entry in line) - theme.pixels(_GAP)
            x = left if width is None else left + (width - taken) / 2
            y = top + number * theme.pixels(_LINE)
            for symbol, text, length in line:
                if symbol is not None:
                    symbol.paint(painter, QPointF(x + theme.pixels(7), y + theme.pixels(_LINE) / 2))
                painter.setPen(QColor(theme.ink))
                box = QRectF(x + theme.pixels(_MARK), y, length, theme.pixels(_LINE))
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)
                x += length

    def _paint_bar(self, plot: PlotPainter, colours: ValueColours, room: QRectF) -> None:
        """Its ticks are the levels of the contours."""
        painter, theme, name = plot.painter, plot.theme, shortened(self.quantity, 20)
        lead = QFontMetricsF(theme.font()).horizontalAdvance(name) + theme.pixels(_GAP)
        length = min(theme.pixels(400), room.width() - lead - theme.pixels(4 * _GAP))
        left = room.center().x() + (lead - length) / 2
        bar = QRectF(left, room.top() + theme.pixels(4), length, theme.pixels(11))
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        for step, style in enumerate(colours.styles):
            gradient.setColorAt(step / (len(colours.styles) - 1), QColor(theme.solid(style.colour)))
        painter.fillRect(bar, gradient)
        painter.setPen(theme.pen(theme.ink))
        painter.setFont(theme.font())
        beside = QRectF(left - lead, room.top(), lead, theme.pixels(19))
        painter.drawText(beside, Qt.AlignmentFlag.AlignVCenter, name)
        painter.setFont(theme.font(0.85))
        levels, free = colours.levels, -math.inf
        digits = 4 + int(math.log10(max(1, abs(colours.high) / (colours.high - colours.low))))
        for level, x in zip(levels, left + length * colours.shares(levels), strict=True):
            painter.drawLine(QPointF(x, bar.top()), QPointF(x, bar.bottom() + theme.pixels(2)))
            text = figure(level, digits).replace("-", "−")
            half = painter.fontMetrics().horizontalAdvance(text) / 2
            if x - half > free:
                painter.drawText(QPointF(x - half, room.bottom() - theme.pixels(2)), text)
                free = x + half + theme.pixels(6)


def legend_of(scene: Scene, side: int, theme: Theme, width: float, most_lines: int) -> Legend:
    """Two canvases leave it the same room, so that their plots line up."""
    lines = [
        _lines(scene.data.classes, _marks(scene, each, theme), theme, width, most_lines)
        for each in range(len(scene.models))
    ]
    height = max(1, *map(len, lines)) * theme.pixels(_LINE) + theme.pixels(4)
    colours = value_colours(scene, theme)
    height += theme.pixels(_BAR) if colours else 0
    return Legend(tuple(map(tuple, lines[side])), height, colours, scene.data.label or "")


def class_legend(styles: Sequence[ClassStyle], theme: Theme, width: float) -> Legend:
    lines = _lines(styles, [], theme, width, 2)
    return Legend(tuple(map(tuple, lines)), len(lines) * theme.pixels(_LINE))


def _marks(scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
    layers = (layer for layer in all_layers() if layer.is_on(scene, side))
    return [mark for layer in layers for mark in layer.legend(scene, side, theme)]


def _lines(
    styles: Sequence[ClassStyle],
    of_layers: list[tuple[Symbol, str]],
    theme: Theme,
    width: float,
    most: int,
) -> list[list[_Entry]]:
    """Where there is not room for all, classes give way first: the toolbar lists them too."""
    metrics = QFontMetricsF(theme.font())

    def entry(symbol: Symbol | None, text: str) -> _Entry:
        return symbol, text, metrics.horizontalAdvance(text) + theme.pixels(_MARK + _GAP)

    classes = [
        entry(Symbol(s.marker, 5 * theme.scale, theme.solid(s.colour)), shortened(s.name, 28))
        for s in styles[: most * math.ceil(width / theme.pixels(_MARK + _GAP))]
    ]
    marks = [entry(*mark) for mark in of_layers]
    while True:
        left_out = len(styles) - len(classes)
        rest = [entry(None, f"and {left_out} more")] if left_out else []
        lines = _wrapped(classes + rest + marks, width)
        if len(lines) <= most or len(classes) <= _FEWEST_CLASSES:
            return lines
        classes.pop()


def _wrapped(entries: list[_Entry], width: float) -> list[list[_Entry]]:
    lines: list[list[_Entry]] = [[]]
    room = width
    for entry in entries:
        if entry[2] > room and lines[-1]:
            lines.append([])
            room = width
        lines[-1].append(entry)
        room -= entry[2]
    return lines
