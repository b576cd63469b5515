"""The gallery of the most telling pairs of columns, and what choosing one does to the scores."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Array, Floats, Ints
from explorer.core.dataset import Column, Dataset
from explorer.core.errors import InputError
from explorer.core.progress import Progress
from explorer.core.settings import Validation
from explorer.core.wording import listed
from explorer.learn.evaluation.cross_validation import cross_validate
from explorer.learn.evaluation.folds import splits
from explorer.learn.vectors.best_pair import REPEAT_PENALTY, FilledPair, rated_pairs, sample_rows
from explorer.scene.features import input_names, pair_candidates
from explorer.scene.stages.fit import Fit, fit_problem


@dataclass(frozen=True, eq=False)
class Pair:
    x: str
    y: str
    accuracy: float | None  # or a quantity's R², on the rows that ranked it; None if all are alike
    few_values: bool  # it was clearly marked down for values that repeat
    positions: Floats  # of a sample of the rows
    labels: Array  # as in the data set


def ranked_pairs(data: Dataset) -> list[Pair]:
    """The most promising pairs of `pair_candidates`, the best first. Test rows have no say."""
    names, rows = pair_candidates(data), np.flatnonzero(~data.held_out)
    if len(names) < 2 or not len(rows):
        raise InputError("There are no two columns with values to compare.")
    columns, labelled = data.select(names), rows[data.labelled[rows]]
    is_ranked = len(np.unique(data.labels[labelled])) > 1
    shown = sample_rows(rows, data.labels)
    values = [column.coordinates for column in columns]
    pairs = []
    for rated in rated_pairs(values, data.labels, labelled if is_ranked else rows):
        x, y = (columns[place] for place in rated.columns)
        positions = np.column_stack([_spread_out(x, shown), _spread_out(y, shown)])
        present = ~np.isnan(positions).any(axis=1)
        accuracy = rated.accuracy if is_ranked else None
        few_values = rated.penalty > REPEAT_PENALTY / 4
        labels = data.labels[shown[present]]
        pairs.append(Pair(x.name, y.name, accuracy, few_values, positions[present], labels))
    return pairs


def _spread_out(column: Column, rows: Ints) -> Floats:
    """In a small picture the rows of one category are scattered a little, so that all show."""
    random = np.random.default_rng(list(column.name.encode()))
    return column.coordinates[rows] + random.uniform(-0.3, 0.3, len(rows)) * bool(column.categories)


def own_pairs_note(fit: Fit, validation: Validation, progress: Progress) -> tuple[str, ...]:
    """Why the cross-validated score is not that of the plotted pair, if a fold chose another."""
    problem, plotted = fit.problem, fit.problem.features.inputs
    if not problem.features.chooses_pair:
        return ()
    folds = splits(problem.examples, validation)
    own = [set(problem.pair_chooser.best(problem.train[train])) for train, _ in folds]
    if not (others := sum(pair != set(plotted) for pair in own)):
        return ()
    note = (
        f"Each fold chooses its own pair of columns, and {others:,} of {len(own):,} chose another."
    )
    kept = cross_validate(problem.examples_as_plotted, fit.settings, validation, progress).score
    if kept is not None:
        note += (
            f" Keeping {listed(plotted)} in every fold gives {problem.target.score_text(kept)}, "
            "which tends to be too good, because the rows that score the pair also chose it."
        )
    return (note,)


def refit_on_pair(fit: Fit, pair: tuple[str, str], progress: Progress) -> Fit:
    """The same settings and rows, with two other columns in place of the plotted ones."""
    problem = fit.problem
    columns = problem.data.select(pair)
    names = input_names(problem.data, replace(problem.features, x=pair[0], y=pair[1]))
    vectors = FilledPair(columns, problem.train).transform(np.arange(len(problem.data)))
    other = replace(problem, vectors=vectors, names=names)
    return fit_problem(other, fit.settings, fit.seed, progress)
