"""Writing files so that a failure loses nothing, and a data set as CSV."""

import os
import re
import shutil
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from explorer.core.dataset import Dataset
from explorer.core.errors import InputError
from explorer.tables.guard import guarded

# Other separators are quoted too: a spreadsheet may split on them and find a formula behind one.
_NEEDS_QUOTES = re.compile(r'[,;|"\t\r\n]')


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
        draft.replace(target)
    except FileNotFoundError:
        raise InputError(f"Cannot write {path}: its folder does not exist.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _cell(text: str) -> str:
    text = guarded(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def csv_text(data: Dataset, predictions: Sequence[str] | None = None) -> str:
    columns = [[column.name, *column.texts()] for column in data.columns]
    if data.label is not None:
        columns.append([data.label, *data.class_names()])
    if predictions is not None:
        columns.append([data.unused_name("predicted class"), *predictions])
    return "".join(",".join(map(_cell, row)) + "\n" for row in zip(*columns, strict=True))


def write_csv(path: Path, data: Dataset, predictions: Sequence[str] | None = None) -> None:
    write_atomically(path, csv_text(data, predictions).encode("utf-8"))
