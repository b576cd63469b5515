"""The probe, and its neighbourhood."""

import numpy as np

from explorer.canvas.layer import Layer, Subject
from explorer.canvas.shapes import ball
from explorer.canvas.sheet import Sheet
from explorer.canvas.stamps import Stamp
from explorer.core.settings import Knn
from explorer.core.wording import figure
from explorer.qt.look import faded
from explorer.qt.text import shortened
from explorer.scene.explanation import Explanation, Vote

_MOST_LINES = 300
_LINE_WEIGHTS = 8


class _OfProbe(Layer):
    on_documents = True
    live = True

    def draws(self, subject: Subject) -> bool:
        explanation = subject.explanation
        placed = explanation is not None and bool(np.isfinite(explanation.position).all())
        return placed and super().draws(subject)


class Neighbourhood(_OfProbe):
    name = "neighbours"
    title = "Neighbourhood"
    tip = "Joins the probe to its k nearest points, and draws the ball that just holds them."
    order = 60
    models = (Knn,)

    def paint(self, sheet: Sheet, subject: Subject, result: None) -> None:
        explanation = subject.explanation
        if explanation is None or explanation.vote is None or subject.marks.walk is not None:
            return
        if explanation.fit.problem.vocabulary is None:
            _paint_ball(sheet, subject, explanation, explanation.vote)
        _paint_lines(sheet, subject, explanation, explanation.vote)


def _paint_ball(sheet: Sheet, subject: Subject, explanation: Explanation, vote: Vote) -> None:
    fit, look = explanation.fit, sheet.look
    assert fit.model is not None and isinstance(fit.settings, Knn)
    plane, radius = fit.problem.plane(explanation.probe), float(vote.distances[-1])
    outlines = ball(
        fit.model.space, fit.settings.metric, plane, subject.viewport, explanation.position, radius
    )
    sheet.area(map(sheet.frame.pixels, outlines), faded(look.ink, 0.06), look.pen(look.ink, 1.4))


def _paint_lines(sheet: Sheet, subject: Subject, explanation: Explanation, vote: Vote) -> None:
    problem, look, frame = explanation.fit.problem, sheet.look, sheet.frame
    rows, codes = vote.rows[:_MOST_LINES], vote.codes[:_MOST_LINES]
    weights = vote.weights[:_MOST_LINES]
    ends = frame.spots(problem.positions[rows])
    start = np.broadcast_to(frame.spots(explanation.position[None]), ends.shape)
    segments = np.stack([start, ends], axis=1)
    levels = np.round(weights / (weights.max() or 1) * _LINE_WEIGHTS)
    heaviest = (2.0 if np.ptp(weights) == 0 else 4.5) * (1 if len(rows) <= 30 else 0.5)
    for code, level in sorted(set(zip(codes.tolist(), levels.tolist(), strict=True))):
        colour = look.solid(explanation.fit.classes[code].colour)
        pen = look.pen(colour, max(0.5, heaviest * level / _LINE_WEIGHTS))
        sheet.segments(segments[(codes == code) & (levels == level)], pen)
    radius = sheet.marker_radius(len(problem.data))
    stamps = [
        Stamp(style.marker, 1.2 * radius, look.solid(style.colour), look.ink, 1.2 * look.scale)
        for style in explanation.fit.classes
    ]
    sheet.markers(ends, stamps, codes)
    if len(vote.rows) > _MOST_LINES:
        sheet.captions.append(
            f"Lines go to the nearest {_MOST_LINES} of {len(vote.rows):,} voters."
        )
    listed = explanation.ranking or vote
    for place in np.flatnonzero(problem.data.row_numbers[listed.rows] == subject.marks.neighbour):
        lit = frame.spots(problem.positions[listed.rows[[place]]])
        sheet.segments(np.stack([start[:1], lit], axis=1), look.pen(look.accent, 4))
        sheet.markers(lit, [Stamp("circle", 2.2 * radius, "", look.accent, 3 * look.scale)])
        text = f"row {subject.marks.neighbour}, at {figure(listed.distances[place])}"
        sheet.label(lit[0], text, bold=True, avoid=np.vstack([start[:1], ends]))


class ProbeMarker(_OfProbe):
    name = "probe"
    title = "Probe"
    order = 70

    def paint(self, sheet: Sheet, subject: Subject, result: None) -> None:
        explanation, look, features = subject.explanation, sheet.look, subject.scene.features
        assert explanation is not None
        pixel = sheet.frame.spots(explanation.position[None])
        style = None if explanation.winner is None else explanation.fit.classes[explanation.winner]
        fill = look.solid(style.colour) if style else look.paper
        if features.text is not None and not features.projection:
            sheet.arrows(sheet.frame.pixels(np.zeros(2)), pixel, look.pen(look.ink, 2))
        if subject.scene.probe is None:
            sheet.markers(pixel, [Stamp("circle", 3.5 * look.scale, fill, look.ink, look.scale)])
            return
        pin = Stamp("star", 8 * look.scale, fill, look.ink, 1.5 * look.scale, look.paper)
        sheet.markers(pixel, [pin])
        if subject.marks.walk is not None:  # a label would hide the search around it
            return
        name = shortened(style.name, 20) + (" (tie)" if explanation.tied else "") if style else "?"
        voters = explanation.vote.rows[:_MOST_LINES] if explanation.vote else np.empty(0, np.intp)
        ends = sheet.frame.spots(explanation.fit.problem.positions[voters])
        avoid = np.linspace(pixel, ends, 6)[1:].reshape(-1, 2)  # the voters and the lines to them
        sheet.label(pixel[0], f"probe: {name}", bold=True, avoid=avoid)


LAYERS = (Neighbourhood(), ProbeMarker())
