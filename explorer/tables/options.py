"""What the user may say about a file, and what reading it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from explorer.core.checks import require_choice, require_whole
from explorer.core.dataset import Dataset, Kind
from explorer.core.errors import InputError

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"}
DECIMALS = {".": "point", ",": "comma"}
NO_LABEL = "(none)"  # as `label`: the table has no class column


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is None or empty is guessed."""

    separator: str | None = None  # one character; " " stands for any run of spaces
    decimal: str | None = None
    skip_rows: int | None = None  # rows above the table, blank ones and comments included
    header: bool | None = None
    label: str | None = None  # the class column's name, or NO_LABEL
    kinds: Mapping[str, Kind] = field(default_factory=dict)  # by column; other names are ignored
    sheet: str | None = None
    preview_rows: int | None = None  # keep only so many rows, and stop reading early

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
        for name, kind in self.kinds.items():
            require_choice(f"The kind of column {name!r}", kind, Kind)


GUESS = ReadOptions()


@dataclass(frozen=True)
class Reading:
    data: Dataset
    options: ReadOptions  # as resolved; None where the format leaves no choice
    column_names: tuple[str, ...]  # in file order, the class column included
    sheets: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # a sentence for each guess that could as well go another way
