"""Side by side: where the two models give different classes."""

from explorer.core.progress import portion
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.images import PlotImage, packed
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme, faded

_VEIL = 0.28


class Disagreement(Layer):
    name = "disagreement"
    category_axes = True
    title = "Where they disagree"
    tip = "Darkens the places to which the two models give different classes."
    order = 15

    def concerns(self, scene: Scene, side: int) -> bool:
        return len(scene.models) == 2

    def draws(self, state: PlotState) -> bool:
        both = len(state.fits) == 2 and all(fit.classifier for fit in state.fits)
        return both and super().draws(state)

    def key(self, state: PlotState) -> object:
        return (state.fits, state.picture_key, state.theme)

    def compute(self, state: PlotState, task: Task) -> PlotImage:
        first, second = (
            state.raster(fit.classifier, portion(task.progress, side, 2))
            for side, fit in enumerate(state.fits)
            if fit.classifier is not None
        )
        veil = packed(faded("white" if state.theme.dark else "black", _VEIL))
        differ = first.winners != second.winners
        return PlotImage(differ * veil, state.viewport.bounds)

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return [(Symbol("square", 6 * theme.scale, theme.tint(theme.ink, 0.38).name()), "disagree")]


add_layers(Disagreement())
