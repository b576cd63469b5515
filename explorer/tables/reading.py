"""A file or pasted text as a data set. The content decides the format, never the extension."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from explorer.core.dataset import Dataset
from explorer.core.errors import InputError, Notice
from explorer.core.progress import Progress, portion, unwatched
from explorer.tables.cells.decoding import NOT_TEXT, decode
from explorer.tables.cells.delimited import refuse_too_many_lines, split_rows
from explorer.tables.cells.dialect import (
    guess_separator,
    quotes_row_numbers,
    without_empty_neighbours,
)
from explorer.tables.cells.layout import lay_out
from explorer.tables.columns.assembly import assemble
from explorer.tables.formats.archives import Zip, decompressed
from explorer.tables.formats.arff import is_arff, read_arff
from explorer.tables.formats.libsvm import is_libsvm, read_libsvm
from explorer.tables.formats.records import is_json, read_records
from explorer.tables.formats.signatures import signature_of
from explorer.tables.formats.variables import is_npz, read_variables
from explorer.tables.formats.workbook import is_workbook, read_workbook
from explorer.tables.limits import MOST_BYTES, require_bytes, require_lines
from explorer.tables.matching import assemble_like, second_thoughts
from explorer.tables.options import GUESS, Reading, ReadOptions
from explorer.tables.raw import RawTable

__all__ = ["Reading", "read_pasted", "read_second_table", "read_table"]

# A preview guesses from more rows than it shows, since the first few are often of one class.
_ROWS_BEHIND_A_PREVIEW = 5000
_MOST_WRAPPINGS = 2


@contextmanager
def _blaming(source: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        cause = str(error)
        raise type(error)(f"Cannot read {source}: {cause[0].lower()}{cause[1:]}") from None
    except MemoryError:
        raise InputError(f"Cannot read {source}: there is not enough memory.") from None
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror or error}.") from None


def _content(path: Path) -> bytes:
    if path.is_dir():
        raise InputError("it is a folder.")
    try:
        require_bytes(path.stat().st_size)
    except FileNotFoundError:
        raise InputError("there is no such file.") from None
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)  # a pipe has no size to check beforehand
    require_bytes(len(content))
    return content


def _most_rows(options: ReadOptions) -> int | None:
    if options.preview_rows:
        return max(options.preview_rows, _ROWS_BEHIND_A_PREVIEW)
    return None


def _from_text(text: str, options: ReadOptions, progress: Progress) -> RawTable:
    text = text.lstrip("\ufeff").rstrip("\x1a")
    start, most_rows = text[:2000], _most_rows(options)
    if sum(character < "\t" for character in start) > 0.05 * len(start):
        raise InputError(NOT_TEXT)
    if start.lstrip().lower().startswith(("<!doctype", "<html", "<?xml")):
        raise InputError("it is a web page or XML, not a table; save it as CSV.")
    if not options.separator and is_json(text):
        return read_records(text, options, most_rows, progress)
    if not options.preview_rows:
        refuse_too_many_lines(text)
    require_lines(text)
    if is_arff(text):
        return read_arff(text, most_rows, progress)
    if not options.separator and is_libsvm(text):
        return read_libsvm(text, most_rows, progress)
    text = without_empty_neighbours(text)
    if options.unnamed is None and quotes_row_numbers(text):
        options = replace(options, unnamed="first")
    separator = options.separator or guess_separator(text, options.skip_rows or 0)
    table = lay_out(split_rows(text, separator, progress), separator, options, most_rows)
    # Searching millions of cells is slow, and a table of pixels has no decimal mark at all.
    if separator == "," and not any(mark in text for mark in ".;\t\"'"):
        table.marks = ""
    return table


def _from_bytes(
    content: bytes, options: ReadOptions, progress: Progress, code_page: str | None = None
) -> RawTable:
    for _ in range(_MOST_WRAPPINGS + 1):
        signature = signature_of(content)
        archive = Zip(content) if signature == "zip" else None
        if signature == "xls" or (archive and is_workbook(archive)):
            return read_workbook(content, options, _most_rows(options), progress)
        if signature in ("npy", "mat") or (archive and is_npz(archive)):
            return read_variables(content, options, _most_rows(options), progress)
        if signature == "text":
            decoded = decode(content, options.encoding, code_page)
            table = _from_text(decoded.text, options, progress)
            table.encoding = decoded.encoding
            table.notices[:0] = filter(None, [decoded.notice])
            return table
        content = archive.only_table() if archive else decompressed(content, signature)
    raise InputError("it is an archive within archives; unpack it first.")


def _reading(table: RawTable, title: str, options: ReadOptions, progress: Progress) -> Reading:
    if options.sheet and table.sheet is None:
        table.notices.append(Notice("--sheet has no effect: the file has no sheets."))
    if options.encoding and table.encoding is None:
        table.notices.append(Notice("--encoding has no effect: the file is not plain text."))
    if options.header is not None and table.header is None:
        table.notices.append(Notice("--header has no effect: this format has no header row."))
    reading = assemble(table, title, options, progress)
    if not options.preview_rows:
        return reading
    shown = np.arange(min(options.preview_rows, len(reading.data)))
    return replace(reading, data=reading.data.take(shown))


def read_table(path: Path, options: ReadOptions = GUESS, progress: Progress = unwatched) -> Reading:
    with _blaming(path.name or str(path)):
        progress(0.0)
        table = _from_bytes(_content(path), options, portion(progress, 0, 2))
        return _reading(table, path.name, options, portion(progress, 1, 2))


def read_pasted(text: str, options: ReadOptions = GUESS, progress: Progress = unwatched) -> Reading:
    with _blaming("the pasted text"):
        require_bytes(len(text))
        table = _from_text(text, options, portion(progress, 0, 2))
        return _reading(table, "Pasted table", options, portion(progress, 1, 2))


def read_second_table(
    path: Path, first: Dataset, first_options: ReadOptions = GUESS, progress: Progress = unwatched
) -> Dataset:
    """Test rows, or new rows to predict, with the names, kinds and classes of `first`.

    `first_options` are what the user chose for `first`. The label is None if the file has no class
    column. A column that `first` lacks is kept, and one that the file lacks is not made up.
    Doubts are among the notices.
    """
    with _blaming(path.name or str(path)):
        progress(0.0)
        content, named = _content(path), first_options.encoding or ""
        # UTF-16 without its mark can only be told; a code page gives way to a file in Unicode.
        options = ReadOptions(encoding=named if named.endswith(("-le", "-be")) else None)
        code_page = None if named.startswith("utf") else named
        table = _from_bytes(content, options, portion(progress, 0, 3), code_page)
        if (better := second_thoughts(table, first, options)) != options:
            table = _from_bytes(content, better, portion(progress, 1, 3), code_page)
        return assemble_like(first, first_options, table, path.name, portion(progress, 2, 3))
