"""How well a fit does on its training rows, on held-out rows and under cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from explorer.core.arrays import Array, Floats, Ints
from explorer.core.errors import Remedy
from explorer.core.progress import Progress, at_start, unwatched
from explorer.core.settings import Recipe, Validation
from explorer.core.targets import Quantity, Target
from explorer.core.wording import as_printed, figure, listed, percent
from explorer.learn.evaluation.confusion import Confusion, confusion_of
from explorer.learn.evaluation.cross_validation import cross_validate
from explorer.learn.evaluation.roc import RocCurve, roc_curve
from explorer.learn.scoring import CrossValidation
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.pairs import own_pairs_note, refit_on_pair
from explorer.scene.stages.truth import EDITED, TrueError, true_error
from explorer.tables.text_table import TextTable

ScoredRows = Literal["training", "cross-validated", "test"]


@dataclass(frozen=True, eq=False)
class PooledRoc:
    """The ROC curve of the scores that the folds' models gave their own test rows."""

    curve: RocCurve
    folds: int
    confusion: Confusion  # of those models' predictions
    note: str = ""  # says why, if these are not the folds of the other scores


@dataclass(frozen=True, eq=False)
class Scores:
    """Predictions have an entry per data row: a label as in `Problem.labels`, or unknown.

    A score is the target's: an accuracy, or a mean squared error. Without a model the scores
    are None and `hint` says why.
    """

    fit: Fit
    class_names: tuple[str, ...]
    predictions: Array  # of the fit itself, on training and test rows alike
    train_score: float | None = None
    test_score: float | None = None
    baseline: float | None = None  # the training rows' score of always giving one answer
    baseline_answer: str = ""  # that answer: the most frequent class, or the mean
    test_baseline: float | None = None  # that answer's score on the test rows
    test_fit: Fit | None = None  # what predicts the test rows, if it is not `fit`
    validation: Validation | None = None  # None until cross-validation has been tried
    cv_predictions: Array | None = None
    cv_score: float | None = None
    cv_spread: float | None = None
    cv_roc: PooledRoc | None = None  # of two classes
    ties_met: bool = False
    truth: TrueError | None = None  # for generated points
    hint: str = ""
    remedy: Remedy | None = None  # for a fold that cannot be fitted
    notes: tuple[str, ...] = ()

    @property
    def target(self) -> Target:
        return self.fit.problem.target

    @property
    def by_rows(self) -> dict[ScoredRows, float]:
        scores = (self.train_score, self.cv_score, self.test_score)
        kinds = zip(get_args(ScoredRows), scores, strict=True)
        return {kind: score for kind, score in kinds if score is not None}

    @property
    def beats_baseline(self) -> bool | None:
        """Whether the cross-validated score does. None without one, or with one class."""
        if self.cv_score is None or len(self.fit.classes) == 1:
            return None
        # Counted on the same rows, which may be a sample of the training rows.
        target, labels = self.fit.problem.target, self.fit.problem.labels[self.fit.scored]
        baseline = target.constant_score(target.baseline(labels), labels)
        return target.is_better(self.cv_score, baseline)

    @property
    def true_accuracy(self) -> float | None:
        """To be printed: it and the true error then add up to 100%."""
        return None if self.truth is None else 1 - as_printed(self.truth.error)

    @property
    def true_score(self) -> float | None:
        """To be printed beside the other scores."""
        if self.truth is not None and isinstance(self.target, Quantity):
            return self.truth.error
        return self.true_accuracy

    @property
    def available(self) -> tuple[ScoredRows, ...]:
        """The rows that have a score."""
        return tuple(self.by_rows)

    def scored(self, kind: ScoredRows) -> tuple[Ints, Array, Array]:
        """The data rows, their true labels and their predicted ones; empty if not `available`."""
        problem = self.fit.problem
        rows = problem.test if kind == "test" else self.fit.scored
        predictions = self.cv_predictions if kind == "cross-validated" else self.predictions
        if predictions is None or kind not in self.available:
            return rows[:0], rows[:0], rows[:0]
        return rows, problem.labels[rows], predictions[rows]

    def r_squared(self, kind: ScoredRows) -> float | None:
        """Of a quantity, 1 − MSE / variance over those rows. None unless their values vary."""
        labels = self.scored(kind)[1]
        if not (
            isinstance(self.target, Quantity) and len(labels) and np.ptp(labels) and labels.var()
        ):
            return None
        return 1 - self.by_rows[kind] / float(labels.var())

    def confusion(self, kind: ScoredRows) -> Confusion:
        """All zeros unless `kind` is among the `available`."""
        _, labels, predictions = self.scored(kind)
        return confusion_of(labels, predictions, self.class_names)

    def right(self, kind: ScoredRows) -> str:
        """'190 of 200', or "" unless `kind` is among the `available`."""
        rows, labels, predictions = self.scored(kind)
        return f"{np.count_nonzero(labels == predictions):,} of {len(rows):,}" if len(rows) else ""

    def wrong_rows(self, kind: ScoredRows) -> Ints:
        rows, labels, predictions = self.scored(kind)
        return np.asarray(rows[labels != predictions])

    def cell_rows(self, kind: ScoredRows, true: int, predicted: int) -> Ints:
        """The data rows that one cell of the confusion matrix counts."""
        rows, labels, predictions = self.scored(kind)
        return np.asarray(rows[(labels == true) & (predictions == predicted)])

    @property
    def auc(self) -> float | None:
        return None if self.cv_roc is None else self.cv_roc.curve.auc

    def roc(self, kind: ScoredRows, progress: Progress = unwatched) -> RocCurve | None:
        """None unless those rows are of two classes, which the model can score."""
        fit = (kind == "test" and self.test_fit) or self.fit
        model, rows = fit.classifier, self.scored(kind)[0]
        if kind == "cross-validated":
            return None if self.cv_roc is None else self.cv_roc.curve
        if model is None or not model.is_binary or not len(rows):
            return None
        return _roc_of(fit, rows, model.class_scores(fit.problem.vectors[rows], progress))


