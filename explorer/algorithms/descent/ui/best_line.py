"""The exact optimum that gradient descent is heading for."""

from typing import TypeAlias

from explorer.core.arrays import Floats
from explorer.explain.losses import separations
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.lines import line_ends
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import PlotState, add_layers
from explorer.ui.canvas.layers.earlier_lines import StepwiseLayer
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme, faded

from ..explanation import model_of
from ..learner import Descent

_Lines: TypeAlias = dict[int, Floats]  # each one's score, by its class


class BestLine(StepwiseLayer):
    name = "best-line"
    title = "The best line"
    tip = "Draws the line with the lowest objective, in a pale colour. The steps move toward it."
    order = 31
    models = (Descent,)

    def key(self, state: PlotState) -> object:
        return (model_of(state.fit).runs[0], state.plane)  # the same at every step

    def compute(self, state: PlotState, task: Task) -> _Lines:
        objective = model_of(state.fit).runs[0].objective
        return {
            each.later: self.score_of(state, each.optimum(objective, task.progress))
            for each in separations(state.fit)
        }

    def paint(self, plot: PlotPainter, state: PlotState, result: _Lines) -> None:
        for code, score in result.items():
            colour = faded(self.colour_of(state, code, plot.theme.visited), 0.35)
            plot.segments(line_ends(plot.mapping, score), plot.theme.pen(colour, 5))

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        colour = theme.tint(theme.visited if len(scene.data.classes) < 3 else theme.quiet, 0.4)
        return [(Symbol("dash", 7 * theme.scale, "", colour.name(), 4 * theme.scale), "best line")]


add_layers(BestLine())
