"""For documents: the regions of a second model that sees only the two plotted axes."""

from dataclasses import dataclass, replace

from explorer.core.row_kinds import Documents
from explorer.core.viewport import Plane
from explorer.scene.stages.two_axis_model import SECOND_MODEL, plotted_model, plotted_sentence
from explorer.ui.canvas.drawing.images import PlotImage
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.region_colours import RegionColours
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.view.hiding import EVERYTHING


@dataclass(frozen=True)
class _Result:
    regions: PlotImage
    sentence: str = SECOND_MODEL


class TwoAxes(Layer):
    name = "two-axis-regions"
    title = "Regions of the two axes"
    tip = "The regions of a second model that sees only the plotted axes, with its own score."
    order = 13
    row_kinds = (Documents,)
    gives_away = EVERYTHING

    def key(self, state: PlotState) -> object:
        return (state.fit, state.viewport, state.theme, state.scene.validation)

    def compute(self, state: PlotState, task: Task) -> _Result:
        fit = state.fit
        colouring = RegionColours(fit.classes, state.theme, state.ratio, hatched=True)
        regions = colouring.regions(
            plotted_model(fit), Plane(), state.viewport, task, state.rasters
        )
        task.publish(result := _Result(regions))
        sentence = plotted_sentence(fit, state.scene.validation, task.progress)
        return replace(result, sentence=sentence)

    def image(self, result: _Result | PlotImage) -> PlotImage:
        return result.regions if isinstance(result, _Result) else result  # a coarse draft

    def caption(self, state: PlotState, mapping: PlotMapping, result: _Result | PlotImage) -> str:
        return result.sentence if isinstance(result, _Result) else SECOND_MODEL


add_layers(TwoAxes())
