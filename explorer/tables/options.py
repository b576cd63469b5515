"""What the user may say about a file, and what reading it gives back."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from explorer.core.checks import require_choice, require_whole
from explorer.core.dataset import Dataset, Kind
from explorer.core.errors import InputError
from explorer.core.targets import Task

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"}
DECIMALS = {".": "point", ",": "comma"}
NO_LABEL = "(none)"  # as `label`: the table has no class column
# What the import dialog offers, by Python's names. Any other text encoding can be named too.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 without a byte order mark",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac Roman)",
    "cp850": "Western (DOS 850)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "gb18030": "Chinese, simplified (GBK)",
    "cp950": "Chinese, traditional (Big5)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC-JP)",
    "cp949": "Korean (EUC-KR)",
    "cp874": "Thai (Windows-874)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1258": "Vietnamese (Windows-1258)",
}
# Python counts these among its text encodings, but no file is saved in them.
_ESCAPINGS = {"idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7"}
End = Literal["first", "last"]


def _encoding_named(name: str) -> str:
    """Python's own name for it."""
    try:
        "a".encode(name)  # which refuses hex, zip and the like
        if (known := codecs.lookup(name).name) not in _ESCAPINGS:
            return known
    except (LookupError, ValueError):
        pass
    raise InputError(
        f"The encoding must be one such as utf-8, cp1251, gbk or shift_jis, not {name!r}."
    )


def split_na_values(typed: str) -> tuple[str, ...]:
    """The entries of a list with commas, such as "-999, unknown"."""
    return tuple(filter(None, map(str.strip, typed.split(","))))


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is None or empty is guessed."""

    separator: str | None = None  # one character; " " stands for any run of spaces
    decimal: str | None = None
    skip_rows: int | None = None  # rows above the table, blank ones and comments included
    header: bool | None = None
    label: str | None = None  # the target column's name, or NO_LABEL
    kinds: Mapping[str, Kind] = field(default_factory=dict)  # by column; other names are ignored
    sheet: str | None = None  # or a matrix, of a file that has several
    preview_rows: int | None = None  # keep only so many rows, and stop reading early
    encoding: str | None = None
    unnamed: End | None = None  # the column that a header one cell short leaves out
    na_values: tuple[str, ...] = ()  # more spellings of a missing value: VALUE or COLUMN=VALUE
    task: Task | None = None  # whether the label is a class or a quantity

    def __post_init__(self) -> None:
        if self.separator and (len(self.separator) != 1 or self.separator in "\"'\r\n"):
            raise InputError(
                f"The separator must be one character and no quote mark, not {self.separator!r}."
            )
        if self.decimal and self.decimal not in DECIMALS:
            raise InputError(f"The decimal mark must be '.' or ',', not {self.decimal!r}.")
        if self.skip_rows is not None:
            require_whole("The number of rows to skip", self.skip_rows, 0, 1_000_000)
        if self.preview_rows is not None:
            require_whole("The number of rows to preview", self.preview_rows, 0)
        if self.encoding is not None:
            object.__setattr__(self, "encoding", _encoding_named(self.encoding))
        if self.unnamed is not None:
            require_choice("The unnamed column", self.unnamed, End)
        if self.task is not None:
            require_choice("The task", self.task, Task)
        for name, kind in self.kinds.items():
            require_choice(f"The kind of column {name!r}", kind, Kind)


GUESS = ReadOptions()


@dataclass(frozen=True)
class Reading:
    data: Dataset
    options: ReadOptions  # as resolved; None where the format leaves no choice
    column_names: tuple[str, ...]  # in file order with the class column, then any one-hot groups
    sheets: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # a sentence for each guess that could as well go another way
