"""One sheet of a spreadsheet file, as rows of cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from explorer.core.errors import InputError, Notice
from explorer.core.progress import Progress
from explorer.core.wording import exact, listed
from explorer.tables.layout import lay_out
from explorer.tables.limits import require_bytes, require_shape
from explorer.tables.options import ReadOptions
from explorer.tables.raw import RawTable

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_TITLE_ROWS = 100
# zipfile raises RuntimeError for an encrypted part, and ValueError for a bad offset or name.
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def _require_within_limits(archive: zipfile.ZipFile) -> None:
    require_bytes(sum(part.file_size for part in archive.infolist()), unpacked=True)
    # The library makes room for a sheet's whole rectangle, and aborts the program if it cannot.
    # One stray cell in a far corner is enough, so look for such cells first.
    for part in archive.namelist():
        if "worksheets/" not in part or not part.endswith(".xml"):
            continue
        sheet = archive.read(part)
        if far := set(re.findall(rb' r="([A-Z]{2,3})\d+"[^>/]*>', sheet)):
            letters = max(far, key=lambda letters: (len(letters), letters))
            width = sum((code - 64) * 26**place for place, code in enumerate(reversed(letters)))
            rows = (int(cell[1]) for cell in re.finditer(rb' r="[A-Z]+(\d{4,9})"[^>/]*>', sheet))
            require_shape(max(rows, default=0) - _TITLE_ROWS, width)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()  # as the spreadsheet shows it, and saves it in a CSV
    return exact(value) if isinstance(value, float) else str(value)


def _rows(sheet: CalamineSheet, progress: Progress) -> Iterator[list[str]]:
    rows_per_report = max(1, 20_000 // sheet.width)
    for index, row in enumerate(sheet.iter_rows()):
        if index % rows_per_report == 0:
            progress(index / (sheet.total_height + 1))
        yield [_text(value) for value in row]


def _choose(book: CalamineWorkbook, wanted: str | None) -> tuple[CalamineSheet, list[str]]:
    """The sheet to read, and the others that hold a table. A cover sheet holds none."""
    if wanted:
        if wanted not in book.sheet_names:
            sheets = listed([repr(name) for name in book.sheet_names])
            raise InputError(f"there is no sheet {wanted!r}; the sheets are {sheets}.")
        return book.get_sheet_by_name(wanted), []
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sheets_read = [book.get_sheet_by_name(name) for name in visible or book.sheet_names]
    if not sheets_read:
        raise InputError("it has no sheets.")
    largest = max(sheets_read, key=lambda sheet: (sheet.width > 1, sheet.height))
    tables = [s for s in sheets_read if s.width > 1 and s.height >= min(10, largest.height)]
    chosen, *others = tables or [largest]
    return chosen, [sheet.name for sheet in others]


def read_workbook(
    content: bytes, options: ReadOptions, most_rows: int | None, progress: Progress
) -> RawTable:
    try:
        if content.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                _require_within_limits(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet, others = _choose(book, options.sheet)
    except InputError:
        raise
    except _DAMAGE as error:
        cause = " ".join(str(error).split())
        raise InputError(
            f"it is a damaged or locked workbook, or an archive to unpack first ({cause})."
        ) from None
    if not sheet.height:
        raise InputError(f"the sheet {sheet.name!r} is empty.")
    require_shape(sheet.height - _TITLE_ROWS, sheet.width)
    table = lay_out(_rows(sheet, progress), None, options, most_rows)
    table.sheet, table.sheets = sheet.name, tuple(book.sheet_names)
    if others:
        rest = listed([repr(name) for name in others])
        table.notices.append(Notice(f"Read the sheet {sheet.name!r}, not {rest}.", "import"))
    return table
