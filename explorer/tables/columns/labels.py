"""Which column is the target. Every candidate is weighed by its name, its place and its values."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from explorer.core.arrays import Array, Ints
from explorer.core.classes import MAX_CLASSES
from explorer.core.dataset import Column
from explorer.core.errors import Notice
from explorer.core.targets import Task
from explorer.core.wording import listed
from explorer.tables.columns.kinds import (
    PREDICTIONS,
    are_whole,
    is_predictions,
    marks_split,
    words_of,
)
from explorer.tables.columns.one_hot import OneHot
from explorer.tables.columns.pixels import pixels_among
from explorer.tables.columns.quantities import (
    is_quantity,
    likely_quantity,
    outcome_rank,
    table_columns,
)
from explorer.tables.quoting import shown

_CLASS_WORDS = {"class", "classes", "label", "labels", "target", "classe", "clase", "klasse"}
_LIKELY_WORDS = {"churn", "cultivar", "diagnosis", "outcome", "sentiment", "species", "survived"}
_LIKELY_WORDS |= {"variety"}
_GROUPING_WORDS = {"category", "group", "language"}  # as often a feature as the class
_HINT_WORDS = {
    *("y", "out", "output", "result", "response", "decision", "status", "type", "kind", "sort"),
    *("quality", "grade", "digit", "letter", "disease", "spam", "fraud", "default", "play"),
    *("bought", "buys", "purchased", "passed", "admitted", "approved"),
    *("died", "dead", "death", "admit", "accepted", "hired", "won", "success", "failed", "sold"),
    *("attrition", "churned", "exited", "clicked", "converted", "subscribed", "defaulted"),
    *_CLASS_WORDS | _LIKELY_WORDS | _GROUPING_WORDS,
}
_VAGUE_WORDS = {"status", "type", "kind", "sort", "grade", *_GROUPING_WORDS}
_OUTCOME_WORDS = _HINT_WORDS - _VAGUE_WORDS
_FILLERS = {"name", "names", "true", "actual", "gold", "id", "code"}
_QUANTITY_WORDS = {"year", "month", "day", "age", "count", "date", "time"}
_UNLIKELY_WORDS = {"sex", "gender", "year", "month", "day", "weekday"}
_UNLIKELY_WORDS |= {"test", "testing", "train", "training", "validation", "holdout"}
_REMARK_NAMES = {"remark", "remarks", "note", "notes", "comment", "comments"}
_MOST_NUMBERED_CLASSES = 30
_FEW_CLASSES = 10
_CLEAR_LEAD = 2
_MOST_TWINS_OF_AN_OUTCOME = 4  # more columns of yes or no than this are votes, pixels or the like


def name_rank(name: str) -> int:
    """2 for a name that says 'class', 1 for one that often means it, else 0."""
    words = set(words_of(name)) - _FILLERS
    if not words or not words <= _CLASS_WORDS | _LIKELY_WORDS | _GROUPING_WORDS:
        return 0
    return 2 if words & _CLASS_WORDS else 1


def hints_at_class(name: str) -> bool:
    return bool(set(words_of(name)) & (_HINT_WORDS - {"y"}))


@dataclass(frozen=True)
class LabelGuess:
    name: str | None
    rivals: tuple[str, ...] = ()  # those that could as well be the class, as a message names them
    notices: tuple[Notice, ...] = ()

    def doubt(self, how_to_choose: str, task: Task = "classify") -> str | None:
        if not self.rivals:
            return None
        role = "class column" if task == "classify" else "value to predict"
        others = " or ".join(listed(self.rivals, most=3).rsplit(" and ", 1))
        return (
            f"{self.name!r} is taken as the {role}, but it could be {others}; "
            f"choose {how_to_choose}."
        )


class _Candidate:
    def __init__(self, column: Column, group: OneHot | None = None) -> None:
        self.column, self.group, self.name = column, group, column.name
        self.is_words = column.kind != "number"
        # A group's name is made up, unless its columns share it.
        made_up = group is not None and not group.names[0].startswith(group.name)
        self.words = set() if made_up else set(words_of(self.name))
        self.rank = 0 if made_up else name_rank(self.name)
        self.is_named = bool(self.rank and self.words - _GROUPING_WORDS - _FILLERS)
        self.is_first = self.is_last = self.is_only_words = False
        self.likeness = 0.0  # the share of the other columns that hold the same values
        self.twins = 0

    @cached_property
    def present(self) -> Array:
        return np.asarray(self.column.values[~self.column.missing()])

    @cached_property
    def sizes(self) -> dict[str | float, int]:
        """The rows of each value; none if the column holds measurements."""
        if self.is_words:
            return Counter(self.present.tolist())
        start = self.column.values[:50]
        if not are_whole(start[~np.isnan(start)]) or not are_whole(self.present):
            return {}
        values, counts = np.unique(self.present, return_counts=True)
        return dict(zip(values.tolist(), counts.tolist(), strict=True))

    @property
    def range(self) -> Hashable:
        """Equal for columns of one sort, such as pixels, votes or marks out of ten."""
        return frozenset(self.sizes) if self.is_words else (min(self.sizes), max(self.sizes))

    @property
    def is_split(self) -> bool:
        return len(self.sizes) <= 20 and marks_split(self.name, self.sizes) and not self.rank

    @property
    def is_codes(self) -> bool:
        """Classes are numbered from about 0, with few gaps."""
        return self.is_words or max(abs(float(v)) for v in self.sizes) <= 2 * len(self.sizes) + 1

    @property
    def is_yes_or_no(self) -> bool:
        return len(self.sizes) == 2 and self.is_codes

    @property
    def is_few_codes(self) -> bool:
        return self.is_words or (self.is_codes and len(self.sizes) <= _FEW_CLASSES)

    def could_be_class(self, named: bool) -> bool:
        if self.name.lower() in ("class", "label") and self.rank:
            # Under such a name too many classes are refused, not passed over.
            return bool(self.sizes) or not len(self.present)
        if not (count := len(self.sizes)):
            return self.is_named and not len(self.present)
        rows = len(self.present)
        if count > MAX_CLASSES:
            return False
        if named or self.rank:
            return self.is_words or count <= _MOST_NUMBERED_CLASSES or 4 * count <= rows
        if self.is_words:
            return self.column.kind == "category" and (count < rows or rows < 10)
        few = 1 < count <= min(_MOST_NUMBERED_CLASSES, max(2, rows / 2))
        likely = self.is_first or self.is_last or self.is_few_codes or self.name_score > 0
        # 'Default next month' is no count of months.
        return few and likely and (self.is_yes_or_no or not self.words & _QUANTITY_WORDS)

    @property
    def name_score(self) -> float:
        if self.is_named:
            return 10 if self.rank == 2 else 6
        # 'Blood type' says less than 'type', unless it stands where classes do.
        hints = self.words & _HINT_WORDS
        if hints and (self.is_last or hints == self.words - _FILLERS or hints & _CLASS_WORDS):
            return 3 if self.rank else 2
        return -3 if self.words & _UNLIKELY_WORDS and not self.words & _OUTCOME_WORDS else 0

    @cached_property
    def score(self) -> float:
        score = self.name_score + (3 if self.is_last else 2 if self.is_first else 0)
        count, rows = len(self.sizes), len(self.column.values)
        if count > MAX_CLASSES or (count < 2 and not self.is_named):
            return score - 20  # the last resort
        if self.is_named or not count:
            return score + 3
        if self.is_words:
            score += (3.5 if count == 2 else 3) + 1.5 * self.is_only_words
        else:
            score += -1 if not self.is_codes else 3 if count == 2 else count <= _FEW_CLASSES
        score -= 4 if self.likeness > 0.5 and self.twins > 1 else 1.5 * (self.twins > 1)
        lopsided = max(self.sizes.values()) > 0.95 * len(self.present)
        at_an_end = self.is_first or self.is_last
        score -= 1.5 * (lopsided and not (at_an_end and count == 2))  # as fraud is
        score -= 2 * (len(self.present) < 0.8 * rows)
        runs = 1 + np.count_nonzero(self.present[1:] != self.present[:-1])
        return score + 1.5 * (runs == count and min(self.sizes.values()) >= 4)  # sorted by it

    @cached_property
    def _partition(self) -> Ints:
        first_rows: dict[object, int] = {}
        values = self.column.values[:: len(self.column.values) // 5000 + 1].tolist()
        return np.array([first_rows.setdefault(str(v), row) for row, v in enumerate(values)])

    def rivals(self, best: "_Candidate") -> bool:
        """Whether it could as well be the class, and is not just the class under other names."""
        if len(self.sizes) < 2 or len(self.sizes) > MAX_CLASSES:
            return False
        if best.is_named:
            close = self.is_named
        elif best.group is not None:  # features are made one-hot more often than classes are
            close = self.score >= 3
        else:
            close = self.score > best.score - _CLEAR_LEAD or self._stands_up_to(best)
        return close and not (best.is_named and np.array_equal(self._partition, best._partition))

    def _is_outcome_beside(self, best: "_Candidate") -> bool:
        """Whether this is a yes or no that `best` does not outrank by its name or its values."""
        if not self.is_yes_or_no or (best.name_score > 0 and best.words & _OUTCOME_WORDS):
            return False
        if self.words & _OUTCOME_WORDS - {"y"}:
            return True
        # 'Blood type' and 'group' are often features, but a bare 'type' is seldom one.
        plainly_named = best.name_score > 0 and best.words <= _VAGUE_WORDS - _GROUPING_WORDS
        return len(best.sizes) > 2 and self.twins <= _MOST_TWINS_OF_AN_OUTCOME and not plainly_named

    def _stands_up_to(self, best: "_Candidate") -> bool:
        """A likely column at an end, or a likely outcome, is never passed over in silence."""
        if self.name_score < 0:
            return False
        if self._is_outcome_beside(best):
            return True
        if best.is_last and best.name_score > 0:
            return False
        if self.is_last and best.is_first:
            return self.is_yes_or_no or (self.twins < 2 and (self.is_few_codes or best.is_words))
        if self.is_last:
            return True
        plenty = len(self.present) >= 5 * len(self.sizes)
        return (
            self.is_first and self.is_few_codes and plenty and self.twins < 2 and not best.is_words
        )

    @property
    def is_evident(self) -> bool:
        """Whether more than its few values speaks for it."""
        return self.is_words or self.is_first or self.is_last or self.name_score > 0

    @property
    def title(self) -> str:
        if self.group is None:
            return shown(self.name)
        first, *_, last = map(shown, self.group.names)
        return f"{shown(self.name)} (the one-hot columns {first} to {last})"


def _all_candidates(columns: Sequence[Column], groups: Sequence[OneHot]) -> list[_Candidate]:
    """A one-hot group stands in the place of its columns, unless one is named as the class."""
    groups = [g for g in groups if all(name_rank(n) == name_rank(g.names[0]) for n in g.names)]
    ending = {group.names[-1]: group for group in groups}
    members = {name for group in groups for name in group.names}
    found = []
    for column in columns:
        if group := ending.get(column.name):
            found.append(_Candidate(group.column(), group))
        elif column.name not in members and not is_predictions(column.name):
            found.append(_Candidate(column))
    return found


def _in_the_table(candidates: list[_Candidate]) -> list[_Candidate]:
    """Without what is written around a table: identifiers, documents, remarks and the like."""
    inner = [
        each
        for each in candidates
        if each.column.kind in ("number", "category")
        and each.name.lower() not in _REMARK_NAMES
        and not each.is_split
        and not each.column.missing().all()
    ]
    varied = [each for each in inner if not (each.is_words and len(each.sizes) == 1)]
    for each in varied[:1]:
        each.is_first = True
    for each in varied[-1:]:
        each.is_last = True
    if len(words := [each for each in varied if each.is_words]) == 1:
        words[0].is_only_words = True
    discrete = [each for each in varied if len(each.sizes) > 1]
    ranges = Counter(each.range for each in discrete)
    for each in discrete:
        each.twins = ranges[each.range] - 1
        each.likeness = each.twins / max(1, len(discrete) - 1) if each.twins > 2 else 0

    for before, each in pairwise(inner):
        if (before.name.lower(), each.name.lower()) == ("x", "y") and not each.is_last:
            each.words = set()
    numbers = [each.name.lower() for each in inner if not each.is_words]
    if len(inner) <= 3 and ("x", "y") in pairwise(numbers):  # coordinates, even if whole
        return [each for each in inner if each.name.lower() not in ("x", "y")]
    if len(candidates) == len(numbers) == 2:
        return [each for each in inner if len(each.sizes) == 2]
    return inner


def _why_unlabelled(last: _Candidate) -> Notice:
    count = len(last.sizes)
    if last.column.kind == "identifier" and MAX_CLASSES < count <= len(last.present) / 2:
        cause = f"{last.name!r} has {count:,} values, over the limit of {MAX_CLASSES} classes"
    else:
        cause = "No column looks like a class"
    return Notice(f"{cause}, so the points are unlabelled.", "import")


def guess_label(
    columns: Sequence[Column],
    groups: Sequence[OneHot] = (),
    among: Collection[str] | None = None,
    task: Task | None = None,
) -> LabelGuess:
    """`among` names the only columns that the format allows as the target.

    With a `task` of "classify", no quantity is taken for want of a class.
    """
    if among is None and (pixels := pixels_among(columns)):
        columns = [c for c in columns if c.name not in pixels and not is_predictions(c.name)]
        groups = [group for group in groups if pixels.isdisjoint(group.names)]
        among = {columns[0].name} if len(columns) == 1 else None
    candidates = _all_candidates(columns, groups if among is None else ())
    if not candidates:
        return LabelGuess(None)
    inner = set(_in_the_table(candidates) if len(candidates) > 1 else ())
    eligible = [
        each
        for each in candidates
        if (each in inner or each.rank if among is None else each.name in among)
        and each.could_be_class(named=among is not None and len(among) == 1)
    ]
    notices = [
        Notice(
            f"{shown(each.name)} marks training and test rows, so it is not the class.", "import"
        )
        for each in candidates[-1:]
        if each.is_split and each not in eligible
    ]
    ranked = sorted(eligible, key=lambda each: each.score)[::-1]  # the later of equals
    best = ranked[0] if ranked else None
    quantity = None if task == "classify" else _quantity(columns, among, task)
    if quantity is not None and (guess := _as_target(quantity, columns, best, task)):
        return guess
    if best is None:
        return LabelGuess(None, notices=(*notices, _why_unlabelled(candidates[-1])))
    rivals = tuple(each.title for each in ranked[1:] if each.rivals(best))
    if not rivals and not best.is_evident and among is None:
        rivals = ("a feature like the others",)
    if quantity is not None and among is None and _is_worth_offering(quantity, columns, best):
        said = (
            f"{shown(best.name)} is taken as the class. To predict a number, {shown(quantity.name)}"
        )
        notices.append(Notice(f"{said} can be the target instead.", "quantity"))
    return LabelGuess(best.name, rivals, tuple(notices))


def _quantity(
    columns: Sequence[Column], among: Collection[str] | None, task: Task | None
) -> Column | None:
    if task is None and any(each.name.startswith(PREDICTIONS["classify"]) for each in columns):
        return None  # rows that this program has classified
    if among is None:
        return likely_quantity(columns, any_numbers=task == "regress")
    allowed = (column for column in columns if column.name in among)
    return (
        next((each for each in allowed if task or is_quantity(each)), None)
        if len(among) == 1
        else None
    )


def _as_target(
    quantity: Column, columns: Sequence[Column], best: _Candidate | None, task: Task | None
) -> LabelGuess | None:
    """The quantity, if it is a likelier target than the `best` of the classes."""
    rank, inner = (
        outcome_rank(quantity, columns),
        table_columns(columns),
    )
    taken = f"{shown(quantity.name)} is taken as the value to predict"
    if best is None or best.column is quantity:
        said = f"No column looks like a class, so {taken}."
        return LabelGuess(
            quantity.name, notices=() if rank == 2 or task else (Notice(said, "import"),)
        )
    if rank == 2 and (not best.is_named or best.rank < 2):
        return LabelGuess(quantity.name, (best.title,) * best.is_named)
    if best.name_score > 0 and (best.is_named or best.is_last or not rank):
        return None
    if task:
        return LabelGuess(quantity.name)
    if not rank:  # it is the last column, and only a middle one could be a class
        return None if best.is_evident else LabelGuess(quantity.name, (best.title,))
    # In a table such as Auto, the outcome comes first and the last column holds codes.
    likelier = quantity is inner[-1] or (
        quantity is inner[0] and not best.is_words and not best.is_yes_or_no
    )
    said = f"{taken}, but {best.title} could be a class."
    return LabelGuess(quantity.name, notices=(Notice(said, "import"),)) if likelier else None


def _is_worth_offering(quantity: Column, columns: Sequence[Column], best: _Candidate) -> bool:
    unnamed = best.name_score <= 0 and best.group is None
    return unnamed and bool(outcome_rank(quantity, columns) or not best.is_first)
