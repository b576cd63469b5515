"""The key under the plot: the classes, then the marks that layers add."""

import math
from dataclasses import dataclass
from typing import TypeAlias

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from explorer.canvas.layer import all_layers
from explorer.canvas.sheet import Sheet
from explorer.canvas.stamps import Stamp
from explorer.qt.look import Look
from explorer.qt.text import shortened
from explorer.scene.scene import Scene

_LINE = 20
_MARK = 18
_GAP = 12
_FEWEST_CLASSES = 6  # so many are named even if that takes more lines

_Entry: TypeAlias = tuple[Stamp | None, str, float]  # with its width


@dataclass(frozen=True)
class Legend:
    lines: tuple[tuple[_Entry, ...], ...]
    height: int

    def paint(self, sheet: Sheet, left: float, top: float, width: float) -> None:
        painter, look = sheet.painter, sheet.look
        painter.setFont(look.font())
        for number, line in enumerate(self.lines):
            x = left + (width - sum(entry[2] for entry in line) + look.pixels(_GAP)) / 2
            y = top + number * look.pixels(_LINE)
            for stamp, text, length in line:
                if stamp is not None:
                    stamp.paint(painter, QPointF(x + look.pixels(7), y + look.pixels(_LINE) / 2))
                painter.setPen(QColor(look.ink))
                box = QRectF(x + look.pixels(_MARK), y, length, look.pixels(_LINE))
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)
                x += length


def legend_of(scene: Scene, side: int, look: Look, width: float, most_lines: int) -> Legend:
    """Two canvases leave it the same room, so that their plots line up."""
    lines = [_lines(scene, each, look, width, most_lines) for each in range(len(scene.models))]
    height = max(1, *map(len, lines)) * look.pixels(_LINE) + look.pixels(4)
    return Legend(tuple(map(tuple, lines[side])), height)


def _lines(scene: Scene, side: int, look: Look, width: float, most: int) -> list[list[_Entry]]:
    """Where there is not room for all, classes give way first: the toolbar lists them too."""
    metrics = QFontMetricsF(look.font())

    def entry(stamp: Stamp | None, text: str) -> _Entry:
        return stamp, text, metrics.horizontalAdvance(text) + look.pixels(_MARK + _GAP)

    styles = scene.data.classes
    classes = [
        entry(Stamp(s.marker, 5 * look.scale, look.solid(s.colour)), shortened(s.name, 28))
        for s in styles[: most * math.ceil(width / look.pixels(_MARK + _GAP))]
    ]
    marks = [
        entry(*mark)
        for layer in all_layers()
        if layer.is_on(scene, side)
        for mark in layer.legend(scene, side, look)
    ]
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
