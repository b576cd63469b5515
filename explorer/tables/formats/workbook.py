"""One sheet of an Excel or OpenDocument file, as a table."""

import json
from collections.abc import Iterator
from typing import IO

from explorer.core.progress import Progress
from explorer.tables.cells.layout import lay_out
from explorer.tables.formats import sheets
from explorer.tables.formats.archives import Zip
from explorer.tables.formats.isolation import isolated
from explorer.tables.formats.sheet_names import sheet_notice
from explorer.tables.options import ReadOptions
from explorer.tables.raw import RawTable

_MAIN_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def is_workbook(archive: Zip) -> bool:
    return any(name.lower().replace("\\", "/") in _MAIN_PARTS for name in archive.names)


def _rows(lines: IO[bytes], height: int, progress: Progress) -> Iterator[list[str]]:
    for index, line in enumerate(lines):
        if index % 100 == 0:
            progress(min(index / height, 1))
        yield json.loads(line)


def read_workbook(
    content: bytes, options: ReadOptions, most_rows: int | None, progress: Progress
) -> RawTable:
    with isolated(sheets.__name__, content, options.sheet, "workbook", progress) as lines:
        name, names, others, height = json.loads(lines.readline())
        table = lay_out(_rows(lines, height, progress), None, options, most_rows)
    table.sheet, table.sheets = name, tuple(names)
    if others:
        table.notices.append(sheet_notice(f"the sheet {name!r}", others))
    return table
