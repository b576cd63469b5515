"""Picks a workbook's sheet and reads its cells as text. It runs in a child process."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from explorer.core.errors import InputError
from explorer.core.wording import exact
from explorer.tables.formats.archives import Zip
from explorer.tables.formats.sheet_names import chosen_sheet
from explorer.tables.limits import require_bytes, require_filled, require_shape
from explorer.tables.quoting import shown

_TITLE_ROWS = 100
_BATCH_ROWS = 100
_ROWS_TO_JUDGE_BY = 60
_NUMBER = re.compile(r"[+-]?[\d.,]+(e[+-]?\d+)?", re.IGNORECASE)
_NOTES = re.compile(
    r"read.?me|\b(notes?|about|info(rmation)?|cover|contents|legend|instructions?|summary"
    r"|descriptions?|code.?book|dictionary|meta.?data|variables|sources?)\b",
    re.IGNORECASE,
)
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

Merge = tuple[int, int, int]  # the first and the last row, and the column


def _require_no_far_cell(archive: Zip) -> None:
    """The library makes room for a sheet's whole rectangle, which one stray cell can make vast."""
    for part in archive.names:
        if "worksheets/" not in part or not part.endswith(".xml"):
            continue
        sheet = archive.read(part)
        if far := set(re.findall(rb' r="([A-Z]{2,3})\d+"[^<>/]{0,200}>', sheet)):
            letters = max(far, key=lambda letters: (len(letters), letters))
            width = sum((code - 64) * 26**place for place, code in enumerate(reversed(letters)))
            cells = re.finditer(rb' r="[A-Z]+(\d{4,9})"[^<>/]{0,200}>', sheet)
            require_shape(max((int(cell[1]) for cell in cells), default=0) - _TITLE_ROWS, width)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()  # as the spreadsheet shows it, and saves it in a CSV
    return exact(value) if isinstance(value, float) else str(value)


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    """From the sheet's first row, and from the first column that is in use."""
    require_shape(sheet.height - _TITLE_ROWS, sheet.width)
    return (list(map(_text, row)) for row in sheet.iter_rows()) if sheet.height else iter(())


def _weight(sheet: CalamineSheet) -> float:
    """How much data the first rows hold: numbers, and short words that recur in their column."""
    rows = list(islice(filter(any, islice(_rows(sheet), 10 * _TITLE_ROWS)), _ROWS_TO_JUDGE_BY))
    if sheet.width == 1:  # perhaps whole lines
        rows = [re.split(r"[,;|\t]", row[0][:2000]) for row in rows]
    values = sum(
        count
        for column in zip_longest(*rows, fillvalue="")
        for cell, count in Counter(map(str.strip, column)).items()
        if _NUMBER.fullmatch(cell) or (count > 1 and 0 < len(cell.split()) <= 3)
    )
    weight = values + len(rows) / 100
    return weight / 100 if _NOTES.search(sheet.name.replace("_", " ")) else weight


def _choose(book: CalamineWorkbook) -> tuple[CalamineSheet, list[str]]:
    """The first sheet with a fair share of data, and the others that are not empty."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    read = [book.get_sheet_by_name(sheet.name) for sheet in visible or sheets]
    if not read:
        raise InputError("it has no sheets.")
    weights = list(map(_weight, read))
    chosen = next(s for s, weight in zip(read, weights, strict=True) if 3 * weight >= max(weights))
    return chosen, [sheet.name for sheet in read if sheet is not chosen and sheet.height]


def _ods_merges(archive: Zip, name: str) -> Iterator[Merge]:
    """The library reports merged cells for Excel's formats only."""
    content = archive.read("content.xml")
    if not re.search(rb"""number-rows-spanned=["'](?!1["'])""", content):
        return
    row, wanted = 0, False
    for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
        if event == "start" and element.tag == f"{_ODS}table":
            row, wanted = 0, element.get(f"{_ODS}name") == name
        elif event == "end" and element.tag == f"{_ODS}table-row":
            column = 0
            for cell in element if wanted else ():
                if (span := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                    yield row, row + span - 1, column
                column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
            row += int(element.get(f"{_ODS}number-rows-repeated", 1))
            element.clear()


def _merges(sheet: CalamineSheet, archive: Zip | None) -> Iterator[Merge]:
    if archive is not None and "content.xml" in archive.names:
        return _ods_merges(archive, sheet.name)
    return ((top, bottom, left) for (top, left), (bottom, _) in sheet.merged_cell_ranges or ())


def _filled_down(sheet: CalamineSheet, merges: Iterator[Merge]) -> Iterator[list[str]]:
    """A cell that is merged over several rows belongs to each. One merged across is a title."""
    margin = sheet.start[1] if sheet.start else 0
    starting: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for top, bottom, column in merges:
        if bottom > top and 0 <= column - margin < sheet.width:
            starting[top].append((bottom, column - margin))
    running: dict[int, tuple[int, str]] = {}
    for index, row in enumerate(_rows(sheet)):
        running = {column: merge for column, merge in running.items() if merge[0] >= index}
        if any(row):
            for column, (_, cell) in running.items():
                row[column] = row[column] or cell
        running |= {column: (bottom, row[column]) for bottom, column in starting.get(index, ())}
        yield row


def read_sheet(content: bytes, wanted: str | None) -> Iterator[Any]:
    """Read the sheet `wanted`, or else the first that holds a fair share of the data.

    The first item is its name, all the sheets' names, those of the sheets that were passed over,
    and its number of rows. Each later item is a list of rows, in which a blank row is [].
    """
    archive = Zip(content) if content.startswith(b"PK") else None
    if archive is not None:
        _require_no_far_cell(archive)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    if wanted:
        sheet, others = book.get_sheet_by_name(chosen_sheet(wanted, book.sheet_names)), list[str]()
    else:
        sheet, others = _choose(book)
    if not sheet.height:
        raise InputError(f"the sheet {shown(sheet.name)} is empty.")
    require_shape(sheet.total_height - _TITLE_ROWS, 0)
    yield sheet.name, book.sheet_names, others, sheet.total_height + 1
    batch: list[list[str]] = []
    characters = given = cells = 0
    for row in _filled_down(sheet, _merges(sheet, archive)):
        if any(row):
            characters += sum(map(len, row))
            given, cells = given + len(row) - row.count(""), cells + len(row)
            require_bytes(characters, unpacked=True)
            require_filled(given, cells)
        batch.append(row if any(row) else [])
        if len(batch) == _BATCH_ROWS:
            yield batch
            batch = []
    yield batch