def _roc_of(fit: Fit, rows: Ints, class_scores: Floats | None) -> RocCurve | None:
    if class_scores is None or fit.classifier is None or not fit.classifier.is_binary:
        return None
    return roc_curve(class_scores, fit.problem.labels[rows] == 1, fit.classifier.score_is_share)


def training_scores(fit: Fit, progress: Progress = unwatched) -> Scores:
    """Everything that needs no further fit."""
    problem = fit.problem
    names = problem.class_names
    scores = Scores(fit, names, fit.predictions(progress), hint=fit.hint)
    if fit.model is None:
        return scores
    right = scores.predictions == problem.labels
    target, labels = problem.target, problem.labels
    usual = target.baseline(labels[problem.train])
    scores = replace(
        scores,
        train_score=target.score(scores.predictions[fit.scored], labels[fit.scored]),
        baseline=target.constant_score(usual, labels[problem.train]),
        baseline_answer=target.value_text(usual),
        notes=fit.model.training_notes(np.flatnonzero(~right[problem.train]))
        if len(fit.scored) == len(problem.train)
        else (),
    )
    if not len(problem.test):
        return scores
    if problem.test_pair is not None:
        scores = _tested_on_own_pair(scores, problem.test_pair, at_start(progress))
    predicted, labels = scores.predictions[problem.test], problem.labels[problem.test]
    return replace(
        scores,
        test_score=target.score(predicted, labels) if target.known(predicted).all() else None,
        test_baseline=target.constant_score(usual, labels),
    )


def _tested_on_own_pair(scores: Scores, pair: tuple[str, str], progress: Progress) -> Scores:
    """With the test rows predicted from the pair that the training rows choose without them."""
    fit = refit_on_pair(scores.fit, pair, progress)
    predictions, test = scores.predictions.copy(), fit.problem.test
    predictions[test] = fit.predictions(progress)[test]
    told = (
        f"The training rows alone choose {listed(pair)}, so the test score is of that pair: test "
        "rows must not help to make a choice that they then score."
    )
    notes = (*scores.notes, told, *filter(None, [fit.hint]))
    return replace(scores, predictions=predictions, test_fit=fit, notes=notes)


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
        return replace(scores, hint=result.hint, remedy=result.remedy)
    predictions = scores.target.blank(len(fit.problem.labels))
    predictions[fit.problem.train] = result.predictions
    scores = replace(
        scores,
        cv_predictions=predictions,
        cv_score=result.score,
        cv_spread=result.spread,
        cv_roc=_pooled_roc(fit, result, validation, at_start(progress)),
        ties_met=result.ties_met,
        notes=scores.notes
        + result.notes
        + fit.problem.target.fold_notes(fit.problem.examples.labels),
    )
    scores = replace(
        scores, notes=own_pairs_note(fit, validation, at_start(progress)) + scores.notes
    )
    if scores.beats_baseline is not False:
        return scores
    answering = f"{scores.baseline_answer!r} is right at least as often"
    if isinstance(scores.target, Quantity):
        answering = f"the mean, {scores.baseline_answer}, has no larger an error"
    told = (
        f"{fit.settings.summary()} is no better than the baseline: on new rows, always answering "
        f"{answering}."
    )
    return replace(scores, notes=(told, *scores.notes))


