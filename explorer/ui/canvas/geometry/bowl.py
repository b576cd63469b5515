"""The lift: points rise onto the bowl x² + y², a plane parts them, and its cut falls back."""

import numpy as np
from PySide6.QtCore import QRectF, Qt

from explorer.core.arrays import Floats
from explorer.core.viewport import Viewport
from explorer.core.wording import counted, exact, figure
from explorer.explain.lift import lift_of
from explorer.tables.text_table import TextTable
from explorer.ui.canvas.drawing.clipping import cut_polygon
from explorer.ui.canvas.drawing.contours import Contours
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.geometry.camera import Camera, Projection, ring, turning_within
from explorer.ui.canvas.geometry.diagram import (
    Diagram,
    DiagramInputs,
    DiagramText,
    paint_points,
    round_numbers,
    sample_note,
    sampled,
    write,
)
from explorer.ui.theme import faded
from explorer.ui.widgets.text import shortened
from explorer.view.hiding import BOUNDARY, NOT_YET

_HEIGHT = 1.35  # of the bowl in the picture, where its radius is 1
_RAISED = 0.5  # how far toward overhead the camera is while the points lie flat
_SHEET = 0.85  # half the side of the piece of the plane that is drawn


def _onto_bowl(flat: Floats, height: float = _HEIGHT) -> Floats:
    return np.concatenate([flat, height * (flat**2).sum(axis=-1, keepdims=True)], axis=-1)


def _squared(name: str, origin: float) -> str:
    name = shortened(name, 20)
    if not origin:
        return f"{name}²" if name.isidentifier() else f"({name})²"
    return f"({name} {'−' if origin > 0 else '+'} {exact(abs(origin))})²"


