"""One data set as a change to another, so that a lesson need not repeat a table."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from explorer.core.arrays import Array
from explorer.core.dataset import Dataset
from explorer.core.errors import InputError
from explorer.scene.storage.file import Json, convert, decode_data, encode_data


@dataclass
class _StoredChange:
    rows: dict[str, Any]  # a data set of the new and altered rows alone
    removed: list[int] = field(default_factory=list)  # row numbers


def column_layout(data: Dataset) -> list[tuple[str, str]]:
    return [(column.name, column.kind) for column in data.columns]


def _arrays(data: Dataset) -> list[Array]:
    return [data.labels, data.row_numbers, data.held_out, *(c.values for c in data.columns)]


def _differ(before: Array, after: Array) -> Array:
    return np.asarray((before != after) & ((before == before) | (after == after)))  # NaN


def same_rows(first: Dataset, second: Dataset) -> bool:
    """Whether the values, labels and test rows are equal; the classes' looks may differ."""
    return first is second or (
        len(first) == len(second)
        and column_layout(first) == column_layout(second)
        and not any(map(np.any, map(_differ, _arrays(first), _arrays(second))))
    )


def same_data(first: Dataset, second: Dataset) -> bool:
    described = [(data.name, data.label, data.classes, data.notices) for data in (first, second)]
    return described[0] == described[1] and same_rows(first, second)


def encode_change(base: Dataset, data: Dataset, most_values: float = np.inf) -> Json | None:
    """None where the two have no row in common, or the change is larger than `most_values`."""
    if column_layout(base) != column_layout(data):
        return None
    stays = np.isin(base.row_numbers, data.row_numbers)
    kept = np.isin(data.row_numbers, base.row_numbers)
    changed = ~kept
    for before, after in zip(_arrays(base), _arrays(data), strict=True):
        changed[kept] |= _differ(before[stays], after[kept])
    if changed.all() or changed.sum() * len(data.columns) > most_values:
        return None
    return {"removed": base.row_numbers[~stays].tolist(), "rows": encode_data(data.take(changed))}


def changed_data(base: Dataset, entry: object) -> Dataset:
    """Rows are matched by their numbers. The name and the classes are those of the change."""
    stored = convert(entry, _StoredChange, "data_change")
    rows = decode_data(stored.rows)
    if column_layout(rows) != column_layout(base):
        raise InputError("data_change has other columns than the data that it changes.")
    if not set(stored.removed) <= set(base.row_numbers.tolist()):
        raise InputError("data_change removes a row that is not there.")
    rest = base.take(~np.isin(base.row_numbers, [*stored.removed, *rows.row_numbers.tolist()]))
    if np.any(rest.labels >= len(rows.classes)):
        raise InputError("data_change leaves a row that names no class.")
    labels, numbers, held_out, *cells = map(np.append, _arrays(rest), _arrays(rows))
    columns = tuple(replace(c, values=v) for c, v in zip(rows.columns, cells, strict=True))
    joined = replace(rows, columns=columns, labels=labels, row_numbers=numbers, held_out=held_out)
    return joined.take(np.argsort(numbers))
