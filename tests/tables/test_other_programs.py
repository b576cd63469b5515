"""A file of a program whose format is not read is named, with no advice about encodings."""

import gzip
import io
import struct

import pandas as pd
import pytest

from explorer.core.errors import EncodingError, InputError
from explorer.tables.reading import read_pasted, read_table


def stata(version):
    file = io.BytesIO()
    pd.DataFrame({"x": [1.5, 2.5], "kind": ["a", "b"]}).to_stata(file, version=version)
    return file.getvalue()


FILES = {
    "Stata 10": (stata(114), "a Stata file"),
    "Stata 14": (stata(118), "a Stata file"),
    "IDX images": (struct.pack(">4I", 0x803, 2, 4, 4) + bytes(range(200, 232)), "an IDX file"),
    "IDX labels": (struct.pack(">2I", 0x801, 4) + bytes([5, 0, 4, 1]), "an IDX file"),
    "SPSS": (b"$FL2@(#) IBM SPSS STATISTICS" + bytes(99), "an SPSS file"),
    "SPSS portable": (b"\xc1" * 40 + b"ASCII SPSS PORT FILE", "an SPSS file"),
    "SAS": (bytes(12) + bytes.fromhex("c2ea8160b31411cf") + bytes(99), "a SAS file"),
    "SAS transport": (b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!", "a SAS file"),
    "RData": (b"RDX3\nX\n\0\0\0\3", "an R data file"),
    "RData as text": (b"RDA3\nA\n3\n262913\n197888\n", "an R data file"),
    "rds": (b"X\n\0\0\0\3\0\4\3\1", "an R data file"),
    "PDF": (b"%PDF-1.7\n%\x81\x8d\n", "a PDF"),
    "compress": (b"\x1f\x9d\x90\x31", "packed as .Z"),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", FILES)
def test_the_format_is_named(tmp_path, name, pack):
    content, what = FILES[name]
    (path := tmp_path / "table").write_bytes(pack(content))
    with pytest.raises(InputError, match=f"it is {what}") as refusal:
        read_table(path)
    assert "encoding" not in str(refusal.value)
    assert not isinstance(refusal.value, EncodingError)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", ["CDF", "RDA", "h", "GIF"])
def test_a_table_that_starts_like_one_is_read(tmp_path, name, encoding):
    text = f"{name},y,class\n1.5,2,a\n2.5,3,b\n"
    (path := tmp_path / "table").write_text(text, encoding)
    assert read_table(path).column_names == read_pasted(text).column_names == (name, "y", "class")
