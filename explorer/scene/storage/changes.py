"""A `DataChange` as JSON and back: the entry `data_change` in docs/lessons.md."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from explorer.core.dataset import Dataset
from explorer.core.errors import InputError
from explorer.scene.data_change import DataChange, difference, same_layout
from explorer.scene.storage.data import Json, convert, decode_data, encode_data


@dataclass
class _StoredChange:
    rows: dict[str, Any]  # a data set of the new and altered rows, each in full
    removed: list[int] = field(default_factory=list)  # row numbers


def encode_change(base: Dataset, data: Dataset, most_values: float = np.inf) -> Json | None:
    """`data` as a change to `base`, or None if it should be stored whole.

    That is when no row stays the same, or the changed rows hold more than `most_values` values.
    """
    change = difference(base, data)
    numbers = change.changed_rows()
    if len(numbers) == len(data) or len(numbers) * len(data.columns) > most_values:
        return None
    rows = data.take(np.searchsorted(data.row_numbers, numbers))
    return {"removed": change.removed.tolist(), "rows": encode_data(rows)}


def changed_data(base: Dataset, entry: object) -> Dataset:
    """`base` with a stored change applied. Raises InputError if the change does not fit it."""
    stored = convert(entry, _StoredChange, "data_change")
    rows = decode_data(stored.rows)
    if not same_layout(rows, base):
        raise InputError("data_change has other columns than the data that it changes.")
    if not set(stored.removed) <= set(base.row_numbers.tolist()):
        raise InputError("data_change removes a row that is not there.")
    replaced = np.array([*stored.removed, *rows.row_numbers], dtype=np.int64)
    data = DataChange(replaced, rows).apply(base)
    if data.target.task == "classify" and np.any(data.labels >= len(data.classes)):
        raise InputError("data_change leaves a row that names no class.")
    return data
