"""The probe, and its neighbourhood."""

import numpy as np

from explorer.classifiers.knn.ui.shapes import ball
from explorer.core.settings import Knn
from explorer.core.wording import figure
from explorer.plot.layer import Layer, PlotState
from explorer.plot.painter import PlotPainter
from explorer.plot.symbols import Symbol
from explorer.qt.text import shortened
from explorer.qt.theme import faded
from explorer.scene.explanation import Explanation, Vote

_MOST_LINES = 300
_LINE_WEIGHTS = 8


class _OfProbe(Layer):
    on_documents = True
    live = True

    def draws(self, state: PlotState) -> bool:
        explanation = state.explanation
        placed = explanation is not None and bool(np.isfinite(explanation.position).all())
        return placed and super().draws(state)


class Neighbourhood(_OfProbe):
    name = "neighbours"
    title = "Neighbourhood"
    tip = "Joins the probe to its k nearest points, and draws the ball that just holds them."
    order = 60
    models = (Knn,)

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        explanation = state.explanation
        if explanation is None or explanation.vote is None or state.highlights.walk is not None:
            return
        if explanation.fit.problem.vocabulary is None:
            _paint_ball(plot, state, explanation, explanation.vote)
        _paint_lines(plot, state, explanation, explanation.vote)


def _paint_ball(plot: PlotPainter, state: PlotState, explanation: Explanation, vote: Vote) -> None:
    fit, theme = explanation.fit, plot.theme
    assert fit.model is not None and isinstance(fit.settings, Knn)
    plane, radius = fit.problem.plane(explanation.probe), float(vote.distances[-1])
    outlines = ball(
        fit.model.space, fit.settings.metric, plane, state.viewport, explanation.position, radius
    )
    plot.area(map(plot.mapping.pixels, outlines), faded(theme.ink, 0.06), theme.pen(theme.ink, 1.4))


def _paint_lines(plot: PlotPainter, state: PlotState, explanation: Explanation, vote: Vote) -> None:
    problem, theme, mapping = explanation.fit.problem, plot.theme, plot.mapping
    rows, codes = vote.rows[:_MOST_LINES], vote.codes[:_MOST_LINES]
    weights = vote.weights[:_MOST_LINES]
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
    if len(vote.rows) > _MOST_LINES:
        plot.captions.append(f"Lines go to the nearest {_MOST_LINES} of {len(vote.rows):,} voters.")
    listed = explanation.ranking or vote
    for place in np.flatnonzero(
        problem.data.row_numbers[listed.rows] == state.highlights.neighbour
    ):
        lit = mapping.point_pixels(problem.positions[listed.rows[[place]]])
        plot.segments(np.stack([start[:1], lit], axis=1), theme.pen(theme.accent, 4))
        plot.markers(lit, [Symbol("circle", 2.2 * radius, "", theme.accent, 3 * theme.scale)])
        text = f"row {state.highlights.neighbour}, at {figure(listed.distances[place])}"
        plot.label(lit[0], text, bold=True, avoid=np.vstack([start[:1], ends]))


class ProbeMarker(_OfProbe):
    name = "probe"
    title = "Probe"
    order = 70

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        explanation, theme, features = state.explanation, plot.theme, state.scene.features
        assert explanation is not None
        pixel = plot.mapping.point_pixels(explanation.position[None])
        style = None if explanation.winner is None else explanation.fit.classes[explanation.winner]
        fill = theme.solid(style.colour) if style else theme.paper
        if features.text is not None and not features.projection:
            plot.arrows(plot.mapping.pixels(np.zeros(2)), pixel, theme.pen(theme.ink, 2))
        if state.scene.probe is None:
            plot.markers(pixel, [Symbol("circle", 3.5 * theme.scale, fill, theme.ink, theme.scale)])
            return
        pin = Symbol("star", 8 * theme.scale, fill, theme.ink, 1.5 * theme.scale, theme.paper)
        plot.markers(pixel, [pin])
        if state.highlights.walk is not None:  # a label would hide the search around it
            return
        name = shortened(style.name, 20) + (" (tie)" if explanation.tied else "") if style else "?"
        voters = explanation.vote.rows[:_MOST_LINES] if explanation.vote else np.empty(0, np.intp)
        ends = plot.mapping.point_pixels(explanation.fit.problem.positions[voters])
        avoid = np.linspace(pixel, ends, 6)[1:].reshape(-1, 2)  # the voters and the lines to them
        plot.label(pixel[0], f"probe: {name}", bold=True, avoid=avoid)


LAYERS = (Neighbourhood(), ProbeMarker())
