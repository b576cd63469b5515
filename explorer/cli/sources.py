"""What the paths on the command line stand for."""

import os
from collections.abc import Sequence
from pathlib import Path

from explorer.core.errors import InputError
from explorer.core.wording import listed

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


def output_path(typed: str, suffixes: Sequence[str] = (), what: str = "") -> Path:
    """Checked before the work that would be lost."""
    path = Path(typed)
    if suffixes and path.suffix.lower() not in suffixes:
        endings = listed(suffixes).replace(" and ", " or ")
        raise InputError(f"The {what}'s name must end in {endings}, unlike {typed!r}.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path.name}: there is no folder {path.parent}.")
    return path


def picture_path(typed: str) -> Path:
    return output_path(typed, PICTURE_SUFFIXES, "picture")
