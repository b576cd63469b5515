"""One run of a job on a worker thread."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeAlias

from explorer.core.child_process import cancellable_by
from explorer.core.progress import Cancelled
from explorer.learn.libraries import load_scikit_learn

Outcome = Literal["draft", "result", "error", "cancelled"]  # all but a draft end the run
QUICK_SECONDS = 0.25  # a job that takes longer is slow
_LONGEST_PAUSE_SECONDS = 0.05
_may_work = threading.Event()
_may_work.set()


@contextmanager
def slow_jobs_paused() -> Iterator[None]:
    """Within it, slow jobs wait at their next report of progress, and leave the GIL free."""
    _may_work.clear()
    try:
        yield
    finally:
        _may_work.set()


class Task:
    """A job's handle on its own run. It holds no Qt object, so any thread may drop it.

    Args:
        key: The inputs of the job, as given to `Worker.request`.
        post: Takes each draft, and then the way in which the run ended, on the job's thread.
    """

    def __init__(self, key: object, post: Callable[["Task", Outcome, Any], None]) -> None:
        self.key = key
        self.share = 0.0  # of the work, as last reported
        self.started = time.monotonic()
        self.cancelled = False  # set on the GUI thread, and never taken back
        self._post = post

    @property
    def age(self) -> float:
        """Seconds since the run was started."""
        return time.monotonic() - self.started

    def progress(self, share: float) -> None:
        """Report the share of the work that is done. Raises Cancelled if the job should stop."""
        self.share = share
        if self.age > QUICK_SECONDS:
            _may_work.wait(_LONGEST_PAUSE_SECONDS)
        self._stop_if_cancelled()

    def publish(self, result: object) -> None:
        """Show a first result while a better one is computed."""
        self._post(self, "draft", result)

    def run(self, job: "Job", needs_scikit_learn: bool) -> None:
        """Call the job, and post how it ended."""
        try:
            if needs_scikit_learn:
                load_scikit_learn()
            self._stop_if_cancelled()
            with cancellable_by(self._stop_if_cancelled):
                result = job(self)
        except Cancelled:
            self._post(self, "cancelled", None)
        except Exception as error:
            self._post(self, "error", error)
        else:
            self._post(self, "result", result)

    def _stop_if_cancelled(self) -> None:
        if self.cancelled:
            raise Cancelled


# Runs on another thread: it may hold arrays and frozen values, never a widget.
Job: TypeAlias = Callable[[Task], Any]
