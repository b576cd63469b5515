"""Finds the two columns that tell most about the target.

Rating every pair with kNN would be too slow, so the pairs are first compared on a coarse grid,
and kNN rates the most promising. The generated script repeats these steps (`script/best_pair.py`).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints, Matrix
from explorer.core.dataset import Column
from explorer.core.targets import Quantity, target_of
from explorer.learn.vectors.encoding import median_of

MOST_ROWS = 400
ROW_BITS = 511  # enough for a place among MOST_ROWS
MOST_COLUMNS = 100
RATED_PAIRS = 16
NEIGHBOURS = 5
BINS = 4
# The accuracy that a column is marked down by, times the chance that two rows share its value.
REPEAT_PENALTY = 0.15


@dataclass(frozen=True)
class RatedPair:
    columns: tuple[int, int]  # ascending places among the columns
    # Of the rows that ranked the pairs, so the best pair's is too high. For a quantity it is R².
    accuracy: float
    penalty: float  # for values that repeat, which pile the points up in lines


def sample_rows(rows: Ints, labels: Array) -> Ints:
    """At most MOST_ROWS of `rows`, evenly spaced in order of label. `labels` is of all rows."""
    by_class = rows[np.argsort(labels[rows], kind="stable")]
    count = min(len(rows), MOST_ROWS)
    return np.sort(by_class[np.arange(count) * len(rows) // max(count, 1)])


def rated_pairs(columns: Sequence[Floats], labels: Array, rows: Ints) -> list[RatedPair]:
    """The most promising pairs, the best first, judged by `rows` alone.

    `columns` and `labels` have an entry for every row of the table. NaN is a missing value.
    """
    rows = sample_rows(rows, labels)
    table = np.column_stack([column[rows] for column in columns])
    for column in np.flatnonzero(np.isnan(table).any(axis=0)):
        table[np.isnan(table[:, column]), column] = median_of(table[:, column])
    members = _members(labels[rows])
    apart = _separation(table, members)
    kept = np.sort(np.argsort(-apart, kind="stable")[:MOST_COLUMNS])
    table, apart = table[:, kept], apart[kept]
    repeats = [np.sum(np.unique(each, return_counts=True)[1] ** 2) for each in table.T]
    penalties = REPEAT_PENALTY * np.array(repeats) / len(rows) ** 2
    firsts, seconds = np.triu_indices(len(kept), 1)
    promise = _grid_accuracy(table, members)[firsts, seconds]
    promise -= np.maximum(penalties[firsts], penalties[seconds])
    pairs = []
    scratch = np.empty((2, len(rows), len(rows)), np.float32)  # new memory costs more than the sums
    # Of pairs that tie, here or below, the one whose class means lie further apart comes first.
    for place in np.lexsort((-apart[firsts] - apart[seconds], -promise.round(9)))[:RATED_PAIRS]:
        both = [firsts[place], seconds[place]]
        accuracy = _knn_accuracy(table[:, both], members, scratch)
        first, second = kept[both].tolist()
        pairs.append(RatedPair((first, second), accuracy, float(penalties[both].max())))
    return sorted(pairs, key=lambda pair: -round(pair.accuracy - pair.penalty, 9))


def _members(labels: Array) -> Array:
    """Whether each row is in each class, (rows, classes); or a quantity's z-scores, (rows, 1)."""
    if isinstance(target_of(labels), Quantity):
        return _z_scores(labels[:, None])
    return np.asarray(labels[:, None] == np.unique(labels))


def _z_scores(table: Floats) -> Floats:
    deviations = table.std(axis=0)
    varies = (np.ptp(table, axis=0) > 0) & (deviations > 0)
    return np.asarray((table - table.mean(axis=0)) / np.where(varies, deviations, np.inf))


def _separation(table: Floats, members: Array) -> Floats:
    """Per column, how far apart the classes' means lie, or how it correlates with a quantity."""
    sums = members.T @ _z_scores(table)
    return np.asarray(
        (sums**2 / np.maximum((members**2).sum(axis=0), 1)[:, None]).sum(axis=0).round(6)
    )


