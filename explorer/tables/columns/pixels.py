"""Whether a table's numeric columns are the pixels of images, and of which shape."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from explorer.core.arrays import Floats, ImageShape
from explorer.core.classes import MAX_CLASSES
from explorer.core.dataset import Column, Dataset
from explorer.core.errors import InputError
from explorer.core.row_kinds import Images
from explorer.tables.columns.kinds import are_whole

_SHORTEST_GUESSED_SIDE = 7
_MOST_OBLONG = 2  # the longer side of a guessed shape, over the shorter
_SAMPLED_ROWS = 200
# Adjacent pixels must differ by less than this share of what those further apart do.
_MOST_ROUGHNESS = 0.75
_NUMBER = re.compile(r"\d+")
_PIXEL_NAME = re.compile(r"(pixel|pix|px)\W?_?#(_#)?|#x#", re.IGNORECASE)


def parse_image_shape(typed: str) -> ImageShape | None:
    """From "28x28", the height first; None from "none"."""
    if typed.strip().lower() == "none":
        return None
    match = re.fullmatch(r"([1-9]\d{0,4}) *[x×] *([1-9]\d{0,4})", typed.strip().lower())
    if not match:
        raise InputError(f"{typed!r} is not HEIGHTxWIDTH, such as 28x28, or none.")
    return int(match[1]), int(match[2])


def shapes_for(count: int, shortest_side: int = 2) -> list[ImageShape]:
    """Every shape with so many pixels, the squarest first."""
    heights = range(shortest_side, count // shortest_side + 1)
    shapes = [(height, count // height) for height in heights if count % height == 0]
    return sorted(shapes, key=max)


def is_pixel_name(name: str) -> bool:
    """Such as pixel12, pixel_3_4 or 3x4."""
    return bool(_PIXEL_NAME.fullmatch(_NUMBER.sub("#", name)))


def pixel_names(columns: Sequence[Column], shape: ImageShape | None = None) -> tuple[str, ...]:
    """The numeric columns; unless they fit `shape`, without a few that are named differently."""
    names = [column.name for column in columns if column.kind == "number"]
    if shape is not None and math.prod(shape) == len(names):
        return tuple(names)
    patterns = [_NUMBER.sub("#", name) for name in names]
    for commonest, count in Counter(patterns).most_common(1):
        if count > 0.9 * len(names):
            return tuple(n for n, each in zip(names, patterns, strict=True) if each == commonest)
    return tuple(names)


def images_in(data: Dataset) -> Images | None:
    """The images that the table's source declared, or else that its columns look like."""
    shape = data.image_shape
    names = pixel_names(data.columns, shape)
    if shape is None or math.prod(shape) != len(names):
        shape = guess_shape(data.select(names))
    return None if shape is None else Images(names, shape)


def pixels_among(columns: Sequence[Column]) -> set[str]:
    """The columns that are pixels, and so cannot be the class. That may stand at either end."""
    names = set(pixel_names(columns))
    alike = [column for column in columns if column.name in names]
    if len(alike) < _SHORTEST_GUESSED_SIDE**2:
        return set()
    class_first = _evenness(alike[0]) > _evenness(alike[-1])
    choices = [alike, alike[1:] if class_first else alike[:-1]]
    found = [(max(shape), each) for each in choices if (shape := guess_shape(each))]
    squarest = min(found, key=lambda entry: entry[0], default=(0, []))[1]
    return {column.name for column in squarest}


def _evenness(column: Column) -> float:
    """The share of rows outside the commonest class; 0 if the values cannot be classes.

    It is low for a pixel in a corner, which is nearly always empty.
    """
    values, counts = np.unique(column.values[~column.missing()], return_counts=True)
    if not (0 < len(values) <= MAX_CLASSES and are_whole(values)):
        return 0.0
    return float(1 - counts.max() / counts.sum())


def guess_shape(columns: Sequence[Column]) -> ImageShape | None:
    """The shape of the images whose pixels these numeric columns are, or None.

    They must be numbered from the start. Then either their names speak of pixels, or their values
    share a scale and change little from one pixel to the next, both across and down.
    """
    shapes = shapes_for(len(columns), _SHORTEST_GUESSED_SIDE)
    shapes = [shape for shape in shapes if max(shape) <= _MOST_OBLONG * min(shape)]
    patterns = {_NUMBER.sub("#", column.name) for column in columns}
    if not shapes or len(patterns) > 1:
        return None
    first, last = ([*map(int, _NUMBER.findall(columns[at].name[-40:]))] for at in (0, -1))
    if max(first, default=0) > 2:  # years or wavelengths; a class may be column 1
        return None
    if is_pixel_name(columns[0].name):
        spans = tuple(end - start + 1 for start, end in zip(first, last, strict=True))
        for height, width in shapes:
            if spans == (height, width) or (len(spans) == 1 and height == width):
                return height, width
    step = 1 + len(columns[0].values) // _SAMPLED_ROWS
    rows = np.column_stack([column.values[::step] for column in columns])
    rows = rows[~np.isnan(rows).any(axis=1)]
    if len(rows) < 2 or not _share_a_scale(rows):
        return None
    # What all rows have in common, such as a season or an empty margin, proves nothing.
    deviations = (rows - rows.mean(axis=0)) / np.ptp(rows)
    roughness, shape = min((_roughness(deviations, shape[1]), shape) for shape in shapes)
    return shape if roughness < _MOST_ROUGHNESS else None


def _share_a_scale(rows: Floats) -> bool:
    return bool(np.quantile(np.ptp(rows, axis=0), 0.8) > np.ptp(rows) / 2)


def _roughness(rows: Floats, width: int) -> float:
    """How much adjacent pixels differ in images so wide, against pixels further apart."""

    def difference(step: int) -> float:
        return float(np.mean((rows[:, step:] - rows[:, :-step]) ** 2))

    # A signal that repeats every `width` values is no more alike one line down than several.
    down, further_down = difference(width), difference(width * (rows.shape[1] // width // 2))
    across, further_across = difference(1), max(difference(width // 4), difference(width // 2))
    if not (further_across and further_down):
        return math.inf
    return max(across / further_across, down / further_across, down / further_down)
