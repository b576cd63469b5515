"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from explorer.core.arrays import Array, Floats
from explorer.tables.raw import CELL, tidy

# "None" and "-" are missing numbers, but they are ordinary categories.
MISSING_TEXT = frozenset(
    {"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
)
_MISSING_NUMBER = {word.lower() for word in MISSING_TEXT} | {"none", "-", "--", "–", "—", "."}
_MOST_LEVELS = 200
_OTHER_MARK = {".": ",", ",": "."}
_SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'"})
_SYMBOL = re.compile(r"^([+-]?)[$€£¥₹] ?| ?[$€£¥₹%]$")
_WITH_UNIT = re.compile(r"[+-]?[\d.,]*\d\s?([^\W\d_]{1,4}(/[^\W\d_]{1,3})?|°[CF]?)")
_LONGEST = 120
_DIGITS = frozenset("0123456789")


def _pattern(decimal: str) -> re.Pattern[str]:
    group = f"[{_OTHER_MARK[decimal]} ']"
    whole = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}})"
    return re.compile(rf"[+-]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][+-]?\d+)?")


_PATTERNS = {mark: _pattern(mark) for mark in _OTHER_MARK}
_TO_PLAIN = {
    mark: str.maketrans({mark: ".", other: None, " ": None, "'": None})
    for mark, other in _OTHER_MARK.items()
}


def is_missing_number(cell: str) -> bool:
    return cell.strip().lower() in _MISSING_NUMBER


def number(cell: str, decimal: str) -> float | None:
    """The cell's value with this decimal mark, or None if it is no number that way."""
    if len(cell) > _LONGEST or (cell.isascii() and _DIGITS.isdisjoint(cell)):
        return None
    if not _PATTERNS[decimal].fullmatch(cell):
        cell = unicodedata.normalize("NFKC", tidy(cell)).translate(_SIGNS).removeprefix("'")
        if cell.startswith("(") and cell.endswith(")"):  # as accountants write a negative
            cell = "-" + cell[1:-1]
        elif cell.endswith("-"):
            cell = "-" + cell[:-1]
        cell = _SYMBOL.sub(r"\1", cell)
        if not _PATTERNS[decimal].fullmatch(cell):
            return None
    return float(cell.translate(_TO_PLAIN[decimal]))


def is_number(cell: str) -> bool:
    return number(cell, ".") is not None or number(cell, ",") is not None


def without_unit(cells: list[str]) -> list[str]:
    """'39.1 mm' as '39.1', if the column's measurements all carry that one unit."""
    first = islice((cell.strip() for cell in cells if not is_missing_number(cell)), 50)
    units = (match and match[1] for match in map(_WITH_UNIT.fullmatch, first))
    if not (unit := next(units, None)) or any(other != unit for other in units):
        return cells
    return [c if is_missing_number(c) else c.strip().removesuffix(unit).strip() for c in cells]


def _proven_mark(cell: str) -> str | None:
    """The only decimal mark that makes the cell a number; '' if two give different numbers."""
    by_point, by_comma = number(cell, "."), number(cell, ",")
    if by_point == by_comma:
        return None
    return "," if by_point is None else "." if by_comma is None else ""


def _majority(proofs: Counter[str | None], otherwise: str) -> str:
    return otherwise if proofs["."] == proofs[","] else max(".,", key=proofs.__getitem__)


@dataclass(frozen=True)
class Notation:
    decimal: str = "."
    strict: bool = False  # the user chose the mark, so a cell with the other one is no number
    unproven: str | None = None  # a cell such as 1,234 that nothing in the table settles


def guess_notation(columns: Sequence[Array], separator: str | None, marks: str = ".,") -> Notation:
    """Cells such as 1,5 or 0.125 prove the mark; without them, semicolons suggest commas."""
    proofs: Counter[str | None] = Counter()
    unproven = None
    for column in columns:
        if column.dtype != CELL or proofs["."] + proofs[","] > 1000:
            continue
        for mark in marks:
            for cell in column[np.flatnonzero(np.strings.find(column, mark) >= 0)[:100]]:
                proof = _proven_mark(cell)
                proofs[proof] += 1
                if proof == "" and (mark == "," or separator == ";"):
                    unproven = unproven or cell
    if proofs["."] or proofs[","]:
        return Notation(_majority(proofs, "."))
    usual = "," if separator == ";" and unproven and "," in unproven else "."
    return Notation(usual, unproven=unproven)


def _plain_numbers(cells: list[str], decimal: str) -> Floats | None:
    """The quick way, for a column with nothing unusual in it."""
    if len(cells) > 5 * _MOST_LEVELS and len(set(cells[:: len(cells) // 500])) < _MOST_LEVELS:
        levels = list(set(cells))  # as of pixels or ratings: each is read once
        if 2 * len(levels) < len(cells) and (values := _plain_numbers(levels, decimal)) is not None:
            known = dict(zip(levels, values.tolist(), strict=True))
            return np.fromiter(map(known.__getitem__, cells), float, len(cells))
    joined = "".join(cells)
    if "_" in joined or _OTHER_MARK[decimal] in joined:  # float() takes 1_0 for 10
        return None
    if decimal == ",":
        cells = [cell.replace(",", ".") for cell in cells]
    with suppress(ValueError):
        return np.array(cells, dtype=float)
    with suppress(ValueError):
        return np.array(["nan" if cell in MISSING_TEXT else cell for cell in cells], dtype=float)
    return None


def parse_numbers(cells: list[str], notation: Notation) -> Floats:
    """NaN where a cell is missing or no number."""
    plain = _plain_numbers(cells, notation.decimal)
    if plain is not None:
        return plain
    distinct = set(cells)
    marks = [notation.decimal]
    if not notation.strict:  # this column's own proofs outweigh the table's
        proofs = Counter(_proven_mark(cell) for cell in distinct if "." in cell or "," in cell)
        first = _majority(proofs, notation.decimal)
        marks = [first, _OTHER_MARK[first]]
    values = dict.fromkeys(distinct, math.nan)
    for cell in distinct:
        for mark in marks:
            if (value := number(cell, mark)) is not None:
                values[cell] = value
                break
    return np.array([values[cell] for cell in cells], dtype=float)
