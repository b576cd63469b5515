"""Work off the GUI thread. Each consumer has a `Worker`, for which the newest request wins."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QMetaMethod, QObject, Qt, QTimer, Signal

from explorer.core.errors import InputError
from explorer.core.thread_warnings import isolate_warning_filters
from explorer.ui.jobs.task import Job, Outcome, Task

_NO_KEY = object()
_POOL_SIZE = 200  # more than the workers can use, so that no job waits for another
_OVERDUE_MILLISECONDS = 300  # a shorter wait is not shown, or a held slider would flicker
_QUICK_SECONDS = 0.15  # only such work is done before it is asked for,
_SPECULATION_SECONDS = 0.4  # and it is given up after this long
_STOPPING_SECONDS = 0.1  # for which a job waits for the one that it supersedes


@dataclass
class _Mailbox:
    """The one way from a thread back to Qt. After shutdown it drops what is posted."""

    send: Callable[[Any], None] | None

    def post(self, task: Task, event: Outcome, value: object) -> None:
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
        self._threads = ThreadPoolExecutor(_POOL_SIZE, initializer=isolate_warning_filters)
        self._mailbox = _Mailbox(self._deliver if synchronous else self._mail.emit)
        self._mail.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._workers and not any(worker.busy for worker in self.findChildren(Worker))

    def slow_workers(self, seconds: float) -> list["Worker"]:
        return [
            worker
            for task, worker in self._workers.items()
            if worker.title and not task.superseded and task.age > seconds
        ]

    def give_up(self) -> None:
        """Cancel everything at the user's wish."""
        for worker in [
            each for each in self.findChildren(Worker) if each.busy and each.cancellable
        ]:
            worker.give_up()

    def start(self, worker: "Worker", serial: int | None, key: object, job: Job) -> None:
        """Without a `serial` the run is speculative."""
        if self._mailbox.send is None:
            return
        grace = _SPECULATION_SECONDS if serial is None else worker.grace
        task = Task(serial or 0, key, grace, self._mailbox.post)
        task.superseded = task.speculative = serial is None
        self._workers[task] = worker
        worker.running.append(task)
        if self.synchronous:
            task.run(job, worker.needs_scikit_learn)
            return
        self._runs[task] = self._threads.submit(task.run, job, worker.needs_scikit_learn)

    def _deliver(self, mail: tuple[Task, Outcome, Any]) -> None:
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
            worker.finish(task, value)
        elif isinstance(value, InputError):
            worker.refuse(task, str(value))
        elif event == "error" and task.serial:
            worker.refuse(task, "This could not be computed.")
            self.failed.emit(value)
        worker.go_on(task, event == "cancelled")

    def shutdown(self, timeout: float = 0.3) -> bool:
        """Cancel everything. False if some thread is still inside a library afterwards."""
        self._mailbox.send = None
        for worker in self.findChildren(Worker):
            worker.cancel()
        self._workers.clear()
        self._threads.shutdown(wait=False)
        return not wait(self._runs.values(), timeout).not_done


