"""Finds the files of a class in folders and zips, as Moodle and Canvas download them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal
from zipfile import ZipInfo

from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion
from explorer.tables.formats.archives import Zip
from explorer.tables.limits import MOST_BYTES
from explorer.teaching.homework.hand_in import MOST_HAND_IN_BYTES

MOST_FILES = 10_000
SHEET_SUFFIX = ".feedback.html"  # of our feedback sheets, which may lie among the hand-ins
# Moodle names a folder or a file "Ann Lee_1234_assignsubmission_file…", and Canvas names a file
# "leeann_LATE_1234_5678_…". The first number stands for the student.
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_")
_CANVAS = re.compile(r"(?P<name>[^\W_]*)_(?P<late>LATE_)?(?P<number>\d+)_\d+_.")
_CLUTTER = re.compile(r"\.[^.]|__MACOSX$|__pycache__$|thumbs\.db$|desktop\.ini$", re.IGNORECASE)


@dataclass(frozen=True)
class Account:
    """Who uploaded a file, as the course system wrote it into the file's name."""

    system: Literal["moodle", "canvas"]
    number: str
    name: str  # Canvas runs the family name and the given name together
    late: bool = False

    @property
    def key(self) -> str:
        return f"{self.system} {self.number} {self.name}"


def account_in(file: str) -> Account | None:
    """From the outermost part of the path that names one, since a student chooses the rest."""
    for part in file.split("/"):
        if found := _MOODLE.match(part):
            return Account("moodle", found["number"], found["name"])
        if "." in part and (found := _CANVAS.match(part)):
            return Account("canvas", found["number"], found["name"], bool(found["late"]))
    return None


def _is_clutter(name: str) -> bool:
    """A student with one name may have "." as the other, so an account's folder is never hidden."""
    return any(
        part.startswith("._") or (_CLUTTER.match(part) and not _MOODLE.match(part))
        for part in name.split("/")
    )


def _shown(name: str) -> str:
    """The name without control characters or invalid text, which no file of ours could hold."""
    return "".join(each if each.isprintable() or each.isspace() else "?" for each in name)[-400:]


def files_in(paths: Iterable[Path], but: Iterable[Path] = ()) -> dict[Path, str]:
    """The files, and those in the folders at any depth, each with its name for the lecturer."""
    found: dict[Path, str] = {}
    seen = {os.path.realpath(path) for path in but}
    for path in paths:
        for file in path.rglob("*") if path.is_dir() else [path]:
            name = (file.relative_to(path) if file != path else path).as_posix()
            unseen = file != path and (_is_clutter(name) or name.endswith(SHEET_SUFFIX))
            # A pipe or a device would never end, but a missing file is worth naming.
            if unseen or (file.exists() and not file.is_file()) or os.path.realpath(file) in seen:
                continue
            seen.add(os.path.realpath(file))
            found[file] = _shown(name)
            if len(found) > MOST_FILES:
                raise InputError(f"There are over {MOST_FILES:,} files; choose a smaller folder.")
    return dict(sorted(found.items()))


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _require_size(size: int, most: int) -> None:
    if size > most:
        advice = "; unpack it first" if most == MOST_BYTES else ""
        raise InputError(f"it is over the limit of {most // 10**6} MB{advice}.")


def _read_file(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            _require_size(os.fstat(file.fileno()).st_size, most)
            return file.read(most)
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None


class _Unpacker:
    """Reads one zip and the zips in it, in memory and within one limit on files and on bytes."""

    def __init__(self) -> None:
        self._files = self._bytes = 0

    def _read(self, archive: Zip, part: ZipInfo) -> bytes:
        _require_size(part.file_size, MOST_HAND_IN_BYTES)
        self._bytes += part.file_size
        if self._bytes > 2 * MOST_BYTES:
            raise InputError("its zip holds too much; unpack that first.")
        return archive.read(part)

    def contents(
        self, name: str, read: Callable[[], bytes], depth: int, progress: Progress
    ) -> Iterator[tuple[str, bytes | InputError]]:
        progress(0)
        try:
            content = read()
            if not _is_zip(name):
                yield name, content
                return
            if depth == 2:
                raise InputError("it is a zip within two others; unpack it first.")
            archive = Zip(content)
            parts = {part: part.filename.replace("\\", "/") for part in archive.parts}
            parts = {p: n for p, n in parts.items() if not (n.endswith("/") or _is_clutter(n))}
            if not parts:
                raise InputError("it is a zip with no file in it.")
            if self._files + len(parts) > MOST_FILES:
                raise InputError(f"it holds over {MOST_FILES:,} files.")
        except InputError as error:
            yield name, InputError(f"Cannot read {name}: {error}")
            return
        self._files += len(parts)
        for done, (part, inner) in enumerate(parts.items()):
            within, share = partial(self._read, archive, part), portion(progress, done, len(parts))
            yield from self.contents(f"{name}/{_shown(inner)}", within, depth + 1, share)


def contents_of(
    files: dict[Path, str], progress: Progress
) -> Iterator[tuple[str, bytes | InputError]]:
    """The name of each file, with its content or the reason that it cannot be read.

    A zip gives the files in it, and those of a zip that a student uploaded. Nothing is unpacked to
    the disk, so no name in a zip can lead anywhere.
    """
    for done, (path, name) in enumerate(files.items()):
        read = partial(_read_file, path, MOST_BYTES if _is_zip(name) else MOST_HAND_IN_BYTES)
        yield from _Unpacker().contents(name, read, 0, portion(progress, done, len(files)))
