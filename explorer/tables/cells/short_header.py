"""Which column has no name, when the header is one cell short."""

from collections.abc import Sequence
from typing import Literal

from explorer.core.arrays import Array
from explorer.core.errors import Notice
from explorer.tables.columns.kinds import (
    is_named_as_documents,
    is_named_as_serial,
    is_named_as_title,
)
from explorer.tables.columns.labels import hints_at_class, name_rank
from explorer.tables.columns.numerals import is_missing_number, is_number
from explorer.tables.options import End
from explorer.tables.quoting import shown
from explorer.tables.raw import RawTable

_Holds = Literal["row names", "serials", "words", "codes", "documents", "measurements"]
_SAMPLE_SIZE = 5000
_CLASSES = ("words", "codes")


def _holds(column: Array) -> _Holds:
    """Serials could be row numbers with gaps; words and codes repeat, as classes do."""
    sample = column[:: len(column) // _SAMPLE_SIZE + 1].tolist()
    cells = [cell.strip() for cell in sample if not is_missing_number(cell)]
    distinct = set(cells)
    unique = len(distinct) == len(sample)
    if 2 * sum(map(is_number, distinct)) <= len(distinct):
        if 2 * sum(len(cell.split()) > 3 for cell in cells) > len(cells):
            return "documents"
        return "row names" if unique else "words"
    if not all(cell.lstrip("+-").isdecimal() and len(cell) < 19 for cell in distinct):
        return "measurements"
    if unique and all(map(str.isdecimal, cells)):
        return "row names" if max(map(int, cells)) <= len(column) else "serials"
    return "codes" if len(distinct) <= min(30, max(2, len(cells) / 2)) else "measurements"


def _unnamed_end(names: Sequence[str], first: _Holds, last: _Holds, rows: int) -> tuple[End, bool]:
    """The end, and whether it is sure. Headers leave out row names, as R's do, or the class."""
    names_rows = is_named_as_serial(names[0]) or is_named_as_title(names[0])
    if (
        (names_rows and first in ("row names", "serials"))
        or (name_rank(names[0]) and first in _CLASSES)
        or (is_named_as_documents(names[0]) and first == "documents")
    ):
        return "last", True
    if first == "row names" or (name_rank(names[-1]) and last in _CLASSES):
        return "first", True
    if first == "serials" and last in _CLASSES:  # many measurements would not all differ
        hinted = hints_at_class(names[-1])
        return ("first" if hinted or rows >= 50 else "last"), hinted
    if first in _CLASSES and last in _CLASSES:
        return ("first" if (first, last) == _CLASSES else "last"), False
    if first in _CLASSES or last in _CLASSES:
        return ("first" if first in _CLASSES else "last"), True
    return ("first" if first == "serials" else "last"), False


def complete_names(table: RawTable, names: Sequence[str], chosen: End | None) -> list[str]:
    """A name for each of the table's columns. The table is told of the choice."""
    first, last = _holds(table.columns[0]), _holds(table.columns[-1])
    end, sure = _unnamed_end(names, first, last, len(table.columns[0]))
    all_named = last not in _CLASSES or hints_at_class(names[-1])
    table.unnamed = chosen or end
    said = (
        f"The header is one name short, so {shown(names[0])} is taken as the name of the "
        f"{'second' if end == 'first' else 'first'} column, and the {end} column has none"
    )
    # Among tabs, one name with a space in it may be two names whose tab was typed as a space.
    spaced = [name for name in names if len(name.split()) > 1] if table.separator == "\t" else []
    if not chosen and first != "row names" and len(spaced) == 1 and len(spaced[0].split()) == 2:
        table.doubts.append(f"{said}; if {shown(spaced[0])} is two names, put a tab between them.")
    elif not chosen and not sure:
        table.doubts.append(f"{said}; if that is wrong, add a name or use the import options.")
    elif not chosen and not (end == "first" and first == "row names" and all_named):
        table.notices.append(Notice(f"{said}.", "import"))
    return ["", *names] if table.unnamed == "first" else [*names, ""]
