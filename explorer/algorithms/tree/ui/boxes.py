"""A decision tree's cuts."""

import numpy as np

from explorer.core.row_kinds import ANY_TARGET
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import plots_curve
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import faded

from ..learner import DecisionTree, FittedTree, Splits


class TreeBoxes(Layer):
    name = "tree-boxes"
    title = "The tree's boxes"
    tip = "Each line is one yes-or-no question; earlier questions have thicker lines."
    order = 24
    models, targets = (DecisionTree,), ANY_TARGET

    def unavailable(self, scene: Scene, side: int) -> str:
        bent = (
            "The boxes are not drawn, because the rows are scaled to unit length."
            if scene.models[side].radial
            else ""
        )
        return super().unavailable(scene, side) or bent

    def key(self, state: PlotState) -> object:
        return state.picture_key

    def compute(self, state: PlotState, task: Task) -> Splits:
        assert isinstance(state.fit.model, FittedTree)
        return state.fit.model.boxes(state.plane, state.viewport.bounds)

    def paint(self, plot: PlotPainter, state: PlotState, result: Splits) -> None:
        theme = plot.theme
        for depth in np.unique(result.depths):
            pen = theme.pen(
                faded(theme.ink, 0.2 if plots_curve(state.scene) else 0.7),
                max(0.7, 2.6 * 0.72**depth),
            )
            plot.segments(plot.mapping.pixels(result.segments[result.depths == depth]), pen)


add_layers(TreeBoxes())
