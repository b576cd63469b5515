"""What a model predicts. Each kind of target is a type that answers for itself."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from explorer.core.arrays import Array, Floats, Ints
from explorer.core.settings import Validation
from explorer.core.wording import counted, listed, percent


class Target(ABC):
    """The kind of value that a model predicts, and all that depends on that kind.

    Folds, scores and descriptions ask the target, so they need not know which kind it is. Below,
    `labels` holds the true value of each row, with shape (rows,); every row has one.

    Attributes:
        noun: What one value is called in a sentence, such as "class".
        score_name: What the mean of `row_scores` is called.
    """

    noun: ClassVar[str]
    score_name: ClassVar[str]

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
    def score_text(self, score: float) -> str:
        """A score as it is printed."""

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

    noun, score_name = "class", "accuracy"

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
