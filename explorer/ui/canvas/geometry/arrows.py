"""Rows as arrows from the origin, with an angle drawn, and the same at unit length."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt

from explorer.core.arrays import Floats, Ints
from explorer.core.errors import InputError
from explorer.core.wording import counted, figure
from explorer.explain.angles import Angles, angle_text, angles_in_all, angles_in_three
from explorer.explain.three_axes import three_axes
from explorer.learn.vectors.space import is_dense, unit_rows
from explorer.tables.text_table import TextTable
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.geometry.camera import FROM_ABOVE, Camera, Projection, ring, turning_within
from explorer.ui.canvas.geometry.diagram import (
    Diagram,
    DiagramInputs,
    DiagramText,
    paint_points,
    paint_probe,
    round_numbers,
    write,
)
from explorer.ui.canvas.layers.row_labels import name_column
from explorer.ui.theme import faded
from explorer.ui.widgets.text import shortened
from explorer.view.hiding import NOT_YET, PREDICTION

_NEAREST, _OTHERS = 20, 40  # how many arrows are drawn
_MOST_NAMED = 6  # more arrows than these go without names
_LISTED = 3
_ARCS = (0.42, 0.72)  # the radius for a wide angle and a narrow one, where the longest arrow is 1
_AXIS = 1.1
_SHORTEST_AXIS = 0.3
_ORIGIN = np.zeros(3)
_DASHES = Qt.PenStyle.DashLine


def _label(
    plot: PlotPainter, pixel: Floats, text: str, avoid: Floats, colour: str = "", size: float = 0.92
) -> None:
    """With a line to it, since among many arrows it may have to lie some way off."""
    if plot.mapping.holds(pixel):
        plot.label(pixel, text, colour, True, avoid, size)
        box, theme = plot.labels[-1], plot.theme
        corner = pixel.clip(box.topLeft().toTuple(), box.bottomRight().toTuple())
        plot.segments(np.array([[pixel, corner]]), theme.pen(colour or theme.quiet))


class _Arrows(Diagram):
    """Directions are unit vectors in three dimensions, of which a flat picture uses two."""

    _directions: Floats  # of the rows that are drawn
    _reference: Floats
    _low: Floats  # the near corner of the box that holds them: 0 or −1 along each axis

    def __init__(self, inputs: DiagramInputs, angles: Angles) -> None:
        problem = inputs.fit.problem
        self._problem, self._angles = problem, angles
        self._told = bool(len(angles.cosines)) and not inputs.hidden & PREDICTION
        numbers = problem.data.row_numbers[angles.rows]
        self._chosen = int(np.argmax(numbers == inputs.neighbour))  # or else the nearest
        count = len(angles.rows)
        spread = np.linspace(0, count - 1, min(count, _OTHERS)).round().astype(np.intp)
        self._drawn: Ints = np.unique([*range(min(count, _NEAREST)), *spread, self._chosen])
        self._rows = angles.rows[self._drawn]
        column = name_column(problem.data)
        self._name: Callable[[int], str] = (
            (lambda row: f"row {problem.data.row_numbers[row]}")
            if column is None
            else (lambda row: shortened(problem.data.column(column).text(row), 20))
        )
        first = angles.reference_row
        self._reference_name = "probe" if first is None else self._name(first)
        self._in_sentence = "the probe" if first is None else self._reference_name
        self.classes = problem.classes

    def _describe(self, inputs: DiagramInputs, shape: str, *notes: str) -> None:
        angles, model = self._angles, inputs.fit.model
        listed = dict.fromkeys([*range(min(_LISTED, len(angles.rows))), self._chosen])
        facts = tuple(
            f"{self._name(angles.rows[at])}: {angle_text(angles.degrees[at])},\xa0"
            f"cosine\xa0{figure(angles.cosines[at])}"
            for at in (listed if len(angles.cosines) else ())
        )
        if facts and not self._told:  # as many lines, so that the picture holds still on revealing
            facts = (NOT_YET, *"\xa0" * (len(facts) - 1))
        rescaled = model is not None and (
            model.space.normalize in ("minmax", "zscore") or np.any(model.space.weights != 1)
        )
        some = f"{len(self._rows)} of {len(angles.rows):,} rows drawn, with the nearest."
        notes += (
            "" if len(angles.cosines) else "The probe has length 0, so it makes no angle.",
            "The model rescales the features, so its angles differ." if rescaled else "",
            some if len(self._rows) < len(angles.rows) else "",
            f"Left out: {counted(angles.zero_rows, 'row')} of length 0." * (angles.zero_rows > 0),
        )
        self.stages = (
            DiagramText(f"Angles from {self._in_sentence}", facts, notes),
            DiagramText(f"On the unit {shape}: the same angles", facts, notes),
        )

    def _lengths(self, stage: float) -> tuple[Floats, float]:
        """Those of the reference and the rows in the picture, and the value of a length of 1 there.

        The view closes in later than the arrows shrink, so that they are seen to.
        """
        lengths = np.append(
            np.linalg.norm(self._angles.reference), self._angles.lengths[self._drawn]
        )
        lengths = np.where(lengths > 0, lengths ** (1 - stage), 0)
        reach = float(lengths.max() * (1 + 1.2 * np.sin(np.pi * stage)))
        return lengths / reach, reach

    def _high(self, stage: float) -> Floats:
        """The far corner of the box. At first an axis is no longer than its counts need."""
        lengths, reach = self._lengths(0)
        if self._low.any():
            return np.ones(3)
        tips = np.vstack([self._reference, self._directions]) * lengths[:, None]
        needed = np.clip(tips.max(axis=0), min(max(_SHORTEST_AXIS, 1 / reach), 1), 1)
        return np.asarray(needed + stage * (1 - needed))

    def _paint_axis(
        self, plot: PlotPainter, view: Projection, axis: int, high: Floats, name: str, reach: float
    ) -> None:
        theme, way = plot.theme, np.eye(3)[axis]
        ends = view.pixels(np.outer([self._low[axis], _AXIS * high[axis]], way))
        along = ends[1] - ends[0]
        plot.segments(ends[None], theme.pen(theme.quiet, 1.2))
        if name:
            write(plot, ends[1], along, shortened(name, 20), bold=True)
        if (length := np.linalg.norm(along)) < theme.pixels(40):
            return
        aside = along[::-1] * (-1, 1) / length
        aside = aside if aside @ (-0.5, 1) > 0 else -aside
        for tick in round_numbers(0, reach * high[axis] * 1.001, 3)[1:]:
            place = view.pixels(way * tick / reach)
            plot.segments(np.array([[place, place + 4 * aside]]), theme.pen(theme.quiet, 1.2))
            write(plot, place + 2 * aside, aside, figure(tick))

    def _paint_arrows(
        self, plot: PlotPainter, view: Projection, lengths: Floats, high: Floats
    ) -> None:
        theme, angles, labels = plot.theme, self._angles, self._problem.labels
        tips, few = self._directions * lengths[1:, None], len(self._rows) <= 12
        origin, pixels = view.pixels(_ORIGIN), view.pixels(tips)
        chosen = int(np.searchsorted(self._drawn, self._chosen))
        arc = self._paint_angle(plot, view, self._directions[chosen], high) if self._told else None
        for at in np.argsort(view.far_to_near(tips), kind="stable"):
            colour = theme.solid(self.classes[labels[self._rows[at]]].colour)
            lit = self._told and at == chosen
            pen = theme.pen(
                faded(colour, 1 if few or lit else 0.5), 3.2 if lit else 1.2 + 0.6 * few
            )
            plot.arrows(origin, pixels[[at]], pen)
        own, first = view.pixels(self._reference * lengths[0]), angles.reference_row
        plot.arrows(origin, own[None], theme.pen(theme.ink, 3.2))
        radius = (5.5 if few else 4) * theme.scale
        paint_points(plot, view, tips, labels[self._rows], self.classes, radius)
        if first is None:
            paint_probe(plot, own)
        else:
            tip = self._reference[None] * lengths[0]
            paint_points(plot, view, tip, labels[[first]], self.classes, radius)
        shafts = np.linspace(origin, np.vstack([own, pixels]), 24).reshape(-1, 2)
        # A label would rather cover a shaft than a point.
        shafts = np.vstack([shafts, np.repeat(np.vstack([own, pixels]), 12, axis=0)])
        if arc is not None:
            text = angle_text(angles.degrees[self._chosen])
            _label(plot, arc[len(arc) // 2], text, np.vstack([shafts, arc]), theme.accent, 1.4)
        _label(plot, own, self._reference_name, shafts)
        named = range(len(tips)) if len(tips) <= _MOST_NAMED else [chosen] * self._told
        for at in named:
            _label(plot, pixels[at], self._name(self._rows[at]), shafts)

    def _paint_angle(
        self, plot: PlotPainter, view: Projection, direction: Floats, high: Floats
    ) -> Floats:
        """Its sides are carried on past a short arrow. Returns the pixels of the arc."""
        theme, start = plot.theme, self._reference
        across = direction - (direction @ start) * start
        if np.linalg.norm(across) < 1e-9:  # in line, so that any plane through them will do
            across = np.cross((0, 0, 1) if abs(start[2]) < 0.9 else (1, 0, 0), start)
        turns = np.radians(np.linspace(0, self._angles.degrees[self._chosen], 49))[:, None]
        curve = np.cos(turns) * start + np.sin(turns) * across / np.linalg.norm(across)
        room = 1 / (curve / high).max(axis=1, initial=1)  # how far each direction stays in the box
        radius = min(_ARCS[bool(turns[-1, 0] < 0.3)], 0.8 * room.min())
        arc = view.pixels(radius * curve)
        ends = room[[0, -1], None] * [start, direction]
        sides = view.pixels(np.stack([0 * ends, ends], axis=1))
        plot.area([np.vstack([sides[0, 0], arc])], faded(theme.accent, 0.2))
        plot.segments(sides, theme.pen(theme.quiet, 1.2, _DASHES))
        plot.curves([arc], theme.pen(theme.accent, 2.5))
        return arc

    def text_table(self) -> TextTable:
        angles = self._angles
        degrees = angles.degrees

        def line(at: int) -> list[str]:
            told = [figure(degrees[at], 6), figure(angles.cosines[at], 6)] if self._told else []
            return [self._name(angles.rows[at]), figure(angles.lengths[at], 6), *told]

        if not self._told:  # the order would give the nearest away
            order = np.argsort(angles.rows)
            return TextTable(["row", "length"], len(order), lambda at: line(order[at]))
        return TextTable(["row", "length", "angle", "cosine"], len(angles.rows), line)


class FlatArrows(_Arrows):
    """On the features' own axes if there are two. Otherwise the probe is the only axis."""

    turns = False

    def __init__(self, inputs: DiagramInputs) -> None:
        problem = inputs.fit.problem
        angles = angles_in_all(problem, inputs.probe)
        super().__init__(inputs, angles)
        self._names = problem.names if len(problem.names) == 2 else ()
        note = ""
        if self._names:
            vectors = problem.vectors[self._rows]
            flat = np.vstack(
                [angles.reference, vectors if is_dense(vectors) else vectors.toarray()]
            )
        elif not len(angles.cosines):
            raise InputError("The probe has length 0, so it makes no angle with any row.")
        else:
            turns = np.radians(np.append(0, angles.degrees[self._drawn]))
            flat = np.column_stack([np.cos(turns), np.sin(turns)])
            noun = problem.kind.feature_noun
            note = (
                f"Lengths, and angles from {self._in_sentence}, are true in all "
                f"{counted(len(problem.names), noun)}. Angles between other arrows are not."
            )
        directions = np.pad(unit_rows(flat), ((0, 0), (0, 1)))
        self._reference, self._directions = directions[0], directions[1:]
        self._low = np.where(directions.min(axis=0) < -1e-9, -1.0, 0.0)
        self._describe(inputs, "circle", note)

    def paint(self, plot: PlotPainter, rect: QRectF, camera: Camera, stage: float) -> None:
        theme, low = plot.theme, self._low
        high = self._high(stage) if self._names else np.ones(3)
        corner = high * (_AXIS, _AXIS, 0)
        rect = rect.adjusted(*(theme.pixels(side) for side in (30, 20, -60, -20)))
        scale = min(rect.width() / (corner - low)[0], rect.height() / (corner - low)[1])
        view = Projection(FROM_ABOVE, (low + corner) / 2, max(scale, 1.0), rect)
        lengths, reach = self._lengths(stage)
        degrees = (-180 if low[0] else -90) * bool(low[1]), 180 if low[0] else 90
        for axis, name in enumerate(self._names or ("",)):
            self._paint_axis(plot, view, axis, high, name, reach)
        for turn in () if self._names else range(30, degrees[1] + 1, 30):
            ray = view.pixels(np.array([_ORIGIN, ring(1.06, 0, (turn, turn))[0]]))
            plot.segments(ray[None], theme.pen(theme.rule))
            write(plot, ray[1], ray[1] - ray[0], f"{turn}°")
        if reach >= 0.95:
            circle = view.pixels(ring(1 / reach, 0, degrees))
            plot.curves([circle], theme.pen(theme.quiet, 1.5, _DASHES))
        self._paint_arrows(plot, view, lengths, high)


