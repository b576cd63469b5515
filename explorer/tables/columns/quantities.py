"""A numeric target: when it is a quantity, and the ways from a quantity to classes and back."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.classes import MAX_CLASSES, styled
from explorer.core.dataset import (
    LARGEST_VALUE,
    UNLABELLED,
    Column,
    Dataset,
    new_dataset,
    quantity_dataset,
)
from explorer.core.errors import InputError
from explorer.core.targets import Task
from explorer.core.wording import exact
from explorer.tables.columns.kinds import are_whole, is_predictions, words_of
from explorer.tables.columns.numerals import number
from explorer.tables.quoting import shown

_FEW_VALUES = 20
_TARGET_WORDS = {"target", "class", "label", "response", "outcome", "output", "result", "y"}
_OUTCOME_WORDS = {
    *("sales", "price", "profit", "revenue", "cost", "charges", "salary", "wage", "rent", "value"),
    *("balance", "mpg", "medv", "yield", "strength", "score", "mark", "marks", "progression"),
}


def is_quantity(column: Column) -> bool:
    """Whether a target is a number to regress on, and not the codes of classes.

    It is if it has more than 100 distinct values. With more than 20 it is too, if some are not
    whole or there are more of them than half the rows.
    """
    if column.kind != "number":
        return False
    present = column.values[~column.missing()]
    count = len(np.unique(present))
    varied = not are_whole(present) or 2 * count > len(present)
    return count > MAX_CLASSES or (count > _FEW_VALUES and varied)


def outcome_rank(column: Column, columns: Sequence[Column]) -> int:
    """2 for a name that says "the target", 1 for one that is often predicted, else 0."""
    words = words_of(column.name)
    if words == ["y"] and (column.name.lower() != "y" or "x" in (c.name.lower() for c in columns)):
        return 0  # a coordinate
    if words and set(words) <= _TARGET_WORDS:
        return 2
    return int(bool(_OUTCOME_WORDS & set(words[-1:])))


def table_columns(columns: Sequence[Column]) -> list[Column]:
    """Without identifiers, documents and this program's own predictions."""
    return [c for c in columns if c.kind in ("number", "category") and not is_predictions(c.name)]


def likely_quantity(columns: Sequence[Column], any_numbers: bool = False) -> Column | None:
    """The quantity that is most likely to be predicted: by its name, or else the last column.

    With `any_numbers`, a column of few values will do, and so will one that is not the last.
    """
    inner = table_columns(columns)
    numbers = [c for c in inner if c.kind == "number" and not c.missing().all()]
    if not numbers or len(inner) + sum(c.kind == "text" for c in columns) < 2:
        return None
    ranks = {column: outcome_rank(column, columns) for column in numbers}
    # Of equal names, one at the end comes first, and then one at the start.
    order = dict.fromkeys([numbers[-1], numbers[0], *numbers[::-1]])
    for column in sorted(order, key=lambda each: -ranks[each]):
        if (any_numbers or ranks[column] or column is inner[-1]) and (
            any_numbers or is_quantity(column)
        ):
            return column
    return None


def not_a_number(label: str | None, cell: str, row: int) -> InputError:
    return InputError(
        f"The target {label!r} has {shown(cell)} in row {row}, but regression needs numbers. "
        "If that means no value, say so in the import options, or with --na-values."
    )


def with_target(data: Dataset, target: Column, task: Task | None = None) -> Dataset:
    """`data` with the labels of `target`, which is none of its columns.

    Without a `task`, `is_quantity` decides.

    Raises:
        InputError: A quantity has a word among its values, or there would be too many classes.
    """
    if task == "regress" or (task is None and is_quantity(target)):
        made = quantity_dataset(
            data.name, (), Column(target.name, "number", _numbers(target, data))
        )
    else:
        made = new_dataset(data.name, (), target.name, target.texts())
    return replace(data, label=made.label, classes=made.classes, labels=made.labels)


def _numbers(target: Column, data: Dataset) -> Floats:
    if target.kind == "number":
        return target.values
    values = {text: number(text, ".") if text else np.nan for text in set(target.values)}
    for text, row in zip(target.values, data.row_numbers.tolist(), strict=True):
        if (value := values[text]) is None or abs(value) > LARGEST_VALUE:
            raise not_a_number(target.name, text, row)
    return np.array([values[text] for text in target.values], dtype=float)


def _cut_names(cuts: Sequence[float]) -> list[str]:
    """They sort in the order of the values, so the later of two classes is the higher."""
    ends = list(map(exact, cuts))
    names = [f"at most {ends[0]}", *(f"{a} to {b}" for a, b in pairwise(ends)), f"over {ends[-1]}"]
    width = len(str(len(names)))
    return names if len(cuts) == 1 else [f"{n:0{width}}: {name}" for n, name in enumerate(names, 1)]


def cuts_of(data: Dataset) -> list[float]:
    """The cuts that made these classes, which their names tell; empty for any other classes."""
    names = [style.name for style in data.classes]
    ends = [number(name.split(" ")[-1], ".") for name in names[:-1]]
    cuts = [end for end in ends if end is not None]
    return cuts if cuts and _cut_names(cuts) == names else []


def median_cut(data: Dataset) -> float:
    """The median of the quantity. Test rows have no say in it."""
    values = data.labels[data.labelled & ~data.held_out]
    if not len(values):
        raise InputError(f"{data.label!r} has no values to take the median of.")
    median = float(np.median(values))
    short = float(f"{median:.12g}")  # without the dust that halving a sum can leave
    return short if np.array_equal(values <= short, values <= median) else median


def cut_into_classes(data: Dataset, cuts: Sequence[float]) -> Dataset:
    """The quantity as a class for each range between the cuts. A value on a cut goes below it."""
    cuts = sorted(set(cuts))
    if not 0 < len(cuts) < MAX_CLASSES:
        raise InputError(f"Give from 1 to {MAX_CLASSES - 1} values to cut at.")
    labels = np.where(data.labelled, np.searchsorted(cuts, data.labels), UNLABELLED)
    return replace(data, classes=styled(_cut_names(cuts)), labels=labels)
