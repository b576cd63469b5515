"""Cross-validation: every row is predicted by a model that never saw it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.core.arrays import Bools, Ints, Matrix
from explorer.core.dataset import UNLABELLED
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.settings import Validation
from explorer.learn.accuracies import (
    Accuracies,
    CrossValidation,
    failed_fold_hint,
    from_predictions,
    with_validation,
)
from explorer.learn.encoding import Examples, TrainingRows
from explorer.learn.folds import each_fold, fold_hint
from explorer.learn.learner import Learner


def cross_validate(
    examples: Examples, learner: Learner, validation: Validation, progress: Progress = unwatched
) -> CrossValidation:
    if hint := fold_hint(examples, validation):
        return CrossValidation(hint=hint)
    examples = learner.to_score(examples)
    try:
        quick = learner.quick_validation(examples, validation, progress)
        return quick or _by_refitting(examples, learner, validation, progress)
    except InputError as error:
        return CrossValidation(hint=failed_fold_hint(error))


def _by_refitting(
    examples: Examples, learner: Learner, validation: Validation, progress: Progress
) -> CrossValidation:
    predictions = np.full(len(examples), UNLABELLED)
    tests, converged = [], True
    for fold, part in each_fold(examples, validation, progress):
        model = learner.fit(fold.rows)
        predictions[fold.test] = model.predict(fold.test_vectors, part)
        tests.append(fold.test)
        converged &= model.converged
    result = from_predictions(predictions, examples.labels, tests, validation)
    if converged:
        return result
    note = "The solver stopped early in some folds, so their scores are approximate."
    return replace(result, stopped_early=True, notes=(note,))


def score_each(
    examples: Examples,
    candidates: Sequence[Learner],
    validation: Validation,
    progress: Progress,
    with_training: bool = True,
) -> Accuracies:
    """The accuracies of many settings on the same folds, each of which is encoded once."""
    converged: list[bool] = []

    def right(rows: TrainingRows, test: Matrix, truth: Ints, progress: Progress) -> Bools:
        answers = np.empty((len(candidates), len(truth)), dtype=bool)
        for index, learner in enumerate(candidates):
            part = portion(progress, index, len(candidates))
            part(0)
            model = learner.fit(rows)
            answers[index] = model.predict(test, part) == truth
            converged.append(model.converged)
        return answers

    examples = candidates[0].to_score(examples) if candidates else examples
    labels, train, some = examples.labels, np.empty(0), examples.scored_rows
    if with_training:
        rows = examples.training_rows(examples.vectors(), labels, validation.seed)
        train = right(rows, rows.vectors[some], labels[some], portion(progress, 0, 4)).mean(axis=1)
        progress = _after_first_quarter(progress)
    scored = Accuracies(
        train, hint=fold_hint(examples, validation), stopped_early=not all(converged)
    )
    if scored.hint:
        return scored
    answers = np.zeros((len(candidates), len(examples)), dtype=bool)
    tests = []
    try:
        for fold, part in each_fold(examples, validation, progress):
            answers[:, fold.test] = right(fold.rows, fold.test_vectors, labels[fold.test], part)
            tests.append(fold.test)
    except InputError as error:
        return replace(scored, hint=failed_fold_hint(error))
    return with_validation(
        replace(scored, stopped_early=not all(converged)), answers, tests, validation
    )


def _after_first_quarter(progress: Progress) -> Progress:
    return lambda share: progress(0.25 + 0.75 * share)
