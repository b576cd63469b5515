"""The boundaries from bootstrap samples: how much the model depends on the luck of its data."""

from weakref import WeakKeyDictionary

import numpy as np

from explorer.core.arrays import Array
from explorer.core.progress import portion
from explorer.learn.model import Model
from explorer.plot.images import PlotImage, packed
from explorer.plot.layer import Layer, PlotState, add_layers
from explorer.plot.mapping import PlotMapping
from explorer.plot.rasters import edges
from explorer.qt.theme import faded
from explorer.qt.worker import Task
from explorer.scene.edits.experiments import bootstrap_models
from explorer.scene.fit import Fit

SAMPLES = 20
_models: WeakKeyDictionary[Fit, list[Model]] = WeakKeyDictionary()  # panning refits nothing


class Resample(Layer):
    name = "resample"
    title = "Resampled boundaries"
    tip = (
        f"The boundaries from {SAMPLES} random redraws of the training points: "
        "a thicket means that the model follows the luck of its data."
    )
    order = 20
    rare = True

    def key(self, state: PlotState) -> object:
        return (state.picture_key, state.theme)

    def compute(self, state: PlotState, task: Task) -> PlotImage:
        fit, viewport = state.fit, state.viewport
        if fit not in _models:
            _models[fit] = bootstrap_models(fit, SAMPLES, portion(task.progress, 0, 4))
        weight = max(1, int(state.ratio * state.theme.scale))
        crossings = np.zeros((viewport.height, viewport.width), dtype=np.uint8)
        for done, model in enumerate(_models[fit]):
            raster = model.raster(state.plane, viewport, portion(task.progress, done, SAMPLES))
            crossings += edges(raster.winners, both_sides=False, thickness=weight)
            if done % 4 == 1 and task.age > 0.2:
                task.publish(_inked(crossings, state))
        return _inked(crossings, state)

    def caption(self, state: PlotState, mapping: PlotMapping, result: PlotImage) -> str:
        return f"Thin lines: the boundaries from {SAMPLES} bootstrap samples."


def _inked(crossings: Array, state: PlotState) -> PlotImage:
    colours = np.array([packed(faded(state.theme.ink, 1 - 0.6**n)) for n in range(SAMPLES + 1)])
    return PlotImage(colours[crossings], state.viewport.bounds)


add_layers(Resample())
