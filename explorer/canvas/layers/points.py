"""The rows themselves, their mistakes and the selection."""

import numpy as np

from explorer.canvas.layer import Layer, Subject
from explorer.canvas.layers.support_only import SupportOnly
from explorer.canvas.sheet import Sheet
from explorer.canvas.stamps import MOST_MARKERS, Stamp
from explorer.core.arrays import Floats, Ints
from explorer.core.classes import ClassStyle
from explorer.core.dataset import UNLABELLED
from explorer.learn.svm import SvmModel
from explorer.qt.look import Look, faded
from explorer.qt.worker import Task
from explorer.scene.fit import Fit
from explorer.scene.scene import Scene

_MOST_ARROWS = 400
_MOST_NUMBERED = 12


def _training(style: ClassStyle, radius: float, look: Look) -> Stamp:
    return Stamp(style.marker, radius, look.solid(style.colour), line_width=0, halo=look.paper)


def _held_out(style: ClassStyle, radius: float, look: Look) -> Stamp:
    return Stamp(style.marker, radius, look.paper, look.solid(style.colour), 0.4 * radius)


def _unlabelled(style: ClassStyle, radius: float, look: Look) -> Stamp:
    fill = look.tint(style.colour, 0.5).name()
    return Stamp(style.marker, 0.8 * radius, fill, look.quiet, 0.8 * look.scale)


def _neutral(look: Look) -> ClassStyle:
    return ClassStyle("", look.quiet, "circle")


class _OfRows(Layer):
    on_documents = True
    needs_model = False


class Points(_OfRows):
    name = "points"
    title = "Points"
    order = 50

    def paint(self, sheet: Sheet, subject: Subject, result: None) -> None:
        data, positions, look = subject.scene.data, subject.positions, sheet.look
        if positions is None and subject.fits:  # a projection that is still being redone
            data, positions = subject.fits[0].problem.data, subject.fits[0].problem.positions
        if positions is None:
            return
        pixels, radius = sheet.frame.spots(positions), sheet.marker_radius(len(data))
        styles = (*data.classes, _neutral(look))
        stamps = [kind(s, radius, look) for kind in (_training, _held_out) for s in styles]
        # Where a prediction will cover it, the grey dot must not show from under a triangle.
        bare = radius / 2 if subject.has_model else radius
        stamps[len(styles) - 1] = _unlabelled(styles[-1], bare, look)
        kinds = data.labels % len(styles) + len(styles) * data.held_out
        on_terms = subject.scene.features.text is not None and not subject.scene.features.projection
        if on_terms:
            _paint_arrows(sheet, pixels, data.labels % len(styles), styles)
        if dropped := _dropped(subject):
            sheet.markers(pixels[dropped], [Stamp("circle", radius / 3, look.rule)])
            pixels[dropped] = np.nan
        sheet.markers(pixels, stamps, kinds)
        if len(data) <= _MOST_NUMBERED:
            _number_rows(sheet, pixels, data.row_numbers)
        elif on_terms:
            _count_stacks(sheet, pixels)

    def legend(self, scene: Scene, side: int, look: Look) -> list[tuple[Stamp, str]]:
        entries, radius = [], 4.5 * look.scale
        if scene.data.held_out.any():
            entries.append((_held_out(_neutral(look), radius, look), "test point"))
        if (scene.data.labels == UNLABELLED).any():
            entries.append((_unlabelled(_neutral(look), radius, look), "no label (as predicted)"))
        return entries


def _number_rows(sheet: Sheet, pixels: Floats, numbers: Ints) -> None:
    """Stacked rows share a label."""
    for pixel in np.unique(pixels[sheet.frame.holds(pixels)], axis=0):
        here = numbers[(pixels == pixel).all(axis=1)]
        sheet.label(pixel, ", ".join(map(str, here)), sheet.look.quiet)


def _count_stacks(sheet: Sheet, pixels: Floats) -> None:
    """Counts of two terms put most documents on a few spots."""
    spots, counts = np.unique(pixels[sheet.frame.holds(pixels)], axis=0, return_counts=True)
    for place in np.argsort(-counts, kind="stable")[:_MOST_NUMBERED]:
        if counts[place] > 1:
            sheet.label(spots[place], f"×{counts[place]:,}", sheet.look.quiet)


