"""Neighbouring columns of 0 and 1 that together give each row one category."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Bools
from explorer.core.classes import MAX_CLASSES
from explorer.core.dataset import Column, strings
from explorer.core.errors import Notice
from explorer.core.wording import listed
from explorer.tables.quoting import shown
from explorer.tables.raw import distinct_names

_LEAST_ROWS = 8  # in fewer, columns add up to 1 by chance
_TRUE, _FALSE = ("True", "TRUE", "true"), ("False", "FALSE", "false")


@dataclass(frozen=True)
class OneHot:
    name: str  # that of no column
    members: tuple[Column, ...]

    def column(self) -> Column:
        """Each row's category is the name of the column that holds its 1."""
        places = np.argmax([_ones(member) for member in self.members], axis=0)
        return Column(self.name, "category", strings(self.names)[places])

    @property
    def names(self) -> list[str]:
        return [member.name for member in self.members]

    def notice(self) -> Notice:
        names = listed([shown(name) for name in self.names], most=4)
        return Notice(f"The one-hot columns {names} are read as the classes.", "import")


def _ones(column: Column) -> Bools:
    values = column.values
    return np.asarray(values == 1) if column.kind == "number" else np.isin(values, _TRUE)


def _bits(column: Column) -> int | None:
    """A bit for each row that holds 1; None if the column holds anything but 0 and 1."""
    values = column.values
    if column.kind == "number":
        two_valued = bool(((values == 0) | (values == 1)).all())
    else:
        two_valued = all(set(some.tolist()) <= {*_TRUE, *_FALSE} for some in (values[:20], values))
    if not two_valued:
        return None
    return int.from_bytes(np.packbits(_ones(column)).tobytes())


def _stem(members: Sequence[Column]) -> str:
    """'species' for species_cod and species_ray."""
    stem = re.match(r"(.{3,}?)[ _=.:-]+", members[0].name)
    shared = stem and all(member.name.startswith(stem[0]) for member in members)
    return stem[1] if stem and shared and stem[1] not in ("column", "has") else "class"


def one_hot_groups(columns: Sequence[Column]) -> list[OneHot]:
    rows = len(columns[0].values) if columns else 0
    if rows < _LEAST_ROWS:
        return []
    bits = list(map(_bits, columns))
    groups: list[Sequence[Column]] = []
    end = len(columns)
    while end > 1:
        covered, start = 0, end
        while start > max(0, end - MAX_CLASSES) and covered.bit_count() < rows:
            own = bits[start - 1]
            if own is None or own & covered or not (own or covered):
                break
            covered, start = covered | own, start - 1
        used = sum(map(bool, bits[start:end]))
        if covered.bit_count() == rows and 1 < used <= rows / 2 and end - start < len(columns):
            groups.insert(0, columns[start:end])
            end = start
        else:
            end -= 1
    names = distinct_names([column.name for column in columns] + list(map(_stem, groups)))
    return [OneHot(n, tuple(g)) for n, g in zip(names[len(columns) :], groups, strict=True)]
