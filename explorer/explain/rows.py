"""A row of the table, explained by the model whose prediction the scores count for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.settings import Validation
from explorer.core.wording import listed
from explorer.explain.explanation import Explanation, explain
from explorer.learn.evaluation.folds import fold_hint, fold_of_each_row
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.pairs import refit_on_pair
from explorer.scene.stages.problem import Problem
from explorer.scene.stages.shown_fold import ShownFold, shown_fold


@dataclass(frozen=True, eq=False)
class ExplainedRow:
    """Why a row gets its prediction from each of a scene's models."""

    explanations: tuple[Explanation, ...]
    fold: ShownFold | None  # the fold that tests it; None for a row that no model learns from


def explain_row(
    fits: Sequence[Fit], validation: Validation, number: int, progress: Progress = unwatched
) -> ExplainedRow:
    """Explain the row with this number by models that did not learn from it.

    For a training row, those are the models of the other folds, and its values are filled and
    normalized as they were in that fold. For a held-out or unlabelled row, they are `fits`.

    Raises:
        InputError: There is no such row, it is left out, or the rows cannot be dealt into folds.
    """
    problem, fold = fits[0].problem, None
    row, whole = _usable_row(problem, number), problem
    if row in problem.train:
        if hint := fold_hint(problem.examples, validation):
            raise InputError(hint)
        folds = fold_of_each_row(problem.examples, validation)
        index = int(folds[np.searchsorted(problem.train, row)])
        fold = shown_fold(fits, validation, folds, index, portion(progress, 0, 2))
        fits, problem = fold.fits, fold.fits[0].problem
        row = _usable_row(problem, number)
        fold = replace(fold, probe=problem.probe_on(row))
        how = (
            f"is in fold {index + 1:,} of {fold.count:,}. This is the prediction that "
            "cross-validation counts: the model learnt from the other folds, and never saw the row."
        )
    elif row in problem.test:
        how = "is held out, so the model never saw it."
        if pair := problem.test_pair:
            fits = [refit_on_pair(fit, pair, portion(progress, 0, 2)) for fit in fits]
            problem = fits[0].problem
    else:
        how = f"has no {problem.target.noun}, so the model did not learn from it."
    if whole.features.chooses_pair and problem.names != whole.names:
        how += f" Its training rows choose {listed(problem.names)} as their best pair."
    label, target = problem.labels[row], problem.target
    whose = f", of {target.noun} {target.value_text(label)}," if target.known(label) else ""
    explained = (explain(fit, problem.probe_on(row), portion(progress, 1, 2)) for fit in fits)
    note = f"Row {number}{whose} {how}"
    return ExplainedRow(tuple(replace(why, notes=(note, *why.notes)) for why in explained), fold)


def _usable_row(problem: Problem, number: int) -> int:
    """The index in the data of the row with this number."""
    numbers = problem.data.row_numbers
    found = np.flatnonzero(numbers == number)
    if not len(found):
        span = f": the rows run from {numbers.min()} to {numbers.max()}" if len(numbers) else ""
        raise InputError(f"There is no row {number}{span}.")
    if not problem.usable[found[0]] or not problem.names:
        raise InputError(
            f"Row {number} is left out for its missing values, so it has no prediction."
        )
    return int(found[0])
