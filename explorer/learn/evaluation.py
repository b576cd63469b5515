"""Cross-validation: every row is predicted by a model that never saw it."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.classifiers.knn.multi_k import predict_each_k
from explorer.classifiers.knn.predictor import KnnModel
from explorer.classifiers.svm.predictor import SvmModel
from explorer.core.arrays import Floats, Ints
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.settings import Knn, Settings, Validation
from explorer.learn.encoding import Examples, Unchanged
from explorer.learn.fitting import fit_model
from explorer.learn.folds import Fold, each_fold, encoded, fold_hint
from explorer.learn.model import Model


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Where the rows cannot be cross-validated, `hint` says why and the rest is empty."""

    predictions: Ints | None = None  # a label per example
    accuracy: float | None = None  # the share of all rows predicted right
    spread: float | None = None  # see `spread_over_folds`
    hint: str = ""
    ties_met: bool = False  # some row had rivals at the k-th distance
    votes_tied: bool = False  # some row's k neighbours split their vote evenly
    stopped_early: bool = False  # an SVM's solver gave up in some fold


def spread_over_folds(right: Floats, tests: list[Ints], validation: Validation) -> Floats:
    """The standard deviation of the folds' accuracies, for `right` of shape (..., rows).

    A fold of one row scores 0 or 1, so under leave-one-out it is the standard error instead.
    """
    if validation.folds == "loo":
        return np.asarray(right.std(axis=-1) / np.sqrt(right.shape[-1]))
    return np.asarray(np.std([right[..., rows].mean(axis=-1) for rows in tests], axis=0))


def stopped_early(model: Model) -> bool:
    return isinstance(model, SvmModel) and not model.converged


def failed_fold_hint(error: InputError) -> str:
    return f"A training fold cannot be fitted. {error}"


def one_fit_serves_all(examples: Examples, settings: Settings, validation: Validation) -> bool:
    """Whether one kNN fit can serve all folds, since it learns nothing but the rows themselves."""
    return (
        isinstance(settings, Knn)
        and settings.normalize in ("none", "length")
        and (validation.max_train_size or len(examples)) >= len(examples) - 1
        and examples.learn_encoding is Unchanged
    )


def cross_validate(
    examples: Examples, settings: Settings, validation: Validation, progress: Progress = unwatched
) -> CrossValidation:
    if hint := fold_hint(examples, validation):
        return CrossValidation(hint=hint)
    count = len(examples)
    predictions = np.empty(count, dtype=np.intp)
    crowded, tied = np.zeros((2, count), dtype=bool)
    tests: list[Ints] = []
    gave_up: list[bool] = []

    def run(fold: Fold, progress: Progress) -> None:
        labels = examples.labels[fold.train]
        model = fit_model(fold.train_vectors, labels, settings, validation.seed)
        if isinstance(model, KnnModel) and model.k < len(labels):
            result = predict_each_k(model, fold.test_vectors, [model.k], progress)
            predictions[fold.test] = result.labels[0]
            crowded[fold.test], tied[fold.test] = result.crowded, result.tied
        else:
            predictions[fold.test] = model.predict(fold.test_vectors, progress)
        tests.append(fold.test)
        gave_up.append(stopped_early(model))

    minmax = settings.normalize == "minmax"
    unscaled = replace(settings, normalize="none") if minmax else settings
    try:
        if validation.folds == "loo" and one_fit_serves_all(examples, unscaled, validation):
            model = fit_model(examples.inputs, examples.labels, settings, validation.seed)
            assert isinstance(model, KnnModel)
            ks = [min(model.k, count - 1)]
            result = predict_each_k(
                model, examples.inputs, ks, portion(progress, 0, 1 + minmax), True
            )
            predictions[:], crowded[:], tied[:] = result.labels[0], result.crowded, result.tied
            # Only a row that alone sets a minimum or maximum changes the scaling when it leaves.
            extremes = _sole_extremes(examples.inputs) if minmax else []
            for index, row in enumerate(extremes):
                fold = encoded(examples, np.delete(np.arange(count), row), np.array([row]))
                run(fold, portion(portion(progress, 1, 2), index, len(extremes)))
        else:
            for fold, fold_progress in each_fold(examples, validation, progress):
                run(fold, fold_progress)
    except InputError as error:
        return CrossValidation(hint=failed_fold_hint(error))
    right = (predictions == examples.labels).astype(float)
    return CrossValidation(
        predictions=predictions,
        accuracy=float(right.mean()),
        spread=float(spread_over_folds(right, tests, validation)),
        ties_met=bool(crowded.any()),
        votes_tied=bool(tied.any()),
        stopped_early=any(gave_up),
    )


def _sole_extremes(inputs: Floats) -> list[int]:
    alone = np.zeros(len(inputs), dtype=bool)
    for extreme in (inputs.min(axis=0), inputs.max(axis=0)):
        holds = inputs == extreme
        alone |= holds[:, holds.sum(axis=0) == 1].any(axis=1)
    return [int(row) for row in np.flatnonzero(alone)]
