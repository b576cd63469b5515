"""Compressed files and zips."""

import bz2
import gzip
import io
import lzma
import struct
import zipfile

import pytest

from explorer.core.errors import InputError
from explorer.tables.options import ReadOptions
from explorer.tables.reading import read_table
from tests.tables.plants import CLEAN, NAMES, ROWS, assert_is_plants
from tests.tables.workbooks import cells_of, write_workbook

TABLE = CLEAN.encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "plants").write_bytes(content)
        return read_table(tmp_path / "plants", ReadOptions(**options)).data

    return read


CLUTTER = ["data/", "__MACOSX/data/._a.csv", ".DS_Store", "README.txt", "a.names", "Index"]
PACKED = {
    "gzip": gzip.compress(TABLE),
    "gzip in two members": gzip.compress(TABLE[:99]) + gzip.compress(TABLE[99:]),
    "bz2": bz2.compress(TABLE),
    "xz": lzma.compress(TABLE),
    "zip": zipped({"notes.txt": TABLE}),
    "zip with clutter": zipped(dict.fromkeys(CLUTTER, b"") | {"data/a.data": TABLE}),
    "gzip in a zip": zipped({"a.csv.gz": gzip.compress(TABLE)}),
}


@pytest.mark.parametrize("name", PACKED)
def test_a_packed_table(read, name):
    assert_is_plants(read(PACKED[name]))


def test_the_options_reach_the_file_inside(read, tmp_path):
    assert_is_plants(read(gzip.compress(CLEAN.encode("cp850")), encoding="cp850"))
    book = write_workbook(tmp_path / "a", {"A": {"A1": 1}, "B": cells_of([NAMES, *ROWS])})
    assert_is_plants(read(zipped({"a.xlsx": book.read_bytes()}), sheet="B"))


@pytest.mark.parametrize(
    "content, cause",
    [
        (zipped({"train.csv": TABLE, "test.csv": TABLE}), "'train.csv' and 'test.csv'; unpack it"),
        (zipped({}), "no table"),
        (zipped({"a.csv": TABLE}, zipfile.ZIP_BZIP2), "unusual way"),
        (PACKED["gzip"][:-20], "damaged"),
        (PACKED["zip"][:-20], "damaged"),
        (gzip.compress(gzip.compress(PACKED["gzip"])), "archive within archives"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_that_gives_no_one_table(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_the_limit_applies_unpacked(read):
    with pytest.raises(InputError, match="unpacked, it is over the limit of 200 MB"):
        read(gzip.compress(bytes(10**7)) * 500)  # 5 GB


def test_a_zip_that_understates_its_size(read):
    content = bytearray(zipped({"a.csv": TABLE * 1000}))
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, len(TABLE))
    with pytest.raises(InputError, match="damaged"):
        read(bytes(content))
