"""What a diagram is, and the marks that all of them draw."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from explorer.core.arrays import Floats, Ints
from explorer.core.classes import ClassStyle
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import Fit
from explorer.tables.text_table import TextTable
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.geometry.camera import Camera, Projection
from explorer.ui.widgets.text import left_to_right

MOST_POINTS = 3000


@dataclass(frozen=True)
class DiagramInputs:
    """All that a diagram is made from."""

    fit: Fit
    probe: Probe | None
    axes: tuple[str, ...]
    pair: tuple[str, str] | None  # of classes
    neighbour: int | None  # the number of the row whose angle is drawn; by default the nearest
    hidden: frozenset[str]


@dataclass(frozen=True)
class DiagramText:
    """What is written beside one stage of a diagram."""

    heading: str
    facts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # in smaller type: how to read it, and what it leaves out


class Diagram:
    """Made on a worker, and not changed afterwards."""

    stages: tuple[DiagramText, ...]
    classes: Sequence[ClassStyle]  # for the key
    turns: bool = True
    axis_names: tuple[str, ...] = ()  # the three that the user may choose,
    offered_axes: tuple[str, ...] = ()  # and from which

    def paint(self, plot: PlotPainter, rect: QRectF, camera: Camera, stage: float) -> None:
        """`stage` counts from 0, and is a fraction on the way from one to the next."""
        raise NotImplementedError

    def text_table(self) -> TextTable:
        raise NotImplementedError


def sampled(count: int) -> Ints:
    """The places of the points that are drawn, so that turning stays quick."""
    return np.sort(np.random.default_rng(0).permutation(count)[:MOST_POINTS])


def sample_note(count: int) -> str:
    return f"A random {MOST_POINTS:,} of {count:,} points are drawn." * (count > MOST_POINTS)


def round_numbers(low: float, high: float, most: int = 4) -> Floats:
    """For ticks."""
    least = (high - low) / most
    power = 10.0 ** np.floor(np.log10(least))
    step = min(lead * power for lead in (1, 2, 5, 10) if lead * power >= least)
    return np.asarray(np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step)


def write(
    plot: PlotPainter,
    pixel: Floats,
    away: Floats,
    text: str,
    colour: str = "",
    bold: bool = False,
) -> None:
    """Text beside a pixel, in the direction `away`. Plain text gives way to what is there."""
    theme, font, text = plot.theme, plot.theme.font(1 if bold else 0.85, bold), left_to_right(text)
    metrics, frame = QFontMetricsF(font), plot.mapping.rect
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + 4, metrics.height())
    half = np.array([box.width(), box.height()]) / 2
    way = away / (np.abs(away).max() or 1)
    centre = (pixel + way * (half + theme.pixels(4))).clip(
        frame.topLeft().toTuple() + half, frame.bottomRight().toTuple() - half
    )
    box.moveCenter(QPointF(*centre.tolist()))
    if bold or not any(map(box.intersects, plot.labels)):
        plot.labels.append(box)
        plot.painter.setFont(font)
        plot.painter.setPen(QColor(colour or (theme.ink if bold else theme.quiet)))
        plot.painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def paint_points(
    plot: PlotPainter,
    view: Projection,
    points: Floats,
    kinds: Ints,
    classes: Sequence[ClassStyle],
    radius: float,
) -> None:
    """The nearer ones over the further. `kinds` are places in `classes`."""
    theme, order = plot.theme, np.argsort(view.far_to_near(points), kind="stable")
    symbols = [
        Symbol(style.marker, radius, theme.solid(style.colour), theme.paper, 0.6 * theme.scale)
        for style in classes
    ]
    plot.markers(view.pixels(points[order]), symbols, kinds[order])


def paint_probe(plot: PlotPainter, pixel: Floats) -> None:
    theme = plot.theme
    star = Symbol("star", 7 * theme.scale, theme.paper, theme.ink, 1.5 * theme.scale, theme.paper)
    plot.markers(pixel[None], [star])
