"""The values that a parameter may take: how they are checked, typed, slid through and swept."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from explorer.core.checks import require_number, require_whole
from explorer.core.errors import InputError
from explorer.core.wording import figure


class Values(ABC):
    """The values of one parameter."""

    metavar = "X"  # stands for a value in --help

    @abstractmethod
    def checked(self, name: str, value: Any) -> Any:
        """The value as it is stored. Raises an InputError that names the parameter."""

    @abstractmethod
    def parse(self, text: str) -> Any:
        """The value that was typed after a flag. Raises an InputError."""

    def text(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Choices(Values):
    """One of a few words, each with its title in a drop-down."""

    titles: Mapping[str, str]

    def __post_init__(self) -> None:
        object.__setattr__(self, "metavar", "{" + ",".join(self.titles) + "}")

    def checked(self, name: str, value: Any) -> Any:
        if value not in list(self.titles):
            raise InputError(f"{name} must be one of {', '.join(self.titles)}, not {value!r}.")
        return value

    def parse(self, text: str) -> Any:
        if text.lower() not in self.titles:
            raise InputError(f"invalid choice: {text!r} (choose from {', '.join(self.titles)})")
        return text.lower()


class OnOff(Values):
    """True or False. Its flag takes no value, and has a --no- form."""

    def checked(self, name: str, value: Any) -> Any:
        if not isinstance(value, bool | np.bool_):
            raise InputError(f"{name} must be True or False, not {value!r}.")
        return bool(value)

    def parse(self, text: str) -> Any:
        return bool(text)  # argparse has made it one already

    def text(self, value: Any) -> str:
        return "on" if value else "off"


@dataclass(frozen=True)
class NumberRange(Values):
    """Numbers on a slider from `low` to `high`. Numbers beyond it can still be typed.

    `words` are typed in place of a number, such as "all", each with the value that it stands for.
    `last` is the word for the slider's right end.
    """

    low: float
    high: float
    _: KW_ONLY
    words: Mapping[str, object] = field(default_factory=dict)
    last: str = ""

    whole: ClassVar[bool] = False
    logarithmic: ClassVar[bool] = False  # on the axis of a curve

    @abstractmethod
    def stops(self, rows: int) -> Sequence[float]:
        """The slider's values, given the number of training rows."""

    @abstractmethod
    def _check_number(self, name: str, value: Any) -> None: ...

    def sweep_values(self) -> Sequence[float]:
        return self.stops(0)

    def stepped(self, value: float, steps: int, rows: int) -> float:
        """The value after so many presses of the key that raises it."""
        stops = self.stops(rows)
        nearest = int(np.abs(np.subtract(stops, value)).argmin())
        return stops[min(max(nearest + steps, 0), len(stops) - 1)]

    def word_for(self, value: object) -> str:
        """The word that stands for `value`, or "" for a plain number."""
        scalar = value is None or isinstance(value, str | Real)
        return next((word for word, meant in self.words.items() if scalar and meant == value), "")

    def checked(self, name: str, value: Any) -> Any:
        if not self.word_for(value):
            self._check_number(name, value)
        return value

    def parse(self, text: str) -> Any:
        if text.lower() in self.words:
            return self.words[text.lower()]
        try:
            return (int if self.whole else float)(text.replace("−", "-"))
        except ValueError:
            wanted = " or ".join(["a whole number" if self.whole else "a number", *self.words])
            raise InputError(f"{text!r} is not {wanted}") from None

    def text(self, value: Any) -> str:
        return self.word_for(value) or (str(value) if self.whole else figure(value, 3))


@dataclass(frozen=True)
class WholeRange(NumberRange):
    """Whole numbers from `low` to `most`, of which the slider offers those up to `high`."""

    most: float = math.inf

    whole = True
    metavar = "N"

    def stops(self, rows: int) -> Sequence[float]:
        return range(int(self.low), int(self.high) + 1)

    def stepped(self, value: float, steps: int, rows: int) -> float:
        return int(max(self.low, min(value + steps, max(value, self.stops(rows)[-1]))))

    def _check_number(self, name: str, value: Any) -> None:
        require_whole(name, value, int(self.low), self.most)


