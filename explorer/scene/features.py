"""Which columns are plotted, and which the model learns from."""

import re
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, TypeAlias

import numpy as np

from explorer.core.arrays import Bools, Floats, ImageShape, Ints
from explorer.core.dataset import Column, Dataset
from explorer.core.errors import InputError
from explorer.core.row_kinds import Documents, Images, Numbers, RowKind
from explorer.core.settings import Terms
from explorer.core.targets import Quantity
from explorer.learn.vectors.best_pair import PairChooser, typical_coordinate
from explorer.tables.columns.kinds import counts_rows
from explorer.tables.columns.pixels import images_in

COMPONENT_NAMES = ("PC 1", "PC 2")
MOST_CATEGORIES = 100
_MOST_PAIRED_CATEGORIES = 12  # the program does not choose an axis with more
# What becomes of a row that lacks a value. "fill" still leaves out one that lacks every feature in
# use, since nothing is known of it; "fill-all" keeps that too.
Missing: TypeAlias = Literal["fill", "drop", "fill-all"]


@dataclass(frozen=True)
class Features:
    """For documents, `x` and `y` name terms and the projection is on latent components."""

    x: str = ""
    y: str = ""  # "" for no second feature; a quantity is then the vertical axis itself
    columns: tuple[str, ...] = ()  # what "all features" and the projection draw on
    use_all: bool = False
    projection: bool = False
    text: str | None = None  # the column of documents
    terms: Terms = field(default_factory=Terms)
    missing: Missing = "fill"
    score_all: bool = False  # however many documents there are
    chosen_from: tuple[str, ...] = ()  # the columns among which the program chose x and y
    image_shape: ImageShape | None = None  # if `columns` are the pixels of images

    @property
    def kind(self) -> RowKind:
        """What a row is. Ask this, and never `text` or `image_shape`, by which a file stores it."""
        if self.image_shape is not None:
            return Images(self.columns, self.image_shape)
        return Numbers() if self.text is None else Documents(self.text)

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that reach the model."""
        if own := self.kind.own_columns:
            return own
        if self.use_all or self.projection:
            return self.columns
        return tuple(name for name in (self.x, self.y) if name)

    @property
    def chooses_pair(self) -> bool:
        """Whether the model learns from a pair that the program chose, as each fold then does."""
        return bool(self.chosen_from) and self.plots_columns and not self.use_all

    @property
    def fills(self) -> bool:
        return self.missing != "drop" and not self.kind.sparse

    @property
    def plots_columns(self) -> bool:
        """Whether the axes are columns of the table, so that points can be placed and moved."""
        return not (self.kind.own_columns or self.projection)

    @property
    def axes(self) -> tuple[object, ...]:
        """Equal for two choices whose canvas coordinates mean the same."""
        if self.kind.own_columns:
            return (self.kind, self.terms, self.projection or (self.x, self.y))
        return (self.columns,) if self.projection else (self.x, self.y)


def default_features(data: Dataset) -> Features:
    """All the pixels of images, and for any other table its `plain_features`."""
    images = images_in(data)
    return plain_features(data) if images is None else image_features(images)


def image_features(images: Images) -> Features:
    return Features(columns=images.columns, use_all=True, projection=True, image_shape=images.shape)


def plain_features(data: Dataset) -> Features:
    """Documents if that is what the table holds, else the first two columns of measurements."""
    if data.text_column is not None:
        return Features(text=data.text_column, projection=True)
    columns = feature_columns(data)
    numbers = [column.name for column in data.select(columns) if column.kind == "number"]
    axes = _telling(data.select(numbers))
    if axes or (numbers and len(numbers) == len(columns)):
        # Two columns are a plane, even if the points lie on a line in it.
        x, y, *_ = [*(numbers if len(numbers) == 2 or not axes else axes), ""]
        return Features(x, y, columns)
    # Where every category has too many values, using them brings the message that says so.
    categories = tuple(name for name in columns if name not in numbers) or data.names("category")
    if categories:
        x, y, *_ = [*(name for name in categories if name in columns), "", ""]
        return Features(x, y, categories, use_all=True, projection=True)
    raise InputError(f"{data.name} has no column of numbers, categories or documents to plot.")


def feature_columns(data: Dataset) -> tuple[str, ...]:
    """What "all features" means: the columns of numbers and of categories, in the table's order.

    A column without any value is left out, and so is one with too many categories to be one-hot.
    """
    return tuple(
        column.name
        for column in data.select(data.names("number", "category"))
        if not (len(data) and column.missing().all())
        and (column.kind == "number" or len(categories_of(column)) <= MOST_CATEGORIES)
    )


def _telling(columns: list[Column]) -> list[str]:
    """Two columns that vary. One that merely numbers the rows is taken only for want of others."""
    chosen = list(islice(filter(_is_measurement, columns), 2))
    serials = (each for each in columns if each not in chosen and not _is_constant(each))
    chosen += list(islice(serials, 2 - len(chosen)))
    return [column.name for column in columns if column in chosen]


def pair_candidates(data: Dataset) -> tuple[str, ...]:
    """The columns among which the program looks for the best pair."""
    return tuple(
        column.name
        for column in data.select(data.names("number", "category"))
        if 2 <= len(column.categories) <= min(_MOST_PAIRED_CATEGORIES, len(data) // 2)
        or (column.kind == "number" and _is_measurement(column))
    )


def axis_columns(data: Dataset) -> tuple[str, ...]:
    """The columns that can be an axis."""
    columns = data.select(data.names("number", "category"))
    return tuple(column.name for column in columns if len(column.categories) <= MOST_CATEGORIES)


def plots_numbers(data: Dataset, features: Features) -> bool:
    """Whether the axes are columns and neither shows categories, so that a line has a meaning."""
    return features.plots_columns and not any(axis_categories(data, features))


def axis_categories(data: Dataset, features: Features) -> tuple[tuple[str, ...], ...]:
    """For each axis of the canvas, the categories along it; () if it shows numbers."""
    names = (features.x, features.y) if features.plots_columns else ("", "")
    return tuple(data.column(name).categories if name else () for name in names)


def best_pair(data: Dataset, candidates: tuple[str, ...]) -> tuple[str, str] | None:
    """Of these columns, by the training rows. None if there is nothing to choose by."""
    rows = np.flatnonzero(data.labelled & ~data.held_out)
    if len(candidates) < 3 or not len(rows) or not np.ptp(data.labels[rows]):
        return None
    return PairChooser(data.select(candidates), data.labels).best(rows)


def _is_constant(column: Column) -> bool:
    present = column.values[~column.missing()]
    return len(present) > 1 and bool(present.min() == present.max())


def _is_measurement(column: Column) -> bool:
    """Whether a numeric column varies, and does more than number the rows."""
    if _is_constant(column) or (len(column.values) and column.missing().all()):
        return False
    is_coordinate = re.fullmatch(r"[a-z]?\d*", column.name, re.IGNORECASE)
    return bool(is_coordinate) or not counts_rows(column.values[~column.missing()])


def categories_of(column: Column) -> list[str]:
    return list(column.categories)


def one_hot_name(column: Column, category: str) -> str:
    return f"{column.name} = {category}"


def input_names(data: Dataset, features: Features) -> tuple[str, ...]:
    """A name per column of `input_matrix`."""
    names: list[str] = []
    for column in data.select(features.inputs):
        if column.kind == "number":
            names.append(column.name)
        else:
            names += [one_hot_name(column, category) for category in categories_of(column)]
    return tuple(names)


def feature_names(data: Dataset, features: Features) -> tuple[str, ...]:
    """The features that can carry a weight. Terms cannot."""
    if features.kind.own_columns:
        return ()
    if features.projection and not features.use_all:
        return COMPONENT_NAMES
    return input_names(data, features)


def input_matrix(data: Dataset, features: Features) -> Floats:
    """Every row's numbers, with categories one-hot."""
    blocks: list[Floats] = []
    for column in data.select(features.inputs):
        if column.kind == "number":
            blocks.append(column.values)
            continue
        categories = categories_of(column)
        if len(categories) > MOST_CATEGORIES:
            raise InputError(
                f"{column.name!r} has {len(categories):,} different values; "
                f"a one-hot feature can have {MOST_CATEGORIES}."
            )
        gaps = np.where(column.missing() & features.fills, np.nan, 0)
        blocks += [(column.values == category) + gaps for category in categories]
    return np.column_stack(blocks) if blocks else np.empty((len(data), 0))


