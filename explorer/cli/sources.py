"""What the paths on the command line stand for."""

import os
from pathlib import Path

from explorer.core.errors import InputError

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


def locate(file: str) -> Path | str:
    """A path, or the name of a sample. A file wins over a sample of the same name."""
    path = Path(file)
    # Unlike Path.exists, this does not raise on a name that is too long or not permitted.
    exists = os.access(path, os.F_OK)
    if exists and not path.is_dir():
        return path
    from explorer.tables.samples import SAMPLES

    if file.lower() in SAMPLES:
        return file.lower()
    if exists:
        raise InputError(f"{file or '.'} is a folder, not a file.")
    raise InputError(f"There is no file or sample {file!r}; the samples are {', '.join(SAMPLES)}.")


def picture_path(typed: str) -> Path:
    """Checked before the work that would be lost."""
    path = Path(typed)
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        raise InputError(f"The picture's name must end in .png, .svg or .pdf, unlike {typed!r}.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path.name}: there is no folder {path.parent}.")
    return path
