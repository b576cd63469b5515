"""The boundaries from other samples: how much the model depends on the luck of its data."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.core.arrays import Array, Floats
from explorer.core.progress import Progress, portion
from explorer.core.viewport import Viewport
from explorer.core.wording import percent
from explorer.learn.model import Model, as_classifier
from explorer.learn.regressor import Regressor
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.halves import disagreement, half_models
from explorer.scene.stages.truth import fresh_samples, why_no_truth
from explorer.truth.bias_variance import RESAMPLES, FreshSamples, MajorityVote
from explorer.ui.canvas.drawing.contours import Contours
from explorer.ui.canvas.drawing.curves import Curve
from explorer.ui.canvas.drawing.images import PlotImage, packed
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.rasters import edges
from explorer.ui.canvas.drawing.symbols import Symbol, line_symbol
from explorer.ui.canvas.layer import CurveLayer, Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme, faded, mix

_DARKEST = 0.5  # the opacity where many thin lines cross, so that the average stands out


@dataclass(frozen=True, eq=False)
class _Refits:
    models: list[Model]
    caption: str


@dataclass(frozen=True, eq=False)
class _Boundaries:
    image: PlotImage
    caption: str
    average: Sequence[Floats] = ()  # its boundary in data units, if the samples are fresh


def _samples(state: PlotState) -> FreshSamples | None:
    problem = state.fit.problem
    unknown = why_no_truth(state.scene) or problem.features != state.scene.features
    return None if unknown else fresh_samples(state.scene, state.fit)


def _refit(fit: Fit, samples: FreshSamples | None, progress: Progress) -> _Refits:
    lines = "the boundaries" if fit.classes else "the curves"
    if samples is not None:
        models = samples.models(fit.settings, RESAMPLES, progress)
        caption = f"Thin lines: {lines} from {len(models)} fresh samples."
        return _Refits(models, caption)
    models = half_models(fit, portion(progress, 0, 2))
    caption = f"Thin lines: {lines} from {len(models)} random halves of the rows."
    if fit.classes and (share := disagreement(fit, models, portion(progress, 1, 2))) is not None:
        caption += f"\nModels from opposite halves disagree on {percent(share)} of the rows."
    return _Refits(models, caption)


def _refits(state: PlotState, task: Task) -> _Refits:
    samples = _samples(state)
    refit = partial(_refit, state.fit, samples, portion(task.progress, 0, 4))
    source = (samples or state.fit, state.fit.settings)
    return state.memo.get(("resampled models", state.side), refit, source)


class Resample(Layer):
    name = "resample"
    category_axes = True
    title = "Resampled boundaries"
    tip = (
        "The boundaries from fresh samples of generated points, or else from random halves of the "
        "rows. If they differ a lot, the model depends too much on its sample (high variance)."
    )
    order = 52  # the average lies over the points, and the image of thin lines under them
    rare = optional = True

    def key(self, state: PlotState) -> object:
        """Fresh samples do not depend on the one in view, so they outlast it."""
        source = _samples(state) or state.fit
        return (source, state.fit.settings, state.plane, state.viewport, state.theme)

    def compute(self, state: PlotState, task: Task) -> _Boundaries:
        samples, viewport, theme = _samples(state), state.viewport, state.theme
        refits = _refits(state, task)
        models, caption = list(map(as_classifier, refits.models)), refits.caption
        weight, shape = max(1, int(state.ratio * theme.scale)), (viewport.height, viewport.width)
        crossings = np.zeros(shape, dtype=np.uint8)
        vote = MajorityVote(len(samples.class_names) if samples else 0, shape)
        for done, model in enumerate(models):
            raster = model.raster(state.plane, viewport, portion(task.progress, done, len(models)))
            crossings += edges(raster.winners, both_sides=False, thickness=weight)
            vote.add(model.classes.astype(np.uint8)[raster.winners])
            if done % 4 == 1 and task.age > 0.4:
                task.publish(
                    _Boundaries(PlotImage(_inked(crossings, theme), viewport.bounds), caption)
                )
        average = [] if samples is None else _outlines(vote.winners, viewport)
        return _Boundaries(PlotImage(_inked(crossings, theme), viewport.bounds), caption, average)

    def paint(self, plot: PlotPainter, state: PlotState, result: _Boundaries) -> None:
        lines = [plot.mapping.pixels(line) for line in result.average]
        plot.curves(lines, plot.theme.pen(plot.theme.visited, 4.5))

    def image(self, result: _Boundaries) -> PlotImage:
        return result.image

    def caption(self, state: PlotState, mapping: PlotMapping, result: _Boundaries) -> str:
        return result.caption

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return [] if why_no_truth(scene) else [(line_symbol(theme.visited, theme), "average model")]


def _outlines(winners: Array, viewport: Viewport) -> list[Floats]:
    """The borders between classes, in data units. Each has one of the later classes on a side."""
    if min(winners.shape) < 2:
        return []
    regions = (Contours(viewport, 1.0 * (winners == code)) for code in np.unique(winners)[1:])
    return [line for region in regions for line in region.lines(0.5)]


def _inked(crossings: Array, theme: Theme) -> Array:
    opacities = _DARKEST * (1 - 0.5 ** np.arange(RESAMPLES + 1))
    colours = np.array([packed(faded(theme.ink, each)) for each in opacities.tolist()])
    return np.asarray(colours[crossings])


@dataclass(frozen=True, eq=False)
class _Curves:
    each: list[Curve]
    average: list[Curve]  # none, unless the samples are fresh
    caption: str


class ResampledCurves(CurveLayer):
    name, shares = "resampled-curves", Resample.name
    title = "Resampled curves"
    tip = (
        "The curves from fresh samples of generated points, or else from random halves of the "
        "rows. If they differ a lot, the model depends too much on its sample (high variance)."
    )
    order = 20
    rare = True

    def key(self, state: PlotState) -> object:
        return Resample().key(state)

    def compute(self, state: PlotState, task: Task) -> _Curves:
        refits = _refits(state, task)
        curves = [
            Curve.of(model, state.plane, state.viewport, portion(task.progress, done, RESAMPLES))
            for done, model in enumerate(refits.models)
            if isinstance(model, Regressor)
        ]
        if not curves or _samples(state) is None:
            return _Curves(curves, [], refits.caption)
        average = Curve(curves[0].xs, np.mean([each.values for each in curves], axis=0))
        return _Curves(curves, [average], refits.caption)

    def paint(self, plot: PlotPainter, state: PlotState, result: _Curves) -> None:
        theme, mapping = plot.theme, plot.mapping
        thin = theme.pen(mix(theme.paper, theme.ink, 0.3))
        plot.curves((each.pixels(mapping) for each in result.each), thin)
        plot.curves((each.pixels(mapping) for each in result.average), theme.pen(theme.visited, 3))

    def caption(self, state: PlotState, mapping: PlotMapping, result: _Curves) -> str:
        return result.caption

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return Resample().legend(scene, side, theme)


add_layers(Resample(), ResampledCurves())
