"""A file or pasted text as a data set. The content decides the format, never the extension."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from charset_normalizer import from_bytes

from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.tables.arff import is_arff, read_arff
from explorer.tables.assembly import assemble
from explorer.tables.delimited import refuse_too_many_lines, split_rows
from explorer.tables.dialect import guess_separator
from explorer.tables.layout import lay_out
from explorer.tables.libsvm import is_libsvm, read_libsvm
from explorer.tables.limits import MOST_BYTES, require_bytes
from explorer.tables.options import GUESS, Reading, ReadOptions
from explorer.tables.raw import RawTable
from explorer.tables.workbook import is_workbook, read_workbook

__all__ = ["Reading", "read_pasted", "read_table"]

# A preview guesses from more rows than it shows, since the first few are often of one class.
_ROWS_BEHIND_A_PREVIEW = 5000
_NOT_TEXT = "it is neither a spreadsheet nor text in UTF-8, UTF-16 or Windows-1252."


@contextmanager
def _blaming(source: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        cause = str(error)
        raise InputError(f"Cannot read {source}: {cause[0].lower()}{cause[1:]}") from None


def _content(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError("it is a folder.")
        require_bytes(path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)  # a pipe has no size to check beforehand
    except FileNotFoundError:
        raise InputError("there is no such file.") from None
    except OSError as error:
        raise InputError(f"{error.strerror or error}.") from None
    require_bytes(len(content))
    return content


def _decoded(content: bytes) -> str:
    # Given no sample to judge and no declaration to follow, the library takes the first encoding
    # that fits the bytes: a byte-order mark's, UTF-8, then Windows-1252. Its judgement of what
    # looks like language would misread short UTF-8.
    match = from_bytes(
        content,
        steps=1,
        chunk_size=0,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(_NOT_TEXT)
    return str(match)


def _most_rows(options: ReadOptions) -> int | None:
    if options.preview_rows:
        return max(options.preview_rows, _ROWS_BEHIND_A_PREVIEW)
    return None


def _from_text(text: str, options: ReadOptions, progress: Progress) -> RawTable:
    text = text.lstrip("\ufeff").rstrip("\x1a")
    start = text[:2000]
    if sum(character < "\t" for character in start) > 0.05 * len(start):
        raise InputError(_NOT_TEXT)
    if start.lstrip().lower().startswith(("<!doctype", "<html", "<?xml", "%pdf", '{"', '[{"')):
        raise InputError("it is a web page, XML, JSON or PDF, not a table; save it as CSV.")
    if not options.preview_rows:
        refuse_too_many_lines(text)
    if is_arff(text):
        return read_arff(text, _most_rows(options), progress)
    if not options.separator and is_libsvm(text):
        return read_libsvm(text, _most_rows(options), progress)
    separator = options.separator or guess_separator(text, options.skip_rows or 0)
    return lay_out(split_rows(text, separator, progress), separator, options, _most_rows(options))


def _reading(table: RawTable, title: str, options: ReadOptions, progress: Progress) -> Reading:
    reading = assemble(table, title, options, progress)
    if not options.preview_rows:
        return reading
    shown = np.arange(min(options.preview_rows, len(reading.data)))
    return replace(reading, data=reading.data.take(shown))


def read_table(path: Path, options: ReadOptions = GUESS, progress: Progress = unwatched) -> Reading:
    with _blaming(path.name or str(path)):
        progress(0.0)
        content = _content(path)
        if is_workbook(content):
            table = read_workbook(content, options, _most_rows(options), portion(progress, 0, 2))
        else:
            table = _from_text(_decoded(content), options, portion(progress, 0, 2))
        del content
        return _reading(table, path.name, options, portion(progress, 1, 2))


def read_pasted(text: str, options: ReadOptions = GUESS, progress: Progress = unwatched) -> Reading:
    with _blaming("the pasted text"):
        require_bytes(len(text))
        table = _from_text(text, options, portion(progress, 0, 2))
        return _reading(table, "Pasted table", options, portion(progress, 1, 2))
