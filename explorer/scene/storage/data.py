"""A data set as JSON and back, with the checks that all stored values go through."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, TypeVar

import msgspec
import numpy as np

from explorer.core.arrays import Array
from explorer.core.classes import MARKERS, MAX_CLASSES, ClassStyle
from explorer.core.dataset import LARGEST_VALUE, UNLABELLED, Column, Dataset, Kind, strings
from explorer.core.errors import InputError, Notice
from explorer.core.targets import Task

T = TypeVar("T")
Json = dict[str, Any]


@dataclass
class _StoredColumn:
    name: str
    kind: Kind
    values: list[Any]


@dataclass
class _StoredData:
    name: str
    label: str | None
    classes: tuple[ClassStyle, ...]
    columns: list[_StoredColumn]
    labels: list[Any]
    row_numbers: list[int]
    held_out: list[int]  # row numbers
    notices: tuple[Notice, ...] = ()
    task: Task = "classify"


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise InputError(otherwise)


def convert(value: object, kind: type[T], name: str) -> T:
    """JSON values as `kind`, refusing wrong types and misspelt keys."""
    if is_dataclass(kind) and isinstance(value, dict):
        unknown = sorted(value.keys() - {field.name for field in fields(kind)})
        require(not unknown, f"{name} has an unknown entry, {''.join(unknown[:1])!r}.")
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{name}: {str(error).rstrip('.')}.") from None


def encode_data(data: Dataset, encode: Callable[[Array], Any] = np.ndarray.tolist) -> Json:
    return {
        "name": data.name,
        "label": data.label,
        "classes": data.classes,
        "columns": [_StoredColumn(c.name, c.kind, encode(c.values)) for c in data.columns],
        "labels": encode(data.labels),
        "row_numbers": encode(data.row_numbers),
        "held_out": encode(data.row_numbers[data.held_out]),
        "notices": data.notices,
        "task": data.target.task,
    }


def _decode_column(stored: _StoredColumn) -> Column:
    where = f"column {stored.name!r}"
    if stored.kind != "number":
        return Column(stored.name, stored.kind, strings(convert(stored.values, list[str], where)))
    values = np.array(convert(stored.values, list[float | None], where), dtype=float)
    require(not np.any(np.abs(values) > LARGEST_VALUE), f"{where} has a value that is too large.")
    return Column(stored.name, "number", values)


def _decode_labels(stored: _StoredData) -> Array:
    if stored.task == "regress":
        require(stored.label and not stored.classes, "a quantity has a name and no classes.")
        return _decode_column(_StoredColumn(stored.label or "", "number", stored.labels)).values
    labels, allowed = (
        convert(stored.labels, list[int], "labels"),
        range(UNLABELLED, len(stored.classes)),
    )
    require(all(label in allowed for label in set(labels)), "a row names no class.")
    return np.array(labels, dtype=np.intp)


def decode_data(entry: object) -> Dataset:
    stored = convert(entry, _StoredData, "data")
    columns = tuple(map(_decode_column, stored.columns))
    sizes = {len(stored.labels), len(stored.row_numbers), *(len(c.values) for c in columns)}
    require(len(sizes) == 1, "the columns differ in length.")
    names = [stored.label, *(column.name for column in columns)]
    require(len(set(names)) == len(names), "two columns share a name.")
    class_names = {style.name for style in stored.classes} - {""}
    require(len(class_names) == len(stored.classes), "class names are blank or repeated.")
    require(len(class_names) <= MAX_CLASSES, f"the limit is {MAX_CLASSES} classes.")
    for style in stored.classes:
        known = re.fullmatch("#[0-9a-fA-F]{6}", style.colour) and style.marker in MARKERS
        require(known, f"class {style.name!r} has an unknown colour or marker.")
    bounded = all(0 < number < 2**62 for number in stored.row_numbers + stored.held_out)
    require(bounded and np.all(np.diff(stored.row_numbers) > 0), "row numbers are out of order.")
    numbers = np.array(stored.row_numbers, dtype=np.int64)
    return Dataset(
        name=stored.name,
        columns=columns,
        label=stored.label,
        classes=stored.classes,
        labels=_decode_labels(stored),
        row_numbers=numbers,
        held_out=np.isin(numbers, stored.held_out),
        notices=stored.notices,
    )