class Bowl(Diagram):
    def __init__(self, inputs: DiagramInputs) -> None:
        problem = inputs.fit.problem
        self._lift = lift = lift_of(problem, inputs.pair)
        self._names = problem.axis_names
        self._formula = " + ".join(map(_squared, self._names, lift.origin.tolist()))
        pair, self._kinds = np.unique(problem.labels[lift.rows], return_inverse=True)
        self.classes = [problem.classes[label] for label in pair]
        self._radius = radius = 1.03 * lift.reach
        self._drawn = sampled(len(lift.rows))
        self._flat = lift.points[self._drawn, :2] / radius
        self._wrong = np.isin(lift.rows[self._drawn], lift.mistakes)
        self._told = not inputs.hidden & BOUNDARY
        # The plane in the units of the picture.
        self._normal = lift.normal * (radius, radius, radius**2 / _HEIGHT)
        self.cut = self._cut()
        self.sheet = self._sheet()
        self._describe(len(problem.classes) > 2)

    def _side(self, points: Floats) -> Floats:
        return np.asarray(points @ self._normal + self._lift.offset)

    def _cut(self) -> Floats:
        """Where the plane meets the bowl, seen from above, as segments."""
        grid = Viewport((-1, 1, -1, 1), 120, 120)
        sides = self._side(_onto_bowl(np.stack(np.meshgrid(grid.xs, grid.ys), axis=-1)))
        curves = [
            np.stack([line[:-1], line[1:]], axis=1) for line in Contours(grid, sides).lines(0)
        ]
        segments = np.concatenate([np.empty((0, 2, 2)), *curves])
        return np.asarray(segments[(np.linalg.norm(segments, axis=2) <= 1).all(axis=1)])

    def _sheet(self) -> Floats:
        """The corners of the plane within a box that holds the cut."""
        if not (length := np.linalg.norm(self._normal)):
            return np.empty((0, 3))
        first, second = np.linalg.svd(self._normal[None] / length)[2][1:]
        foot = -self._lift.offset / length * self._normal / length
        sheet = foot + 4 * np.array(
            [first + second, first - second, -first - second, second - first]
        )
        half = max(_SHEET, np.abs(self.cut).max(initial=0))
        for axis, (low, high) in enumerate([(-half, half), (-half, half), (0, _HEIGHT)]):
            sheet = cut_polygon(sheet, low - sheet[:, axis])
            sheet = cut_polygon(sheet, sheet[:, axis] - high)
        return np.asarray(sheet)

    def _describe(self, more_classes: bool) -> None:
        lift = self._lift
        notes = (sample_note(len(lift.rows)), "Two of the classes are shown." * more_classes)
        rise = DiagramText("Each point is lifted", (f"height = {self._formula}",), notes)
        self.stages = (DiagramText("The points in two dimensions", (), notes), rise)
        if not self._told:
            self.stages += (DiagramText(rise.heading, (*rise.facts, NOT_YET), notes),) * 3
            return
        wrong, count = len(lift.mistakes), counted(len(lift.rows), "point")
        verdict = f"No mistakes on {count}"
        if wrong:
            verdict = f"{counted(wrong, 'mistake')} on {count}"
        shape, size = "a straight line", ""
        if lift.circle is not None:
            x, y = (
                figure(round(each, 2 - int(np.log10(lift.reach))), 6) for each in lift.circle[0]
            )
            shape, size = (
                "a circle",
                f"Radius {figure(lift.circle[1], 3)}\nCentre ({x}, {y})",
            )
        cut = (f"Seen from above, the cut is {shape}", f"Back in 2-D, the boundary is {shape}")
        if not len(self.cut):
            cut, size = ("The plane misses the bowl", "Back in 2-D, there is no boundary"), ""
        fitted = ("A linear SVM, fitted to the lifted points.", *notes)
        self.stages += (
            DiagramText(
                "A plane is fitted" if wrong else "A plane separates them", (verdict,), fitted
            ),
            DiagramText(cut[0], (size,), notes),
            DiagramText(cut[1], (size, verdict), notes),
        )

    def paint(self, plot: PlotPainter, rect: QRectF, camera: Camera, stage: float) -> None:
        theme = plot.theme
        stage = stage if self._told else min(stage, 1)
        risen, plane, fallen, lowered = np.clip(stage - np.arange(4), 0, 1).tolist()
        rect = rect.adjusted(*(theme.pixels(side) for side in (4, 10, -4, -18)))
        risen *= 1 - lowered  # it ends as it began, but for the boundary
        camera = camera.moved(0, _RAISED * (1 - risen) * (90 - camera.tilt))
        height = _HEIGHT * risen
        view = turning_within(rect, camera, np.array([0, 0, height / 2]), 1, height, 1.22)
        self._paint_floor(plot, view, height, fallen)
        if risen:
            self._paint_bowl(plot, view, risen)
        points = _onto_bowl(self._flat, height)
        kinds, radius = self._kinds[self._drawn], plot.marker_radius(len(points))
        # What lies beyond the plane is seen through it.
        beyond = self._side(_onto_bowl(self._flat)) * (self._normal @ camera.basis[2]) < 0
        beyond &= bool(plane and risen)
        paint_points(plot, view, points[beyond], kinds[beyond], self.classes, radius)
        if plane and risen:
            self._paint_plane(plot, view, risen, plane * risen, fallen)
        paint_points(plot, view, points[~beyond], kinds[~beyond], self.classes, radius)
        if plane == 1:
            cross = Symbol("cross", 0.9 * radius, "", theme.alarm, 0.3 * radius)
            plot.markers(view.pixels(points[self._wrong]), [cross])

    def _paint_floor(
        self, plot: PlotPainter, view: Projection, height: float, fallen: float
    ) -> None:
        theme, centre = plot.theme, view.pixels(np.zeros(3))
        plot.area([view.pixels(ring(1))], faded(theme.ink, 0.05), theme.pen(theme.rule))
        for axis, name in enumerate(self._names):
            ends = view.pixels(np.outer([-1, 1.06], np.eye(3)[axis]))
            plot.arrows(ends[0], ends[1:], theme.pen(theme.quiet))
            write(plot, ends[1], ends[1] - centre, shortened(name, 20), bold=True)
        if fallen:
            cut = _onto_bowl(self.cut, height * (1 - fallen))
            every = max(1, len(cut) // 16)
            plumbs = np.stack([_onto_bowl(self.cut[::every, 0], height), cut[::every, 0]], axis=1)
            plot.segments(view.pixels(plumbs), theme.pen(theme.accent, 1, Qt.PenStyle.DotLine))
            plot.segments(view.pixels(cut), theme.pen(theme.accent, 3.5))

    def _paint_bowl(self, plot: PlotPainter, view: Projection, risen: float) -> None:
        """Its rings lie at round heights, which are written beside them."""
        theme, height, top = plot.theme, _HEIGHT * risen, self._radius**2
        pen, right = theme.pen(faded(theme.quiet, 0.35 * risen)), view.camera.basis[0, :2]
        ribs = np.linspace(0, 1, 17)[:, None, None] * ring(1)[:-1:8, :2]
        plot.curves(view.pixels(_onto_bowl(ribs, height)).swapaxes(0, 1), pen)
        plot.curves([view.pixels(ring(1, height))], theme.pen(faded(theme.quiet, 0.7 * risen)))
        for level in round_numbers(0, top, 5)[1:]:
            radius = float(np.sqrt(level / top))
            plot.curves([view.pixels(ring(radius, height * radius**2))], pen)
            if risen == 1:
                edge = view.pixels(_onto_bowl(-radius * right))
                write(plot, edge - (theme.pixels(4), 0), np.array([-1.0, 0]), figure(level))

    def _paint_plane(
        self, plot: PlotPainter, view: Projection, risen: float, opacity: float, fallen: float
    ) -> None:
        theme = plot.theme
        edge = theme.pen(faded(theme.accent, opacity), 1.5)
        plot.area(
            [view.pixels(self.sheet * (1, 1, risen))], faded(theme.accent, 0.25 * opacity), edge
        )
        if fallen:
            cut = _onto_bowl(self.cut, _HEIGHT * risen)
            plot.segments(view.pixels(cut), theme.pen(theme.accent, 2.2))

    def text_table(self) -> TextTable:
        lift = self._lift

        def line(at: int) -> list[str]:
            values = lift.points[at] + (*lift.origin, 0)
            return [*(figure(value, 6) for value in values), self.classes[self._kinds[at]].name]

        return TextTable([*self._names, self._formula, "class"], len(lift.rows), line)
