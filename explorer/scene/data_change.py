"""The difference between two data sets, so that undo need not keep a table per step."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Array, Ints
from explorer.core.dataset import Dataset

_NO_ROWS = np.empty(0, dtype=np.intp)


def _arrays(data: Dataset) -> list[Array]:
    return [data.labels, data.row_numbers, data.held_out, *(c.values for c in data.columns)]


def _layout(data: Dataset) -> list[tuple[str, str]]:
    return [(column.name, column.kind) for column in data.columns]


@dataclass(frozen=True, eq=False)
class Patch:
    """Turns one data set into another. Rows are matched by their numbers."""

    frame: Dataset  # the target without rows, or whole if it has other columns than the base
    dropped: Ints  # rows of the base that the target lacks
    restored: Ints  # rows of the target that the base lacks
    cells: list[tuple[Ints, Array]] | None  # per array, rows of the target and their values

    def apply(self, base: Dataset) -> Dataset:
        if self.cells is None:
            return self.frame
        size = len(base) - len(self.dropped) + len(self.restored)
        kept = np.delete(np.arange(size), self.restored)
        arrays = []
        for old, (rows, values) in zip(_arrays(base), self.cells, strict=True):
            new = old
            if len(rows) or len(self.dropped):
                new = np.empty(size, dtype=values.dtype)
                new[kept] = np.delete(old, self.dropped)
                new[rows] = values
            arrays.append(new)
        labels, row_numbers, held_out, *cells = arrays
        columns = tuple(
            replace(column, values=values)
            for column, values in zip(self.frame.columns, cells, strict=True)
        )
        return replace(
            self.frame, columns=columns, labels=labels, row_numbers=row_numbers, held_out=held_out
        )


def difference(base: Dataset, target: Dataset) -> Patch:
    if _layout(base) != _layout(target):
        return Patch(target, _NO_ROWS, _NO_ROWS, None)
    stays = np.isin(base.row_numbers, target.row_numbers, assume_unique=True)
    kept = np.isin(target.row_numbers, base.row_numbers, assume_unique=True)
    cells: list[tuple[Ints, Array]] = []
    for old, new in zip(_arrays(base), _arrays(target), strict=True):
        changed = ~kept
        if old is not new:
            before, after = old[stays], new[kept]
            changed[kept] = (before != after) & ((before == before) | (after == after))  # NaN
        rows = np.flatnonzero(changed)
        cells.append((rows, new[rows]))
    return Patch(target.take(_NO_ROWS), np.flatnonzero(~stays), np.flatnonzero(~kept), cells)
