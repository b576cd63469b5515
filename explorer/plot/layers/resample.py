"""The boundaries from bootstrap samples: how much the model depends on the luck of its data."""

from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtGui import QColor

from explorer.core.arrays import Array
from explorer.core.progress import portion
from explorer.learn.model import Model
from explorer.plot.layer import Layer, PlotState, add_layers
from explorer.plot.painter import PlotPainter
from explorer.plot.rasters import edges
from explorer.plot.region_colours import PlotImage
from explorer.plot.symbols import as_image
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

    def paint(self, plot: PlotPainter, state: PlotState, result: PlotImage) -> None:
        result.paint(plot)
        plot.captions.append(f"Thin lines: the boundaries from {SAMPLES} bootstrap samples.")


def _inked(crossings: Array, state: PlotState) -> PlotImage:
    ink = QColor(state.theme.ink)
    opacity = 1 - 0.6 ** np.arange(SAMPLES + 1)
    channels = np.outer(opacity, [255, ink.red(), ink.green(), ink.blue()]).astype(np.uint32)
    colours = np.bitwise_or.reduce(channels << np.array([24, 16, 8, 0], np.uint32), axis=1)
    return PlotImage(as_image(colours[crossings[::-1]]), state.viewport.bounds)


add_layers(Resample())
