"""The box of the node that is lit in the diagram."""

from dataclasses import dataclass

from explorer.core.row_kinds import ANY_TARGET
from explorer.scene.stages.fit import Fit
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.theme import faded

from ..learner import DecisionTree, FittedTree


@dataclass(frozen=True)
class LitNode:
    """What the diagram's tab tells the canvas."""

    fit: Fit | None = None
    node: int = 0


class LitBox(Layer):
    name = "tree-node"
    title = "The highlighted node's box"
    order = 45
    models, targets = (DecisionTree,), ANY_TARGET
    live = True

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        lit, theme = state.highlights.others[LitNode], plot.theme
        if lit.fit is state.fit and isinstance(state.fit.model, FittedTree):
            corners = state.fit.model.box(lit.node, state.plane, plot.mapping.bounds)
            plot.area(
                [plot.mapping.pixels(corners)],
                faded(theme.accent, 0.14),
                theme.pen(theme.accent, 3),
            )


add_layers(LitBox())
