"""While a threshold is in force: where the boundary would be without it."""

from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.images import PlotImage
from explorer.ui.canvas.drawing.rasters import boundary_image
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme


class UsualBoundary(Layer):
    name = "usual-boundary"
    category_axes = True
    title = "The boundary without the threshold"
    order = 19

    def concerns(self, scene: Scene, side: int) -> bool:
        return scene.models[side].threshold is not None and "regions" in scene.layers

    def draws(self, state: PlotState) -> bool:
        return super().draws(state) and state.model.threshold is not None

    def key(self, state: PlotState) -> object:
        return (state.model.with_threshold(None), state.plane, state.viewport, state.theme)

    def compute(self, state: PlotState, task: Task) -> PlotImage:
        raster = state.raster(state.model.with_threshold(None), task.progress)
        return boundary_image(raster, state.theme.quiet, state.ratio * state.theme.scale)

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        line = Symbol("dash", 6 * theme.scale, "", theme.quiet, theme.scale)
        return [(line, "boundary without the threshold")]


add_layers(UsualBoundary())
