"""Nested cross-validation: scores a choice on rows that took no part in it.

The best of many cross-validated scores is partly luck. So each fold makes the choice again from
its training rows alone, and its test rows score the result.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import Progress, at_start, unwatched
from explorer.core.settings import Validation
from explorer.core.targets import Target
from explorer.learn.evaluation.curves import grid_scores, sweep
from explorer.learn.evaluation.folds import Fold, each_fold, fewest_training_rows, fold_hint
from explorer.learn.learner import Learner
from explorer.learn.ranges import CountRange
from explorer.learn.vectors.encoding import Examples


@dataclass(frozen=True)
class NestedScore:
    target: Target
    score: float
    folds: str  # as a sentence names them: "each fold", or "each of 5 folds" if not the user's

    def sentence(self, chosen: str) -> str:
        """The error on new rows, and why it is not the least one. `chosen` is such as "k"."""
        return expectation(chosen, self.target.error_text(self.score), self.folds)


def expectation(chosen: str, error: str = "…", folds: str = "each fold") -> str:
    """The sentence on a nested score; by default, on one that is still being worked out."""
    return (
        f"When {folds} chooses its own {chosen}, the error is {error}. That is the fair estimate, "
        "because the lowest of many errors is partly luck."
    )


def nested_score(
    examples: Examples,
    choose: Callable[[Fold, Validation, Progress], Learner],
    validation: Validation,
    progress: Progress = unwatched,
) -> NestedScore | None:
    """The cross-validated score of the settings that `choose` gives for each fold.

    `choose` may look at the fold's training rows alone, and gets the way to split them again.
    Five folds replace leave-one-out, which would repeat the whole search for every row.
    None if the rows cannot be split, or if `choose` or a fit raises InputError.
    """
    used, five = validation, replace(validation, folds=5)
    if validation.folds == "loo" and not fold_hint(examples, five):
        used = five
    if fold_hint(examples, used):
        return None
    right = []
    try:
        for fold, part in each_fold(examples, used, progress):
            too_few = fold_hint(examples.take(fold.train), used)
            settings = choose(fold, replace(used, folds="loo") if too_few else used, part)
            predicted = settings.fit(fold.rows).predict(fold.test_vectors, at_start(part))
            right.append(examples.target.row_scores(predicted, examples.labels[fold.test]))
    except InputError:
        return None
    folds = "each fold" if used is validation else f"each of {used.folds} folds"
    return NestedScore(examples.target, float(np.concatenate(right).mean()), folds)


def nested_sweep(
    examples: Examples,
    settings: Learner,
    label: str,
    values: Sequence[float],
    validation: Validation,
    progress: Progress = unwatched,
) -> NestedScore | None:
    """The score of taking the best of the ascending `values`, by the rule of `Curve.best`."""
    examples = settings.to_score(examples)

    def choose(fold: Fold, inner: Validation, progress: Progress) -> Learner:
        rows, tried = _training_part(examples, fold), values
        if isinstance(settings.swept(label).values, CountRange):  # no more than there are rows
            most = fewest_training_rows(rows, inner)
            tried = [value for value in values if value <= most] or values[:1]
        curve = sweep(rows, settings, label, inner, progress, tried)
        if curve.best is None:
            raise InputError(curve.hint)
        return settings.at(label, curve.best)

    return nested_score(examples, choose, validation, progress)


def nested_grid(
    examples: Examples, settings: Learner, validation: Validation, progress: Progress = unwatched
) -> NestedScore | None:
    """The score of taking the best cell of `grid_scores`."""
    examples = settings.to_score(examples)

    def choose(fold: Fold, inner: Validation, progress: Progress) -> Learner:
        grid = grid_scores(_training_part(examples, fold), settings, inner, progress)
        if grid.best is None:
            raise InputError(grid.hint)
        return settings.at(grid.labels[0], grid.best[0]).at(grid.labels[1], grid.best[1])

    return nested_score(examples, choose, validation, progress)


def _training_part(examples: Examples, fold: Fold) -> Examples:
    """The fold's training rows. Where only a sample is scored, that stays so."""
    part = examples.take(fold.train)
    if examples.scored is None:
        return part
    return replace(part, scored=np.flatnonzero(np.isin(fold.train, examples.scored)))
