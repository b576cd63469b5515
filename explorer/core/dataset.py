"""The user's table: columns of features, and a label to predict for each row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from typing import Literal

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, ImageShape, Ints
from explorer.core.classes import MAX_CLASSES, ClassStyle, in_class_order, styled
from explorer.core.errors import InputError, Notice
from explorer.core.targets import UNLABELLED as UNLABELLED
from explorer.core.targets import Target, target_of
from explorer.core.viewport import nearest_category
from explorer.core.wording import exact, listed

Kind = Literal["number", "category", "text", "identifier"]
# Squared distances between larger values would overflow.
LARGEST_VALUE = 1e100
# Those across a narrower feature would underflow to 0.
SMALLEST_RANGE = 1e-100


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers are float64 with NaN where missing; other kinds hold `str` objects, "" if missing."""

    name: str
    kind: Kind
    values: Array

    @property
    def blank(self) -> float | str:
        return np.nan if self.kind == "number" else ""

    def missing(self) -> Bools:
        return np.asarray(np.isnan(self.values) if self.kind == "number" else self.values == "")

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """The different values, in order, of a column that does not hold numbers; else ()."""
        return () if self.kind == "number" else tuple(sorted(set(self.values) - {""}))

    @cached_property
    def coordinates(self) -> Floats:
        """Each row's place along an axis: its number, or its index in `categories`; or NaN."""
        if self.kind == "number":
            return self.values
        places = {name: float(place) for place, name in enumerate(self.categories)}
        return np.array([places.get(value, np.nan) for value in self.values])

    def values_at(self, coordinates: Floats) -> Array:
        """The inverse of `coordinates`. A place between two categories gives the nearer."""
        if self.kind == "number":
            return coordinates
        names = self.categories or ("",)
        return strings(names)[nearest_category(coordinates, len(names))]

    def text(self, row: int) -> str:
        value = self.values[row]
        if self.kind != "number":
            return str(value)
        return "" if np.isnan(value) else exact(value)

    def texts(self) -> list[str]:
        return [self.text(row) for row in range(len(self.values))]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Arrays are never written to: an edit makes a new data set that shares the rest.

    Data sets compare by identity, so that asking whether one changed costs nothing.
    """

    name: str
    columns: tuple[Column, ...]  # all but the target's; names are distinct
    label: str | None  # the target column's name, or None if the table had none
    classes: tuple[ClassStyle, ...]  # as the toolbar lists them; a class may have no rows
    # Per row, an index into `classes` or UNLABELLED. For a quantity they are floats, with NaN where
    # a row has none, and there are no `classes`.
    labels: Array
    row_numbers: Ints  # increasing, from 1; a row keeps its number when others are deleted
    held_out: Bools  # test rows, which no fit sees
    notices: tuple[Notice, ...] = ()  # what reading the file did on the user's behalf
    image_shape: ImageShape | None = None  # if the rows came as an array of images; not saved

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str) -> Column:
        if name in self._by_name:
            return self._by_name[name]
        names = listed([repr(column.name) for column in self.columns], most=12)
        raise InputError(f"There is no column {name!r}; the columns are {names}.")

    def select(self, names: Sequence[str]) -> list[Column]:
        return [self.column(name) for name in names]

    def unused_name(self, wanted: str) -> str:
        """`wanted`, numbered if a column has that name already."""
        offers = chain([wanted], (f"{wanted} {number}" for number in count(2)))
        return next(name for name in offers if name not in self._by_name and name != self.label)

    def names(self, *kinds: Kind) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns if column.kind in kinds)

    @property
    def text_column(self) -> str | None:
        """The column of documents, if the table has no two numeric columns to plot instead."""
        texts = self.names("text")
        return texts[0] if texts and len(self.names("number")) < 2 else None

    @cached_property
    def target(self) -> Target:
        """The kind of value that `labels` holds."""
        return target_of(self.labels, [style.name for style in self.classes])

    @property
    def labelled(self) -> Bools:
        """Per row, whether it has a label."""
        return self.target.known(self.labels)

    def label_column(self) -> Column:
        """The labels as a column of the table: a quantity's numbers, or the names of classes."""
        if self.target.task == "regress":
            return Column(self.label or "", "number", self.labels)
        return Column(self.label or "", "category", self.class_names())

    def class_names(self) -> Array:
        """Each row's class name, "" if it has none."""
        return strings([*(style.name for style in self.classes), ""])[self.labels]

    def class_sizes(self) -> Ints:
        codes = self.target.strata(self.labels[self.labelled])
        return np.bincount(codes, minlength=len(self.classes))[: len(self.classes)]

    def take(self, rows: Ints | Bools) -> "Dataset":
        return replace(
            self,
            columns=tuple(replace(column, values=column.values[rows]) for column in self.columns),
            labels=self.labels[rows],
            row_numbers=self.row_numbers[rows],
            held_out=self.held_out[rows],
        )


def strings(texts: Sequence[str]) -> Array:
    """An object array, since a fixed-width one would pad every cell to the longest."""
    return np.array(texts, dtype=object)


def new_dataset(
    name: str,
    columns: Sequence[Column],
    label: str | None,
    class_names: Sequence[str],
    notices: Sequence[Notice] = (),
) -> Dataset:
    """A data set from each row's class name, "" where a row has none."""
    distinct = set(class_names) - {""}
    if len(distinct) > MAX_CLASSES:
        raise InputError(
            f"The class column {label!r} has {len(distinct):,} different values; "
            f"the limit is {MAX_CLASSES} classes."
        )
    ordered = in_class_order(distinct)
    index = {"": UNLABELLED} | {class_name: code for code, class_name in enumerate(ordered)}
    labels = np.array([index[class_name] for class_name in class_names], dtype=np.intp)
    return Dataset(
        name=name,
        columns=tuple(columns),
        label=label,
        classes=styled(ordered),
        labels=labels,
        row_numbers=np.arange(1, len(labels) + 1),
        held_out=np.zeros(len(labels), dtype=bool),
        notices=tuple(notices),
    )


def quantity_dataset(
    name: str, columns: Sequence[Column], target: Column, notices: Sequence[Notice] = ()
) -> Dataset:
    """A data set in which the numbers of `target` are to be predicted."""
    unlabelled = new_dataset(name, columns, target.name, [""] * len(target.values), notices)
    return replace(unlabelled, labels=target.values)
