"""What each training row gets from a model that did not learn from it."""

import numpy as np

from explorer.core.dataset import UNLABELLED
from explorer.core.errors import InputError
from explorer.core.row_kinds import ANY_ROWS
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import has_hidden_features
from explorer.scene.stages.scores import Scores, cross_validated, training_scores
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.stacks import find_stacks, paint_pie
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme
from explorer.view.hiding import EVERYTHING

_TINT = 0.5


class _CrossValidated(Layer):
    row_kinds = ANY_ROWS
    gives_away = EVERYTHING

    def key(self, state: PlotState) -> object:
        return (state.fit, state.scene.validation)

    def compute(self, state: PlotState, task: Task) -> Scores:
        scores = cross_validated(training_scores(state.fit), state.scene.validation, task.progress)
        if scores.cv_score is None:
            raise InputError(scores.hint)
        return scores


class CrossValidatedPredictions(_CrossValidated):
    """A patch under each point. Unlike the regions, it rests on all of the row's own values."""

    name = "cv-predictions"
    title = "Each point's prediction"
    tip = "Shows behind each point the class that it gets when it is left out of the training."
    order = 48

    def is_listed(self, scene: Scene, side: int) -> bool:
        wanted = (
            has_hidden_features(scene) or scene.features.projection or self.name in scene.layers
        )
        return wanted and super().is_listed(scene, side)

    def paint(self, plot: PlotPainter, state: PlotState, result: Scores) -> None:
        problem, theme, predicted = result.fit.problem, plot.theme, result.cv_predictions
        assert predicted is not None
        pixels = plot.mapping.point_pixels(problem.positions)
        radius, count = plot.marker_radius(len(problem.data)), len(problem.classes)
        tints = [theme.tint(style.colour, _TINT) for style in problem.classes]
        stacks = find_stacks(plot, pixels, radius)
        counts = stacks.counts(predicted % (count + 1), count + 1)[:, :count]
        for centre, inner, own in zip(stacks.centres, stacks.radii, counts, strict=True):
            if own.any():
                paint_pie(plot, centre, 1.2 * inner + 1.2 * radius, own, tints)
        patches = [
            Symbol(style.marker, 2.3 * radius, tint.name())
            for style, tint in zip(problem.classes, tints, strict=True)
        ]
        rows = np.flatnonzero((predicted != UNLABELLED) & ~stacks.stacked)
        plot.markers(pixels[rows], patches, predicted[rows])

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        patch = theme.tint(theme.quiet, _TINT).name()
        symbol = Symbol("circle", 5 * theme.scale, theme.quiet, patch, 4 * theme.scale)
        return [(symbol, "patch: cross-validated prediction")]


class CrossValidatedMistakes(_CrossValidated):
    name = "cv-mistakes"
    title = "Cross-validated mistakes"
    tip = "Frames the points that get a wrong class when they are left out of the training."
    order = 56
    rare = True

    def paint(self, plot: PlotPainter, state: PlotState, result: Scores) -> None:
        problem = result.fit.problem
        pixels = plot.mapping.point_pixels(problem.positions[result.wrong_rows("cross-validated")])
        plot.markers(pixels, [_diamond(2.1 * plot.marker_radius(len(problem.data)), plot.theme)])

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return [(_diamond(6 * theme.scale, theme), "cross-validated mistake")]


def _diamond(radius: float, theme: Theme) -> Symbol:
    return Symbol("diamond", radius, line=theme.alarm, line_width=1.5 * theme.scale)


add_layers(CrossValidatedPredictions(), CrossValidatedMistakes())
