"""Finished pictures of a scene, for files, the clipboard and animations."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QSize, QSizeF
from PySide6.QtGui import QPainter

from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.explain.explanation import explain
from explorer.learn.solvers.one_against_one import MOST_LIBSVM_ROWS
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import axis_units, plots_predictions
from explorer.scene.stages.fit import Fit, fit_scene, model_title
from explorer.scene.stages.framing import EMPTY_VIEW, fitted_view
from explorer.scene.stages.predicted_actual import row_positions
from explorer.scene.stages.scores import cross_validated, training_scores, with_truth
from explorer.scene.stages.truth import known_recipe
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.layer import Layer, PlotState, all_layers
from explorer.ui.canvas.legend import Legend, legend_of
from explorer.ui.canvas.picture import (
    Picture,
    Refusal,
    plot_rect,
    title_headroom,
    with_board,
    wrapped_title_height,
)
from explorer.ui.canvas.view import PlotView
from explorer.ui.jobs.task import Task
from explorer.ui.state.highlights import Highlights
from explorer.ui.theme import Theme
from explorer.view.hiding import NOTHING, SCORES, shown_explanations

_LEGEND_LINES = 6


@dataclass(frozen=True)
class FinishedPicture:
    """Each half of a picture, once everything in it has been computed."""

    size: QSize
    halves: tuple[Picture, ...]

    def paint(self, painter: QPainter, vector: bool) -> None:
        """On the GUI thread."""
        view = PlotView()
        for side, picture in enumerate(self.halves):
            painter.save()
            painter.translate(side * picture.size.width(), 0)
            view.show_picture(picture, on_screen=False, vector=vector)
            view.paint_on(painter, picture.size)
            painter.restore()
        view.deleteLater()


@dataclass(frozen=True)
class PictureLayout:
    """Made on the GUI thread, since it measures text. `picture` may then run on any."""

    size: QSize
    ratio: float  # samples of the regions per unit of `size`
    theme: Theme
    legends: tuple[Legend, ...]
    highlights: Highlights = field(default_factory=Highlights)
    title_height: int = 0
    hidden: frozenset[str] = NOTHING  # what a lesson step keeps back

    def picture(
        self, scene: Scene, earlier: Sequence[Fit] = (), progress: Progress = unwatched
    ) -> FinishedPicture:
        fits = fit_scene(scene, tuple(earlier), portion(progress, 0, 3))
        scene = replace(scene, view=scene.view or fitted_view(scene, fits))
        halves = [
            self._half(scene, fits, side, portion(progress, side + 1, 3))
            for side in range(len(fits))
        ]
        return FinishedPicture(self.size, tuple(halves))

    def _half(self, scene: Scene, fits: tuple[Fit, ...], side: int, progress: Progress) -> Picture:
        fit, legend = fits[side], self.legends[side]
        size = QSizeF(-(-self.size.width() // len(fits)), self.size.height())
        headroom = title_headroom(self.title_height, size.width(), self.theme)
        headroom = with_board(headroom, scene, size.width(), self.theme)
        left, top, width, height = plot_rect(size, self.theme, legend, self.ratio, headroom)
        units = axis_units(scene, fit, side)
        view = (
            units.own_view(fit.problem.positions)
            if units.moves_points
            else scene.view or EMPTY_VIEW
        )
        mapping = PlotMapping(
            left, top, width, height, self.ratio, units.framed(view, width, height), units
        )
        fold = self.highlights.fold
        asked, probe = (fold.fits[side], fold.probe) if fold and fold.probe else (fit, scene.probe)
        explained = (explain(asked, probe, progress),) if probe else ()
        scores = None
        if not self.hidden & SCORES:
            scores = cross_validated(training_scores(fit, progress), scene.validation, progress)
            scores = with_truth(scores, known_recipe(scene), progress)
        state = PlotState(
            scene=scene,
            side=side,
            fits=fits,
            positions=row_positions(scene, fit.problem.positions, scores),
            explanation=next(iter(shown_explanations(explained, self.hidden, scene)), None),
            highlights=self.highlights,
            theme=self.theme,
            viewport=mapping.viewport,
            ratio=self.ratio,
            hidden=self.hidden,
        ).in_fold()
        results = {
            layer.name: _result(layer, state, progress)
            for layer in all_layers()
            if layer.draws(state) and layer.key(state) is not None
        }
        told = scene.features.plots_columns or fit.problem.is_slice  # a slice has its own caption
        notes = () if told or plots_predictions(scene) else (fit.problem.projection_text(),)
        return Picture(size, mapping, legend, state, results, scores, notes, self.title_height)


def sampling_ratio(size: QSize, vector: bool) -> float:
    """The regions of a small vector picture are sampled finer, since it will be enlarged."""
    return 2 if vector and size.width() * size.height() < 1_500_000 else 1


def layout_for(scene: Scene, size: QSize, ratio: float = 1.0, dark: bool = False) -> PictureLayout:
    """Type and markers grow with the picture, so that it reads on a slide."""
    sides = len(scene.models)
    scale = min(size.width() / sides / 520, size.height() / 600)
    theme = Theme(dark, min(max(scale, 0.7), 6))
    legends = (
        legend_of(scene, s, theme, size.width() / sides, _LEGEND_LINES) for s in range(sides)
    )
    width = size.width() / sides
    sample = MOST_LIBSVM_ROWS if len(scene.data) > MOST_LIBSVM_ROWS else None  # room, just in case
    titles = (model_title(each, sample) for each in scene.models)
    height = max(wrapped_title_height(title, width, theme) for title in titles)
    return PictureLayout(size, ratio, theme, tuple(legends), title_height=height)


class _NoDraftsTask(Task):
    """A layer's task where only the finished result is wanted."""

    def __init__(self, progress: Progress) -> None:
        super().__init__(None, lambda task, outcome, value: None)
        self._report = progress

    @property
    def age(self) -> float:
        return 0.0

    def progress(self, share: float) -> None:
        self._report(share)


def _result(layer: Layer, state: PlotState, progress: Progress) -> object:
    try:
        return layer.compute(state, _NoDraftsTask(progress))
    except InputError as error:
        return Refusal(str(error))
