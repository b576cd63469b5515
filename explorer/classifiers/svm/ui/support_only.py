"""The boundary of an SVM trained again on its support vectors alone."""

import numpy as np
from PySide6.QtGui import QColor

from explorer.core.arrays import Ints
from explorer.plot.layer import Layer, PlotState, add_layers
from explorer.plot.painter import PlotPainter
from explorer.plot.rasters import edges
from explorer.plot.region_colours import PlotImage
from explorer.plot.symbols import Symbol, as_image
from explorer.qt.theme import Theme
from explorer.qt.worker import Task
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
        colour = np.uint32(QColor(state.theme.accent).rgb())
        return PlotImage(as_image(line[::-1] * colour), state.viewport.bounds), sentence

    def paint(self, plot: PlotPainter, state: PlotState, result: tuple[PlotImage, str]) -> None:
        result[0].paint(plot)
        plot.captions.append(result[1])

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
