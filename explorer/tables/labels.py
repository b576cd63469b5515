"""Which column is the class."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from explorer.core.classes import MAX_CLASSES
from explorer.core.dataset import Column
from explorer.core.wording import listed
from explorer.tables.kinds import are_whole, is_predictions, words_of

_CLASS_WORDS = {"class", "classes", "label", "labels", "target", "classe", "clase", "klasse"}
_LIKELY_WORDS = {
    *("category", "churn", "cultivar", "diagnosis", "group", "language", "outcome"),
    *("sentiment", "species", "survived", "variety"),
}
_FILLERS = {"name", "names", "true", "actual", "gold"}
_NEVER_WORDS = {"year", "month", "day", "age", "count", "date", "time"}
_REMARK_NAMES = {"remark", "remarks", "note", "notes", "comment", "comments"}
_MOST_NUMBERED_CLASSES = 30


def name_rank(name: str) -> int:
    """2 for a name that says 'class', 1 for one that often means it, else 0."""
    words = set(words_of(name)) - _FILLERS
    if not words or not words <= _CLASS_WORDS | _LIKELY_WORDS:
        return 0
    return 2 if words & _CLASS_WORDS else 1


@dataclass(frozen=True)
class LabelGuess:
    name: str | None
    notice: str | None = None
    doubt: str | None = None


def _class_count(column: Column) -> int | None:
    """How many classes the column would make; None if it holds measurements."""
    present = column.values[~column.missing()]
    if column.kind != "number":
        return len(set(present))
    distinct = np.unique(present)
    return len(distinct) if are_whole(distinct) else None


def _by_name(columns: Sequence[Column]) -> LabelGuess | None:
    named = []
    for column in columns:
        rank, count = name_rank(column.name), _class_count(column) if name_rank(column.name) else 0
        if not rank or count is None:
            continue
        # Under such a name too many classes are refused, not passed over.
        insists = column.name.lower() in ("class", "label")
        plausible = count <= MAX_CLASSES and (column.kind != "number" or _could_be(column, True))
        if insists or plausible or not count:
            named.append(((count <= MAX_CLASSES, rank), column.name))
    if not named:
        return None
    best = max(rank for rank, _ in named)
    *rivals, name = [name for rank, name in named if rank == best]
    return LabelGuess(name, notice=_choice(name, rivals) if rivals else None)


def _choice(name: str, rivals: Sequence[str]) -> str:
    others = listed([repr(rival) for rival in rivals], most=3).replace(" and ", " or ")
    return f"{name!r} is taken as the class column, but it could be {others}."


def _could_be(column: Column, named: bool = False) -> bool:
    rows = int(np.sum(~column.missing()))
    count = _class_count(column)
    if not count or column.kind in ("text", "identifier"):
        return False
    if column.kind == "category":
        return count <= MAX_CLASSES and (count < rows or rows < 10)
    if named:
        return count <= _MOST_NUMBERED_CLASSES or 4 * count <= rows
    if set(words_of(column.name)) & _NEVER_WORDS:
        return False
    return 1 < count <= _MOST_NUMBERED_CLASSES and count <= max(2, rows / 2)


def _between_ends(first: Column, last: Column, headed: bool) -> LabelGuess:
    """Both could be the class. Words beat numbers, a yes or no beats a scale, last beats first."""
    first_count, last_count = _class_count(first) or 0, _class_count(last) or 0
    if first.kind == last.kind:
        first_wins = last_count > max(10, first_count)
        clear = headed or first_count > last_count > 1 or first_wins
    elif last.kind == "category":
        first_wins, clear = False, True
    else:
        first_wins = last_count > 3
        clear = headed and not first_wins
    chosen, other = (first, last) if first_wins else (last, first)
    return LabelGuess(chosen.name, doubt=None if clear else _choice(chosen.name, [other.name]))


def guess_label(columns: Sequence[Column], headed: bool) -> LabelGuess:
    columns = [column for column in columns if not is_predictions(column.name)]
    if named := _by_name(columns):
        return named
    unlabelled = LabelGuess(None, "No column looks like a class, so the points are unlabelled.")
    if len(columns) < 2:
        return unlabelled
    inner = [c for c in columns if c.kind in ("number", "category") and not c.missing().all()]
    inner = [column for column in inner if column.name.lower() not in _REMARK_NAMES]
    varied = [column for column in inner if _class_count(column) != 1]
    if any(map(_could_be, varied[:1] + varied[-1:])):  # a lone class is the last resort
        inner = varied
    numbers = [column.name.lower() for column in inner if column.kind == "number"]
    if len(inner) <= 3 and ("x", "y") in pairwise(numbers):  # coordinates, even if whole
        inner = [column for column in inner if column.name.lower() not in ("x", "y")]
    elif len(columns) == len(inner) == 2 and all(column.kind == "number" for column in inner):
        inner = [column for column in inner if _class_count(column) == 2]
    ends = [column for column in dict.fromkeys(inner[:1] + inner[-1:]) if _could_be(column)]
    if len(ends) == 2:
        return _between_ends(ends[0], ends[1], headed)
    if ends:
        return LabelGuess(ends[0].name)
    categories = [c.name for c in inner if c.kind == "category" and _could_be(c)]
    if len(categories) > 1:
        return LabelGuess(categories[-1], doubt=_choice(categories[-1], categories[:-1]))
    if categories:
        return LabelGuess(categories[0])
    last = columns[-1]
    count = _class_count(last) or 0
    if last.kind == "identifier" and MAX_CLASSES < count <= len(last.values) / 2:
        cause = f"{last.name!r} has {count:,} values, over the limit of {MAX_CLASSES} classes"
        return LabelGuess(None, f"{cause}, so the points are unlabelled.")
    return unlabelled