def one_hot_groups(data: Dataset, features: Features) -> tuple[tuple[int, int], ...]:
    """Where each category column starts and stops among the columns of `input_matrix`."""
    groups, start = [], 0
    for column in data.select(features.inputs):
        width = 1 if column.kind == "number" else len(categories_of(column))
        groups += [(start, start + width)] * (column.kind != "number" and width > 0)
        start += width
    return tuple(groups)


def missing_counts(data: Dataset, features: Features) -> Ints:
    """Per row, how many of the columns in use it lacks."""
    counts = np.zeros(len(data), dtype=np.intp)
    for column in data.select(features.inputs):
        counts += column.missing()
    return counts


def usable_rows(data: Dataset, features: Features) -> Bools:
    """Per row, whether it takes part; the others are left out for their missing values."""
    if features.fills and features.missing == "fill-all":
        return np.ones(len(data), dtype=bool)
    most_missing = max(0, len(features.inputs) - 1) if features.fills else 0
    return missing_counts(data, features) <= most_missing


def filled_coordinates(data: Dataset, features: Features) -> Bools:
    """Per row and axis, (rows, 2): whether its place on the canvas rests on a filled-in value."""
    filled = np.zeros((len(data), 2), dtype=bool)
    if not features.fills:
        return filled
    if features.projection:
        filled[missing_counts(data, features) > 0] = True
    for axis, name in enumerate((features.x, features.y) if features.plots_columns else ()):
        if name:
            filled[:, axis] = data.column(name).missing()
    return filled & usable_rows(data, features)[:, None] if filled.any() else filled


def plots_target(data: Dataset, features: Features) -> bool:
    """Whether the vertical axis is the quantity to predict, so that a model is a curve."""
    return features.plots_columns and not features.y and isinstance(data.target, Quantity)


def column_axes(data: Dataset, features: Features) -> tuple[str, str]:
    """The names of the axes when they are columns."""
    return features.x, (data.label or "") if plots_target(data, features) else features.y


def column_positions(data: Dataset, features: Features) -> Floats:
    """Where each row lies when the axes are columns; NaN for a row that is left out.

    Where the target is plotted, a row that has no value has NaN for its height.
    """
    positions = np.zeros((len(data), 2))
    if plots_target(data, features):
        positions[:, 1] = data.labels
    for axis, name in enumerate((features.x, features.y)):
        if name:
            column = data.column(name)
            positions[:, axis] = values = column.coordinates
            if features.fills and (missing := np.isnan(values)).any():
                training = ~data.held_out & data.labelled
                positions[missing, axis] = typical_coordinate(column, training)
    positions[~usable_rows(data, features)] = np.nan
    return positions


def typical_value(column: Column) -> float | str:
    """The median, or the most common category."""
    present = column.values[~column.missing()]
    if column.kind == "number":
        return float(np.median(present)) if len(present) else 0.0
    categories, counts = np.unique(present, return_counts=True)
    return str(categories[counts.argmax()]) if len(present) else ""
