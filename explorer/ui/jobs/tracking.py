"""Finds the few objects that `settle` asks about, since `findChildren` would visit thousands."""

from typing import TypeVar
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject
from shiboken6 import isValid

T = TypeVar("T", bound=QObject)
_tracked = WeakKeyDictionary[QObject, None]()  # as a set that keeps its order


def track(each: QObject) -> None:
    _tracked[each] = None


def tracked(kind: type[T]) -> list[T]:
    """Those of this kind that still exist, the oldest first."""
    return [each for each in list(_tracked) if isinstance(each, kind) and isValid(each)]


def is_within(each: QObject | None, root: QObject) -> bool:
    while each is not None and each is not root:
        each = each.parent()
    return each is root
