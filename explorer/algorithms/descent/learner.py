"""Gradient descent: small steps downhill, towards the line of the SVM or logistic regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from explorer.core.errors import Notice
from explorer.core.glossary import definition
from explorer.core.progress import Progress
from explorer.core.settings import Normalize
from explorer.core.wording import counted, figure
from explorer.learn.losses import Objective, TwoSides
from explorer.learn.parameters import normalization, parameter
from explorer.learn.ranges import Choices, LogRange, RepeatRange
from explorer.learn.registry import register
from explorer.learn.stepwise import StepwiseLearner, StepwiseModel
from explorer.learn.vectors.encoding import TrainingRows

from .run import DescentRun


class DescentModel(StepwiseModel):
    runs: Sequence[DescentRun]

    def __init__(self, rows: TrainingRows, settings: "Descent") -> None:
        self._settings = settings
        super().__init__(rows, settings)
        troubled = any(run.diverges or run.overshoots or run.zigzags for run in self.runs)
        remedy: Literal["zscore"] | None = "zscore" if self.is_badly_scaled else None
        if any(run.diverges for run in self.runs):
            text = "Gradient descent diverges: the weights grow without end. Lower the rate."
            self.notices += (Notice(text, remedy),)
        elif troubled and remedy:
            text = "Gradient descent zigzags, because no single rate suits features of these sizes."
            self.notices += (Notice(text, remedy),)

    def _trained(self, rows: TwoSides, progress: Progress) -> DescentRun:
        settings = self._settings
        return DescentRun(rows, settings.objective, settings.rate, settings.steps, progress)

    @property
    def objective_value(self) -> float:
        """Where it was stopped, summed over its runs."""
        return float(sum(run.objectives[self.steps_of(run)] for run in self.runs))

    def _title(self) -> str:
        return self._settings.summary_after(self.step)


@register
@dataclass(frozen=True)
class Descent(StepwiseLearner):
    """Full-batch gradient descent on mean(loss) + ‖w‖² / (2 × C × rows)."""

    title = "Gradient descent"
    tip = definition("gradient-descent")
    order = 95
    imports = ("scipy.special",)
    default_layers = ("earlier-lines", "best-line")

    loss: Literal["hinge", "log"] = parameter(
        "hinge",
        Choices({"hinge": "Hinge", "log": "Log"}),
        "The hinge loss leads to the SVM's line, and the log loss to that of logistic regression.",
    )
    steps: int = parameter(
        100, RepeatRange(1, 10_000, most=1_000_000), "How many steps it takes.", simpler="lower"
    )
    rate: float = parameter(
        0.1,
        LogRange(1e-4, 100),
        definition("learning-rate"),
        simpler="lower",
    )
    C: float = parameter(
        1.0,
        LogRange(1e-3, 1e3),
        "A lower C keeps the weights small (regularization).",
        simpler="lower",
    )
    normalize: Normalize = normalization()

    def fit(self, rows: TrainingRows) -> DescentModel:
        return DescentModel(rows, self)

    @property
    def objective(self) -> Objective:
        return Objective(self.loss, self.C, per_row=True)

    def summary(self) -> str:
        return self.summary_after(
            min(self.steps, self.steps if self.stop_after is None else self.stop_after)
        )

    def summary_after(self, steps: int) -> str:
        price = f", C = {figure(self.C, 3)}" * (self.C != 1)
        rate = f", rate {figure(self.rate, 3)}" * (self.rate != Descent.rate)
        return f"Descent after {counted(steps, 'step')}, {self.loss}{rate}{price}"
