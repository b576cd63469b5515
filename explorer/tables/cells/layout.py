"""Rows of cells, from text or a sheet, as named columns."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from explorer.core.arrays import Array
from explorer.core.errors import InputError, Notice
from explorer.core.wording import counted
from explorer.tables.cells.body import RULE, DataRows
from explorer.tables.cells.header import (
    Outline,
    Row,
    TableStart,
    filled,
    find_start,
    is_comment,
    names_in,
    outline_of,
)
from explorer.tables.cells.marks import orange_roles, split_mark, split_orange_prefixes
from explorer.tables.cells.resplitting import resplit_head, separator_within, split_within
from explorer.tables.cells.short_header import complete_names
from explorer.tables.limits import MOST_COLUMNS, require_shape
from explorer.tables.options import ReadOptions
from explorer.tables.quoting import shown
from explorer.tables.raw import CELL, RawTable, tidy

_HEAD_ROWS = 200
_CELLS_PER_BLOCK = 100_000


def _head(rows: Iterator[Row]) -> list[Row]:
    head: list[Row] = []
    wanted = _HEAD_ROWS
    for row in rows:
        if len(row) > MOST_COLUMNS + 1:  # a separator at the end makes one empty cell more
            require_shape(0, len(row))
        head.append(row)
        wanted -= any(row) and not is_comment(row)
        if not wanted or len(head) > 100 * _HEAD_ROWS:
            break
    return head


def _start(
    head: list[Row], outline: Outline, separator: str | None, given: ReadOptions
) -> TableStart:
    guess = find_start(head, outline, separator)
    place = guess.row
    if given.skip_rows is not None:
        place = next(i for i, row in enumerate(head) if filled(row))
    if given.header is not None:
        return TableStart(place, given.header)
    return guess if place == guess.row else TableStart(place, guess.header)


def _width(names: Row, rows: list[Row], outline: Outline, separator: str | None) -> tuple[Row, int]:
    """The names and the number of columns. Only a header that is one short is left so."""
    width = outline.width
    if len(names) > width and separator == "\t" and filled(names) == width:
        names = [name for name in names if name.strip()]
    while len(names) > width and not names[-1].strip():
        names = names[:-1]
    whole = [row for row in rows if len(row) == width]
    both_ends = all(any(row[end].strip() for row in whole) for end in (0, -1))
    # A sheet pads a short header with an empty cell, and so does a CSV saved from one.
    if both_ends and width > 1 and filled(names) == filled(names[: width - 1]) == width - 1:
        return names[: width - 1], width
    return names + [""] * (width - len(names)), max(width, len(names))


def _is_units(row: Row, outline: Outline) -> bool:
    words, numbers = outline.count(row)
    only_words = words > 1 or words == filled(row) == 1 < len(outline.numeric)
    if not "".join(row).strip(" -–") and 0 < filled(row) < len(row):  # quantities without units
        return not RULE.fullmatch("".join(row))
    return only_words and not numbers and not is_comment(row) and not RULE.fullmatch("".join(row))


def gather_columns(rows: Iterator[Row], width: int) -> list[Array]:
    blocks: list[Array] = []
    count = 0
    while block := list(islice(rows, max(1, _CELLS_PER_BLOCK // width))):
        count += len(block)
        require_shape(count, width - 1)  # the last column may yet prove empty
        blocks.append(np.array(block, dtype=CELL))
    if not blocks:
        raise InputError("it has column names but no rows of data.")
    return list(np.concatenate(blocks).T)


def _name_columns(table: RawTable, names: Row) -> None:
    marks = [split_mark(tidy(name)) for name in names]
    table.names = [name for name, _ in marks]
    roles = {place: role for place, (_, role) in enumerate(marks) if role}
    table.literal = set(roles)
    if not roles:
        table.names, roles = split_orange_prefixes(table.names)
    table.declared |= roles


def _is_fully_marked(head: list[Row]) -> bool:
    """A file that states every column's role, and is regular, leaves nothing to guess."""
    regular = all(len(row) in (0, len(head[0])) for row in head)
    return regular and bool(head[0]) and all(split_mark(name)[1] for name in head[0])


def _drop_margins(table: RawTable) -> None:
    """Columns with neither a name nor a value are stray separators, or a sheet's margin."""
    kept = [
        index
        for index, (name, column) in enumerate(zip(table.names, table.columns, strict=True))
        if name or column[0].strip() or np.any(np.strings.strip(column) != "")
    ]
    if not kept:
        raise InputError("it is empty.")
    table.keep(kept)


def _as_marked(names: Row, rows: Iterator[Row], separator: str | None, skipped: int) -> RawTable:
    body = DataRows(Outline(len(names), len(names), (), ()), len(names), None, separator)
    columns = gather_columns(body.every_row(rows), len(names))
    table = RawTable([], columns, separator=separator, skip_rows=skipped, header=True)
    table.notices += body.notices()
    _name_columns(table, names)
    return table


def lay_out(
    rows: Iterator[Row], separator: str | None, options: ReadOptions, most_rows: int | None
) -> RawTable:
    skipped = options.skip_rows or 0
    rows = islice(rows, skipped, None)
    head = _head(rows)
    if not any(map(filled, head)):
        raise InputError(f"it is empty below row {skipped:,}." if skipped else "it is empty.")
    if options.header is not False and _is_fully_marked(head):
        return _as_marked(head[0], islice(chain(head[1:], rows), most_rows), separator, skipped)
    if within := separator_within(head, options.separator):
        separator, rows = within, split_within(chain(head, rows), within)
        head = _head(rows)
        if not any(map(filled, head)):
            raise InputError("it is empty.")
    outline = outline_of(head, separator)
    if separator:
        head = resplit_head(head, outline, separator)
    start = _start(head, outline, separator, options)
    table = RawTable([], [], separator=separator, header=start.header)
    table.skip_rows = skipped + start.row
    table.doubts += filter(None, [start.doubt])
    titles = [row for row in head[: start.row] if filled(row) and not is_comment(row)]
    titles = [row for row in titles if not row[0].startswith("sep=")]
    if titles:
        title = shown(" ".join(filter(None, titles[0])))
        text = f"Skipped {counted(len(titles), 'row')} above the table, starting with {title}."
        table.notices.append(Notice(text, "import"))

    below = head[start.row + start.header :]
    names, width = [""] * outline.width, outline.width
    if start.header:
        names, width = _width(names_in(head[start.row], outline), below, outline, separator)
        if len(below) > 2 and (roles := orange_roles(below[0], below[1])) is not None:
            table.declared, below = roles, below[2:]
        elif len(below) > 1 and _is_units(below[0], outline):
            units = shown(" ".join(filter(None, below.pop(0))))
            table.notices.append(Notice(f"Skipped {units}, a second row of names or units."))

    body = DataRows(outline, width, head[start.row] if start.header else None, separator)
    table.columns = gather_columns(islice(body.rows(chain(below, rows)), most_rows), width)
    table.notices += body.notices()
    if len(names) < width:
        names = complete_names(table, names, options.unnamed)
    _name_columns(table, names)
    _drop_margins(table)
    return table
