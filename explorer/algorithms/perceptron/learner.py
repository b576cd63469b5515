"""The perceptron: it adds each mistake to its weights, until it makes none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from explorer.core.arrays import Matrix
from explorer.core.errors import Notice
from explorer.core.glossary import definition
from explorer.core.progress import Progress
from explorer.core.settings import Normalize
from explorer.core.wording import counted
from explorer.learn.losses import Objective, TwoSides
from explorer.learn.parameters import normalization, parameter
from explorer.learn.ranges import RepeatRange
from explorer.learn.registry import register
from explorer.learn.stepwise import StepwiseLearner, StepwiseModel
from explorer.learn.vectors.encoding import TrainingRows

from .run import PerceptronRun, marked_rows


class PerceptronModel(StepwiseModel):
    runs: Sequence[PerceptronRun]

    def __init__(self, rows: TrainingRows, settings: "Perceptron") -> None:
        self.epochs = settings.epochs
        self._marked: Matrix | None = None  # which all the runs share
        super().__init__(rows, replace(settings, class_weights="none"))
        if settings.class_weights == "balanced":
            text = "Class weights change nothing here: the perceptron treats all mistakes the same."
            self.notices += (Notice(text),)
        if not self.settles and self.is_badly_scaled:
            text = (
                "The perceptron has not converged. Features that lie far from 0, or differ much "
                "in size, can make it need very many passes."
            )
            self.notices += (Notice(text, "zscore"),)

    def _trained(self, rows: TwoSides, progress: Progress) -> PerceptronRun:
        if self._marked is None:
            self._marked = marked_rows(rows.points)
        return PerceptronRun(rows, self._marked, self.epochs, progress)

    @property
    def settles(self) -> bool:
        """Whether every run ends on a line without a mistake."""
        return all(run.settled for run in self.runs)

    @property
    def updates(self) -> int:
        """Up to where it was stopped, over all its runs."""
        return sum(map(self.steps_of, self.runs))

    def _title(self) -> str:
        if self.step < self.length:
            return _stopped_title(self.step)
        if self.settles:
            return f"Perceptron, converged after {counted(self.updates, 'update')}"
        return f"Perceptron, stopped after {counted(self.epochs, 'pass', 'passes')}"


def _stopped_title(updates: int) -> str:
    return f"Perceptron, stopped after {counted(updates, 'update')}"


@register
@dataclass(frozen=True)
class Perceptron(StepwiseLearner):
    """Goes through the rows in order. Where y × f(x) ≤ 0, it adds y × x to w and y to b."""

    title = "Perceptron"
    tip = definition("perceptron")
    order = 90
    heeds_class_sizes = False
    imports = ("sklearn.linear_model",)
    default_layers = ("earlier-lines", "perceptron-update", "widest-line")

    epochs: int = parameter(
        100,
        RepeatRange(1, 1000, most=100_000),
        "The most passes through the rows. It ends sooner if a pass has no mistake.",
        simpler="lower",
    )
    normalize: Normalize = normalization()

    def fit(self, rows: TrainingRows) -> PerceptronModel:
        return PerceptronModel(rows, self)

    @property
    def objective(self) -> Objective:
        return Objective("perceptron")

    def summary(self) -> str:
        if self.stop_after is not None:
            return _stopped_title(self.stop_after)
        return f"Perceptron, at most {counted(self.epochs, 'pass', 'passes')}"
