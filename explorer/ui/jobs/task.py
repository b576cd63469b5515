"""One run of a job on a worker thread."""

import os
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
# Quick jobs take turns on the cores, or together they would crowd out the GUI thread. No job waits
# or keeps its turn for longer than this, so that slow ones hold up nothing.
_TURN_SECONDS = 0.1
_turns = threading.Semaphore(os.cpu_count() or 1)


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
        self._turn_ends: float | None = None

    @property
    def age(self) -> float:
        return time.monotonic() - self.started

    def progress(self, share: float) -> None:
        """The job's `Progress`: raises Cancelled once nobody waits for it."""
        self.share = share
        _free_to_work.wait(0.05)
        if self._turn_ends is not None and time.monotonic() > self._turn_ends:
            self._end_turn()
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
            if on_worker and _turns.acquire(timeout=_TURN_SECONDS):
                self._turn_ends = time.monotonic() + _TURN_SECONDS
            self.progress(0)
            with cancellable_by(self.check if on_worker else None):
                result = job(self)
        except Cancelled:
            self._post(self, "cancelled", None)
        except Exception as error:
            self._post(self, "error", error)
        else:
            self._post(self, "result", result)
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        if self._turn_ends is not None:
            self._turn_ends = None
            _turns.release()


# Runs on another thread: it may hold arrays and frozen values, never a widget.
Job: TypeAlias = Callable[[Task], Any]
