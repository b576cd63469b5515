"""The perceptron on the canvas: the mistake in hand, w as an arrow, and the SVM's line."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.core.errors import UnsolvedError
from explorer.explain.linear_scores import vector_text, without_dust
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.lines import arrow_caption, arrow_scale, line_ends
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import PlotState, add_layers
from explorer.ui.canvas.layers.earlier_lines import StepwiseLayer
from explorer.ui.jobs.task import Task
from explorer.ui.theme import faded

from ..explanation import model_of
from ..guarantee import guarantee_of
from ..learner import Perceptron

# The scores of the SVM's line and of its margin's two edges, or a sentence on why there are none.
_Widest: TypeAlias = tuple[list[Floats], str]


@dataclass(frozen=True, eq=False)
class _Arrows:
    score: Floats  # of the line, on which they stand
    w: Floats  # in data units, across and up
    old: Floats  # the same before the update; 0 where none is shown
    label: str

    def tail(self, mapping: PlotMapping) -> Floats:
        """On the line, near the middle of the plot; in the middle if the line is out of sight."""
        feet = line_ends(mapping, self.score).mean(axis=1)
        middle = np.array([mapping.rect.center().toTuple()])
        return mapping.positions(np.vstack([feet[mapping.holds(feet, -20)], middle])[0])

    def scale(self, mapping: PlotMapping) -> float:
        longer = max(self.w, self.old, key=lambda w: np.hypot(*(w / mapping.per_pixel)))
        return arrow_scale(mapping, self.tail(mapping), longer)


@dataclass(frozen=True, eq=False)
class _Step:
    mistakes: list[tuple[int, Floats, int]]  # for each run: its class, the row's place and number
    arrows: _Arrows | None


class UpdateLayer(StepwiseLayer):
    name = "perceptron-update"
    title = "w and the mistake"
    tip = "Draws w as an arrow. At each step it circles the mistake, and shows what that adds to w."
    order = 59
    models = (Perceptron,)

    def compute(self, state: PlotState, task: Task) -> _Step:
        model, problem = model_of(state.fit), state.fit.problem
        updates = {
            code: run.update(model.step, task.progress)
            for code, run in zip(model.run_codes, model.runs, strict=True)
            if not model.has_ended and 0 < model.step <= run.length
        }
        rows = {code: problem.train[update.row] for code, update in updates.items()}
        mistakes = [
            (code, problem.positions[row], int(problem.data.row_numbers[row]))
            for code, row in rows.items()
        ]
        line = model.linear_scores()[0]
        if len(model.runs) > 1 or sorted(problem.names) != sorted(problem.axis_names):
            return _Step(mistakes, None)
        axes = [problem.names.index(name) for name in problem.axis_names]
        old = updates[1].before[0] if updates else 0 * line.w
        w = without_dust(line.w, max(abs(line.w).max(), abs(old).max()))
        arrows = _Arrows(
            self.score_of(state, (line.w, line.b)),
            (w / model.space.stretch)[axes],
            (old / model.space.stretch)[axes],
            f"w = {vector_text(w, np.arange(2))}",
        )
        return _Step(mistakes, arrows if w.any() or old.any() else None)

    def paint(self, plot: PlotPainter, state: PlotState, result: _Step) -> None:
        theme, mapping = plot.theme, plot.mapping
        points = mapping.point_pixels(state.fit.problem.positions[:300])
        if (arrows := result.arrows) is not None:
            tail, scale = arrows.tail(mapping), arrows.scale(mapping)
            start, old, new = mapping.pixels(
                tail + scale * np.array([(0, 0), arrows.old, arrows.w])
            )
            if arrows.old.any():
                plot.arrow(start, old, theme.pen(faded(theme.accent, 0.4), 2))
                plot.arrow(old, new, theme.pen(theme.alarm, 1.6, Qt.PenStyle.DashLine))
            plot.arrow(start, new, theme.pen(theme.accent, 2.5))
            plot.label(new, arrows.label, theme.accent, True, np.vstack([points, old, start]))
        for code, position, number in result.mistakes:
            colour, pixel = (
                self.colour_of(state, code, theme.alarm),
                mapping.point_pixels(position[None]),
            )
            ring = Symbol("circle", 12 * theme.scale, "", colour, 2.5 * theme.scale, theme.paper)
            plot.markers(pixel, [ring])
            plot.label(pixel[0], f"row {number}", colour, True, points)

    def caption(self, state: PlotState, mapping: PlotMapping, result: _Step) -> str:
        if (arrows := result.arrows) is None:
            return ""
        added = "Pale: the old w. Dashed: y × x, which is added. " * bool(arrows.old.any())
        return added + arrow_caption(mapping, arrows.scale(mapping))


class WidestLine(StepwiseLayer):
    name = "widest-line"
    title = "The SVM's line"
    tip = "At the end of the training, draws the line with the widest margin, if there is one."
    order = 31
    models = (Perceptron,)

    def concerns(self, scene: Scene, side: int) -> bool:
        return super().concerns(scene, side) and len(scene.data.classes) < 3

    def compute(self, state: PlotState, task: Task) -> _Widest:
        model = model_of(state.fit)
        if len(model.runs) > 1 or not model.has_ended:
            return [], ""
        try:
            guarantee = guarantee_of(state.fit, 0, task.progress)
        except UnsolvedError:
            return [], ""
        if guarantee is None:
            never = "No line separates these points, so the perceptron never converges."
            return [], never * (not model.settles)
        w, b = guarantee.widest
        return [self.score_of(state, (w, b + shift)) for shift in (0, -1, 1)], ""

    def caption(self, state: PlotState, mapping: PlotMapping, result: _Widest) -> str:
        return result[1]

    def paint(self, plot: PlotPainter, state: PlotState, result: _Widest) -> None:
        theme, lines = plot.theme, [line_ends(plot.mapping, score) for score in result[0]]
        if not lines or not len(lines[0]):
            return
        middle, left, right = (each[0] for each in lines)
        plot.area([np.vstack([left, right[::-1]])], faded(theme.ink, 0.07))
        plot.segments(lines[0], theme.pen(theme.quiet, 1.4, Qt.PenStyle.DashLine))
        along = np.linspace(middle[0], middle[1], 80)
        plot.tag(along[plot.mapping.holds(along, -40)], "SVM", theme.quiet)


add_layers(UpdateLayer(), WidestLine())
