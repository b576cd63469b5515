"""Values that stand for "missing": those that the user names, and codes such as -999.

The user's spellings are called `na_values`, as in pandas. Each is a word or a number for the whole
table, or `COLUMN=VALUE` for one column.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.dataset import Column, Dataset
from explorer.core.errors import Notice
from explorer.core.wording import counted, exact, figure, listed
from explorer.tables.columns.numerals import number
from explorer.tables.quoting import shown

# Runs of nines and their neighbours, as in surveys, and the ends of 16-bit integers, as in sensors.
_CODE = re.compile(r"-?(9+[7-9]|9+\.9+|999\.25|8{3,}|7{3,})|-([1789]|88|77|3276[78])|32767|65535")
_MOST_CODES_AT_AN_END = 3
_FEWEST_OTHER_ROWS = 5

Codes = dict[str, tuple[float, ...]]  # by column name


def spellings_for(name: str, na_values: Iterable[str]) -> set[str]:
    """The `na_values` that apply to the column of this name, in any letter case."""
    found = set()
    for entry in na_values:
        column, _, value = entry.rpartition("=")
        found.add(value.strip() if column.strip().casefold() == name.casefold() else entry)
    return found


def blanked(column: Column, na_values: Iterable[str]) -> Column:
    """The column with `na_values` made missing. Numbers match by value, so -999 is -999.0."""
    words = spellings_for(column.name, na_values)
    if not words:
        return column
    numbers = [value for word in words if (value := number(word, ".")) is not None]
    if column.kind == "number":
        named = np.isin(column.values, numbers)
    else:
        if numbers:
            words |= {text for text in set(column.values) if number(text, ".") in numbers}
        named = np.array([text in words for text in column.values], dtype=bool)
    if not named.any():
        return column
    values = column.values.copy()
    values[named] = column.blank
    return replace(column, values=values)


def with_missing(data: Dataset, na_values: Sequence[str]) -> Dataset:
    """The data set with `na_values` made missing. A row whose label is one has no label."""
    if not na_values:
        return data
    gone = blanked(data.label_column(), na_values).missing()
    return replace(
        data,
        columns=tuple(blanked(column, na_values) for column in data.columns),
        labels=np.where(gone, data.target.unknown, data.labels),
    )


def _is_far(code: float, count: int, others: Floats) -> bool:
    """Whether the gap to the other values is wide, measured against their own range."""
    low, high = others.min(), others.max()
    distinct = np.unique(others)
    if code > 0 and np.mean(np.isin(np.round(distinct % 10, 2), (9, 9.99))) > 0.5:
        return False  # prices, such as 199, 299 and 999
    ranges_apart = 3 if count == 1 else 1 if abs(code) < 100 else 0.5
    return bool(max(low - code, code - high) > ranges_apart * (high - low) > 0)


def _is_lone_negative(code: float, count: int, others: Floats) -> bool:
    """Whether a code below values from 0 up is more than the next step down their scale."""
    if code <= -77:
        return True
    levels, sizes = np.unique(others, return_counts=True)
    if len(levels) < 4:  # scales such as -1, 0, 1
        return False
    gap = levels[0] - code
    if gap > 1.5 * np.median(np.diff(levels)):
        return count > 2 or bool(gap > np.ptp(np.percentile(others, [25, 75])) / 2 + 1)
    return bool(count >= 5 and count > 3 * sizes[:3].max())


def _has_impossible_zeros(values: Floats) -> bool:
    """Whether a few zeros lie far below a measurement, as a blood pressure of 0 does."""
    others = values[values != 0]
    if not 2 <= len(values) - len(others) <= len(values) / 10 or others.min() < others.max() / 8:
        return False
    lower, upper = np.percentile(others, [25, 75])
    return len(np.unique(others)) >= 20 and bool(lower > 2 * (upper - lower))


def _codes_at(end: np.ufunc, values: Floats) -> list[float]:
    """The codes among the lowest or the highest values; `end` is `np.minimum` or `np.maximum`."""
    codes: list[float] = []
    others = values
    while len(codes) < _MOST_CODES_AT_AN_END:
        code = float(end.reduce(others))
        if (code < 0) != (end is np.minimum) or not _CODE.fullmatch(exact(code)):
            break
        others = others[others != code]
        if len(others) < _FEWEST_OTHER_ROWS:
            break
        codes.append(code)
        count = len(values) - len(others)
        if code < 0 <= others.min():
            return codes if _is_lone_negative(code, count, others) else []
        if abs(code) > 10 and _is_far(code, count, others):
            return codes + _codes_at(end, others)
    return []


def _codes_in(column: Column) -> tuple[float, ...]:
    values = column.values[~column.missing()]
    if len(values) <= _FEWEST_OTHER_ROWS:
        return ()
    codes = _codes_at(np.minimum, values)
    codes += _codes_at(np.maximum, values[~np.isin(values, codes)] if codes else values)
    if not codes and values.min() == 0 and _has_impossible_zeros(values):
        return (0.0,)
    return tuple(sorted(codes))


def likely_codes(columns: Iterable[Column]) -> Codes:
    """Numbers that probably mean "missing": usual codes that do not fit their column's values."""
    found = {column.name: _codes_in(column) for column in columns if column.kind == "number"}
    return {name: codes for name, codes in found.items() if codes}


def column_entries(codes: Codes) -> list[str]:
    """The codes as `na_values`, each for its own column alone."""
    return [f"{name}={exact(code)}" for name, own in codes.items() for code in own]


def codes_flag(data: Dataset, codes: Codes) -> str:
    """The flag that makes the codes missing. It names columns if others hold the same numbers."""
    entries = [exact(code) for code in sorted(set().union(*codes.values()))]
    everywhere, in_own = with_missing(data, entries), with_missing(data, column_entries(codes))
    harmless = np.array_equal(everywhere.labels, data.labels) and all(
        np.array_equal(one.missing(), other.missing())
        for one, other in zip(everywhere.columns, in_own.columns, strict=True)
    )
    if harmless:
        return f"--na-values={','.join(entries)}"
    return f'--na-values "{",".join(column_entries(codes))}"'


def codes_notices(data: Dataset, names: Sequence[str]) -> tuple[Notice, ...]:
    """One notice if any of the named columns holds a likely code, else none."""
    codes = likely_codes(data.select(names))
    if not codes:
        return ()
    (name, own), *more = codes.items()
    values = data.column(name).values
    coded = np.isin(values, own)
    low, high = (figure(end(values[~coded])) for end in (np.nanmin, np.nanmax))
    text = (
        f"{shown(name)} has {listed([exact(code) for code in own])} in "
        f"{counted(int(coded.sum()), 'row')}, and otherwise runs from {low} to {high}. "
        "That looks like a code for a missing value, but it is used as a number."
    )
    if more:
        text += f" There are such codes in {listed([shown(other) for other, _ in more], 3)} too."
    return (Notice(text, "missing-codes"),)