def _dropped(subject: Subject) -> list[int]:
    """The training rows that "keep only support vectors" takes away."""
    if not SupportOnly().draws(subject) or subject.fit.problem.data is not subject.scene.data:
        return []
    assert isinstance(subject.model, SvmModel)
    return list(np.delete(subject.fit.problem.train, subject.model.support))


def _paint_arrows(
    sheet: Sheet, pixels: Floats, kinds: Ints, styles: tuple[ClassStyle, ...]
) -> None:
    """Documents as arrows from the origin, so that their angles can be seen."""
    origin, look = sheet.frame.pixels(np.zeros(2)), sheet.look
    tips = np.unique(np.column_stack([pixels, kinds])[np.isfinite(pixels[:, 0])], axis=0)
    tips = tips[:: 1 + len(tips) // _MOST_ARROWS]
    for kind in np.unique(tips[:, 2]):
        colour = faded(look.solid(styles[int(kind)].colour), 0.75 if len(tips) < 30 else 0.35)
        sheet.arrows(origin, tips[tips[:, 2] == kind, :2], look.pen(colour, 1.3))


class _OfPredictions(_OfRows):
    needs_model = True

    def key(self, subject: Subject) -> object:
        return subject.fit

    def compute(self, subject: Subject, task: Task) -> Fit:
        subject.fit.predictions(task.progress)
        return subject.fit


class Predicted(_OfPredictions):
    """Rows without a label, in pale tones of the class that they would get."""

    name = "predicted"
    title = "Predictions"
    order = 51

    def draws(self, subject: Subject) -> bool:
        return super().draws(subject) and len(subject.fit.problem.unlabelled) > 0

    def paint(self, sheet: Sheet, subject: Subject, result: Fit) -> None:
        problem, rows = result.problem, result.problem.unlabelled
        radius = sheet.marker_radius(len(problem.data))
        stamps = [_unlabelled(style, radius, sheet.look) for style in problem.classes]
        sheet.markers(
            sheet.frame.spots(problem.positions[rows]), stamps, result.predictions()[rows]
        )


class Mistakes(_OfPredictions):
    name = "mistakes"
    title = "Mistakes"
    tip = "Crosses the points that the model gives a class other than their own."
    order = 56

    def paint(self, sheet: Sheet, subject: Subject, result: Fit) -> None:
        problem, look = result.problem, sheet.look
        wrong = (problem.labels != UNLABELLED) & (result.predictions() != problem.labels)
        pixels = sheet.frame.spots(problem.positions[wrong])
        if np.count_nonzero(sheet.frame.holds(pixels)) > MOST_MARKERS // 4:
            sheet.captions.append(f"{len(pixels):,} mistakes; zoom in to see them crossed.")
            return
        radius = 0.95 * sheet.marker_radius(len(problem.data))
        stamps = [_cross(radius, look.ink, look), _cross(1.2 * radius, look.alarm, look)]
        sheet.markers(pixels, stamps, problem.data.held_out[wrong].astype(np.intp))

    def legend(self, scene: Scene, side: int, look: Look) -> list[tuple[Stamp, str]]:
        entries = [(_cross(4 * look.scale, look.ink, look), "mistake")]
        if scene.data.held_out.any():
            entries.append((_cross(4.5 * look.scale, look.alarm, look), "test mistake"))
        return entries


def _cross(radius: float, colour: str, look: Look) -> Stamp:
    return Stamp("cross", radius, line=colour, line_width=max(1.0, 0.36 * radius))


class Selection(_OfRows):
    name = "selection"
    title = "Selection"
    order = 57
    live = True

    def paint(self, sheet: Sheet, subject: Subject, result: None) -> None:
        if subject.positions is None or not len(subject.marks.selection):
            return
        data, look = subject.scene.data, sheet.look
        box = Stamp("square", 1.9 * sheet.marker_radius(len(data)), "", look.accent, 2 * look.scale)
        sheet.markers(
            sheet.frame.spots(subject.positions[subject.marks.selected_rows(data)]), [box]
        )


LAYERS = (Points(), Predicted(), Mistakes(), Selection())
