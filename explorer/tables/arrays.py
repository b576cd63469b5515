"""Arrays, lists and DataFrames as a data set."""

from contextlib import suppress
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from explorer.core.arrays import Array, ImageShape
from explorer.core.dataset import LARGEST_VALUE, Column, Dataset, new_dataset, strings
from explorer.core.errors import InputError, Notice
from explorer.core.targets import Task
from explorer.core.wording import counted, exact, listed
from explorer.tables.columns.kinds import text_kind
from explorer.tables.columns.labels import guess_label
from explorer.tables.columns.one_hot import one_hot_groups
from explorer.tables.columns.quantities import is_quantity, with_target
from explorer.tables.limits import require_shape
from explorer.tables.quoting import shown
from explorer.tables.raw import distinct_names


def _with_gaps(array: Array, missing: Array) -> Array:
    if array.dtype.kind in "biuf" and not missing.any():
        return array
    objects = (array.astype(str) if array.dtype.kind in "mM" else array).astype(object)
    objects[missing] = None
    return objects


def _array(values: Any, name: str) -> Array:
    """Objects unless all are numbers, or NumPy would turn the numbers beside a word into text."""
    if hasattr(values, "toarray"):  # a sparse matrix
        values = values.toarray()
    if hasattr(values, "isna"):  # pandas has missing values of its own
        return _with_gaps(np.asarray(values), np.asarray(values.isna()))
    if np.ma.isMaskedArray(values):
        return _with_gaps(values.data, np.ma.getmaskarray(values))
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length.") from None
    return array if array.dtype.kind in "biuf" else np.array(values, dtype=object)


def _text(value: object) -> str:
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else exact(float(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def _column(name: str, values: Array) -> Column:
    if values.dtype == object:
        if any(isinstance(value, complex) for value in values):
            raise InputError(f"The column {name!r} holds complex numbers.")
        words = [row for row, v in enumerate(values) if not isinstance(v, Real | np.bool_ | None)]
        with suppress(TypeError, ValueError):  # numbers as text, or Decimals
            values, words = values.astype(float), []
        if words and 2 * len(words) < sum(
            isinstance(value, Real) and value == value for value in values
        ):
            cell = shown(_text(values[words[0]]))
            raise InputError(
                f"The column {name!r} has {cell} in row {words[0] + 1}, among numbers."
            )
        if words:
            texts = strings([_text(value) for value in values])
            return Column(name, text_kind(name, texts), texts)
    numbers = values.astype(float)  # a copy, so the caller's later changes do not reach it
    if len(huge := np.flatnonzero(np.abs(numbers) > LARGEST_VALUE)):
        raise InputError(
            f"The column {name!r} has {numbers[huge[0]]:g} in row {huge[0] + 1}; "
            f"values must lie within ±{LARGEST_VALUE:g}."
        )
    return Column(name, "number", numbers)


def flattened_images(X: Any) -> tuple[Any, ImageShape | None]:
    """An array or a list of images as rows of pixels, with their shape. Anything else stays."""
    with suppress(ValueError):  # rows of different lengths are refused later
        shape: tuple[int, ...] = getattr(X, "shape", ())
        if isinstance(X, list | tuple) and X:
            shape = (len(X), *np.shape(X[0]))
        if len(shape) > 2 and shape[3:] in ((), (1,)):
            return np.reshape(X, (shape[0], shape[1] * shape[2])), (shape[1], shape[2])
    return X, None


def _named_columns(X: Any) -> tuple[list[str], list[Array]]:
    if isinstance(X, dict):
        return list(map(str, X)), [_array(values, "X") for values in X.values()]
    if hasattr(X, "columns"):
        # By position where possible, since a DataFrame's names may repeat.
        series = [X.iloc[:, i] if hasattr(X, "iloc") else X[n] for i, n in enumerate(X.columns)]
        return list(map(str, X.columns)), [_array(values, "X") for values in series]
    array = _array(X, "X")
    if array.ndim == 1:
        return [str(getattr(X, "name", None) or "")], [array]
    if array.ndim != 2:
        found = f"{array.ndim} dimensions" if array.ndim else f"type {type(X).__name__}"
        raise InputError(f"X must be a table of rows by features, but it has {found}.")
    return [""] * array.shape[1], list(array.T)


def _labels(y: Any, rows: int) -> Array:
    labels = _array(y, "y")
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise InputError(f"y must hold one label per row, but its shape is {labels.shape}.")
    if len(labels) != rows:
        raise InputError(f"X has {counted(rows, 'row')} but y has {counted(len(labels), 'label')}.")
    return labels


def _target_column(name: str, labels: Array, task: Task | None) -> Column:
    """Numbers if they are a quantity. Otherwise texts, spelt as the caller gave them."""
    numeric = task != "classify" and all(isinstance(each, Real | None) for each in labels.tolist())
    if numeric and (task or is_quantity(Column(name, "number", labels.astype(float)))):
        return _column(name, labels)
    return Column(name, "category", strings([_text(value) for value in labels]))


def from_arrays(X: Any, y: Any = None, task: Task | None = None) -> Dataset:
    """`y` is the labels or the name of a column of X. Without it, named columns are searched."""
    X, image_shape = flattened_images(X)
    given, arrays = _named_columns(X)
    if not arrays or any(values.ndim != 1 or len(values) != len(arrays[0]) for values in arrays):
        raise InputError("X must have one or more columns, all of the same length.")
    rows = len(arrays[0])
    if not rows:
        raise InputError("X has no rows.")
    try:
        require_shape(rows, len(arrays))
    except InputError as error:
        raise InputError(f"X is too large: {error}") from None
    by_name = dict(zip(distinct_names(given), arrays, strict=True))
    notices = []
    if y is None and any(given):
        candidates = [_column(*named) for named in by_name.items()]
        groups = one_hot_groups(candidates)
        guess = guess_label(candidates, groups, task=task)
        y = guess.name
        notices += [Notice(doubt) for doubt in [guess.doubt("by giving its name as y")] if doubt]
        if group := next((group for group in groups if group.name == y), None):
            by_name = {name: each for name, each in by_name.items() if name not in group.names}
            by_name[group.name] = group.column().values
            notices.append(Notice(group.notice().text))

    label, labels = None, np.full(rows, None)
    is_unnamed = not (isinstance(y, str | int) or getattr(y, "name", None))
    if isinstance(y, str | int):
        label = str(y)
        if label not in by_name:
            names = listed([repr(name) for name in by_name], most=12)
            raise InputError(f"X has no column {y!r}; the columns are {names}.")
        labels = by_name.pop(label)
    elif y is not None:
        label = distinct_names([*by_name, str(getattr(y, "name", None) or "class")])[-1]
        labels = _labels(y, rows)
    columns = [_column(*named) for named in by_name.items()]
    if len(columns) == 1 and columns[0].kind == "identifier":  # short documents
        columns = [Column(columns[0].name, "text", columns[0].values)]
    data = new_dataset("Data", columns, label, [""] * rows, notices)
    if label is not None:
        data = with_target(data, _target_column(label, labels, task), task)
        if is_unnamed and data.target.task == "regress":
            data = replace(data, label=distinct_names([*by_name, "y"])[-1])
    return replace(data, image_shape=image_shape)
