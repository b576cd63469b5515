"""Compressed files and zips, unpacked no further than the limit on a file's size."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from explorer.core.errors import InputError
from explorer.core.wording import listed
from explorer.tables.limits import MOST_BYTES, require_bytes
from explorer.tables.quoting import one_line, shown

_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
_DOCUMENTATION = re.compile(
    r"(^|/)(read.?me|licen[cs]e|copying|citation|index$|codebook|description|notes?\b)[^/]*$"
    r"|[.-](names|info|md|rst|pdf|docx?|html?|png|jpe?g|py|ipynb|r|m)(\.txt)?$",
    re.IGNORECASE,
)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # the four libraries raise a dozen kinds between them
        raise InputError(f"it is a damaged archive or workbook ({one_line(error)}).") from None


def decompressed(content: bytes, library: str) -> bytes:
    """`library` is gzip, bz2 or lzma. Some builds of Python lack the last two."""
    with _refusing_damage(), import_module(library).open(io.BytesIO(content)) as stream:
        unpacked: bytes = stream.read(MOST_BYTES + 1)
    if len(unpacked) > MOST_BYTES:
        raise InputError(f"unpacked, it is over the limit of {MOST_BYTES // 10**6} MB.")
    return unpacked


class Zip:
    def __init__(self, content: bytes) -> None:
        with _refusing_damage():
            self._archive = zipfile.ZipFile(io.BytesIO(content))
        self.parts = parts = self._archive.infolist()
        require_bytes(sum(part.file_size for part in parts), unpacked=True)
        self.names = [
            name
            for name in dict.fromkeys(part.filename for part in parts)
            if name and not name.endswith("/") and not _CLUTTER.search(name)
        ]

    def read(self, name: str | zipfile.ZipInfo) -> bytes:
        """Takes one of `names`, or one of `parts`, several of which may share a name."""
        part = self._archive.getinfo(name) if isinstance(name, str) else name
        if part.flag_bits & 1:
            raise InputError("it is locked with a password; unpack it first.")
        # zipfile bounds how much it unpacks for these methods alone, and only if given a size.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("it is packed in an unusual way; unpack it first.")
        with _refusing_damage(), self._archive.open(part) as file:
            return file.read(part.file_size + 1)

    def only_table(self) -> bytes:
        tables = [name for name in self.names if not _DOCUMENTATION.search(name)]
        tables = tables or (self.names if len(self.names) == 1 else [])
        if not tables:
            raise InputError("it is a zip with no table in it.")
        if len(tables) > 1:
            names = listed([shown(name) for name in tables], most=4)
            raise InputError(f"it is a zip of several files, {names}; unpack it and open one.")
        return self.read(tables[0])
