"""A cache that belongs to one value, such as a fit or a window, and goes when that value goes."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """Keeps the newest result of each kind of work. Threads may share it.

    A copy that is made by pickling starts empty.
    """

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[object, Any]] = {}

    def get(self, work: Hashable, compute: Callable[[], T], inputs: object = None) -> T:
        """What `compute` returns, which is called only if `inputs` differ from the last time.

        Args:
            work: Names the kind of result, such as "kd-tree".
            compute: Two threads that ask at once may both call it. If it raises, nothing is kept.
            inputs: All that the result depends on, apart from the memo's owner.
        """
        kept = self._kept.get(work)
        if kept is None or kept[0] != inputs:
            kept = self._kept[work] = (inputs, compute())
        result: T = kept[1]
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, ()
