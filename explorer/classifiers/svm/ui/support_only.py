"""The boundary of an SVM trained again on its support vectors alone."""

import numpy as np

from explorer.core.arrays import Ints
from explorer.plot.images import PlotImage, packed
from explorer.plot.layer import Layer, PlotState, add_layers
from explorer.plot.mapping import PlotMapping
from explorer.plot.rasters import edges
from explorer.plot.symbols import Symbol
from explorer.qt.task import Task
from explorer.qt.theme import Theme
from explorer.scene.scene import Scene

from ..learner import Svm, SvmModel
from ..margin import support_only


class SupportOnlyBoundary(Layer):
    name = "support-only"
    title = "Keep only support vectors"
    tip = "Drops every other point and trains again, to show that the boundary stays put."
    order = 29
    models = (Svm,)

    def key(self, state: PlotState) -> object:
        return (state.picture_key, state.theme)

    def compute(self, state: PlotState, task: Task) -> tuple[PlotImage, str]:
        model, sentence = support_only(state.fit)
        raster = model.raster(state.plane, state.viewport, task.progress)
        line = edges(raster.winners, thickness=round(2 * state.ratio * state.theme.scale))
        return PlotImage(line * packed(state.theme.accent), state.viewport.bounds), sentence

    def image(self, result: tuple[PlotImage, str]) -> PlotImage:
        return result[0]

    def caption(self, state: PlotState, mapping: PlotMapping, result: tuple[PlotImage, str]) -> str:
        return result[1]

    def hidden_rows(self, state: PlotState) -> Ints:
        assert isinstance(state.model, SvmModel)
        return np.delete(state.fit.problem.train, state.model.support)

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return [
            (
                Symbol("dash", 5 * theme.scale, "", theme.accent, 4 * theme.scale),
                "retrained boundary",
            )
        ]


add_layers(SupportOnlyBoundary())
