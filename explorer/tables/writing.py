"""Writing files so that a failure loses nothing, and a data set as CSV."""

import math
import os
import re
import shutil
import time
import uuid
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import get_args

import numpy as np

from explorer.core.dataset import Column, Dataset, Kind
from explorer.core.errors import InputError
from explorer.core.wording import exact
from explorer.tables.cells.marks import marked
from explorer.tables.columns.kinds import PREDICTIONS
from explorer.tables.guard import guarded
from explorer.tables.options import ReadOptions
from explorer.tables.raw import Role

# Other separators are quoted too: a spreadsheet may split on them and find a formula behind one.
_NEEDS_QUOTES = re.compile(r"""[,;|"'\s]""")
_IN_USE = (5, 32, 33)  # Windows' access denied, sharing violation and lock violation
_PAUSES = (0, 0.02, 0.08, 0.2)  # seconds


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that it holds either the old content or all the new."""
    target = Path(os.path.realpath(path))  # write through a link, not over it
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is a folder or a device, not a file.")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"Cannot write {path}: the file is read-only.")
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # there is no old file, or the disk keeps no permissions
            shutil.copymode(target, draft)
        if not _replaced(target, draft):
            raise InputError(
                f"Cannot write {path}: another program, such as Excel, may have it open. "
                "Close it there, or choose another name."
            )
    except FileNotFoundError:
        raise InputError(f"Cannot write {path}: its folder does not exist.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _replaced(target: Path, draft: Path) -> bool:
    """Windows replaces no file that is open, and a virus scanner opens each new one briefly."""
    for pause in _PAUSES:
        time.sleep(pause)
        try:
            draft.replace(target)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        else:
            return True
    return False


def _cell(text: str) -> str:
    text = guarded(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _cells(column: Column) -> list[str]:
    if column.kind == "number":
        return ["" if math.isnan(value) else exact(value) for value in column.values.tolist()]
    return list(map(_cell, column.values))


def _line(cells: Iterable[str]) -> str:
    return (",".join(cells) or '""') + "\n"


def _same_column(one: Column, other: Column) -> bool:
    alike = (one.name, one.kind) == (other.name, other.kind)
    return alike and np.array_equal(one.values, other.values, equal_nan=one.kind == "number")


def _reads_back(text: str, data: Dataset) -> bool:
    # Imported here, since the file libraries would slow the start of the program.
    from explorer.tables.reading import read_pasted

    try:
        reading = read_pasted(text, ReadOptions(task=None if data.label else "classify"))
    except InputError:
        return False
    read = reading.data
    return (
        not reading.doubts
        and read.label == data.label
        and (data.label is None or _same_column(read.label_column(), data.label_column()))
        and len(read.columns) >= len(data.columns)
        and all(map(_same_column, read.columns, data.columns))
    )


def csv_text(data: Dataset, predictions: Sequence[str] | None = None) -> str:
    """Plain names where the reader's guesses give the same table back; else 'name [role]'."""
    heads: list[tuple[str, Role]] = [(column.name, column.kind) for column in data.columns]
    columns: list[Sequence[str]] = [_cells(column) for column in data.columns]
    target: Role = "quantity" if data.target.task == "regress" else "class"
    if data.label is not None:
        heads.append((data.label, target))
        columns.append(_cells(data.label_column()))
    if predictions is not None:
        heads.append((data.unused_name(PREDICTIONS[data.target.task]), "category"))
        columns.append(predictions if target == "quantity" else list(map(_cell, predictions)))
    body = "".join(map(_line, zip(*columns, strict=True)))

    def header(*roles: Role) -> str:
        return _line(_cell(marked(name, role) if role in roles else name) for name, role in heads)

    # The fewest marks first, since other programs take them for part of the name.
    for names in dict.fromkeys([header(), header("identifier"), header("identifier", target)]):
        if not len(data) or _reads_back(names + body, data):
            return names + body
    return header(target, *get_args(Kind)) + body


def write_csv(path: Path, data: Dataset, predictions: Sequence[str] | None = None) -> None:
    write_for_excel(path, csv_text(data, predictions))


def write_for_excel(path: Path, text: str) -> None:
    """Excel takes a file for UTF-8 only if it starts with a byte-order mark."""
    write_atomically(path, text.encode("utf-8" if text.isascii() else "utf-8-sig"))
