"""One sheet of an Excel or OpenDocument file, as a table."""

from collections.abc import Iterator
from functools import partial

from explorer.core.progress import Progress
from explorer.tables.cells.layout import lay_out
from explorer.tables.formats.archives import Zip
from explorer.tables.formats.isolation import read_isolated
from explorer.tables.formats.sheet_names import sheet_notice
from explorer.tables.formats.sheets import read_sheet
from explorer.tables.options import ReadOptions
from explorer.tables.raw import RawTable

_MAIN_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def is_workbook(archive: Zip) -> bool:
    return any(name.lower().replace("\\", "/") in _MAIN_PARTS for name in archive.names)


def _rows(
    batches: Iterator[list[list[str]]], height: int, progress: Progress
) -> Iterator[list[str]]:
    done = 0
    for batch in batches:
        progress(min(done / height, 1))
        done += len(batch)
        yield from batch


def read_workbook(
    content: bytes, options: ReadOptions, most_rows: int | None, progress: Progress
) -> RawTable:
    parts = read_isolated(partial(read_sheet, wanted=options.sheet), content, "workbook", progress)
    name, names, others, height = next(parts)
    table = lay_out(_rows(parts, height, progress), None, options, most_rows)
    table.sheet, table.sheets = name, tuple(names)
    if others:
        table.notices.append(sheet_notice(f"the sheet {name!r}", others))
    return table
