"""The line of a model that is learnt in steps, with those of the steps before it fading."""

from typing import ClassVar, TypeAlias

from explorer.core.arrays import Floats
from explorer.learn.learner import Learner
from explorer.learn.losses import Weights
from explorer.learn.stepwise import StepwiseLearner, StepwiseModel
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.lines import line_ends
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import faded

_OPACITIES = (1, 0.35, 0.13)  # of the present line, and of those before it
_Lines: TypeAlias = list[tuple[int, int, Floats]]  # each with its class, its age and its score


class StepwiseLayer(Layer):
    """A layer that draws lines of a `StepwiseModel`."""

    models: ClassVar[tuple[type[Learner], ...]] = (StepwiseLearner,)

    def unavailable(self, scene: Scene, side: int) -> str:
        bent = "At unit length the boundary is not a straight line." * scene.models[side].radial
        return super().unavailable(scene, side) or bent

    def draws(self, state: PlotState) -> bool:
        return super().draws(state) and len(state.fit.classes) > 1

    def key(self, state: PlotState) -> object:
        return (state.fit, state.plane)

    @staticmethod
    def model_of(state: PlotState) -> StepwiseModel:
        assert isinstance(state.fit.model, StepwiseModel)
        return state.fit.model

    def score_of(self, state: PlotState, line: Weights) -> Floats:
        """As `line_ends` takes it."""
        return self.model_of(state).space.on_plane(*line, state.plane)

    @staticmethod
    def colour_of(state: PlotState, code: int, usual: str) -> str:
        """Where each class has a line, it has the class's colour."""
        styles = state.fit.classes
        return state.theme.solid(styles[code].colour) if code < len(styles) > 2 else usual


class EarlierLines(StepwiseLayer):
    name = "earlier-lines"
    title = "The line, step by step"
    tip = "Draws the line. While you step through the training, the earlier lines fade behind it."
    order = 33

    def compute(self, state: PlotState, task: Task) -> _Lines:
        model = self.model_of(state)
        ages = range(1 if model.has_ended else len(_OPACITIES) if len(model.runs) == 1 else 2)
        return [
            (code, age, self.score_of(state, run.weights_after(step - age, task.progress)))
            for code, run in zip(model.run_codes, model.runs, strict=True)
            for age in reversed(ages)
            if age <= (step := model.steps_of(run)) and not (age and step < model.step)
        ]

    def paint(self, plot: PlotPainter, state: PlotState, result: _Lines) -> None:
        for code, age, score in result:
            colour = faded(self.colour_of(state, code, plot.theme.ink), _OPACITIES[age])
            plot.segments(line_ends(plot.mapping, score), plot.theme.pen(colour, 1.5 if age else 2))

    def caption(self, state: PlotState, mapping: PlotMapping, result: _Lines) -> str:
        if self.model_of(state).step == 0:
            return "At the start w = 0 and b = 0, so there is no line yet."
        several = len(state.fit.classes) > 2
        return "Each class has a line against all the rest, and the highest score wins." * several


add_layers(EarlierLines())