def _pooled_roc(
    fit: Fit, result: CrossValidation, validation: Validation, progress: Progress
) -> PooledRoc | None:
    """From `result` if each of its folds tests both classes, and otherwise from fewer folds.

    A fold that tests one class alone has trained on less of that class, and its scores lean to
    the other. Pooling such scores can turn a good model's curve upside down.
    """
    problem, folds, note = fit.problem, validation.folds, ""
    if result.class_scores is None or fit.classifier is None or not fit.classifier.is_binary:
        return None
    smallest = int(np.bincount(problem.examples.labels).min())
    if folds == "loo" or folds > smallest:
        folds = min(5, smallest)
        if folds < 2:
            return None
        fewer = replace(validation, folds=folds)
        result = cross_validate(problem.examples, fit.settings, fewer, progress)
        note = (
            f"The ROC curve and its area come from {folds} folds, because a fold that tests only "
            "one class has a model that favours the other class."
        )
    if result.class_scores is None or result.predictions is None:
        return None
    scored = np.isin(problem.train, fit.scored)
    curve = _roc_of(fit, fit.scored, result.class_scores[scored])
    labels = problem.labels[fit.scored]
    confusion = confusion_of(labels, result.predictions[scored], problem.class_names)
    return None if curve is None else PooledRoc(curve, folds, confusion, note)


def with_truth(scores: Scores, recipe: Recipe | None, progress: Progress = unwatched) -> Scores:
    """`recipe` is the scene's `known_recipe`."""
    truth = true_error(recipe, scores.fit, progress)
    edited = (EDITED,) if truth is not None and truth.edited else ()
    return replace(scores, truth=truth, notes=scores.notes + edited)


def scores_table(results: Sequence[Scores]) -> TextTable:
    if results and isinstance(results[0].target, Quantity):
        return _errors_table(results)
    lines = []
    for scores in results:
        model = scores.fit.settings.summary()
        lines += [
            [model, kind, percent(accuracy), scores.right(kind)]
            for kind, accuracy in scores.by_rows.items()
        ]
        if scores.true_accuracy is not None:
            lines.append([model, "true", percent(scores.true_accuracy), ""])
    if results and (truth := results[0].truth) is not None:
        lines.append(["Bayes classifier", "true", percent(1 - as_printed(truth.bayes_error)), ""])
    return TextTable.of(["model", "rows", "accuracy", "right"], lines)


def _errors_table(results: Sequence[Scores]) -> TextTable:
    """A quantity's mean squared errors, each with its root and its R²."""

    def line(model: str, rows: str, error: float, share: float | None = None) -> list[str]:
        return [model, rows, figure(error), figure(error**0.5), r_squared_text(share)]

    lines, first = [], results[0]
    for scores in results:
        model = scores.fit.settings.summary()
        lines += [line(model, k, error, scores.r_squared(k)) for k, error in scores.by_rows.items()]
        if scores.truth is not None:
            lines.append(line(model, "true", scores.truth.error))
    for rows, error in (("training", first.baseline), ("test", first.test_baseline)):
        if error is not None:
            lines.append(line(f"Baseline: always {first.baseline_answer}", rows, error))
    if first.truth is not None:
        lines.append(line("The true function", "true", first.truth.bayes_error))
    return TextTable.of(["model", "rows", "MSE", "root MSE", "R²"], lines)


def r_squared_text(share: float | None) -> str:
    """To three decimals, or "" for None. Only a perfect fit reads as 1."""
    if share is None:
        return ""
    shown = round(share, 3) + 0.0
    return (
        f"{min(shown, 0.999) if share < 1 - 1e-12 else shown:.3f}"
        if share > -1000
        else figure(share)
    )
