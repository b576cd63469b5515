"""The results of cross-validation, for one model or for many on the same folds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.core.arrays import Array, Floats, Ints
from explorer.core.errors import InputError, Remedy
from explorer.core.settings import Validation
from explorer.learn.vectors.encoding import Examples


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Where the rows cannot be cross-validated, `hint` says why and the rest is empty."""

    predictions: Array | None = None  # a label per example; unknown outside a sample
    score: float | None = None  # the mean of the target's `row_scores` over all rows
    spread: float | None = None  # see `spread_over_folds`
    hint: str = ""
    remedy: Remedy | None = None  # for what `hint` tells of
    ties_met: bool = False  # some row had rivals at the k-th distance
    votes_tied: bool = False  # some row's vote was tied
    notes: tuple[str, ...] = ()
    class_scores: Floats | None = (
        None  # of two classes: per example, its fold's score for the later
    )


@dataclass(frozen=True, eq=False)
class SettingScores:
    """One entry per setting. `train` is the score of a fit to all the rows."""

    train: Floats
    validation: Floats | None = None
    spread: Floats | None = None
    hint: str = ""
    refusals: Mapping[int, InputError] = field(default_factory=dict)  # by setting; those are NaN


def _tested(right: Floats, tests: list[Ints]) -> Floats:
    """Without the rows that a sample passes over. No folds are listed where one fit served all."""
    return right[..., np.sort(np.concatenate(tests))] if tests else right


def spread_over_folds(right: Floats, tests: list[Ints], validation: Validation) -> Floats:
    """The standard deviation of the folds' scores, for `right` of shape (..., rows).

    A fold of one row scores 0 or 1, so under leave-one-out it is the standard error instead.
    """
    if validation.folds == "loo":
        right = _tested(right, tests)
        return np.asarray(right.std(axis=-1) / np.sqrt(right.shape[-1]))
    return np.asarray(np.std([right[..., rows].mean(axis=-1) for rows in tests], axis=0))


def failed_fold_hint(error: InputError) -> str:
    return f"A training fold cannot be fitted. {error}"


def with_validation(
    scored: SettingScores, right: Floats, tests: list[Ints], validation: Validation
) -> SettingScores:
    """`scored` with the cross-validated scores, from row scores of shape (settings, rows)."""
    spread = spread_over_folds(right, tests, validation)
    return replace(scored, validation=_tested(right, tests).mean(axis=1), spread=spread)


def from_predictions(
    predictions: Array,
    examples: Examples,
    tests: list[Ints],
    validation: Validation,
    class_scores: Floats | None = None,
) -> CrossValidation:
    """The result, given each row's cross-validated prediction and the test rows of each fold.

    `class_scores` has NaN where a model gave none.
    """
    right = examples.target.row_scores(predictions, examples.labels)
    spread = float(spread_over_folds(right, tests, validation))
    if class_scores is not None and np.isnan(_tested(class_scores, tests)).any():
        class_scores = None
    score = float(_tested(right, tests).mean())
    return CrossValidation(predictions, score, spread, class_scores=class_scores)
