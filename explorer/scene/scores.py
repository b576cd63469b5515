"""How well a fit does on its training rows, on held-out rows and under cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.dataset import UNLABELLED
from explorer.core.progress import Progress, unwatched
from explorer.core.settings import Validation
from explorer.core.wording import percent
from explorer.learn.confusion import Confusion, confusion_of, most_frequent
from explorer.learn.evaluation import cross_validate
from explorer.scene.fit import Fit
from explorer.tables.text_table import TextTable

ScoredRows = Literal["training", "cross-validated", "test"]


@dataclass(frozen=True, eq=False)
class Scores:
    """Predictions have an entry per data row: an index into `class_names`, or UNLABELLED.

    Without a model the scores are None and `hint` says why.
    """

    fit: Fit
    class_names: tuple[str, ...]
    predictions: Ints  # of the fit itself, on training and test rows alike
    train_accuracy: float | None = None
    test_accuracy: float | None = None
    baseline: float | None = None  # the most frequent class's share of the training rows
    baseline_class: str = ""
    test_baseline: float | None = None  # that class's share of the test rows
    validation: Validation | None = None  # None until cross-validation has been tried
    cv_predictions: Ints | None = None
    cv_accuracy: float | None = None
    cv_spread: float | None = None
    ties_met: bool = False
    hint: str = ""
    notes: tuple[str, ...] = ()

    @property
    def accuracies(self) -> dict[ScoredRows, float]:
        scores = (self.train_accuracy, self.cv_accuracy, self.test_accuracy)
        kinds = zip(get_args(ScoredRows), scores, strict=True)
        return {kind: score for kind, score in kinds if score is not None}

    @property
    def available(self) -> tuple[ScoredRows, ...]:
        """The rows on which a confusion matrix can be had."""
        return tuple(self.accuracies)

    def _scored(self, kind: ScoredRows) -> tuple[Ints, Ints, Ints]:
        """The data rows, their true classes and their predicted ones."""
        problem = self.fit.problem
        rows = problem.test if kind == "test" else self.fit.scored
        predictions = self.cv_predictions if kind == "cross-validated" else self.predictions
        if predictions is None or kind not in self.available:
            return rows[:0], rows[:0], rows[:0]
        return rows, problem.labels[rows], predictions[rows]

    def confusion(self, kind: ScoredRows) -> Confusion:
        """All zeros unless `kind` is among the `available`."""
        _, labels, predictions = self._scored(kind)
        return confusion_of(labels, predictions, self.class_names)

    def right(self, kind: ScoredRows) -> str:
        """'190 of 200', or "" unless `kind` is among the `available`."""
        rows, labels, predictions = self._scored(kind)
        return f"{np.count_nonzero(labels == predictions):,} of {len(rows):,}" if len(rows) else ""

    def wrong_rows(self, kind: ScoredRows) -> Ints:
        rows, labels, predictions = self._scored(kind)
        return np.asarray(rows[labels != predictions])

    def cell_rows(self, kind: ScoredRows, true: int, predicted: int) -> Ints:
        """The data rows that one cell of the confusion matrix counts."""
        rows, labels, predictions = self._scored(kind)
        return np.asarray(rows[(labels == true) & (predictions == predicted)])


def training_scores(fit: Fit, progress: Progress = unwatched) -> Scores:
    """Everything that needs no further fit."""
    problem = fit.problem
    names = problem.class_names
    scores = Scores(fit, names, fit.predictions(progress), hint=fit.hint)
    if fit.model is None:
        return scores
    right = scores.predictions == problem.labels
    commonest, share = most_frequent(problem.labels[problem.train])
    scores = replace(
        scores,
        train_accuracy=float(right[fit.scored].mean()),
        baseline=share,
        baseline_class=names[commonest],
        notes=fit.model.training_notes(np.flatnonzero(~right[problem.train]))
        if len(fit.scored) == len(problem.train)
        else (),
    )
    if not len(problem.test):
        return scores
    return replace(
        scores,
        test_accuracy=float(right[problem.test].mean()),
        test_baseline=float(np.mean(problem.labels[problem.test] == commonest)),
    )


def cross_validated(
    scores: Scores, validation: Validation, progress: Progress = unwatched
) -> Scores:
    """`scores` with cross-validation over the training rows; held-out rows take no part."""
    fit = scores.fit
    if scores.validation is not None:
        scores = training_scores(fit)
    scores = replace(scores, validation=validation)
    if fit.model is None:
        return scores
    result = cross_validate(fit.problem.examples, fit.settings, validation, progress)
    if result.predictions is None:
        return replace(scores, hint=result.hint)
    predictions = np.full(len(fit.problem.labels), UNLABELLED)
    predictions[fit.problem.train] = result.predictions
    return replace(
        scores,
        cv_predictions=predictions,
        cv_accuracy=result.accuracy,
        cv_spread=result.spread,
        ties_met=result.ties_met,
        notes=scores.notes + result.notes,
    )


def scores_table(results: Sequence[Scores]) -> TextTable:
    lines = [
        [scores.fit.settings.summary(), kind, percent(accuracy), scores.right(kind)]
        for scores in results
        for kind, accuracy in scores.accuracies.items()
    ]
    return TextTable.of(["model", "rows", "accuracy", "right"], lines)
