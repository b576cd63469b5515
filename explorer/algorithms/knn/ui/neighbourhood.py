"""Lines from the probe to its neighbours, and the ball that holds them."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.row_kinds import ANY_TARGET
from explorer.core.wording import figure
from explorer.scene.stages.axis_units import plots_curve, plots_predictions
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
    tip = (
        "Joins the probe to its k nearest points. With two features, it also draws the smallest "
        "ball that holds them."
    )
    order = 60
    models = (Knn,)
    targets, any_axes = ANY_TARGET, True
    gives_away = PREDICTION

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        explanation = state.explanation
        if not isinstance(explanation, KnnExplanation) or explanation.vote is None:
            return
        if state.highlights.stepping:
            return
        theme, radius = plot.theme, float(explanation.vote.distances[-1])
        if plots_predictions(state.scene):
            if state.positions is not None and explanation.fit.problem.data is state.scene.data:
                pixels = plot.mapping.pixels(state.positions[explanation.vote.rows[:MOST_LINES]])
                plot.markers(pixels, [_ring(plot, len(state.positions))])
            return
        outlines = ball(explanation.fit, state.viewport, explanation.position, radius)
        edge = None if plots_curve(state.scene) else theme.pen(theme.ink, 1.4)
        plot.area(map(plot.mapping.pixels, outlines), faded(theme.ink, 0.06), edge)
        _paint_lines(plot, state, explanation, explanation.vote)

    def caption(self, state: PlotState, mapping: PlotMapping, result: None) -> str:
        count = len(state.explanation.deciding_rows) if state.explanation else 0
        return (
            f"Lines go to the nearest {MOST_LINES} of {count:,} neighbours."
            if count > MOST_LINES
            else ""
        )


def _ring(plot: PlotPainter, row_count: int) -> Symbol:
    """Around a neighbour whose value counts towards a quantity."""
    radius, theme = 1.5 * plot.marker_radius(row_count), plot.theme
    return Symbol("circle", radius, "", theme.accent, 2 * theme.scale, theme.paper)


def _paint_local_fit(plot: PlotPainter, why: KnnExplanation, places: Floats) -> Floats:
    """Draw the neighbours' mean or line under a curve; return the pixel on it by each of them."""
    slope, names = 0.0, why.fit.problem.names
    if why.line is not None and why.fit.problem.features.x in names:
        slope = why.line[0][names.index(why.fit.problem.features.x)]
    x, y = why.position
    xs = np.array([min(x, places[:, 0].min()), max(x, places[:, 0].max()), *places[:, 0]])
    pixels = plot.mapping.pixels(np.column_stack([xs, y + slope * (xs - x)]))
    plot.segments(pixels[None, :2], plot.theme.pen(plot.theme.accent, 3))
    return pixels[2:]


def _paint_lines(
    plot: PlotPainter, state: PlotState, explanation: KnnExplanation, vote: Vote
) -> None:
    problem, theme, mapping = explanation.fit.problem, plot.theme, plot.mapping
    rows, codes = vote.rows[:MOST_LINES], vote.codes[:MOST_LINES]
    weights = vote.weights[:MOST_LINES]
    ends = mapping.point_pixels(problem.positions[rows])
    start = np.broadcast_to(mapping.point_pixels(explanation.position[None]), ends.shape)
    if problem.plots_target:
        start = _paint_local_fit(plot, explanation, problem.positions[rows])
    segments = np.stack([start, ends], axis=1)
    colours = [theme.solid(style.colour) for style in explanation.fit.classes]
    radius = plot.marker_radius(len(problem.data))
    symbols = [
        Symbol(style.marker, 1.2 * radius, colour, theme.ink, 1.2 * theme.scale)
        for style, colour in zip(explanation.fit.classes, colours, strict=True)
    ]
    if explanation.value is not None:
        colours, codes = [theme.accent if problem.plots_target else theme.ink], 0 * rows
        symbols = [_ring(plot, len(problem.data))]
    levels = np.round(weights / (weights.max() or 1) * _LINE_WEIGHTS)
    heaviest = (2.0 if np.ptp(weights) == 0 else 4.5) * (1 if len(rows) <= 30 else 0.5)
    for code, level in sorted(set(zip(codes.tolist(), levels.tolist(), strict=True))):
        pen = theme.pen(colours[code], max(0.5, heaviest * level / _LINE_WEIGHTS))
        plot.segments(segments[(codes == code) & (levels == level)], pen)
    plot.markers(ends, symbols, codes)
    listed = explanation.ranking or vote
    for place in np.flatnonzero(
        problem.data.row_numbers[listed.rows] == state.highlights.neighbour
    ):
        lit = mapping.point_pixels(problem.positions[listed.rows[[place]]])
        probe = mapping.point_pixels(explanation.position[None])
        plot.segments(np.stack([probe, lit], axis=1), theme.pen(theme.accent, 4))
        plot.markers(lit, [Symbol("circle", 2.2 * radius, "", theme.accent, 3 * theme.scale)])
        text = f"row {state.highlights.neighbour}, at {figure(listed.distances[place])}"
        plot.label(lit[0], text, bold=True, avoid=np.vstack([probe, ends]))


add_layers(Neighbourhood())
