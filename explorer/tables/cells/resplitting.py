"""Rows whose cells have run together: a whole line in one cell, or spaces among tabs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from explorer.tables.cells.delimited import split_line
from explorer.tables.cells.dialect import guess_separator
from explorer.tables.cells.header import Outline, Row, filled, is_comment
from explorer.tables.columns.kinds import is_named_as_documents
from explorer.tables.columns.labels import hints_at_class, name_rank
from explorer.tables.columns.numerals import is_number


def separator_within(head: list[Row], chosen: str | None) -> str | None:
    """What parts the cells of the lines, if most rows are one cell that holds a line of a table."""
    rows = [row for row in head if any(row) and not is_comment(row)]
    lines = ["".join(row) for row in rows if filled(row) == 1]
    if 2 * len(lines) <= len(rows) or sum(map(is_number, lines)) >= max(1, len(lines) - 1):
        return None
    separator = chosen or guess_separator("\n".join(lines), 0)
    split = [split_line(line, separator) for line in lines]
    width, votes = Counter(map(len, split)).most_common(1)[0]
    if width < 2 or votes < 0.7 * len(lines):
        return None
    numbers = sum(is_number(cell) for row in split for cell in row)
    if separator == " ":  # any sentence has spaces
        return " " if 2 * numbers >= width * votes else None
    as_in_prose = sum(f"{separator} " in re.sub('"[^"]*"', "", line) for line in lines)
    is_prose = 2 * numbers < votes and 2 * as_in_prose > votes
    return None if is_prose or is_named_as_documents(lines[0]) else separator


def split_within(rows: Iterable[Row], separator: str) -> Iterator[Row]:
    return (split_line("".join(row), separator) if filled(row) == 1 else row for row in rows)


def _pieces(row: Row, outline: Outline, separator: str) -> Row:
    if len(row) == 1 and separator != " " and separator in row[0]:
        return split_line(row[0], separator)
    if separator == "\t" and outline.numeric and not outline.wordy:
        return [word for cell in row for word in cell.split() or [""]]
    return row


def resplit(row: Row, outline: Outline, separator: str) -> Row:
    """A short row in as many cells as the others have, if numbers then stand where they belong."""
    pieces = _pieces(row, outline, separator)
    if len(pieces) != outline.width or is_comment(row):
        return row
    words, numbers = outline.count(pieces)
    fits = numbers and not words if outline.numeric else not outline.wordy or '"' in row[0]
    return pieces if fits else row


def resplit_head(head: list[Row], outline: Outline, separator: str) -> list[Row]:
    """The first rows, of which the one above the data may be names that have run together."""
    rows = [resplit(row, outline, separator) if len(row) < outline.width else row for row in head]
    whole = next((place for place, row in enumerate(rows) if len(row) >= outline.width), 0)
    if whole and outline.count(rows[whole])[1] and not is_comment(above := rows[whole - 1]):
        names = _pieces(above, outline, separator)
        # Otherwise it is a title, or a header one name short with a space in a name.
        names_class = any(map(name_rank, names)) or any(map(hints_at_class, names[-1:]))
        if len(names) == outline.width and (rows != head or names_class):
            rows[whole - 1] = names
    return rows
