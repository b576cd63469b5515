"""Which two columns tell the classes apart best."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.dataset import UNLABELLED, Column, Dataset
from explorer.core.progress import Progress, unwatched
from explorer.core.settings import Validation
from explorer.learn.evaluation.cross_validation import cross_validate
from explorer.learn.evaluation.folds import stratified_sample
from explorer.learn.registry import default_learner
from explorer.learn.vectors.encoding import Examples
from explorer.learn.vectors.space import learn_space

MOST_COLUMNS = 30
MOST_ROWS = 400


@dataclass(frozen=True, eq=False)
class Pair:
    x: str
    y: str
    accuracy: (
        float | None
    )  # of the default classifier on z-scores, leaving one out; None without two classes
    positions: Floats  # of a sample of the rows
    labels: Ints  # indices into the data set's classes, or UNLABELLED


def ranked_pairs(data: Dataset, progress: Progress = unwatched) -> list[Pair]:
    """The best first. Test rows have no say. Of a wide table, only the likeliest columns pair."""
    rows: Ints = np.flatnonzero(~data.held_out)
    rows = stratified_sample(rows, data.labels + 1, MOST_ROWS, 0) if len(rows) else rows
    sample = data.take(rows)
    columns = sample.select(sample.names("number"))
    likeliest = sorted(columns, key=lambda column: -_separation(column, sample.labels))
    columns = [column for column in columns if column in likeliest[:MOST_COLUMNS]]
    candidates = list(combinations(columns, 2))
    pairs = []
    for done, (x, y) in enumerate(candidates):
        progress(done / len(candidates))
        present = ~(x.missing() | y.missing())
        positions, labels = np.column_stack([x.values, y.values])[present], sample.labels[present]
        pairs.append(Pair(x.name, y.name, _accuracy(data, positions, labels), positions, labels))
    return sorted(pairs, key=lambda pair: -(pair.accuracy or 0))


def _separation(column: Column, labels: Ints) -> float:
    """The share of the variance that lies between the classes."""
    known = ~column.missing() & (labels != UNLABELLED)
    values, labels = column.values[known], labels[known]
    if not len(values) or not values.var():
        return 0.0
    means = np.bincount(labels, values) / np.maximum(np.bincount(labels), 1)
    return float(means[labels].var() / values.var())


def _accuracy(data: Dataset, positions: Floats, labels: Ints) -> float | None:
    points, labels = positions[labels != UNLABELLED], labels[labels != UNLABELLED]
    if len(np.unique(labels)) < 2:
        return None
    points = learn_space(points, "zscore").transform(points)
    examples = Examples(points, labels, tuple(style.name for style in data.classes))
    return cross_validate(examples, default_learner(), Validation("loo")).accuracy
