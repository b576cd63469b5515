"""A frozen record that other packages can extend with values of their own types."""

from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")
_defaults: dict[type, Any] = {}


def _default(kind: type[T]) -> T:
    """Made once, since a default checks its fields, and each frame asks for several."""
    if kind not in _defaults:
        _defaults[kind] = kind()
    default: T = _defaults[kind]
    return default


@dataclass(frozen=True)
class ByType:
    """At most one value of each type. A type that is absent gives its default, `kind()`."""

    values: frozenset[object] = frozenset()

    def __getitem__(self, kind: type[T]) -> T:
        return next((value for value in self.values if type(value) is kind), None) or _default(kind)

    def with_value(self, value: object) -> "ByType":
        others = frozenset(each for each in self.values if type(each) is not type(value))
        return ByType(others if value == _default(type(value)) else others | {value})
