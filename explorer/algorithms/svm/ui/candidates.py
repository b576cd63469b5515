"""Lettered separators for a room to choose among, and the margin of each."""

from typing import TypeAlias

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from explorer.core.arrays import Floats
from explorer.core.wording import counted, figure
from explorer.scene.options import Line
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.clipping import segments_within
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme, faded
from explorer.view.hiding import MARGIN

from ..drawn_lines import Guess, judge_candidates
from ..options import CANDIDATE_LETTERS, margins
from .guess import extended

# On light and on dark paper. None is the blue or the orange of the first two classes.
_COLOURS = (
    ("#6b2fb3", "#c9a2ff"),
    ("#0b7a4b", "#5fd08a"),
    ("#b82a3c", "#ff9aa2"),
    ("#7a4a1d", "#dcb68c"),
    ("#39424e", "#cfd5de"),
)
_BADGE = 12  # its radius
_Judged: TypeAlias = tuple[Floats, dict[str, Guess]]  # with the positions of the rows


def handles(line: Line, mapping: PlotMapping, theme: Theme) -> Floats:
    """The pixels of a line's ends, slid along it into the frame; none if it passes outside."""
    ends, inset = mapping.pixels(np.reshape(line, (2, 2))), theme.pixels(_BADGE + 3)
    rect = mapping.rect.adjusted(inset, inset, -inset, -inset)
    frame = (rect.left(), rect.right(), rect.top(), rect.bottom())
    seen = segments_within(ends[None], frame)
    if not len(seen) or np.linalg.norm(seen[0, 1] - seen[0, 0]) < 2 * inset:
        seen = segments_within(extended(ends)[None], frame)
    return seen.reshape(-1, 2)


class Candidates(Layer):
    name = "candidates"
    title = "Candidate separators"
    order = 58
    needs_model = False

    def concerns(self, scene: Scene, side: int) -> bool:
        return bool(margins(scene).candidates)

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        theme, mapping, painter = plot.theme, plot.mapping, plot.painter
        if mapping.units.moves_points:
            return
        lines, radius = margins(state.scene).candidates, theme.pixels(_BADGE)
        for line, colours in zip(lines, _COLOURS, strict=False):
            ends = extended(mapping.pixels(np.reshape(line, (2, 2))))
            plot.segments(ends[None], theme.pen(colours[theme.dark], 2.5))
        painter.setFont(theme.font(1.25, bold=True))
        for line, colours, letter in zip(lines, _COLOURS, CANDIDATE_LETTERS, strict=False):
            for x, y in handles(line, mapping, theme).tolist():
                # A square, so that it is not taken for a point of the class with that letter.
                Symbol("square", radius, colours[theme.dark]).paint(painter, QPointF(x, y))
                painter.setPen(QColor(theme.paper))
                box = QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, letter)

    def caption(self, state: PlotState, mapping: PlotMapping, result: None) -> str:
        elsewhere = "The candidates are in data units: switch back to them to see them."
        return elsewhere if mapping.units.moves_points else ""


class CandidateMargins(Layer):
    name = "candidate-margins"
    title = "Candidates' margins"
    tip = "The empty band along each lettered line, out to its nearest point."
    order = 45
    gives_away = MARGIN

    def concerns(self, scene: Scene, side: int) -> bool:
        return bool(margins(scene).candidates)

    def key(self, state: PlotState) -> object:
        return (state.fit, state.scene.chosen_classes, margins(state.scene).candidates)

    def compute(self, state: PlotState, task: Task) -> _Judged:
        return state.fit.problem.positions, judge_candidates(state.scene, state.fit)

    def paint(self, plot: PlotPainter, state: PlotState, result: _Judged) -> None:
        (positions, judged), theme, mapping = result, plot.theme, plot.mapping
        if mapping.units.moves_points:
            return
        radius = plot.marker_radius(len(positions))
        for place, guess in enumerate(judged.values()):
            colour, width = _COLOURS[place][theme.dark], 1.8 * theme.scale
            if len(guess.mistakes):
                cross = Symbol("cross", 1.8 * radius, "", colour, width)
                plot.markers(mapping.point_pixels(positions[guess.mistakes]), [cross])
                continue
            left, right = (
                extended(mapping.pixels(np.reshape(edge, (2, 2)))) for edge in guess.margin_lines
            )
            plot.area([np.vstack([left, right[::-1]])], faded(colour, 0.14))
            plot.segments(np.array([left, right]), theme.pen(colour, 1, Qt.PenStyle.DashLine))
            ring = Symbol("circle", 1.7 * radius + 1.5 * place * theme.scale, "", colour, width)
            plot.markers(mapping.point_pixels(positions[guess.nearest]), [ring])

    def caption(self, state: PlotState, mapping: PlotMapping, result: _Judged) -> str:
        return "\n".join(
            f"Line {letter}: {counted(len(guess.mistakes), 'mistake')}"
            if len(guess.mistakes)
            else f"Line {letter}: margin {figure(guess.width, 3)} wide{guess.units}"
            for letter, guess in result[1].items()
        )


add_layers(Candidates(), CandidateMargins())
