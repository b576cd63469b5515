"""The key under the plot: the classes, then the marks that layers add."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Legend:
    lines: tuple[tuple[tuple[Stamp | None, str, float], ...], ...]  # each with its width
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


def _lines(
    scene: Scene, side: int, look: Look, width: float, most: int
) -> list[list[tuple[Stamp | None, str, float]]]:
    entries = [
        (Stamp(style.marker, 5 * look.scale, look.solid(style.colour)), shortened(style.name, 28))
        for style in scene.data.classes
    ]
    for layer in all_layers():
        if layer.is_on(scene, side):
            entries += layer.legend(scene, look)
    metrics = QFontMetricsF(look.font())
    lines: list[list[tuple[Stamp | None, str, float]]] = [[]]
    room = width
    for place, (stamp, text) in enumerate(entries):
        length = metrics.horizontalAdvance(text) + look.pixels(_MARK + _GAP)
        reserve = look.pixels(90) if len(lines) == most and place < len(entries) - 1 else 0
        if length + reserve > room and lines[-1]:
            if len(lines) == most:
                lines[-1].append((None, f"{len(entries) - place} more", look.pixels(90)))
                break
            lines.append([])
            room = width
        lines[-1].append((stamp, text, length))
        room -= length
    return lines
