"""Lines from the probe to its neighbours, and the ball that holds them."""

import numpy as np

from explorer.core.wording import figure
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import PlotState, add_layers
from explorer.ui.canvas.layers.probe import MOST_LINES, ProbeLayer
from explorer.ui.theme import faded
from explorer.view.hiding import PREDICTION

from ..explanation import KnnExplanation
from ..learner import Knn
from ..votes import Vote
from .shapes import ball

_LINE_WEIGHTS = 8


class Neighbourhood(ProbeLayer):
    name = "neighbours"
    title = "Neighbourhood"
    tip = "Joins the probe to its k nearest points. With two features, a ball just holds them."
    order = 60
    models = (Knn,)
    gives_away = PREDICTION

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        explanation = state.explanation
        if not isinstance(explanation, KnnExplanation) or explanation.vote is None:
            return
        if state.highlights.stepping:
            return
        theme, radius = plot.theme, float(explanation.vote.distances[-1])
        outlines = ball(explanation.fit, state.viewport, explanation.position, radius)
        edge = theme.pen(theme.ink, 1.4)
        plot.area(map(plot.mapping.pixels, outlines), faded(theme.ink, 0.06), edge)
        _paint_lines(plot, state, explanation, explanation.vote)

    def caption(self, state: PlotState, mapping: PlotMapping, result: None) -> str:
        count = len(state.explanation.deciding_rows) if state.explanation else 0
        return (
            f"Lines go to the nearest {MOST_LINES} of {count:,} voters."
            if count > MOST_LINES
            else ""
        )


def _paint_lines(
    plot: PlotPainter, state: PlotState, explanation: KnnExplanation, vote: Vote
) -> None:
    problem, theme, mapping = explanation.fit.problem, plot.theme, plot.mapping
    rows, codes = vote.rows[:MOST_LINES], vote.codes[:MOST_LINES]
    weights = vote.weights[:MOST_LINES]
    ends = mapping.point_pixels(problem.positions[rows])
    start = np.broadcast_to(mapping.point_pixels(explanation.position[None]), ends.shape)
    segments = np.stack([start, ends], axis=1)
    levels = np.round(weights / (weights.max() or 1) * _LINE_WEIGHTS)
    heaviest = (2.0 if np.ptp(weights) == 0 else 4.5) * (1 if len(rows) <= 30 else 0.5)
    for code, level in sorted(set(zip(codes.tolist(), levels.tolist(), strict=True))):
        colour = theme.solid(explanation.fit.classes[code].colour)
        pen = theme.pen(colour, max(0.5, heaviest * level / _LINE_WEIGHTS))
        plot.segments(segments[(codes == code) & (levels == level)], pen)
    radius = plot.marker_radius(len(problem.data))
    symbols = [
        Symbol(style.marker, 1.2 * radius, theme.solid(style.colour), theme.ink, 1.2 * theme.scale)
        for style in explanation.fit.classes
    ]
    plot.markers(ends, symbols, codes)
    listed = explanation.ranking or vote
    for place in np.flatnonzero(
        problem.data.row_numbers[listed.rows] == state.highlights.neighbour
    ):
        lit = mapping.point_pixels(problem.positions[listed.rows[[place]]])
        plot.segments(np.stack([start[:1], lit], axis=1), theme.pen(theme.accent, 4))
        plot.markers(lit, [Symbol("circle", 2.2 * radius, "", theme.accent, 3 * theme.scale)])
        text = f"row {state.highlights.neighbour}, at {figure(listed.distances[place])}"
        plot.label(lit[0], text, bold=True, avoid=np.vstack([start[:1], ends]))


add_layers(Neighbourhood())
