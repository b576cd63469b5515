"""Long work reports how far it is, and that call is also where it can be cancelled."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

# Called with the share done, 0 to 1. It may raise Cancelled.
Progress: TypeAlias = Callable[[float], None]


class Cancelled(Exception):
    """Nobody waits for this result any more."""


def unwatched(share: float) -> None:
    """The Progress of work that nobody follows."""


def portion(progress: Progress, index: int, count: int) -> Progress:
    """The Progress for part `index` of `count` equal parts."""
    return lambda share: progress((index + share) / count)


def at_start(progress: Progress) -> Progress:
    """The Progress of work that can be cancelled, but does not count toward the share done."""
    return lambda share: progress(0)


def blocks(count: int, size: int, progress: Progress = unwatched) -> Iterator[slice]:
    """Slices of at most `size` (but at least 1) that cover `count`, reporting before each."""
    size = max(1, size)
    for start in range(0, count, size):
        progress(start / count)
        yield slice(start, min(start + size, count))
