"""A table as each format hands it over, before its columns are understood."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from explorer.core.arrays import Array
from explorer.core.dataset import Kind
from explorer.core.errors import Notice
from explorer.tables.guard import unguarded

# A quarter of the memory of `str` objects, for short cells.
CELL = np.dtypes.StringDType()
Role = Kind | Literal["class"]
_INVISIBLE = re.compile("[\x00\u200b\u2060\ufeff]")


@dataclass
class RawTable:
    names: list[str]  # "" where the file gives none
    columns: list[Array]  # of CELL, or float64 where the format has parsed the numbers
    declared: dict[int, Role] = field(default_factory=dict)  # what the file says of a column
    literal: set[int] = field(default_factory=set)  # columns in which only "" is missing
    notices: list[Notice] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    # How the cells were found, where the format leaves a choice.
    separator: str | None = None
    skip_rows: int | None = None
    header: bool | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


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


def shown(cell: str) -> str:
    """A cell as a message quotes it: on one line, and short."""
    return repr(cell if len(cell) <= 40 else cell[:39] + "…")
