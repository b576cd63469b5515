"""Choosing by name among the sheets of a workbook, or the matrices of an array file."""

import re
from collections.abc import Sequence

from explorer.core.errors import InputError, Notice
from explorer.core.wording import listed
from explorer.tables.quoting import how_to_choose, shown


def chosen_sheet(wanted: str, names: Sequence[str]) -> str:
    """A name as typed on a command line may differ in letter case, or be a number from 1."""
    if wanted in names:
        return wanted
    alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    alike = alike or [name for number, name in enumerate(names, 1) if str(number) == wanted]
    if len(alike) == 1:
        return alike[0]
    known = listed([shown(name) for name in names], most=12)
    raise InputError(f"there is no sheet {wanted!r}; the sheets are {known}.")


def is_test_name(name: str) -> bool:
    """True of 'Test rows', 'X_test' and 'Xval', but not of 'latest' or 'values'."""
    words = re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return bool(re.search(r"(?<![a-z])[xy]?(test(ing)?|val(id(ation)?)?)[xy]?(?![a-z])", words))


def sheet_notice(read: str, others: Sequence[str]) -> Notice:
    rest = listed([shown(name) for name in others])
    return Notice(f"Read {read}, not {rest}; choose another {how_to_choose('--sheet')}.", "import")
