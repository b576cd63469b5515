"""Work off the GUI thread. Each consumer has a lane, in which the newest request wins."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from explorer.core.errors import InputError
from explorer.core.progress import Cancelled
from explorer.learn.libraries import load_scikit_learn

_Event = Literal["draft", "result", "error", "cancelled"]  # all but a draft end the run
_NO_KEY = object()
_MOST_THREADS = 3  # per lane; more than one only while libsvm, which cannot be stopped, runs on
_POOL_SIZE = 100  # more than the lanes can use, so that no job waits for another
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

    def __init__(self, serial: int, grace: float, post: Callable[["Task", _Event, Any], None]):
        self.serial = serial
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
        if self.superseded and self.age >= self._grace:
            raise Cancelled

    def publish(self, result: object) -> None:
        """Show a first result while a better one is computed."""
        self._grace = 0.0
        self._post(self, "draft", result)

    def abandon(self) -> None:
        self._grace, self.superseded = 0.0, True

    def run(self, job: "Job", needs_scikit_learn: bool) -> None:
        try:
            if needs_scikit_learn:
                load_scikit_learn()
            on_worker = threading.current_thread() is not threading.main_thread()
            if on_worker and _turns.acquire(timeout=_TURN_SECONDS):
                self._turn_ends = time.monotonic() + _TURN_SECONDS
            self.progress(0)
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


@dataclass
class _Mailbox:
    """The one way from a thread back to Qt. Emptied at shutdown, when late mail is dropped."""

    send: Callable[[Any], None] | None

    def post(self, task: Task, event: _Event, value: object) -> None:
        if (send := self.send) is not None:
            send((task, event, value))


class WorkerPool(QObject):
    """Owns the threads. When `synchronous`, jobs run at once on the caller's thread."""

    failed = Signal(object)  # an unexpected exception
    _mail = Signal(object)

    def __init__(self, parent: QObject | None = None, synchronous: bool = False) -> None:
        super().__init__(parent)
        self.synchronous = synchronous
        self._workers: dict[Task, Worker] = {}
        self._runs: dict[Task, Future[None]] = {}
        self._threads = ThreadPoolExecutor(_POOL_SIZE)
        self._mailbox = _Mailbox(self._deliver if synchronous else self._mail.emit)
        self._mail.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._workers and not any(worker.busy for worker in self.findChildren(Worker))

    def slow_workers(self, seconds: float) -> list["Worker"]:
        return [
            worker
            for task, worker in self._workers.items()
            if not task.superseded and task.age > seconds
        ]

    def start(self, worker: "Worker", serial: int, job: Job) -> None:
        if self._mailbox.send is None:
            return
        task = Task(serial, worker.grace, self._mailbox.post)
        self._workers[task] = worker
        worker.running.append(task)
        if self.synchronous:
            task.run(job, worker.needs_scikit_learn)
            return
        self._runs[task] = self._threads.submit(task.run, job, worker.needs_scikit_learn)

    def _deliver(self, mail: tuple[Task, _Event, Any]) -> None:
        task, event, value = mail
        worker = self._workers.get(task)
        if worker is None:
            return
        if event == "draft":
            worker.deliver(task, value)
            return
        del self._workers[task]
        self._runs.pop(task, None)
        worker.running.remove(task)
        if event == "result":
            worker.deliver(task, value)
        elif isinstance(value, InputError):
            worker.refuse(task, str(value))
        elif event == "error":
            worker.refuse(task, "This could not be computed.")
            self.failed.emit(value)
        worker.go_on()

    def shutdown(self, patience: float = 0.3) -> bool:
        """Cancel everything. False if some thread is still inside a library afterwards."""
        self._mailbox.send = None
        for worker in self.findChildren(Worker):
            worker.cancel()
        self._workers.clear()
        self._threads.shutdown(wait=False)
        return not wait(self._runs.values(), patience).not_done


class Worker(QObject):
    """Runs the newest job and drops the results of older ones.

    A superseded job may go on until it is `grace` seconds old and still be shown, so that a held
    slider gives a stream of pictures. A job starts once requests have paused for `delay` seconds.
    `title` names slow work in the status bar, where the user may cancel it if it is `optional`.
    """

    done = Signal(object)
    refused = Signal(str)  # the job raised InputError, or failed
    busy_changed = Signal()

    def __init__(
        self,
        workers: WorkerPool,
        title: str,
        grace: float = 0.0,
        delay: float = 0.0,
        needs_scikit_learn: bool = True,
        optional: bool = False,
    ) -> None:
        super().__init__(workers)
        self.title = title
        self.optional = optional
        self.grace = grace
        self.needs_scikit_learn = needs_scikit_learn
        self.running: list[Task] = []
        self._pool = workers
        self._delay = 0.0 if workers.synchronous else delay
        self._key: object = _NO_KEY
        self._waiting: Job | None = None
        self._newest = 0
        self._retired = False
        self._oldest_wanted = 0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._start_waiting)

    @property
    def current(self) -> Task | None:
        """The run of the newest request, while it lasts."""
        return next((task for task in self.running if not task.superseded), None)

    @property
    def busy(self) -> bool:
        return self._waiting is not None or self.current is not None

    @property
    def cancelled_text(self) -> str:
        return f"{self.title} was cancelled."

    def request(self, key: object, job: Job) -> None:
        """Run `job`, unless the last request had an equal `key`."""
        if key == self._key:
            return
        self._key, self._waiting = key, job
        self._newest += 1
        for task in self.running:
            task.superseded = True
        if self._delay:
            self._timer.start(round(1000 * self._delay))
        else:
            self._start_waiting()
        self.busy_changed.emit()

    def cancel(self) -> None:
        """Stop, and show nothing more from any job so far."""
        was_busy = self.busy
        self._key, self._waiting = _NO_KEY, None
        self._oldest_wanted = self._newest + 1
        self._timer.stop()
        for task in self.running:
            task.abandon()
        if was_busy:
            self.busy_changed.emit()

    def retire(self) -> None:
        """For a lane whose dialog has closed. It goes once its last job has ended."""
        self.cancel()
        self._retired = True
        if not self.running:
            self.deleteLater()

    def give_up(self) -> None:
        """Cancel at the user's wish: the same request does not start it again."""
        key = self._key
        self.cancel()
        self._key = key
        self.refused.emit(self.cancelled_text)

    def _start_waiting(self) -> None:
        if self._waiting is None:
            return
        young = any(task.age < self.grace + 0.2 for task in self.running)
        if not self._pool.synchronous and (young or len(self.running) >= _MOST_THREADS):
            self._timer.start(100)
            return
        job, self._waiting = self._waiting, None
        self._pool.start(self, self._newest, job)

    def _wants(self, task: Task) -> bool:
        if task.serial < self._oldest_wanted or (task.superseded and not self.grace):
            return False
        self._oldest_wanted = task.serial
        return True

    def deliver(self, task: Task, result: object) -> None:
        if self._wants(task):
            self.done.emit(result)

    def refuse(self, task: Task, reason: str) -> None:
        if self._wants(task):
            self.refused.emit(reason)

    def go_on(self) -> None:
        """After a run has ended."""
        if not (self._delay and self._timer.isActive()):
            self._start_waiting()
        self.busy_changed.emit()
        if self._retired:
            self.retire()
