"""Compares data sets, and keeps one as a change to another.

Undo steps, lesson steps, hand-ins and the autosave of a large table all use a `DataChange`, so
that none of them repeats a table. Rows are matched by their row numbers.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.core.arrays import Array, Bools, Ints
from explorer.core.dataset import Dataset


def row_arrays(data: Dataset) -> list[Array]:
    """Every array with an entry per row: labels, row numbers, test marks, then the columns."""
    return [data.labels, data.row_numbers, data.held_out, *(c.values for c in data.columns)]


def with_row_arrays(data: Dataset, arrays: Sequence[Array]) -> Dataset:
    """`data` with its rows replaced by `arrays`, which are in the order of `row_arrays`."""
    labels, numbers, held_out, *cells = arrays
    columns = tuple(replace(c, values=v) for c, v in zip(data.columns, cells, strict=True))
    return replace(data, columns=columns, labels=labels, row_numbers=numbers, held_out=held_out)


def column_layout(data: Dataset) -> list[tuple[str, str]]:
    """The name and the kind of each column, in order."""
    return [(column.name, column.kind) for column in data.columns]


def same_layout(first: Dataset, second: Dataset) -> bool:
    """Whether they have the same columns and the same kind of target."""
    return first.target.task == second.target.task and column_layout(first) == column_layout(second)


def _differ(before: Array, after: Array) -> Bools:
    """Per entry, whether it changed. Two missing numbers (NaN) count as equal."""
    return np.asarray((before != after) & ((before == before) | (after == after)))


def same_rows(first: Dataset, second: Dataset) -> bool:
    """Whether the values, labels and test rows are equal. Names and colours may differ."""
    return first is second or (
        len(first) == len(second)
        and same_layout(first, second)
        and not any(map(np.any, map(_differ, row_arrays(first), row_arrays(second))))
    )


def same_data(first: Dataset, second: Dataset) -> bool:
    """Whether the rows are the same, and so are the name, the classes and the notices."""
    described = [(data.name, data.label, data.classes, data.notices) for data in (first, second)]
    return described[0] == described[1] and same_rows(first, second)


@dataclass(frozen=True, eq=False)
class DataChange:
    """What turns a base data set into another. It holds only the rows and cells that differ.

    Attributes:
        removed: The numbers of the base's rows to take out.
        added: The rows to put in. It also gives the result its name, classes and notices.
        cells: By index into `row_arrays`, the numbers of the rows to alter and their new values.
    """

    removed: Ints
    added: Dataset
    cells: Mapping[int, tuple[Ints, Array]] = field(default_factory=dict)

    def changed_rows(self) -> Ints:
        """The numbers of the rows that are added or altered, ascending."""
        altered = (numbers for numbers, _ in self.cells.values())
        return np.unique(np.concatenate([self.added.row_numbers, *altered]))

    def apply(self, base: Dataset) -> Dataset:
        """The changed data set. It shares with `base` each array that stays the same."""
        kept = base.take(~np.isin(base.row_numbers, self.removed)) if len(self.removed) else base
        if not len(kept):
            return self.added
        arrays = row_arrays(kept)
        for index, (numbers, values) in self.cells.items():
            arrays[index] = arrays[index].copy()
            arrays[index][np.searchsorted(kept.row_numbers, numbers)] = values
        if len(self.added):
            places = np.searchsorted(kept.row_numbers, self.added.row_numbers)
            pairs = zip(arrays, row_arrays(self.added), strict=True)
            arrays = [np.insert(old, places, new) for old, new in pairs]
        return with_row_arrays(self.added, arrays)


def difference(base: Dataset, target: Dataset) -> DataChange:
    """The change that turns `base` into `target`. If their columns differ, every row is new."""
    if not same_layout(base, target):
        return DataChange(base.row_numbers, target)
    stays = np.isin(base.row_numbers, target.row_numbers, assume_unique=True)
    kept = np.isin(target.row_numbers, base.row_numbers, assume_unique=True)
    aligned = np.array_equal(stays, kept)  # then an array that both share has no changes
    kept_rows, cells = np.flatnonzero(kept), {}
    for index, (old, new) in enumerate(zip(row_arrays(base), row_arrays(target), strict=True)):
        if aligned and old is new:
            continue
        if len(rows := kept_rows[_differ(old[stays], new[kept])]):
            cells[index] = target.row_numbers[rows], new[rows]
    return DataChange(base.row_numbers[~stays], target.take(np.flatnonzero(~kept)), cells)
