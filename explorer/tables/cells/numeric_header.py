"""Whether a first row of numbers names the columns, as years or wavelengths do."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Literal

from explorer.tables.columns.labels import name_rank
from explorer.tables.columns.numerals import is_missing_number, number

Verdict = Literal["names", "probably names", "data"]
_YEAR = re.compile(r"(19|20)\d\d")
_FEWEST_ROWS_FOR_HINTS = 10


def _value(cell: str) -> float | None:
    by_point = number(cell, ".")
    return number(cell, ",") if by_point is None else by_point


class _TopCell:
    """A cell of the first row, compared with the cells below it."""

    def __init__(self, cell: str, below: Sequence[str], numeric: bool) -> None:
        self.text, self.numeric = cell.strip(), numeric
        self.below = [each.strip() for each in below if not is_missing_number(each)]
        self.value = _value(self.text) if numeric else None
        numbers = map(_value, self.below) if numeric else ()
        self.values = [value for value in numbers if value is not None]
        self.is_new = self.text not in self.below and self.value not in self.values

    @property
    def is_over_levels(self) -> bool:
        """Whether the column has a few values that repeat, as classes do."""
        sizes = Counter(self.below).values()
        return bool(sizes) and 2 * len(sizes) <= len(self.below) and len(sizes) <= 30

    @property
    def is_strange_word(self) -> bool:
        """A word over numbers, or one that is none of its column's few values."""
        # Above a few rows of one class, another word is simply another class.
        shows_levels = len(set(self.below)) > 1 or len(self.below) >= 30
        expects_other = self.numeric or (self.is_over_levels and shows_levels)
        return self.value is None and self.is_new and expects_other

    @property
    def is_far(self) -> bool:
        """Whether it lies outside the column's range by more than that range."""
        if self.value is None or not self.values:
            return False
        low, high = min(self.values), max(self.values)
        return max(low - self.value, self.value - high) > high - low

    @property
    def is_odd(self) -> bool:
        """Far from the column's numbers, none of its few codes, or whole among fractions."""
        if self.value is None or not self.is_new:
            return False
        wholes = sum(cell.isdigit() for cell in self.below)
        whole_alone = self.text.isdigit() and 5 * wholes < len(self.below)
        return self.is_far or whole_alone or (self.is_over_levels and len(set(self.below)) <= 5)


def _is_series(numbers: Sequence[_TopCell]) -> bool:
    """Whether they rise as names do: in equal steps, or as years."""
    values = [cell.value for cell in numbers if cell.value is not None]
    steps = {round(after - before, 9) for before, after in pairwise(values)}
    if not steps or min(steps) <= 0:
        return False
    even = len(steps) == 1 and (len(values) > 2 or steps == {1})
    return even or all(_YEAR.fullmatch(cell.text) for cell in numbers)


def _counts_from_zero(numbers: Sequence[_TopCell]) -> bool:
    """Whether they are pandas' default names 0, 1, 2, over columns that are mostly not counts."""
    counting = [cell.text for cell in numbers] == list(map(str, range(len(numbers))))
    wholes = sum(all(map(str.isdigit, cell.below)) for cell in numbers)
    return counting and len(numbers) >= 3 and 2 * wholes < len(numbers)


def judge_first_row(
    row: Sequence[str], rest: Sequence[Sequence[str]], numeric: Collection[int]
) -> Verdict:
    """What a row is that has numbers in the `numeric` columns, judged by the rows below it."""
    rest = [other for other in rest if len(other) == len(row)]
    if len(rest) < 2:
        return "data"
    cells = [
        _TopCell(cell, below, place in numeric)
        for place, (cell, *below) in enumerate(zip(row, *rest, strict=True))
        if not is_missing_number(cell)
    ]
    numbers = [cell for cell in cells if cell.value is not None]
    if any(cell.is_new and name_rank(cell.text) for cell in cells) or _counts_from_zero(numbers):
        return "names"
    words = [cell for cell in cells if cell.value is None]
    if not numbers or not all(cell.is_new for cell in words):
        return "data"
    if len({cell.value for cell in numbers}) < len(numbers):  # names do not repeat
        return "data"
    strange, series = any(cell.is_strange_word for cell in words), _is_series(numbers)
    all_far = len(numbers) > 1 and all(cell.is_far for cell in numbers)
    # Two numbers alone could be an outlying point.
    plainly_far = all_far and (len(numbers) > 2 or all(_YEAR.fullmatch(n.text) for n in numbers))
    if len(rest) < _FEWEST_ROWS_FOR_HINTS:
        return "names" if plainly_far and strange and series else "data"
    if plainly_far and (strange or series):
        return "names"
    odd = sum(cell.is_odd for cell in numbers)
    if strange:
        return "probably names" if series or 2 * odd > len(numbers) else "data"
    is_labelled = any(cell.is_over_levels for cell in words)
    unlike = all_far or (series and odd == len(numbers))
    return "probably names" if unlike and not is_labelled else "data"
