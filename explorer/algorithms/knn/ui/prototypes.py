"""Hart's condensing: the prototypes, the absorbed points, and the boundary of all the points."""

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.progress import portion
from explorer.core.row_kinds import ANY_ROWS
from explorer.core.wording import percent
from explorer.learn.model import as_classifier
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.images import PlotImage
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.rasters import boundary_image
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme

from ..learner import CondensedModel, Knn, model_rows


class _OfCondensing(Layer):
    models = (Knn,)

    def concerns(self, scene: Scene, side: int) -> bool:
        settings = scene.models[side]
        return isinstance(settings, Knn) and settings.condense

    def draws(self, state: PlotState) -> bool:
        return super().draws(state) and isinstance(state.model, CondensedModel)


class Prototypes(_OfCondensing):
    name = "prototypes"
    title = "Prototypes"
    order = 52
    row_kinds = ANY_ROWS

    def hidden_rows(self, state: PlotState) -> Ints:
        return np.setdiff1d(state.fit.problem.train, model_rows(state.fit))

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        problem, theme, absorbed = state.fit.problem, plot.theme, self.hidden_rows(state)
        radius, pixels = (
            plot.marker_radius(len(problem.data)),
            plot.mapping.point_pixels(problem.positions),
        )
        pale = [_absorbed(each.marker, each.colour, radius, theme) for each in problem.classes]
        plot.markers(pixels[absorbed], pale, problem.labels[absorbed])
        plot.markers(pixels[model_rows(state.fit)], [_ring(1.8 * radius, theme)])

    def caption(self, state: PlotState, mapping: PlotMapping, result: None) -> str:
        kept, rows = len(model_rows(state.fit)), len(state.fit.problem.train)
        return (
            f"Prototypes: {kept:,} of {rows:,}. The other {rows - kept:,} are not needed, and "
            "have no vote."
        )

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        pale = _absorbed("circle", theme.quiet, 5 * theme.scale, theme)
        return [(_ring(6 * theme.scale, theme), "prototype"), (pale, "absorbed")]


def _absorbed(marker: str, colour: str, radius: float, theme: Theme) -> Symbol:
    return Symbol(marker, 0.65 * radius, theme.tint(colour, 0.6).name())


def _ring(radius: float, theme: Theme) -> Symbol:
    return Symbol("circle", radius, line=theme.ink, line_width=1.3 * theme.scale)


class WholeBoundary(_OfCondensing):
    name = "uncondensed"
    title = "The boundary of all the points"
    order = 29

    def concerns(self, scene: Scene, side: int) -> bool:
        return super().concerns(scene, side) and "regions" in scene.layers

    def key(self, state: PlotState) -> object:
        return (state.picture_key, state.theme)

    def compute(self, state: PlotState, task: Task) -> tuple[PlotImage, float]:
        fit, problem = state.fit, state.fit.problem
        whole = fit.memo.get(
            "uncondensed",
            lambda: fit.settings.with_values(condense=False).fit(
                problem.training_rows(problem.train, fit.seed)
            ),
        )
        before, after = (
            state.raster(model, portion(task.progress, place, 2))
            for place, model in enumerate((as_classifier(whole), state.model))
        )
        line = boundary_image(before, state.theme.accent, 2 * state.ratio * state.theme.scale)
        return line, float(np.mean(before.winners != after.winners))

    def image(self, result: tuple[PlotImage, float]) -> PlotImage:
        return result[0]

    def caption(
        self, state: PlotState, mapping: PlotMapping, result: tuple[PlotImage, float]
    ) -> str:
        return f"Condensing changes the class of {percent(result[1])} of this picture."

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return [
            (
                Symbol("dash", 6 * theme.scale, "", theme.accent, 2 * theme.scale),
                "boundary of all points",
            )
        ]


add_layers(Prototypes(), WholeBoundary())
