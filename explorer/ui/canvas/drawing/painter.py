"""What layers draw on: the same calls serve the screen, PNG, SVG and PDF."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen

from explorer.core.arrays import Floats, Ints
from explorer.core.viewport import Bounds
from explorer.ui.canvas.drawing.clipping import polygon_within, segments_within
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.symbols import MOST_MARKERS, Symbol, paint_dots, paint_symbols
from explorer.ui.theme import Theme, faded
from explorer.ui.widgets.text import left_to_right

_BLEED = 30  # pixels beyond the frame within which shapes are still drawn
_ROOMY_SIDE = 480
# Where a label goes from its point, best first.
_DIRECTIONS = np.array([(1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1), (0, 1), (1, 0), (-1, 0)])
_CROWD = 100  # markers
_GOLDEN_RATIO = 1.618034  # the fractions of its multiples are spread evenly


@dataclass
class PlotPainter:
    """Coordinates are pixels, from `mapping.pixels` or `mapping.point_pixels`."""

    painter: QPainter
    mapping: PlotMapping
    theme: Theme
    vector: bool = False  # the output keeps shapes, so markers are not stamped from a bitmap
    labels: list[QRectF] = field(default_factory=list)  # where `label` has written

    def __post_init__(self) -> None:
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    @property
    def _reach(self) -> Bounds:
        rect = self.mapping.rect.adjusted(-_BLEED, -_BLEED, _BLEED, _BLEED)
        return rect.left(), rect.right(), rect.top(), rect.bottom()

    def marker_radius(self, row_count: int) -> float:
        """Smaller in a crowd, and a narrow plot makes one sooner."""
        side = min(self.mapping.width, self.mapping.height) / self.theme.scale
        crowd = row_count * max(1, _ROOMY_SIDE / side) ** 2.5
        radius = np.interp(crowd, [30, 200, 1000, 4000], [6, 4.5, 3.4, 2.5])
        return round(float(radius), 1) * self.theme.scale

    def markers(self, pixels: Floats, symbols: Sequence[Symbol], kinds: Ints | None = None) -> None:
        """`kinds` picks a symbol for each; by default the first.

        A crowd is drawn in a mixed order, or the last class of a sorted file would hide the others.
        """
        kinds = np.zeros(len(pixels), dtype=np.intp) if kinds is None else kinds
        seen = np.flatnonzero(self.mapping.holds(pixels, _BLEED))
        if len(seen) > MOST_MARKERS:
            inside = self.mapping.holds(pixels)
            paint_dots(self.painter, self.mapping, pixels[inside], kinds[inside], symbols)
            return
        if len(pixels) > _CROWD:
            seen = seen[np.argsort(seen * _GOLDEN_RATIO % 1)]
        if self.vector:
            for (x, y), kind in zip(pixels[seen].tolist(), kinds[seen].tolist(), strict=True):
                symbols[kind].paint(self.painter, QPointF(x, y))
        elif len(seen):
            paint_symbols(self.painter, self.mapping, pixels[seen], kinds[seen], symbols)

    def segments(self, segments: Floats, pen: QPen) -> None:
        """Each of shape (2, 2): two ends."""
        seen = segments_within(segments, self._reach)
        if len(seen):
            self.painter.setPen(pen)
            self.painter.drawLines([QPointF(x, y) for x, y in seen.reshape(-1, 2).tolist()])

    def arrows(self, origin: Floats, tips: Floats, pen: QPen) -> None:
        """They stop short of the markers at their tips."""
        steps = tips - origin
        lengths = np.linalg.norm(steps, axis=1, keepdims=True)
        long = lengths[:, 0] > self.theme.pixels(16)
        along = steps[long] / lengths[long] * self.theme.scale
        tips, aside = tips[long] - 7 * along, along[:, ::-1] * (3.5, -3.5)
        barbs = tips - 8 * along
        tails = np.vstack([np.broadcast_to(origin, tips.shape), barbs + aside, barbs - aside])
        self.segments(np.stack([tails, np.tile(tips, (3, 1))], axis=1), pen)

    def arrow(self, tail: Floats, tip: Floats, pen: QPen) -> None:
        """One that reaches its tip."""
        if length := np.hypot(*(tip - tail)):
            self.arrows(tail, (tip + 7 * self.theme.scale * (tip - tail) / length)[None], pen)

    def curves(self, curves: Iterable[Floats], pen: QPen) -> None:
        """Lines through many points each."""
        for curve in curves:
            if self.mapping.holds(curve, _BLEED).all():
                self._stroke(_path(curve), pen)
            else:
                self.segments(np.stack([curve[:-1], curve[1:]], axis=1), pen)

    def area(
        self, outlines: Iterable[Floats], fill: QColor | QBrush | None, pen: QPen | None = None
    ) -> None:
        """Closed shapes; one inside another is a hole."""
        path = QPainterPath()
        for outline in outlines:
            seen = (
                polygon_within(outline, self._reach) if np.isfinite(outline).all() else outline[:0]
            )
            if len(seen) > 2:
                path.addPath(_path(np.vstack([seen, seen[0]])))
        if fill is not None:
            self.painter.fillPath(path, fill)
        if pen is not None:
            self._stroke(path, pen)

    def _stroke(self, path: QPainterPath, pen: QPen) -> None:
        """Qt draws a hairline twenty times sooner, so on pixels a thin line is a few of those."""
        width = pen.widthF() * self.mapping.ratio
        if self.vector or not 1 < width <= 4 or pen.color().alpha() < 255:
            self.painter.strokePath(path, pen)
            return
        hair = QPen(pen.color(), 0)
        if pen.style() != Qt.PenStyle.SolidLine:
            hair.setDashPattern([length * width for length in pen.dashPattern()])
        turns = np.exp(2j * np.pi * np.linspace(0, 1, 3 if width <= 2 else 8, endpoint=False))
        for offset in [*(turns * (width - 1) / 2 / self.mapping.ratio), *[0j] * (width > 3)]:
            self.painter.strokePath(path.translated(offset.real, offset.imag), hair)

    def label(
        self,
        pixel: Floats,
        text: str,
        colour: str = "",
        bold: bool = False,
        avoid: Floats | None = None,
        size: float = 0.92,
    ) -> None:
        """A few words beside a point, inside the frame, off other labels and off `avoid`."""
        if not self.mapping.holds(pixel):
            return
        font, text = self.theme.font(size, bold), left_to_right(text)
        metrics = QFontMetricsF(font)
        half = np.array([metrics.horizontalAdvance(text) + 8, metrics.height() + 2]) / 2
        gaps = np.array([(10, 5), (14, 14), (22, 26)]) * self.theme.scale
        centres = (pixel + (half + gaps)[:, None] * _DIRECTIONS).reshape(-1, 2)
        outside = ~(self.mapping.holds(centres - half) & self.mapping.holds(centres + half))
        hidden = np.zeros(len(centres))
        if avoid is not None:
            reach = half + self.theme.pixels(6)
            across, down = (abs(avoid[:, i] - centres[:, [i]]) < reach[i] for i in (0, 1))
            hidden = np.count_nonzero(across & down, axis=1)
        order = np.lexsort((hidden, outside))
        corners = (centres - half)[order[outside[order] == outside[order[0]]]].tolist()
        width, height = (2 * half).tolist()
        boxes = (QRectF(x, y, width, height) for x, y in corners)
        free = (box for box in boxes if not any(map(box.intersects, self.labels)))
        box = next(free, QRectF(corners[0][0], corners[0][1], width, height))
        self._write(box, text, font, colour or self.theme.ink)

    def tag(self, line: Floats, text: str, colour: str) -> None:
        """A word on a line, at the first of its pixels that is clear of other labels, if any is."""
        font = self.theme.font(0.85)
        metrics = QFontMetricsF(font)
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 6, metrics.height())
        for x, y in line.tolist():
            box.moveCenter(QPointF(x, y))
            if not any(map(box.intersects, self.labels)):
                self._write(box, text, font, colour)
                return

    def _write(self, box: QRectF, text: str, font: QFont, colour: str) -> None:
        self.labels.append(box)
        self.plate(box)
        self.painter.setFont(font)
        self.painter.setPen(QColor(colour))
        self.painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def plate(self, box: QRectF) -> None:
        """A ground on which text can be read."""
        path = QPainterPath()
        path.addRoundedRect(box, 4, 4)
        self.painter.fillPath(path, faded(self.theme.paper, 0.85))


def _path(points: Floats) -> QPainterPath:
    path: QPainterPath = arrayToQPath(points[:, 0], points[:, 1], finiteCheck=False)
    return path