class SpaceArrows(_Arrows):
    """In three columns or terms, all to one scale."""

    def __init__(self, inputs: DiagramInputs) -> None:
        problem = inputs.fit.problem
        axes = three_axes(problem, inputs.axes, inputs.probe)
        angles = angles_in_three(problem, axes)
        super().__init__(inputs, angles)
        self.axis_names, self.offered_axes = axes.names, axes.offered
        directions = unit_rows(np.vstack([angles.reference, axes.values[self._rows]]))
        self._reference, self._directions = directions[0], directions[1:]
        self._low = np.where(directions.min(axis=0) < 0, -1.0, 0.0)
        self._describe(
            inputs,
            "sphere",
            "The angle is seen from the side. Its label gives its true size."
            * bool(len(angles.cosines)),
            "These angles use only three axes, which are not all of the model's features."
            * (set(axes.names) != set(problem.names)),
        )

    def paint(self, plot: PlotPainter, rect: QRectF, camera: Camera, stage: float) -> None:
        theme, low, high = plot.theme, self._low, self._high(stage)
        rect = rect.adjusted(*(theme.pixels(side) for side in (22, 12, -22, -4)))
        span = _AXIS * high - low
        view = turning_within(rect, camera, low + span / 2, np.hypot(*span[:2]) / 2, span[2])
        lengths, reach = self._lengths(stage)
        self._paint_floor(plot, view, high)
        for axis, name in enumerate(self.axis_names):
            self._paint_axis(plot, view, axis, high, name, reach)
        if reach >= 0.95:
            self._paint_sphere(plot, view, 1 / reach)
        if len(self._rows) <= 12:  # plumb lines, by which the eye judges depth
            tips = np.vstack([self._reference, self._directions]) * lengths[:, None]
            feet = view.pixels(tips * (1, 1, 0))
            for start in (view.pixels(tips), view.pixels(0 * tips)):
                pen = theme.pen(faded(theme.quiet, 0.7), 1, Qt.PenStyle.DotLine)
                plot.segments(np.stack([start, feet], axis=1), pen)
        self._paint_arrows(plot, view, lengths, high)

    def _paint_floor(self, plot: PlotPainter, view: Projection, high: Floats) -> None:
        (x0, y0, _), (x1, y1, _), theme = self._low, high, plot.theme
        corners = np.array([(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)])
        plot.area([view.pixels(corners)], faded(theme.ink, 0.05), theme.pen(theme.rule))

    def _paint_sphere(self, plot: PlotPainter, view: Projection, radius: float) -> None:
        """The eighth of it in which counts lie, or with negative values all of it."""
        whole, theme = self._low.any(), plot.theme
        lowest, furthest, step = (-90, 360, 30) if whole else (0, 90, 15)
        meridian = ring(radius, 0, (lowest, 90))
        curves = [
            ring(radius * np.cos(latitude), radius * np.sin(latitude), (0, furthest))
            for latitude in np.radians(range(lowest, 90, step))
        ]
        curves += [
            meridian[:, [0, 0, 1]] * (np.cos(longitude), np.sin(longitude), 1)
            for longitude in np.radians(range(0, furthest + 1, step))
        ]
        plot.curves(map(view.pixels, curves), theme.pen(faded(theme.quiet, 0.35)))