class Worker(QObject):
    """Runs the newest job and drops the results of older ones.

    A superseded job may go on until it is `grace` seconds old and still be shown, so that a held
    slider gives a stream of pictures. A job starts once requests have paused for `delay` seconds.
    A `title` names slow work in the status bar. It `follows` the worker that gives its inputs.
    """

    done = Signal(object)
    refused = Signal(str)  # the job raised InputError, failed, or was cancelled by the user
    prefetched = Signal()
    state_changed = Signal()  # `busy`, `outdated` or `overdue`

    def __init__(
        self,
        workers: WorkerPool,
        title: str,
        grace: float = 0.0,
        delay: float = 0.0,
        needs_scikit_learn: bool = True,
        follows: "Worker | None" = None,
    ) -> None:
        super().__init__(workers)
        self.title = title
        self.grace = grace
        self.needs_scikit_learn = needs_scikit_learn
        self.follows = follows
        self.cancellable = True  # by the user
        self.running: list[Task] = []
        self.outdated = False  # what it last gave does not answer the newest request
        self.overdue = False  # and that has lasted long enough to be shown
        self.cache_size = 0  # how many results it keeps, to give again at once
        self._cache: list[tuple[object, object]] = []  # keys need not be hashable
        self._pool = workers
        self._delay = 0.0 if workers.synchronous else delay
        self._key: object = _NO_KEY
        self._job: Job | None = None  # that of the newest request
        self._waiting: Job | None = None
        self._ahead: list[tuple[object, Job]] = []
        self._was_quick = False
        self._newest = 0
        self._retired = False
        self._oldest_wanted = 0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._start_waiting)
        self._lateness = QTimer(self, singleShot=True, interval=_OVERDUE_MILLISECONDS)
        self._lateness.timeout.connect(self._become_overdue)
        if self._delay and follows is not None:
            follows.done.connect(self._postpone)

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
        """Run `job`, unless the last request or a cached one had an equal `key`."""
        if key == self._key:
            return
        if (result := self.cached(key)) is not None:
            self._stop(key, speculation_too=False)
            self._remember(key, result)
            self._set_outdated(False)
            self.done.emit(result)
            self.state_changed.emit()
            return
        self._key, self._job, self._waiting, self._ahead = key, job, job, []
        self._newest += 1
        for task in self.running:
            if not task.speculative:
                task.superseded = True
            elif task.key == key:
                task.adopt(self._newest, self.grace)
                self._waiting = None
            else:
                task.abandon()
        self._set_outdated(True)
        if self._delay:
            self._timer.start(round(1000 * self._delay))
        else:
            self._start_waiting()
        self.state_changed.emit()

    def prefetch(self, jobs: list[tuple[object, Job]]) -> None:
        """While it is idle, fill the cache for requests that are likely to come, in this order."""
        self._ahead = jobs[: max(0, self.cache_size - 1)]
        self._start_ahead()

    def _start_ahead(self) -> None:
        if self._pool.synchronous or self.running or self.busy or not self._was_quick:
            return
        while self._ahead:
            key, job = self._ahead.pop(0)
            if self.cached(key) is None:
                self._pool.start(self, None, key, job)
                return

    def cached(self, key: object) -> Any:
        return next((result for known, result in self._cache if known == key), None)

    def _remember(self, key: object, result: object) -> None:
        if self.cache_size:
            others = [entry for entry in self._cache if entry[0] != key]
            self._cache = [(key, result), *others[: self.cache_size - 1]]

    def forget(self) -> None:
        self._cache, self._ahead = [], []

    def cancel(self) -> None:
        """Stop, and give nothing more from any job so far. The consumer drops what it shows."""
        changes = self.busy or self.outdated
        self._stop()
        self._set_outdated(False)
        if changes:
            self.state_changed.emit()

    def await_inputs(self) -> None:
        """Stop, since its inputs are about to change. What it last gave is then outdated."""
        self._stop()
        self._set_outdated(True)
        self.state_changed.emit()

    def retire(self) -> None:
        """For a worker whose dialog has closed. It goes once its last job has ended."""
        self.cancel()
        self._retired = True
        if not self.running:
            self.deleteLater()

    def give_up(self) -> None:
        """Cancel at the user's wish: the same request does not start it again."""
        self._stop(self._key)
        self._give_reason(self.cancelled_text, newest=True)
        self.state_changed.emit()

    def _stop(self, key: object = _NO_KEY, speculation_too: bool = True) -> None:
        self._key, self._job, self._waiting, self._ahead = key, None, None, []
        self._oldest_wanted = self._newest + 1
        self._timer.stop()
        for task in self.running:
            if speculation_too or not task.speculative:
                task.abandon()

    def _set_outdated(self, outdated: bool) -> None:
        self.outdated = outdated
        if not outdated:
            self.overdue = False
            self._lateness.stop()
        elif not (self.overdue or self._lateness.isActive()):
            self._lateness.start()

    def _become_overdue(self) -> None:
        self.overdue = True
        self.state_changed.emit()

    def _postpone(self) -> None:
        """Its inputs are still moving, though its consumer may not have asked anew yet."""
        if self._waiting is not None:
            self._timer.start(round(1000 * self._delay))

    def _start_waiting(self) -> None:
        if self._waiting is None:
            return
        longest_wait = self.grace + _STOPPING_SECONDS
        if not self._pool.synchronous and any(task.age < longest_wait for task in self.running):
            self._timer.start(round(1000 * _STOPPING_SECONDS))
            return
        job, self._waiting = self._waiting, None
        self._pool.start(self, self._newest, self._key, job)

    def _wants(self, task: Task) -> bool:
        if not task.serial or task.serial < self._oldest_wanted:
            return False
        if task.superseded and task.age > self.grace + _STOPPING_SECONDS * bool(self.grace):
            return False
        self._oldest_wanted = task.serial
        return True

    def finish(self, task: Task, result: object) -> None:
        self._was_quick = task.age < _QUICK_SECONDS
        self._remember(task.key, result)
        self.deliver(task, result)
        if task.speculative:
            self.prefetched.emit()

    def deliver(self, task: Task, result: object) -> None:
        if not self._wants(task):
            return
        if not task.superseded:
            self._set_outdated(False)
        elif not self.overdue:
            self._lateness.start()
        self.done.emit(result)
        self.state_changed.emit()

    def refuse(self, task: Task, reason: str) -> None:
        if self._wants(task):
            self._give_reason(reason, not task.superseded)

    def _give_reason(self, reason: str, newest: bool) -> None:
        # A consumer that takes no refusals goes on showing its last result.
        if newest and self.isSignalConnected(QMetaMethod.fromSignal(self.refused)):
            self._set_outdated(False)
        self.refused.emit(reason)

    def go_on(self, task: Task, cancelled: bool) -> None:
        """After a run has ended."""
        if cancelled and not task.superseded:  # it was given up just as it was adopted
            self._waiting = self._job
        self._was_quick &= not (cancelled and task.speculative)
        if not (self._delay and self._timer.isActive()):
            self._start_waiting()
        self._start_ahead()
        self.state_changed.emit()
        if self._retired:
            self.retire()