@dataclass(frozen=True)
class CountRange(WholeRange):
    """A count: every number up to `high`, then ever fewer, up to the number of training rows."""

    logarithmic = True

    def stops(self, rows: int) -> Sequence[float]:
        rows = max(rows, 2)
        thinned = [int(stop) for stop in log_stops(self.high + 1, max(self.high + 1, rows))]
        return [*(n for n in (*super().stops(rows), *thinned) if n < rows), rows]


@dataclass(frozen=True)
class RepeatRange(WholeRange):
    """How often something is done: whole numbers from 1, on a logarithmic slider."""

    logarithmic = True

    def stops(self, rows: int) -> Sequence[float]:
        return sorted({int(stop) for stop in log_stops(self.low, self.high)})

    def sweep_values(self) -> Sequence[float]:
        return [int(stop) for stop in log_stops(self.low, min(self.high, 1000), (1, 2, 5))]


@dataclass(frozen=True)
class LogRange(NumberRange):
    """Numbers above 0, on a logarithmic slider."""

    logarithmic = True

    def stops(self, rows: int) -> Sequence[float]:
        return log_stops(self.low, self.high)

    def sweep_values(self) -> Sequence[float]:
        return log_stops(self.low, self.high, (1, 3))

    def stepped(self, value: float, steps: int, rows: int) -> float:
        return value * 2.0**steps

    def _check_number(self, name: str, value: Any) -> None:
        if isinstance(value, str) and self.words:
            name = f"{name}, unless it is {' or '.join(map(repr, self.words))},"
        require_number(name, value)
        if value <= 0:
            raise InputError(f"{name} must be above 0, not {value!r}.")


@dataclass(frozen=True)
class LogRangeFromZero(NumberRange):
    """0, and then numbers on a logarithmic slider."""

    logarithmic = True

    def stops(self, rows: int) -> Sequence[float]:
        return [0.0, *log_stops(self.low, self.high)]

    def sweep_values(self) -> Sequence[float]:
        return log_stops(self.low, self.high, (1, 3))

    def _check_number(self, name: str, value: Any) -> None:
        require_number(name, value, 0)


@dataclass(frozen=True)
class LinearRange(NumberRange):
    """Any finite number, on a slider with even steps."""

    step: float = 0.1

    def stops(self, rows: int) -> Sequence[float]:
        return even_stops(self.low, self.high, self.step)

    def _check_number(self, name: str, value: Any) -> None:
        require_number(name, value)


class PerFeature(Values):
    """A weight of 0 or more for each feature, or None for all 1.

    In a scene the weights follow their features by name.
    """

    metavar = "W,W,..."

    def checked(self, name: str, value: Any) -> Any:
        if value is None:
            return None
        for weight in value:
            require_number("A feature weight", weight, 0)
        if not any(value):
            raise InputError("At least one feature weight must be above 0.")
        return tuple(map(float, value))

    def parse(self, text: str) -> Any:
        return tuple(map(LinearRange(0, 1).parse, text.split(",")))


def log_stops(
    least: float, most: float, steps: Sequence[float] = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
) -> list[float]:
    """Round values from `least` to `most`: each of `steps` times each power of ten."""
    decades = range(math.floor(math.log10(least)), math.ceil(math.log10(most)) + 1)
    stops = [float(f"{step}e{decade}") for decade in decades for step in steps]
    return [stop for stop in stops if least <= stop <= most]


def even_stops(least: float, most: float, step: float) -> list[float]:
    return [round(least + index * step, 10) for index in range(round((most - least) / step) + 1)]


def parse_list(text: str, values: Values) -> tuple[float, ...]:
    """The numbers to sweep, parted by commas or spaces, ascending."""
    numbers = set()
    for piece in text.replace(",", " ").replace(";", " ").split():
        value = values.checked("A value to sweep", values.parse(piece))
        if not isinstance(value, int | float) or not math.isfinite(value):
            raise InputError(f"{piece!r} has no place on a curve; give numbers.")
        numbers.add(value)
    if not 1 <= len(numbers) <= 200:
        raise InputError("Give from 1 to 200 values, such as 1,3,5.")
    return tuple(sorted(numbers))
