"""How large a table may be."""

from explorer.core.errors import InputError

MOST_BYTES = 200_000_000
MOST_ROWS = 1_000_000
MOST_COLUMNS = 10_000
# What 200 MB of one-digit cells would hold. A tiny sparse file can stand for far more.
MOST_CELLS = MOST_BYTES // 2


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
