"""What a file is, by how it starts. The window imports this at launch, so it stays light."""

import re
from pathlib import Path
from typing import Literal

from explorer.core.errors import InputError

Signature = Literal["gzip", "bz2", "lzma", "zip", "xls", "npy", "mat", "text"]

# What file dialogs list. Reading never looks at the extension.
TABLE_PATTERNS = (
    "*.csv *.tsv *.txt *.data *.test *.dat *.tab *.arff *.libsvm *.svm *.json *.jsonl "
    "*.xlsx *.xlsm *.xls *.ods *.mat *.npy *.npz *.gz *.bz2 *.xz *.zip"
)

_READ: dict[Signature, bytes] = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P)",
    "lzma": rb"\xfd7zXZ\x00",
    "zip": rb"PK(\x03\x04|\x05\x06)",
    "xls": rb"\xd0\xcf\x11\xe0",
    "npy": rb"\x93NUMPY",
    "mat": rb"(MATLAB|Octave).{118}(\x00\x01IM|\x01\x00MI)",
}
_AS_CSV = "save the table as CSV"
_FROM_PANDAS = _AS_CSV + " with pandas.read_{}(FILE).to_csv('table.csv', index=False)"
_FOR_MATLAB = "save it again with save('table.mat', '-v7')"
_REFUSED = {
    rb"PAR1[\x00-\x08\x15]": f"a Parquet file; {_FROM_PANDAS.format('parquet')}",
    rb"ARROW1\x00|FEA1\x00": f"a Feather file; {_FROM_PANDAS.format('feather')}",
    rb"\x80[\x02-\x05]": f"a pickle, which could run any code if it were opened; {_AS_CSV}",
    rb"MATLAB 7\.\d MAT": f"a MATLAB 7.3 file; {_FOR_MATLAB}",
    rb"# Created by Octave.*?\n# name: .*\n# name: ": f"in Octave's own format; {_FOR_MATLAB}",
    rb"\x89HDF": f"an HDF5 file; {_AS_CSV}",
    rb"CDF[\x01\x02\x05]": f"a NetCDF file; {_AS_CSV}",
    rb"RD[ABX][123]\r?\n|X\n\x00\x00\x00|A\n[23]\n\d{6}\n(131840|197888)\n": (
        f"an R data file; in R, {_AS_CSV} with write.csv(TABLE, 'table.csv')"
    ),
    # Before version 13: the format's number, the byte order, and the file type, which is 1.
    rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01\x00": (
        f"a Stata file; {_FROM_PANDAS.format('stata')}, or in Stata with export delimited"
    ),
    rb"\$FL[23]@|.{40}ASCII SPSS PORT FILE": f"an SPSS file; in SPSS or PSPP, {_AS_CSV}",
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": (
        f"a SAS file; {_FROM_PANDAS.format('sas')}"
    ),
    # Two zeros, the type of the values, and the number of dimensions.
    rb"\x00\x00[\x08\x09\x0b-\x0e][\x01-\x04]\x00": (
        "an IDX file, which holds only the images or only the labels of a set such as MNIST; "
        "use a CSV copy of the set, or save both with numpy.savez('table.npz', X=images, y=labels)"
    ),
    rb"SQLite format 3\x00|.{4}Standard (Jet|ACE) DB": f"a database; {_AS_CSV}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture, not a table; type or paste its numbers",
    rb"%PDF-\d": "a PDF, not a table; copy the table's cells and paste them, or save them as CSV",
    rb"\x1f\x9d|\x28\xb5\x2f\xfd|\x04\x22\x4d\x18": "packed as .Z, .zst or .lz4; unpack it first",
    rb".{257}ustar(\x00|  \x00)|7z\xbc\xaf|Rar!\x1a": "a tar, 7z or RAR archive; unpack it first",
}
_OWN_FORMAT = re.compile(rb'"format"\s*:\s*"boundary-explorer-')
_BYTES_AT_EACH_END = 65_536


def signature_of(content: bytes) -> Signature:
    """A format that is known but not read is refused, with what to do about it."""
    for signature, pattern in _READ.items():
        if re.match(pattern, content, re.DOTALL):
            return signature
    for pattern, advice in _REFUSED.items():
        if re.match(pattern, content, re.DOTALL):
            raise InputError(f"it is {advice}.")
    return "text"


def is_own_file(path: Path) -> bool:
    """Whether this is a scene or a lesson, not a table. Both may be called .json."""
    try:
        if not path.is_file():  # what is read from a pipe would be lost
            return False
        with path.open("rb") as file:
            start = file.read(_BYTES_AT_EACH_END)
            # A program that sorts the keys puts the format after the data.
            file.seek(max(0, path.stat().st_size - _BYTES_AT_EACH_END))
            end = file.read()
    except OSError:
        return False  # the table reader names the cause
    is_object = start.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{")
    return is_object and bool(_OWN_FORMAT.search(start) or _OWN_FORMAT.search(end))
