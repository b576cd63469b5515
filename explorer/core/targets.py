"""What a model predicts. Each kind of target is a type that answers for itself."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeVar

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints
from explorer.core.settings import Validation
from explorer.core.wording import counted, exact, figure, listed, percent

Task = Literal["classify", "regress"]
AnyScore = TypeVar("AnyScore", float, Floats)
UNLABELLED = -1  # the label of a row that has no class
_LARGEST_QUANTITY = 1e60  # the spread of squared errors takes a fourth power


class Target(ABC):
    """The kind of value that a model predicts, and all that depends on that kind.

    Folds, scores and descriptions ask the target, so they need not know which kind it is. Below,
    `labels` holds the true value of each row, with shape (rows,); every row has one.

    Attributes:
        noun: What one value is called in a sentence, such as "class".
        task: Its name for --task and in JSON.
        score_name: What the mean of `row_scores` is called.
        score_key: The same in JSON and in lessons, as in "cv_accuracy".
        error_name: What `error` gives is called.
        floor_name: What the least error that any model could have is called.
        unknown: The label of a row that has none, and the prediction for a row that gets none.
    """

    noun: ClassVar[str]
    task: ClassVar[Task]
    score_name: ClassVar[str]
    score_key: ClassVar[str]
    error_name: ClassVar[str]
    floor_name: ClassVar[str]
    unknown: ClassVar[float]

    def blank(self, shape: int | tuple[int, ...]) -> Array:
        """Labels that are all `unknown`."""
        return np.full(shape, self.unknown)

    @abstractmethod
    def known(self, labels: Array) -> Bools:
        """Per entry, whether it is not `unknown`."""

    def why_unlearnable(self, labels: Array) -> str:
        """A sentence that says why a model of these rows would tell nothing, or ""."""
        return ""

    @abstractmethod
    def strata(self, labels: Array) -> Ints:
        """Per row a group, from 0. A sample of the rows holds the groups in proportion."""

    @abstractmethod
    def why_no_folds(self, labels: Array, folds: int) -> str:
        """A sentence that says why these rows cannot make so many folds, or "" if they can."""

    @abstractmethod
    def fold_numbers(self, labels: Array, validation: Validation) -> Ints:
        """The fold that tests each row, from 0, with shape (rows,). Ask `why_no_folds` first."""

    def fold_notes(self, labels: Array) -> tuple[str, ...]:
        """Sentences on what may surprise about the cross-validated score of these rows."""
        return ()

    @abstractmethod
    def row_scores(self, predictions: Array, labels: Array) -> Floats:
        """The score of each prediction. A model's score is the mean of these over the rows.

        Args:
            predictions: Of shape (rows,), or (models, rows). The result has the same shape.
            labels: The true values.
        """

    def score(self, predictions: Array, labels: Array) -> float:
        """The score of one model, whose `predictions` have shape (rows,)."""
        return float(self.row_scores(predictions, labels).mean())

    @abstractmethod
    def is_better(self, score: float, other: float) -> bool:
        """Whether `score` is better than `other` by more than a rounding error."""

    @abstractmethod
    def best_score(self, scores: Floats) -> float:
        """The best of those that are not NaN."""

    @abstractmethod
    def error(self, score: AnyScore) -> AnyScore:
        """From a score to an error, which is 0 at best; and from an error back to its score."""

    @abstractmethod
    def score_text(self, score: float) -> str:
        """A score or an error as it is printed."""

    def error_text(self, score: float) -> str:
        """The error that goes with a score, as it is printed."""
        return self.score_text(self.error(score))

    @abstractmethod
    def baseline(self, labels: Array) -> Any:
        """The best single answer for all of these rows, which a model must beat."""

    def constant_score(self, answer: Any, labels: Array) -> float:
        """The score of giving the same answer for every row."""
        return self.score(np.full(len(labels), answer), labels)

    @abstractmethod
    def value_text(self, value: Any) -> str:
        """A label or a prediction as it is printed."""

    def spread_text(self, labels: Array) -> str:
        """A phrase that tells which values there are."""
        return f"from {self.value_text(labels.min())} to {self.value_text(labels.max())}"

    @abstractmethod
    def describe(self, labels: Array) -> dict[str, Any]:
        """The entries of `describe --json` that tell how the values are spread."""


@dataclass(frozen=True)
class Classes(Target):
    """A label is an index into `names`. The score is the share of right predictions."""

    names: tuple[str, ...] = ()

    noun, task, unknown = "class", "classify", UNLABELLED
    score_name, score_key, error_name = "accuracy", "accuracy", "error"
    floor_name = "Bayes error"

    def known(self, labels: Ints) -> Bools:
        return np.asarray(labels != UNLABELLED)

    def strata(self, labels: Ints) -> Ints:
        return labels

    def why_no_folds(self, labels: Ints, folds: int) -> str:
        # As in scikit-learn, one class that can reach every fold is enough.
        largest = int(np.bincount(labels).max())
        if largest >= folds:
            return ""
        remedy = "leave-one-out" if largest < 2 else f"{largest} folds or leave-one-out"
        return (
            f"The largest class has {counted(largest, 'training row')}, too few for "
            f"{folds} folds: add rows, or use {remedy}."
        )

    def fold_numbers(self, labels: Ints, validation: Validation) -> Ints:
        """As `StratifiedKFold(shuffle=True)` draws them.

        It is written out here so that the first score need not wait for scikit-learn to load.
        """
        if validation.folds == "loo":
            return np.arange(len(labels))
        random, dealt = np.random.RandomState(validation.seed), 0
        numbers = np.empty(len(labels), dtype=np.intp)
        for label in dict.fromkeys(labels.tolist()):  # the classes are dealt out one after another
            members = np.flatnonzero(labels == label)
            hand = np.sort(np.arange(dealt, dealt + len(members)) % validation.folds)
            numbers[members] = random.permutation(hand)
            dealt += len(members)
        return numbers

    def fold_notes(self, labels: Ints) -> tuple[str, ...]:
        lone = np.flatnonzero(np.bincount(labels) == 1)
        names = listed([repr(self.names[label]) for label in lone], 3)
        subject = f"Class {names} has" if len(lone) == 1 else f"Classes {names} each have"
        note = f"{subject} one training row, so cross-validation cannot predict it right."
        return (note,) if len(lone) else ()

    def row_scores(self, predictions: Ints, labels: Ints) -> Floats:
        return np.asarray(predictions == labels, dtype=float)

    def is_better(self, score: float, other: float) -> bool:
        return score > other + 1e-12

    def best_score(self, scores: Floats) -> float:
        return float(np.nanmax(scores))

    def error(self, score: AnyScore) -> AnyScore:
        return 1 - score

    def score_text(self, score: float) -> str:
        return percent(score)

    def baseline(self, labels: Ints) -> int:
        """The most frequent class; of several, the first."""
        return int(np.bincount(labels).argmax())

    def value_text(self, value: int) -> str:
        return self.names[value]

    def spread_text(self, labels: Ints) -> str:
        sizes = self.describe(labels)["classes"]
        named = listed([f"{name} ({counted(size, 'row')})" for name, size in sizes.items()], 12)
        return f"{counted(len(sizes), 'class', 'classes')}, {named}"

    def describe(self, labels: Ints) -> dict[str, Any]:
        sizes = zip(self.names, np.bincount(labels).tolist(), strict=False)
        return {"classes": {name: size for name, size in sizes if size}}


@dataclass(frozen=True)
class Quantity(Target):
    """A label is a number, or NaN. The score is the mean squared error, so lower is better."""

    noun, task, unknown = "value", "regress", np.nan
    score_name, score_key, error_name = "MSE", "mse", "MSE"
    floor_name = "noise"

    def known(self, labels: Floats) -> Bools:
        return ~np.isnan(labels)

    def why_unlearnable(self, labels: Floats) -> str:
        if len(labels) < 2:
            return "Regression needs at least two training rows that have a value to predict."
        if abs(labels).max() > _LARGEST_QUANTITY:
            return f"The values to predict must lie within ±{_LARGEST_QUANTITY:g}; rescale them."
        if not np.ptp(labels):
            return (
                f"Every training row has the value {exact(labels[0])}: there is nothing to learn."
            )
        return ""

    def strata(self, labels: Floats) -> Ints:
        return np.zeros(len(labels), dtype=np.intp)

    def why_no_folds(self, labels: Floats, folds: int) -> str:
        if len(labels) >= folds:
            return ""
        return (
            f"There are {len(labels):,} training rows, too few for {folds} folds: add rows, or use "
            f"{len(labels)} folds or leave-one-out."
        )

    def fold_numbers(self, labels: Floats, validation: Validation) -> Ints:
        """As `KFold(shuffle=True)` draws them."""
        count = len(labels)
        if validation.folds == "loo":
            return np.arange(count)
        numbers = np.empty(count, dtype=np.intp)
        shuffled = np.random.RandomState(validation.seed).permutation(count)
        numbers[shuffled] = np.sort(np.arange(count) % validation.folds)
        return numbers

    def row_scores(self, predictions: Floats, labels: Floats) -> Floats:
        # A high power can stray so far from the rows that its square would overflow.
        misses = np.minimum(abs(predictions - labels), 1e70)
        # A miss by rounding alone is none, so a curve through every point has an error of 0.
        rounding = 1e-11 * (np.ptp(labels) if len(labels) else 0) + 1e-15 * abs(labels)
        return np.where(misses <= rounding, 0, misses**2)

    def is_better(self, score: float, other: float) -> bool:
        return score < other * (1 - 1e-9)

    def best_score(self, scores: Floats) -> float:
        return float(np.nanmin(scores))

    def error(self, score: AnyScore) -> AnyScore:
        return score

    def score_text(self, score: float) -> str:
        return figure(score)

    def baseline(self, labels: Floats) -> float:
        """The mean."""
        return float(labels.mean())

    def value_text(self, value: float) -> str:
        return figure(value).replace("-", "−")

    def describe(self, labels: Floats) -> dict[str, Any]:
        spread: dict[str, float | None] = dict.fromkeys(["min", "median", "mean", "max"])
        if len(labels):
            figures = (labels.min(), np.median(labels), labels.mean(), labels.max())
            spread = dict(zip(spread, map(float, figures), strict=True))
        return {"classes": {}, "target": spread}


def target_of(labels: Array, class_names: Sequence[str] = ()) -> Target:
    """Floating-point labels are a quantity's values, and whole ones are indices of classes."""
    return Quantity() if labels.dtype.kind == "f" else Classes(tuple(class_names))
