"""Cross-validation and the sweep over k, with one neighbour query serving many answers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.errors import InputError
from explorer.core.progress import Progress, at_start, portion
from explorer.core.settings import Validation
from explorer.core.targets import Quantity
from explorer.core.wording import counted
from explorer.learn.evaluation.folds import (
    Fold,
    each_fold,
    encoded,
    fewest_training_rows,
    fold_hint,
    fold_of_each_row,
)
from explorer.learn.evaluation.roc import later_class_scores
from explorer.learn.scoring import (
    CrossValidation,
    SettingScores,
    failed_fold_hint,
    from_predictions,
    with_validation,
)
from explorer.learn.vectors.encoding import Examples, TrainingRows, Unchanged

from .multi_k import predict_each_k, predict_each_k_by_fold
from .predictor import KnnPredictor, NeighbourModel
from .regressor import KnnRegressor
from .settings import KnnSettings

_EVERY_K_UP_TO = 50
_K_GROWTH = 1.2
_MOST_NEIGHBOURS = 2_000_000  # rows times k: beyond this the curve would lag behind an edit
_TIES_MET = (
    "Some rows tie at the k-th distance. The earlier row counts as the nearer; scikit-learn has "
    "no such rule and may score differently."
)


def _fitted(rows: TrainingRows, settings: KnnSettings) -> NeighbourModel:
    return (KnnRegressor if isinstance(rows.target, Quantity) else KnnPredictor)(rows, settings)


def k_values(examples: Examples, validation: Validation) -> list[int]:
    """Every k up to 50 and then ever fewer, as far as the folds have rows."""
    most = min(
        _largest_k(examples, validation), max(_EVERY_K_UP_TO, _MOST_NEIGHBOURS // len(examples))
    )
    ks = list(range(1, min(most, _EVERY_K_UP_TO) + 1))
    while ks[-1] < most:
        ks.append(min(most, round(ks[-1] * _K_GROWTH)))
    return ks


def _largest_k(examples: Examples, validation: Validation) -> int:
    if fold_hint(examples, validation):
        return len(examples)
    return fewest_training_rows(examples, validation)


def one_fit_serves_all(examples: Examples, settings: KnnSettings, validation: Validation) -> bool:
    """Whether one fit can serve all folds, since it learns nothing but the rows themselves."""
    return (
        settings.normalize in ("none", "length")
        and settings.class_weights == "none"
        and (validation.max_train_size or len(examples)) >= len(examples) - 1
        and examples.learn_encoding is Unchanged
    )


def validate_knn(
    examples: Examples, settings: KnnSettings, validation: Validation, progress: Progress
) -> CrossValidation:
    """Cross-validation that also notices ties, and leaves one out without refitting."""
    count = len(examples)
    predictions = examples.target.blank(count)
    crowded, tied = np.zeros((2, count), dtype=bool)
    shares = np.full(count, np.nan)
    tests: list[Ints] = []

    def run(fold: Fold, progress: Progress) -> None:
        model = _fitted(fold.rows, settings)
        if model.k < len(fold.train):
            result = predict_each_k(model, fold.test_vectors, [model.k], progress)
            predictions[fold.test] = result.labels[0]
            crowded[fold.test], tied[fold.test] = result.crowded, result.tied
            shares[fold.test] = result.shares
        else:
            predictions[fold.test] = model.predict(fold.test_vectors, progress)
        two_classes = len(examples.class_names) == 2
        if (
            two_classes
            and isinstance(model, KnnPredictor)
            and (model.k == len(fold.train) or not model.is_binary)
        ):
            shares[fold.test] = later_class_scores(model, fold.test_vectors, at_start(progress))
        tests.append(fold.test)

    minmax = settings.normalize == "minmax"
    unscaled = settings.with_values(normalize="none") if minmax else settings
    if validation.folds == "loo" and one_fit_serves_all(examples, unscaled, validation):
        model = _fitted(TrainingRows(examples.inputs, examples.labels), settings)
        ks = [min(model.k, count - 1)]
        result = predict_each_k(model, examples.inputs, ks, portion(progress, 0, 1 + minmax), True)
        predictions[:], crowded[:], tied[:] = result.labels[0], result.crowded, result.tied
        shares[:] = result.shares
        # Only a row that alone sets a minimum or maximum changes the scaling when it leaves.
        extremes = _sole_extremes(examples.inputs) if minmax else []
        for index, row in enumerate(extremes):
            fold = encoded(
                examples, np.delete(np.arange(count), row), np.array([row]), validation.seed
            )
            run(fold, portion(portion(progress, 1, 2), index, len(extremes)))
    else:
        for fold, fold_progress in each_fold(examples, validation, progress):
            run(fold, fold_progress)
    notes = [_TIES_MET] if crowded.any() else []
    fewest = fewest_training_rows(examples, validation)
    if settings.k != "all" and settings.k > fewest:
        notes.append(
            f"A training fold has only {counted(fewest, 'row')}, so all of them are used there."
        )
    return replace(
        from_predictions(predictions, examples, tests, validation, shares),
        ties_met=bool(crowded.any()),
        votes_tied=bool(tied.any()),
        notes=tuple(notes),
    )


def _sole_extremes(inputs: Floats) -> list[int]:
    alone = np.zeros(len(inputs), dtype=bool)
    for extreme in (inputs.min(axis=0), inputs.max(axis=0)):
        holds = inputs == extreme
        alone |= holds[:, holds.sum(axis=0) == 1].any(axis=1)
    return [int(row) for row in np.flatnonzero(alone)]


def score_each_k(
    examples: Examples,
    settings: KnnSettings,
    ks: Sequence[int],
    validation: Validation,
    progress: Progress,
) -> SettingScores | None:
    """One neighbour query per fold serves every k; where nothing is learnt, one serves all.

    None if some k is above the rows of a fold, since it then differs from fold to fold.
    """
    if ks[-1] > _largest_k(examples, validation):
        return None
    settings = settings.with_values(k=ks[-1])
    labels, vectors, row_scores = examples.labels, examples.vectors(), examples.target.row_scores
    whole = _fitted(TrainingRows(vectors, labels), settings)
    hint = fold_hint(examples, validation)
    tests: list[Ints] = []
    if not hint and one_fit_serves_all(examples, settings, validation):
        folds = fold_of_each_row(examples, validation)
        if validation.folds != "loo":
            tests = [np.flatnonzero(folds == fold) for fold in range(validation.folds)]
        by_all, by_others = predict_each_k_by_fold(whole, ks, folds, progress)
        scored = SettingScores(row_scores(by_all, labels).mean(axis=1))
        return with_validation(scored, row_scores(by_others, labels), tests, validation)
    some = examples.scored_rows
    by_all = predict_each_k(whole, vectors[some], ks, portion(progress, 0, 2)).labels
    scored = SettingScores(row_scores(by_all, labels[some]).mean(axis=1), hint=hint)
    if scored.hint:
        return scored
    answers = np.zeros((len(ks), len(examples)))
    try:
        for fold, part in each_fold(examples, validation, portion(progress, 1, 2)):
            model = _fitted(fold.rows, settings)
            predictions = predict_each_k(model, fold.test_vectors, ks, part).labels
            answers[:, fold.test] = row_scores(predictions, labels[fold.test])
            tests.append(fold.test)
    except InputError as error:
        return replace(scored, hint=failed_fold_hint(error))
    return with_validation(scored, answers, tests, validation)