def _grid_accuracy(table: Floats, members: Array) -> Floats:
    """Per pair of columns, the chance that a row has the class of a random row in its cell.

    For a quantity, the same sum is the share of its variance that the cells' means explain.
    """
    edges = np.quantile(table, np.arange(1, BINS) / BINS, axis=0)
    bins = (table > edges[:, None]).sum(axis=0)
    in_bin = (bins[:, :, None] == np.arange(BINS)).reshape(len(table), -1).astype(float)
    squares = sum(
        (in_bin[each != 0].T * each[each != 0] @ in_bin[each != 0]) ** 2 for each in members.T
    )
    right = squares / np.maximum(in_bin.T @ in_bin, 1)
    width = table.shape[1]
    return np.asarray(right.reshape(width, BINS, width, BINS).sum(axis=(1, 3)) / len(table))


def _knn_accuracy(points: Floats, members: Array, scratch: Array) -> float:
    """The leave-one-out accuracy or R² of kNN: its mean on the raw values and on z-scores.

    `scratch` is float32 of shape (2, rows, rows), and is overwritten.
    """
    count, k = len(points), min(NEIGHBOURS, max(1, len(points) - 1))
    raw = (points - points.mean(axis=0)) / (np.ptp(points, axis=0).max() or 1)
    right = []
    for scaled in (raw, _z_scores(points)):
        axes = scaled.T.astype(np.float32, order="C")
        np.subtract(axes[:, :, None], axes[:, None], out=scratch)
        across, up = np.square(scratch, out=scratch)
        squares = np.add(across, up, out=across)
        np.fill_diagonal(squares, np.inf)
        # Floats from 0 up sort as their bits do. With the row in the last bits, one quick
        # partition finds the neighbours, and of equally near rows takes the earlier.
        keys = squares.view(np.int32)
        keys &= ~ROW_BITS
        keys |= np.arange(count, dtype=np.int32)
        keys.partition(k - 1, axis=1)
        votes = members[keys[:, :k] & ROW_BITS].sum(axis=1)
        if members.dtype == bool:
            right.append(members[np.arange(count), votes.argmax(axis=1)])
        else:
            right.append(1 - (members - votes / k) ** 2)
    return float(np.mean(right))


def typical_coordinate(column: Column, rows: Ints | Bools) -> float:
    """Of those rows, the median, or the index of the most frequent category."""
    own = column.coordinates[rows]
    if column.kind == "number":
        return median_of(own)
    return float(np.bincount(own[~np.isnan(own)].astype(np.intp), minlength=1).argmax())


class FilledPair:
    """The encoding that takes two columns: gaps are filled from `rows`, and categories one-hot.

    Its inputs are rows of the table.
    """

    def __init__(self, columns: Sequence[Column], rows: Ints) -> None:
        self._columns = [(column, typical_coordinate(column, rows)) for column in columns]

    def transform(self, inputs: Array) -> Matrix:
        blocks = []
        for column, typical in self._columns:
            own = np.nan_to_num(column.coordinates[inputs], nan=typical)[:, None]
            blocks.append(own == np.arange(len(column.categories)) if column.categories else own)
        return np.hstack(blocks, dtype=float)


class PairChooser:
    """Chooses the best pair for any rows of one table, and remembers its answers."""

    def __init__(self, columns: Sequence[Column], labels: Array) -> None:
        self._columns, self._labels = {column.name: column for column in columns}, labels
        self._chosen: dict[bytes, tuple[str, str]] = {}

    def best(self, rows: Ints) -> tuple[str, str]:
        """The names of the two columns, in the table's order."""
        sample, names = sample_rows(rows, self._labels), list(self._columns)
        if (key := sample.tobytes()) not in self._chosen:
            places = [column.coordinates for column in self._columns.values()]
            x, y = rated_pairs(places, self._labels, sample)[0].columns
            self._chosen[key] = names[x], names[y]
        return self._chosen[key]

    def encoding(self, whole: int, pair: tuple[str, str], rows: Ints) -> FilledPair:
        """The best pair of a fold's `rows`. All the `whole` training rows get `pair` instead."""
        names = pair if len(rows) == whole else self.best(rows)
        return FilledPair([self._columns[name] for name in names], rows)
