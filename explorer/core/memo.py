"""A cache that belongs to one value, such as a fit or a window, and goes when that value goes."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from explorer.core.progress import Progress

T = TypeVar("T")
_POLL_SECONDS = 0.05


class Memo:
    """Keeps the newest result of each kind of work. Threads may share it.

    A copy that is made by pickling starts empty.
    """

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[object, Any]] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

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

    def get_in_turn(self, work: Hashable, compute: Callable[[], T], progress: Progress) -> T:
        """As `get`, for slow work: a second thread waits for the first one's result.

        It calls `progress` meanwhile, so it can be cancelled. If the first fails, it takes over.
        """
        lock = self._locks.setdefault(work, threading.Lock())
        while not lock.acquire(timeout=_POLL_SECONDS):
            progress(0.0)
        try:
            return self.get(work, compute)
        finally:
            lock.release()

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, ()
