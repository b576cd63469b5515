"""The boundaries of a forest's first trees, each on its own."""

import numpy as np

from explorer.core.progress import portion
from explorer.core.wording import counted
from explorer.learn.trees import single_precision
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.curves import Curve
from explorer.ui.canvas.drawing.images import PlotImage, packed
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.rasters import edges
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import CurveLayer, Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme, faded

from ..learner import ForestModel, ForestRegressor, RandomForest

_MOST_DRAWN = 10


class ForestTrees(Layer):
    name = "forest-trees"
    title = "Single trees"
    tip = (
        f"The boundaries of the first {_MOST_DRAWN} trees. They differ a lot, but their vote is "
        "more stable."
    )
    order = 21
    models = (RandomForest,)

    def key(self, state: PlotState) -> object:
        return (state.picture_key, state.theme)

    def compute(self, state: PlotState, task: Task) -> PlotImage:
        model, viewport = state.model, state.viewport
        assert isinstance(model, ForestModel)
        count, weight = (
            min(len(model.trees), _MOST_DRAWN),
            max(1, int(state.ratio * state.theme.scale)),
        )
        crossings = np.zeros((viewport.height, viewport.width), np.uint8)
        for index in range(count):
            part = portion(task.progress, index, count)
            part(0)
            crossings += edges(
                model.tree_regions(index, state.plane, viewport, part), False, weight
            )
        inks = [packed(faded(state.theme.ink, min(0.5, 1 - 0.8**n))) for n in range(count + 1)]
        return PlotImage(np.array(inks)[crossings], viewport.bounds)

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        settings = scene.models[side]
        assert isinstance(settings, RandomForest)
        line = Symbol("dash", 6 * theme.scale, "", theme.quiet, theme.scale)
        return [(line, f"{counted(min(settings.trees, _MOST_DRAWN), 'tree')}, one by one")]


class ForestCurves(CurveLayer):
    name, shares = "forest-curves", ForestTrees.name
    title = ForestTrees.title
    tip = (
        f"The curves of the first {_MOST_DRAWN} trees. They differ a lot, but their mean is more "
        "stable."
    )
    order = 21
    models = (RandomForest,)

    def key(self, state: PlotState) -> object:
        return state.picture_key

    def compute(self, state: PlotState, task: Task) -> list[Curve]:
        model, xs = state.regressor, state.viewport.xs
        assert isinstance(model, ForestRegressor)
        queries = state.plane.lift(np.column_stack([xs, xs]))
        points = single_precision(model.space.transform(queries))
        return [Curve(xs, tree.predict(points)[:, 0], True) for tree in model.trees[:_MOST_DRAWN]]

    def paint(self, plot: PlotPainter, state: PlotState, result: list[Curve]) -> None:
        pen = plot.theme.pen(plot.theme.tint(plot.theme.ink, 0.3))
        plot.curves((curve.pixels(plot.mapping) for curve in result), pen)

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return ForestTrees().legend(scene, side, theme)


add_layers(ForestTrees(), ForestCurves())
