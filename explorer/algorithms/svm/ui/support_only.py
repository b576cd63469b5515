"""The boundary of an SVM trained again on its support vectors alone."""

import numpy as np

from explorer.core.arrays import Ints
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.images import PlotImage, packed
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.rasters import edges
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme

from ..learner import Svm, SvmModel
from ..margin import support_only


class SupportOnlyBoundary(Layer):
    name = "support-only"
    title = "Keep only support vectors"
    tip = "Trains again on the support vectors alone, to show that the boundary stays the same."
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
