"""Numbers as they are printed in a piece of working, so that a calculator gives the next line."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np

from explorer.core.wording import figure

T = TypeVar("T")
_DIGITS = range(4, 18)
_TRUE_DIGITS = 13  # of a sum of products in which nothing cancels


class Rounded(float):
    """A number cut to the significant digits that are printed. Arithmetic sees just those."""

    text: str

    def __new__(cls, value: float, digits: int = 4) -> Self:
        text = figure(value, digits)
        number = super().__new__(cls, text)
        number.text = text.replace("-", "−")
        return number

    def __str__(self) -> str:
        return self.text

    @property
    def operand(self) -> str:
        """In brackets if it is negative."""
        return f"({self})" if self < 0 else self.text


Rounder: TypeAlias = Callable[[float], Rounded]


def with_enough_digits(
    work: Callable[[Rounder], tuple[T, Sequence[Any]]],
    answers: Sequence[Any],
    show: Callable[[Any], str] = figure,
) -> T:
    """The working with the fewest digits from which the true answers follow.

    `work` is given the function that rounds, computes each line from the rounded numbers of the
    one before, and returns its lines and its own answers. They are compared as `show` prints them.
    """
    for digits in _DIGITS:
        with np.errstate(all="ignore"), suppress(ArithmeticError):
            lines, own = work(partial(Rounded, digits=digits))
            if list(map(show, own)) == list(map(show, answers)):
                break
    return lines


def rounded_sum(terms: Sequence[float], rounded: Rounder) -> Rounded:
    """Where large terms cancel, it has fewer digits, since the rest would be rounding error."""
    total, largest = sum(terms), max(map(abs, terms))
    if not (total and math.isfinite(total)):
        return rounded(total)
    cancelled = math.floor(math.log10(largest) - math.log10(abs(total)))
    true = Rounded(total, max(_TRUE_DIGITS - max(cancelled, 0), _DIGITS.start))
    return min(rounded(total), true, key=lambda each: len(each.text))


def rounded_difference(first: float, second: float, rounded: Rounder) -> Rounded:
    """Of two printed numbers. A last 5 is kept, since calculators would round it either way."""
    short = rounded(first - second)
    if not math.isfinite(short):
        return short
    whole = (Decimal(repr(first)) - Decimal(repr(second))).normalize()
    _, digits, place = whole.as_tuple()
    half_way = abs(whole - Decimal(repr(short))) == Decimal(f"5e{place}")
    return Rounded(float(whole), len(digits)) if half_way else short


def apart(first: float, second: float, least: int = 4) -> tuple[Rounded, Rounded]:
    """Two numbers with enough digits that they read alike only if they are equal."""
    for digits in range(least, _DIGITS.stop):
        pair = Rounded(first, digits), Rounded(second, digits)
        if (pair[0] == pair[1]) == (first == second):
            break
    return pair


def datum(value: float) -> str:
    """A value from the user's table or probe, whole, but without the dust of binary fractions."""
    return figure(value, 15 if abs(value) >= 1e6 else 10).replace("-", "−")


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that reaches `least`, which is above 0."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(lead * power for lead in (1, 2, 5, 10, 20) if lead * power >= least)
