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
    rb"ARROW1\x00": f"a Feather file; {_FROM_PANDAS.format('feather')}",
    rb"\x80[\x02-\x05]": f"a pickle, which could run any code if it were opened; {_AS_CSV}",
    rb"MATLAB 7\.\d MAT": f"a MATLAB 7.3 file; {_FOR_MATLAB}",
    rb"# Created by Octave.*?\n# name: .*\n# name: ": f"in Octave's own format; {_FOR_MATLAB}",
    rb"\x89HDF": f"an HDF5 file; {_AS_CSV}",
    rb"RDX[23]\n|X\n\x00\x00\x00": f"an R data file; {_AS_CSV} with write.csv",
    rb"\$FL[23]@|<stata_dta>": f"an SPSS or Stata file; {_AS_CSV}",
    rb"SQLite format 3\x00": f"a database; {_AS_CSV}",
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
