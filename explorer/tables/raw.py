"""A table as each format hands it over, before its columns are understood."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from explorer.core.arrays import Array, ImageShape
from explorer.core.dataset import Kind
from explorer.core.errors import Notice
from explorer.core.wording import exact
from explorer.tables.guard import unguarded
from explorer.tables.options import End

# A quarter of the memory of `str` objects, for short cells.
CELL = np.dtypes.StringDType()
Role = Kind | Literal["class", "quantity"]
_INVISIBLE = re.compile("[\x00\u200b\u2060\ufeff]")


@dataclass
class RawTable:
    names: list[str]  # "" where the file gives none
    columns: list[Array]  # of CELL, or float64 where the format has parsed the numbers
    declared: dict[int, Role] = field(default_factory=dict)  # what the file says of a column
    literal: set[int] = field(default_factory=set)  # columns in which only "" is missing
    class_among: set[int] | None = None  # the only columns that the format allows as the class
    sparse: bool = False  # features that no row uses are left out
    keeps_spellings: bool = False  # 'Oak' is not read as 'oak', since another table will decide
    image_shape: ImageShape | None = None  # if the file holds an array of images
    marks: str = ".,"  # the decimal marks that a cell can hold; no other is looked for
    notices: list[Notice] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    # How the cells were found, where the format leaves a choice.
    separator: str | None = None
    skip_rows: int | None = None
    header: bool | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    encoding: str | None = None
    unnamed: End | None = None

    def keep(self, places: Sequence[int]) -> None:
        """Drop all other columns."""
        moved = {old: new for new, old in enumerate(places)}
        self.declared = {moved[old]: role for old, role in self.declared.items() if old in moved}
        self.literal = {moved[old] for old in self.literal if old in moved}
        self.names = [self.names[old] for old in places]
        self.columns = [self.columns[old] for old in places]


def cells_of(raw: Array) -> list[str]:
    if raw.dtype == CELL:
        return list(raw.tolist())
    return ["" if math.isnan(value) else exact(value) for value in raw.tolist()]


def tidy(cell: str) -> str:
    """The text that the user meant, so that cells that look the same are the same."""
    return unguarded(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).strip())


def distinct_names(given: Sequence[str]) -> list[str]:
    """Unnamed columns are 'column 1' and so on, and a repeated name is numbered."""
    reserved = set(given)
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for place, wanted in enumerate(given, 1):
        name = stem = wanted or f"column {place}"
        while name in names or (name != wanted and name in reserved):
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem} {repeats[stem]}"
        names[name] = None
    return list(names)
