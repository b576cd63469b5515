"""Numbers and lists as they read in a sentence."""

import math
import re
from collections.abc import Sequence


def counted(count: int, noun: str, plural: str = "") -> str:
    """'1 row', '2,000 rows'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[object], most: int = 6) -> str:
    """'a, b and c', or 'a, b and 40 more' past `most` items."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def without_shared_start(title: str, other: str) -> list[str]:
    """Ever shorter ends of a title that still tell it from the other, such as "…C=10)"."""
    words, others = (re.split(r"(?<=\()|(?<=[,→] )", each) for each in (title, other))
    ends = []
    for place, (word, beside) in enumerate(zip(words[:-1], others, strict=False), start=1):
        if word.strip("(), ") != beside.strip("(), "):
            break
        ends.append("…" + "".join(words[place:]))
    return ends


def percent(share: float) -> str:
    """'86.5%'. Only a perfect score reads as 100%, and only zero as 0%."""
    value = min(max(100 * share, 0.1), 99.9) if 0 < share < 1 else 100 * share
    return f"{value:.1f}".removesuffix(".0") + "%"


def as_printed(share: float) -> float:
    """The share that `percent` shows, so that what is worked out from it agrees with the print."""
    return float(percent(share).removesuffix("%")) / 100


def figure(value: float, digits: int = 4) -> str:
    """A number to `digits` significant digits, with large ones written out in full."""
    if 10**digits - 0.5 <= abs(value) < 1e12:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def brief(value: float, digits: int) -> str:
    """A number in a few characters, such as 0.05, 3200 or 1.5e6."""
    if 0.001 <= abs(value) < 1e4 or not value:
        return figure(value, digits).replace("-", "−")
    return re.sub(r"\.?0*e\+?(-?)0?", r"e\1", f"{value:.1e}").replace("-", "−")


def exact(value: float) -> str:
    """The shortest text that reads back as the same number, without a needless '.0'."""
    return repr(float(value) + 0.0).removesuffix(".0")


def finite(value: float) -> float | None:
    """For JSON, which has no infinity."""
    return float(value) if math.isfinite(value) else None


class AlignedCells(str):
    """A table as lines of text, which keeps its cells for the report to set properly."""

    rows: Sequence[Sequence[str]]


def text_table(rows: Sequence[Sequence[str]]) -> list[str]:
    """One text of indented lines, with the cells aligned left in columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = AlignedCells(
        "\n".join("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    )
    table.rows = rows
    return [table]
