"""Says which fold of the cross-validation the canvas shows, and how it scored."""

from explorer.core.row_kinds import ANY_ROWS, ANY_TARGET
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.view.hiding import SCORES


class FoldCaption(Layer):
    name = "fold"
    title = "The fold's score"
    order = 5
    row_kinds, targets, any_axes = ANY_ROWS, ANY_TARGET, True
    needs_model = False

    def highlight_key(self, state: PlotState) -> object:
        return state.highlights.fold

    def caption(self, state: PlotState, mapping: PlotMapping, result: None) -> str:
        if state.fold is None or state.hidden & SCORES:
            return ""
        return state.fold.sentence(state.side)


add_layers(FoldCaption())
