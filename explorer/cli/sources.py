"""What the paths on the command line stand for."""

import os
from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path

from explorer.core.errors import InputError
from explorer.core.paths import same_file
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


def refuse_overwriting(out: Path, inputs: Iterable[Path]) -> None:
    """Raise `InputError` if writing `out` would replace one of `inputs`."""
    for path in inputs:
        if same_file(out, path) and not path.is_dir():
            which = "it is" if path == out else f"it is {path},"
            raise InputError(
                f"Cannot write {out}: {which} an input of this command. Choose another name."
            )


def refuse_overwriting_inputs(flags: Namespace) -> None:
    """Raise `InputError` if a file to be written is one that the command line names for reading."""
    given = vars(flags)
    inputs = [given.get(name) for name in ("file", "test", "new", "lesson")]
    inputs += given.get("hand_ins", ())
    for out in filter(None, map(given.get, ("output", "plot"))):
        refuse_overwriting(Path(out), map(Path, filter(None, inputs)))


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
