"""How large a table may be."""

from explorer.core.errors import InputError

MOST_BYTES = 200_000_000
MOST_ROWS = 1_000_000
MOST_COLUMNS = 10_000
# What 200 MB of one-digit cells would hold. A tiny sparse file can stand for far more.
MOST_CELLS = MOST_BYTES // 2
# Far beyond any table within the limits above. These bound the work on what is no table at all.
_MOST_LINES = 4 * MOST_ROWS
_MOST_SEPARATORS = 1_000_000
_MOST_PADDING = 5_000_000


def require_bytes(size: int, unpacked: bool = False) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"it is {size / 1e6:,.1f} MB{' unpacked' if unpacked else ''}; "
            f"the limit is {MOST_BYTES // 10**6} MB."
        )


def require_shape(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(f"it has more than the limit of {MOST_ROWS:,} rows.")
    if columns > MOST_COLUMNS:
        raise InputError(f"it has {columns:,} columns; the limit is {MOST_COLUMNS:,}.")
    if rows * columns > MOST_CELLS:
        raise InputError(f"written out in full it has more than the limit of {MOST_CELLS:,} cells.")


def require_lines(text: str) -> None:
    if len(text) > _MOST_LINES and max(text.count("\n"), text.count("\r")) > _MOST_LINES:
        raise InputError(f"it has over {_MOST_LINES:,} lines; the limit is {MOST_ROWS:,} rows.")


def require_line(line: str, separators: str) -> None:
    """Checked before a line is split, since cells take many times the memory of their text."""
    if len(line) > _MOST_SEPARATORS and sum(map(line.count, separators)) > _MOST_SEPARATORS:
        raise InputError(f"a line has far more than the limit of {MOST_COLUMNS:,} columns.")


def require_filled(given: int, cells: int) -> None:
    """Refuses a few values that would be padded out to a vast table of empty cells."""
    if cells - given > max(_MOST_PADDING, 20 * given):
        raise InputError("it would make millions of cells, nearly all of them empty.")
