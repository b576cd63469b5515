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
_free_to_work = threading.Event()
_free_to_work.set()


@contextmanager
def right_of_way() -> Iterator[None]:
    """Jobs wait at their next report of progress, so that a painting does not share the GIL."""
    _free_to_work.clear()
    try:
        yield
    finally:
        _free_to_work.set()


class Task:
    """A job's handle on its own run. It holds no Qt object, so any thread may drop it."""

    def __init__(
        self, serial: int, key: object, grace: float, post: Callable[["Task", Outcome, Any], None]
    ) -> None:
        self.serial, self.key = serial, key
        self.speculative = False  # nobody has asked for its result yet
        self.share = 0.0
        self.started = time.monotonic()
        self.superseded = False
        self._grace = grace
        self._post = post

    @property
    def age(self) -> float:
        return time.monotonic() - self.started

    def progress(self, share: float) -> None:
        """The job's `Progress`: raises Cancelled once nobody waits for it."""
        self.share = share
        _free_to_work.wait(0.05)
        self.check()

    def check(self) -> None:
        if self.superseded and self.age >= self._grace:
            raise Cancelled

    def publish(self, result: object) -> None:
        """Show a first result while a better one is computed."""
        if not self.speculative:
            self._grace = 0.0
            self._post(self, "draft", result)

    def adopt(self, serial: int, grace: float) -> None:
        """Make a speculative run the answer to a request."""
        self.serial, self.superseded, self.speculative, self._grace = serial, False, False, grace

    def abandon(self) -> None:
        self._grace, self.superseded, self.speculative = 0.0, True, False

    def run(self, job: "Job", needs_scikit_learn: bool) -> None:
        try:
            if needs_scikit_learn:
                load_scikit_learn()
            on_worker = threading.current_thread() is not threading.main_thread()
            self.progress(0)
            with cancellable_by(self.check if on_worker else None):
                result = job(self)
        except Cancelled:
            self._post(self, "cancelled", None)
        except Exception as error:
            self._post(self, "error", error)
        else:
            self._post(self, "result", result)


# Runs on another thread: it may hold arrays and frozen values, never a widget.
Job: TypeAlias = Callable[[Task], Any]
