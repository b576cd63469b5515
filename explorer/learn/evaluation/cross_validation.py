"""Cross-validation: every row is predicted by a model that never saw it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from explorer.core.arrays import Array, Matrix
from explorer.core.errors import InputError, UnsolvedError
from explorer.core.progress import Progress, at_start, portion, unwatched
from explorer.core.settings import Validation
from explorer.learn.evaluation.folds import each_fold, fold_hint
from explorer.learn.evaluation.roc import later_class_scores
from explorer.learn.learner import Learner
from explorer.learn.model import Classifier
from explorer.learn.scoring import (
    CrossValidation,
    SettingScores,
    failed_fold_hint,
    from_predictions,
    with_validation,
)
from explorer.learn.vectors.encoding import Examples, TrainingRows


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
        return CrossValidation(hint=failed_fold_hint(error), remedy=error.remedy)


def _by_refitting(
    examples: Examples, learner: Learner, validation: Validation, progress: Progress
) -> CrossValidation:
    predictions = examples.target.blank(len(examples))
    scores = np.full(len(examples), np.nan)
    tests = []
    for fold, part in each_fold(examples, validation, progress):
        model = learner.fit(fold.rows)
        predictions[fold.test] = model.predict(fold.test_vectors, portion(part, 0, 2))
        if isinstance(model, Classifier) and len(examples.class_names) == 2:
            scores[fold.test] = later_class_scores(model, fold.test_vectors, portion(part, 1, 2))
        tests.append(fold.test)
    return from_predictions(predictions, examples, tests, validation, scores)


def score_each(
    examples: Examples,
    candidates: Sequence[Learner],
    validation: Validation,
    progress: Progress,
    with_training: bool = True,
) -> SettingScores:
    """The scores of many settings on the same folds, each of which is encoded once.

    A setting that has no optimum in some fold gets NaN, and its cause is in `refusals`.
    """
    refusals: dict[int, InputError] = {}

    def predict(rows: TrainingRows, test: Matrix, progress: Progress) -> Array:
        answers = examples.target.blank((len(candidates), test.shape[0]))
        for index, learner in enumerate(candidates):
            part = portion(progress, index, len(candidates))
            part(0)
            if index in refusals:
                continue
            try:
                model = learner.fit(replace(rows, progress=at_start(part)))
            except UnsolvedError as error:
                refusals[index] = error.with_traceback(None)
                if len(refusals) == len(candidates):
                    raise
            else:
                answers[index] = model.predict(test, part)
        return answers

    examples = candidates[0].to_score(examples) if candidates else examples
    scored = score_predictions(
        examples, len(candidates), predict, validation, progress, with_training
    )
    if len(refusals) == len(candidates):  # in a fold, which the hint says
        return scored
    for scores in (scored.train, scored.validation, scored.spread):
        if scores is not None and len(scores):
            scores[list(refusals)] = np.nan
    return replace(scored, refusals=refusals)


def score_predictions(
    examples: Examples,
    count: int,
    predict: Callable[[TrainingRows, Matrix, Progress], Array],
    validation: Validation,
    progress: Progress,
    with_training: bool = True,
) -> SettingScores:
    """As `score_each`, given what fits `count` settings and predicts, (count, queries)."""
    labels, train, some = examples.labels, np.empty(0), examples.scored_rows
    if with_training:
        rows = examples.training_rows(examples.vectors(), labels, validation.seed)
        rows = replace(rows, progress=at_start(progress))
        predicted = predict(rows, rows.vectors[some], portion(progress, 0, 4))
        train = examples.target.row_scores(predicted, labels[some]).mean(axis=1)
        progress = _after_first_quarter(progress)
    scored = SettingScores(train, hint=fold_hint(examples, validation))
    if scored.hint:
        return scored
    answers = np.zeros((count, len(examples)))
    tests = []
    try:
        for fold, part in each_fold(examples, validation, progress):
            predicted = predict(fold.rows, fold.test_vectors, part)
            answers[:, fold.test] = examples.target.row_scores(predicted, labels[fold.test])
            tests.append(fold.test)
    except InputError as error:
        return replace(scored, hint=failed_fold_hint(error))
    return with_validation(scored, answers, tests, validation)


def _after_first_quarter(progress: Progress) -> Progress:
    return lambda share: progress(0.25 + 0.75 * share)
