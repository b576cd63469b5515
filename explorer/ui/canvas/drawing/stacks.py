"""Rows that lie on one spot: a larger marker or a pie for them all, with their counts by class."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.classes import ClassStyle
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import MOST_MARKERS, Symbol

_MOST_STACKS = 1500
_MOST_COUNTED = 24
_COUNTED_IN_A_CROWD = 10  # zooming in brings the counts of the others
_MOST_LONE_ROWS = 40  # among more, the counts of small stacks would be clutter
SMALL_STACK = 4
_LARGEST_RADIUS = 34
_FULL_TURN = 360 * 16  # Qt measures angles in sixteenths of a degree


@dataclass(frozen=True, eq=False)
class Stacks:
    """The spots in view that hold more than one row, the fullest first. Lengths are pixels."""

    centres: Floats  # (stacks, 2)
    radii: Floats
    of_row: Ints  # per row, the index of its stack, or -1
    spots: Floats  # (spots, 2): all places in view that hold a row, stacked or not

    @property
    def stacked(self) -> Bools:
        return self.of_row >= 0

    def counts(self, kinds: Ints, kind_count: int) -> Ints:
        """(stacks, kind_count), from the kind of each row."""
        cells = self.of_row[self.stacked] * kind_count + kinds[self.stacked]
        return np.bincount(cells, minlength=len(self.radii) * kind_count).reshape(-1, kind_count)


def least_spots(points: Floats) -> int:
    """At least so many of the points are at different places, and nearly always just so many."""
    along_a_slant = np.sort(points[:, 0] + np.pi * points[:, 1])
    return int(np.count_nonzero(np.diff(along_a_slant))) + bool(len(points))


def find_stacks(plot: PlotPainter, pixels: Floats, radius: float) -> Stacks:
    """`radius` is that of one row's marker. Among too many spots for markers, it finds none."""
    of_row = np.full(len(pixels), -1)
    none = Stacks(np.empty((0, 2)), np.empty(0), of_row, np.empty((0, 2)))
    rows = np.flatnonzero(plot.mapping.holds(pixels))
    rounded = pixels[rows].round(6)
    # A quick look at the first rows spares a large cloud the sorting of them all.
    first = rounded[: MOST_MARKERS + MOST_MARKERS // 4]
    if (apart := least_spots(first)) == len(first) or apart > MOST_MARKERS:
        return none
    places = rounded @ np.array([1, 1j])
    distinct, spot_of, sizes = np.unique(places, return_inverse=True, return_counts=True)
    fullest = np.argsort(-sizes, kind="stable")[: min(_MOST_STACKS, np.count_nonzero(sizes > 1))]
    if not len(fullest) or len(distinct) > MOST_MARKERS:
        return none
    ranks = np.full(len(distinct), -1)
    ranks[fullest] = np.arange(len(fullest))
    of_row[rows] = ranks[spot_of]
    # Areas are in proportion to the counts, as far as the nearest other spots leave room.
    gaps = np.abs(distinct[fullest[:_MOST_COUNTED], None] - distinct)
    room = np.minimum(
        0.42 * np.where(gaps > 0, gaps, np.inf).min(axis=1), plot.theme.pixels(_LARGEST_RADIUS)
    )
    roots = np.sqrt(sizes[fullest])
    unit = min(radius, float((room / roots[:_MOST_COUNTED]).min()))
    radii = np.maximum(unit * roots, radius * np.minimum(np.sqrt(roots), 2.5))
    spots = np.column_stack([distinct.real, distinct.imag])
    return Stacks(spots[fullest], radii, of_row, spots)


def paint_pie(
    plot: PlotPainter, centre: Floats, radius: float, counts: Ints, colours: Sequence[QColor]
) -> None:
    """A slice for each count, clockwise from the top."""
    painter, (x, y) = plot.painter, centre.tolist()
    box = QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
    ends = np.rint(_FULL_TURN * np.cumsum([0, *counts]) / counts.sum()).astype(int).tolist()
    painter.setPen(Qt.PenStyle.NoPen)
    for kind in np.flatnonzero(counts).tolist():
        painter.setBrush(colours[kind])
        painter.drawPie(box, _FULL_TURN // 4 - ends[kind], ends[kind] - ends[kind + 1])
    painter.setBrush(Qt.BrushStyle.NoBrush)


def paint_stacks(
    plot: PlotPainter, stacks: Stacks, classes: Ints, held_out: Bools, styles: Sequence[ClassStyle]
) -> None:
    """`classes` gives each row's index into `styles`. Held-out rows make a pale slice."""
    theme = plot.theme
    solid = [theme.solid(style.colour) for style in styles]
    colours = [
        colour
        for style, own in zip(styles, solid, strict=True)
        for colour in (QColor(own), theme.tint(style.colour, 0.45))
    ]
    counts = stacks.counts(2 * classes + held_out, len(colours))
    for centre, radius, own in zip(stacks.centres, stacks.radii.tolist(), counts, strict=True):
        kind, place = int(own.argmax()), QPointF(*centre)
        if own[kind] == own.sum() and kind % 2 == 0:
            marker, fill = styles[kind // 2].marker, solid[kind // 2]
            Symbol(marker, radius, fill, line_width=0, halo=theme.paper).paint(plot.painter, place)
        else:
            Symbol("circle", radius, line_width=0, halo=theme.paper).paint(plot.painter, place)
            paint_pie(plot, centre, radius, own, colours)


def write_counts(
    plot: PlotPainter, stacks: Stacks, classes: Ints, styles: Sequence[ClassStyle]
) -> None:
    """Beside the fullest stacks: by class where that covers no point, or else in all."""
    theme = plot.theme
    marks = [Symbol(s.marker, 3.6 * theme.scale, theme.solid(s.colour)) for s in styles]
    most = _MOST_COUNTED if len(stacks.radii) <= _MOST_COUNTED else _COUNTED_IN_A_CROWD
    counts = stacks.counts(classes, len(styles))[:most]
    if len(stacks.spots) - len(stacks.radii) > _MOST_LONE_ROWS:
        counts = counts[counts.sum(axis=1) > SMALL_STACK]
    for stack, own in enumerate(counts):
        by_class = [(marks[kind], f"{own[kind]:,}") for kind in np.flatnonzero(own)]
        if len(by_class) == 1 or not _write_beside(plot, stacks, stack, by_class):
            _write_beside(plot, stacks, stack, [(None, f"×{own.sum():,}")])


def _write_beside(
    plot: PlotPainter, stacks: Stacks, stack: int, entries: Sequence[tuple[Symbol | None, str]]
) -> bool:
    """Below the stack, or else above it or at a side. False if none of those places is free."""
    painter, theme, font = plot.painter, plot.theme, plot.theme.font(0.85)
    metrics, mark, gap = QFontMetricsF(font), theme.pixels(11), theme.pixels(4)
    widths = [
        mark * bool(symbol) + metrics.horizontalAdvance(text) + gap for symbol, text in entries
    ]
    half = np.array([sum(widths) + gap, metrics.height()]) / 2
    reach = half + 1.15 * stacks.radii[stack] + 3 * theme.scale
    for centre in stacks.centres[stack] + reach * np.array([(0, 1), (0, -1), (1, 0), (-1, 0)]):
        box = QRectF(*(centre - half).tolist(), *(2 * half).tolist())
        on_spot = np.abs(stacks.spots - centre) < half + theme.pixels(5)
        on_stack = np.abs(stacks.centres - centre) < half + stacks.radii[:, None]
        covers = on_spot.all(axis=1).any() or on_stack.all(axis=1).any()
        if covers or not plot.mapping.rect.contains(box) or any(map(box.intersects, plot.labels)):
            continue
        plot.labels.append(box)
        plot.plate(box)
        painter.setFont(font)
        left = box.left() + gap
        for (symbol, text), width in zip(entries, widths, strict=True):
            if symbol is not None:
                symbol.paint(painter, QPointF(left + symbol.radius + theme.scale, centre[1]))
            painter.setPen(QColor(theme.ink))
            words = QRectF(left + mark * bool(symbol), box.top(), width, box.height())
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, text)
            left += width
        return True
    return False
