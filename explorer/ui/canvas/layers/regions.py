"""Decision regions, with their hatching and shading."""

from explorer.core.glossary import definition
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.images import PlotImage
from explorer.ui.canvas.drawing.region_colours import RegionColours
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme


class Regions(Layer):
    name = "regions"
    category_axes = True
    title = "Decision regions"
    tip = definition("decision-boundary")
    order = 10

    def key(self, state: PlotState) -> object:
        return (state.picture_key, _colouring(state))

    def compute(self, state: PlotState, task: Task) -> PlotImage:
        return _colouring(state).regions(
            state.model, state.plane, state.viewport, task, state.rasters
        )


def _colouring(state: PlotState) -> RegionColours:
    layers = state.scene.layers
    return RegionColours(
        state.fit.classes,
        state.theme,
        state.ratio,
        Ties.name in layers,
        Shading.name in layers,
    )


class _PartOfRegions(Layer):
    category_axes = True

    def unavailable(self, scene: Scene, side: int) -> str:
        hidden = "" if Regions.name in scene.layers else "This is drawn on the decision regions."
        return super().unavailable(scene, side) or hidden


class Shading(_PartOfRegions):
    name = "shading"
    title = "Shade by certainty"
    tip = (
        "The colour is stronger where the model is more certain, by its vote, probability or "
        "decision value."
    )
    order = 11


class Ties(_PartOfRegions):
    name = "ties"
    title = "Hatch tied votes"
    tip = definition("tie")
    order = 12
    rare = True

    def concerns(self, scene: Scene, side: int) -> bool:
        return scene.models[side].can_tie

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        hatch = Symbol("hatch", 5 * theme.scale, line=theme.quiet, line_width=theme.scale)
        likely = scene.models[side].ties_are_likely(len(scene.data.classes))
        return [(hatch, "tied vote")] if likely else []


add_layers(Regions(), Shading(), Ties())
