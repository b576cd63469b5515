"""JSON that holds a table: records, a record on each line, or one of pandas' layouts."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from explorer.core.errors import InputError, Notice
from explorer.core.progress import Progress, blocks
from explorer.core.wording import listed
from explorer.tables.cells.layout import lay_out
from explorer.tables.limits import MOST_ROWS, require_filled, require_shape
from explorer.tables.options import ReadOptions
from explorer.tables.quoting import shown
from explorer.tables.raw import CELL, RawTable, tidy

# Numbers stay as they are written, like the cells of any other text.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
# Around the values there may be comments, or the fence of a block of code.
_SPACE = re.compile(r"(?:\s++|(?://|```)[^\r\n]*+|/\*.*?\*/)*+", re.DOTALL)
_START = re.compile(_SPACE.pattern + r'(\{\s*+("|\}|$)|\[\s*+([{\[]|\]\s*$))', re.DOTALL)
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_MOST_CONTAINERS = 10 * MOST_ROWS
_MOST_VALUES = 30 * MOST_ROWS
_DEEPEST = 8
_LONGEST_NAME = 200
_NO_TABLE = 'it is JSON, but not a list of records such as [{"x": 1, "class": "a"}].'


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def _values(text: str) -> list[Any]:
    """One value, or for JSON Lines many."""
    if text.count("{") + text.count("[") > _MOST_CONTAINERS or text.count(",") > _MOST_VALUES:
        raise InputError("it has too many JSON values; save the table as CSV.")
    values, position = [], 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            value, position = _DECODER.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            where = f"line {error.lineno:,}, character {error.colno:,}"
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise InputError(f"it is damaged JSON: {cause.lower()} at {where}.") from None
        except RecursionError:
            raise InputError("it is JSON that is nested too deeply.") from None
        values.append(value)
        require_shape(len(values), 0)
    return values


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value if value.isascii() else _HALF_A_CHARACTER.sub("\ufffd", value)
    if isinstance(value, list | dict):
        raise InputError(_NO_TABLE)
    return "" if value is None else str(value).lower()


def _cells(name: str, value: object, depth: int = 0) -> Iterator[tuple[str, str]]:
    """An object gives the columns 'a.b' and 'a.c', and a list 'a 1' and 'a 2'."""
    if not isinstance(value, dict | list):
        yield name, _cell(value)
    elif depth > _DEEPEST:
        raise InputError("it is JSON that is nested too deeply.")
    elif isinstance(value, dict):
        stem = f"{name[:_LONGEST_NAME]}." if name else ""
        for key, inner in value.items():
            yield from _cells(stem + key, inner, depth + 1)
    else:
        require_shape(0, len(value))
        for number, inner in enumerate(value, 1):
            yield from _cells(f"{name[:_LONGEST_NAME]} {number}", inner, depth + 1)


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


def _rows_within(entries: dict[str, Any]) -> tuple[list[Any], list[str]]:
    """The rows of an object that wraps a table or is one, and the entries that are left out."""
    if "boundary-explorer-" in str(entries.get("format"))[:40]:
        raise InputError("it is a scene or a lesson, which opens only from a plain UTF-8 file.")
    names, rows = entries.get("columns"), entries.get("data")
    if _is_list_of(names, str) and _is_list_of(rows, list):  # pandas' "split"
        if any(len(row) != len(entries["columns"]) for row in entries["data"]):
            raise InputError("its rows and its list of columns differ in length.")
        return [dict(zip(entries["columns"], row, strict=True)) for row in entries["data"]], []
    lists = {key: value for key, value in entries.items() if isinstance(value, list) and value}
    if tables := [key for key, value in lists.items() if _is_list_of(value, dict)]:
        longest = max(tables, key=lambda key: len(lists[key]))
        return lists[longest], [key for key in tables if key != longest]
    if lists:  # a list for each column
        count = max(map(len, lists.values()))
        require_shape(count, 0)
        whole = {key: value for key, value in lists.items() if len(value) == count}
        records = [dict(zip(whole, row, strict=True)) for row in zip(*whole.values(), strict=True)]
        return records, [key for key in lists if key not in whole]
    if not _is_list_of(list(entries.values()), dict):
        return [entries], []
    inner_keys = list(next(iter(entries.values())))
    if all(map(str.isdecimal, entries)) and not all(map(str.isdecimal, inner_keys)):
        return list(entries.values()), []  # pandas' "index"
    if not all(map(str.isdecimal, inner_keys)) and len(inner_keys) < len(entries):
        return list(entries.values()), []  # records by name
    by_row: dict[str, dict[str, Any]] = {}  # pandas' "columns"
    for name, column in entries.items():
        for key, value in column.items():
            by_row.setdefault(key, {})[name] = value
    return list(by_row.values()), []


def _from_records(records: list[dict[str, Any]], progress: Progress) -> RawTable:
    columns: dict[str, list[str]] = {}
    given = 0
    for block in blocks(len(records), 500, progress):
        for row in range(block.start, block.stop):
            for name, cell in _cells("", records[row]):
                if (column := columns.get(name)) is None:
                    column = columns[name] = []
                    require_shape(len(records), len(columns))
                if len(column) > row:
                    raise InputError(f"record {row + 1:,} gives {shown(name)} twice.")
                if len(column) < row:
                    column += [""] * (row - len(column))
                column.append(cell)
                given += 1
        require_filled(given, block.stop * len(columns))
    if not columns:
        raise InputError("it is empty.")
    padded = (cells + [""] * (len(records) - len(cells)) for cells in columns.values())
    return RawTable(
        [tidy(_cell(name)) for name in columns], [np.array(cells, dtype=CELL) for cells in padded]
    )


def read_records(
    text: str, options: ReadOptions, most_rows: int | None, progress: Progress
) -> RawTable:
    rows, left_out = _values(text), list[str]()
    if len(rows) == 1:
        rows, left_out = _rows_within(rows[0]) if isinstance(rows[0], dict) else (rows[0], [])
    require_shape(len(rows), 0)
    if _is_list_of(rows, list):
        return lay_out((list(map(_cell, row)) for row in rows), None, options, most_rows)
    if not _is_list_of(rows, dict):
        raise InputError(_NO_TABLE if rows else "it is empty.")
    table = _from_records(rows[:most_rows], progress)
    if left_out:
        names = listed([shown(key) for key in left_out])
        table.notices.append(
            Notice(f"Left out, because they are not columns of this table: {names}.")
        )
    return table
