"""The boundaries from other samples: how much the model depends on the luck of its data."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.core.arrays import Array
from explorer.core.progress import Progress, portion
from explorer.core.wording import percent
from explorer.learn.model import Classifier, as_classifier
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.halves import disagreement, half_models
from explorer.scene.stages.truth import fresh_samples, why_no_truth
from explorer.truth.bias_variance import RESAMPLES, FreshSamples, MajorityVote
from explorer.ui.canvas.drawing.images import PlotImage, packed
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.rasters import edges
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.canvas.layers.truth import line_symbol
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme, faded


@dataclass(frozen=True, eq=False)
class _Refits:
    models: list[Classifier]
    caption: str


@dataclass(frozen=True, eq=False)
class _Boundaries:
    image: PlotImage
    caption: str


def _samples(state: PlotState) -> FreshSamples | None:
    problem = state.fit.problem
    unknown = why_no_truth(state.scene) or problem.features != state.scene.features
    return None if unknown else fresh_samples(state.scene, state.fit)


def _refit(fit: Fit, samples: FreshSamples | None, progress: Progress) -> _Refits:
    if samples is not None:
        models = samples.models(fit.settings, RESAMPLES, progress)
        caption = f"Thin lines: the boundaries from {len(models)} fresh samples."
        return _Refits(list(map(as_classifier, models)), caption)
    models = half_models(fit, portion(progress, 0, 2))
    caption = f"Thin lines: the boundaries from {len(models)} random halves of the rows."
    if (share := disagreement(fit, models, portion(progress, 1, 2))) is not None:
        caption += f"\nModels from opposite halves disagree on {percent(share)} of the rows."
    return _Refits(list(map(as_classifier, models)), caption)


class Resample(Layer):
    name = "resample"
    category_axes = True
    title = "Resampled boundaries"
    tip = (
        "The boundaries from fresh samples of generated points, or else from random halves of "
        "the rows. A thicket means that the model follows the luck of its data."
    )
    order = 20
    rare = optional = True

    def key(self, state: PlotState) -> object:
        """Fresh samples do not depend on the one in view, so they outlast it."""
        source = _samples(state) or state.fit
        return (source, state.fit.settings, state.plane, state.viewport, state.theme)

    def compute(self, state: PlotState, task: Task) -> _Boundaries:
        samples, viewport, theme = _samples(state), state.viewport, state.theme
        refit = partial(_refit, state.fit, samples, portion(task.progress, 0, 4))
        source = (samples or state.fit, state.fit.settings)
        refits = state.memo.get(("resampled models", state.side), refit, source)
        models, caption = refits.models, refits.caption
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
        colours = _inked(crossings, theme)
        if samples is not None:
            average = vote.winners
            colours[edges(average, thickness=3 * weight)] = packed(theme.paper)
            colours[edges(average, thickness=2 * weight)] = packed(theme.visited)
        return _Boundaries(PlotImage(colours, viewport.bounds), caption)

    def image(self, result: _Boundaries) -> PlotImage:
        return result.image

    def caption(self, state: PlotState, mapping: PlotMapping, result: _Boundaries) -> str:
        return result.caption

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return [] if why_no_truth(scene) else [(line_symbol(theme.visited, theme), "average model")]


def _inked(crossings: Array, theme: Theme) -> Array:
    colours = np.array([packed(faded(theme.ink, 1 - 0.6**n)) for n in range(RESAMPLES + 1)])
    return np.asarray(colours[crossings])


add_layers(Resample())
