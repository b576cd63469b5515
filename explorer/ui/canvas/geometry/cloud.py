"""The points in a box of three columns or terms."""

import numpy as np
from PySide6.QtCore import QRectF, Qt

from explorer.core.arrays import Floats
from explorer.core.errors import InputError
from explorer.core.wording import counted, figure
from explorer.explain.three_axes import three_axes
from explorer.tables.text_table import TextTable
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.geometry.camera import Camera, Projection, turning_within
from explorer.ui.canvas.geometry.diagram import (
    Diagram,
    DiagramInputs,
    DiagramText,
    paint_points,
    paint_probe,
    round_numbers,
    sample_note,
    sampled,
    write,
)
from explorer.ui.theme import faded
from explorer.ui.widgets.text import shortened

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], dtype=float)


class Cloud(Diagram):
    """It is drawn in the cube from −1 to 1."""

    def __init__(self, inputs: DiagramInputs) -> None:
        problem = inputs.fit.problem
        axes = three_axes(problem, inputs.axes, inputs.probe)
        rows = problem.train[np.isfinite(axes.values[problem.train]).all(axis=1)]
        if not len(rows):
            raise InputError("No training row has all three of these values.")
        self.axis_names, self.offered_axes, self.classes = axes.names, axes.offered, problem.classes
        self._values, self._labels, self._probe = (
            axes.values[rows],
            problem.labels[rows],
            axes.probe,
        )
        self._drawn = sampled(len(rows))
        every = self._values if axes.probe is None else np.vstack([self._values, axes.probe])
        low, high = every.min(axis=0), every.max(axis=0)
        self._middle, flat = (low + high) / 2, high - low <= 1e-9 * np.abs(high)
        self._half = np.where(flat, np.maximum(1, 1e-3 * np.abs(high)), 0.54 * (high - low))
        missing = len(problem.train) - len(rows)
        notes = (
            "Each axis has a scale of its own.",
            sample_note(len(rows)),
            f"Left out: {counted(missing, 'row')} with a missing value." * (missing > 0),
        )
        self.stages = (
            DiagramText(f"{counted(len(rows), 'point')} in three dimensions", (), notes),
        )

    def _in_cube(self, values: Floats) -> Floats:
        return np.asarray((values - self._middle) / self._half)

    def _ticks(self, axis: int) -> tuple[Floats, Floats]:
        """Their values, and their places in the cube."""
        middle, half = self._middle[axis], self._half[axis]
        values = round_numbers(middle - half, middle + half, 5)
        return values, (values - middle) / half

    def paint(self, plot: PlotPainter, rect: QRectF, camera: Camera, stage: float) -> None:
        theme = plot.theme
        rect = rect.adjusted(*(theme.pixels(side) for side in (34, 20, -20, -30)))
        view = turning_within(rect, camera, np.zeros(3), np.sqrt(2), 2)
        near = np.where(camera.basis[2] < 0, -1.0, 1.0)  # the corner of the cube toward the viewer
        for axis in range(3):
            self._paint_wall(plot, view, axis, -near[axis])
        self._paint_scales(plot, view, near)
        points, radius = self._in_cube(self._values[self._drawn]), plot.marker_radius(0)
        radius = min(radius, plot.marker_radius(len(points)))
        paint_points(plot, view, points, self._labels[self._drawn], self.classes, radius)
        if self._probe is not None:
            x, y, z = self._in_cube(self._probe)
            plumb = view.pixels(np.array([(x, y, z), (x, y, -1)]))
            plot.segments(plumb[None], theme.pen(theme.ink, 1.2, Qt.PenStyle.DotLine))
            paint_probe(plot, plumb[0])
            plot.label(plumb[0], "probe", bold=True)

    def _paint_wall(self, plot: PlotPainter, view: Projection, axis: int, side: float) -> None:
        theme = plot.theme
        corners = view.pixels(np.insert(_SQUARE, axis, side, axis=1))
        plot.area([corners], faded(theme.ink, 0.06 if axis == 2 else 0.025), theme.pen(theme.rule))
        for ticked in {0, 1, 2} - {axis}:
            places = self._ticks(ticked)[1]
            lines = np.tile([[-1.0], [1.0]], (len(places), 1, 3))
            lines[..., axis], lines[..., ticked] = side, places[:, None]
            plot.segments(view.pixels(lines), theme.pen(theme.rule))

    def _paint_scales(self, plot: PlotPainter, view: Projection, near: Floats) -> None:
        """Along the two near edges of the floor, and up the edge on the left."""
        theme = plot.theme
        left = min(_SQUARE, key=lambda corner: corner @ view.camera.basis[0, :2])
        for axis, middle in enumerate(np.array([(0, near[1], -1), (near[0], 0, -1), (*left, 0)])):
            way = np.eye(3)[axis]
            ends = view.pixels(middle + np.outer([-1, 1], way))
            if (length := np.linalg.norm(ends[1] - ends[0])) < theme.pixels(30):
                continue
            plot.segments(ends[None], theme.pen(theme.quiet, 1.2))
            away = (ends[1] - ends[0])[::-1] * (-1, 1) / length
            away *= np.sign(away @ (view.pixels(middle) - view.pixels(np.zeros(3)))) or 1
            name = shortened(self.axis_names[axis], 20)
            if axis == 2:
                write(plot, ends[1] - (0, theme.pixels(4)), np.array([0.0, -1]), name, bold=True)
            else:
                write(plot, view.pixels(middle) + theme.pixels(24) * away, away, name, bold=True)
            for value, place in zip(*self._ticks(axis), strict=True):
                write(plot, view.pixels(middle + place * way), away, figure(value, 6))

    def text_table(self) -> TextTable:
        def line(at: int) -> list[str]:
            values = (figure(value, 6) for value in self._values[at])
            return [*values, self.classes[self._labels[at]].name]

        return TextTable([*self.axis_names, "class"], len(self._values), line)
