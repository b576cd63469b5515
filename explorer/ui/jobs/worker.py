"""Work off the GUI thread. Each consumer has a `Worker`, for which the newest request wins."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QMetaMethod, QObject, Qt, QTimer, Signal

from explorer.core.errors import InputError
from explorer.core.thread_warnings import isolate_warning_filters
from explorer.ui.jobs.task import QUICK_SECONDS, Job, Outcome, Task

_NO_KEY = object()
_POOL_SIZE = 200  # more than the workers can use, so that no job waits for another
_OVERDUE_MILLISECONDS = 300  # a shorter wait is not shown, or a held slider would flicker
_POLL_SECONDS = 0.01


@dataclass
class _Mailbox:
    """The one way from a thread back to Qt. After shutdown it drops what is posted."""

    send: Callable[[Any], None] | None

    def post(self, task: Task, outcome: Outcome, value: object) -> None:
        if (send := self.send) is not None:
            send((task, outcome, value))


class WorkerPool(QObject):
    """Owns the threads, and hands what they post to the workers, on the GUI thread."""

    failed = Signal(object)  # an unexpected exception
    _mail = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._runs: dict[Task, tuple[Worker, Future[None]]] = {}
        self._threads = ThreadPoolExecutor(_POOL_SIZE, initializer=isolate_warning_filters)
        self._mailbox = _Mailbox(self._mail.emit)
        self._mail.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def _workers(self) -> list["Worker"]:
        return list(self.findChildren(Worker, options=Qt.FindChildOption.FindDirectChildrenOnly))

    @property
    def idle(self) -> bool:
        """Whether no job is running or waiting to start."""
        return not self._runs and not any(worker.busy for worker in self._workers)

    def slow_workers(self, seconds: float) -> list["Worker"]:
        """Those with a title whose newest request has run for so long, the longest first."""
        return [
            worker
            for task, (worker, _) in self._runs.items()
            if worker.title and task is worker.current and task.age > seconds
        ]

    def give_up(self) -> None:
        """Cancel everything at the user's wish."""
        for worker in [each for each in self._workers if each.busy and each.cancellable]:
            worker.give_up()

    def start(self, worker: "Worker", key: object, job: Job) -> Task | None:
        """Run a job on a thread. None after shutdown, when nothing runs."""
        if self._mailbox.send is None:
            return None
        task = Task(key, self._mailbox.post)
        self._runs[task] = worker, self._threads.submit(task.run, job, worker.needs_scikit_learn)
        return task

    def _deliver(self, mail: tuple[Task, Outcome, Any]) -> None:
        task, outcome, value = mail
        if task not in self._runs:
            return
        worker, _ = self._runs[task] if outcome == "draft" else self._runs.pop(task)
        if not task.cancelled:
            worker.receive(task, outcome, value)
        if outcome == "error" and not isinstance(value, InputError):
            self.failed.emit(value)

    def finish(self, meanwhile: Callable[[], object]) -> None:
        """Block until the pool is idle, and skip the delays that wait for a user to pause.

        `meanwhile` is called about every 10 ms, and may raise to end the wait.
        """
        while not self.idle:
            if not self._runs:
                for worker in self._workers:
                    worker.skip_delay()
            wait([run for _, run in self._runs.values()], _POLL_SECONDS, FIRST_COMPLETED)
            QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)
            meanwhile()

    def shutdown(self, timeout: float = 0.3) -> bool:
        """Cancel everything. False if some thread is still inside a library afterwards."""
        self._mailbox.send = None
        for worker in self._workers:
            worker.cancel()
        runs, self._runs = self._runs, {}
        self._threads.shutdown(wait=False)
        return not wait([run for _, run in runs.values()], timeout).not_done


class Worker(QObject):
    """Runs one job at a time for one consumer, which wants only the result of its newest request.

    Args:
        workers: The pool, which also owns the worker.
        title: Names slow work in the status bar, such as "Fitting".
        grace: A job that a newer request has overtaken may go on until it is so many seconds old,
            and its result is still given. So a held slider gives a stream of results.
        delay: A job starts only once requests have paused for so many seconds.
        needs_scikit_learn: Whether to import that on the thread, before the job.
        follows: The worker whose results are this one's inputs.
    """

    done = Signal(object)  # a result, or a draft of one
    refused = Signal(str)  # the job raised InputError, failed, or was cancelled by the user
    prefetched = Signal()  # a result that nobody has asked for yet is in the cache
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
        self.needs_scikit_learn = needs_scikit_learn
        self.follows = follows
        self.cancellable = True  # by the user
        self.outdated = False  # what it last gave does not answer the newest request
        self.overdue = False  # and that has lasted long enough to be shown
        self.cache_size = 0  # how many results it keeps, to give again at once
        self._cache: list[tuple[object, object]] = []  # keys need not be hashable
        self._pool, self._grace = workers, grace
        self._key: object = _NO_KEY  # of the newest request
        self._waiting: Job | None = None  # the job of the newest request, until it starts
        self._task: Task | None = None  # the one run that has not been cancelled
        self._prefetching = False  # that run's result is for the cache alone
        self._likely: list[tuple[object, Job]] = []
        self._was_quick = False
        self._time_ahead = 0.0  # seconds spent on prefetching since the newest request
        self._delay = QTimer(self, singleShot=True, interval=round(1000 * delay))
        self._delay.timeout.connect(self._start_next)
        self._expiry = QTimer(self, singleShot=True)  # of a run that is not the newest request's
        self._expiry.timeout.connect(self._expire)
        self._lateness = QTimer(self, singleShot=True, interval=_OVERDUE_MILLISECONDS)
        self._lateness.timeout.connect(self._become_overdue)
        if delay and follows is not None:
            follows.done.connect(self._postpone)

    @property
    def current(self) -> Task | None:
        """The run of the newest request, while it lasts."""
        return None if self._waiting is not None or self._prefetching else self._task

    @property
    def busy(self) -> bool:
        """Whether the newest request is waiting or running."""
        return self._waiting is not None or self.current is not None

    @property
    def cancelled_text(self) -> str:
        return f"{self.title} was cancelled."

    def request(self, key: object, job: Job) -> None:
        """Run `job`, unless the last request, a cached one or the running one has an equal key."""
        if key == self._key:
            return
        self._key, self._waiting, self._likely = key, None, []
        self._time_ahead = 0.0
        self._delay.stop()
        if (result := self.cached(key)) is not None:
            if not self._prefetching:
                self._cancel_task()
            self._remember(key, result)
            self._set_outdated(False)
            self.done.emit(result)
        elif self._task is not None and self._task.key == key:
            self._prefetching = False
            self._expiry.stop()
            self._set_outdated(True)
        else:
            self._waiting = job
            self._limit_task(0.0 if self._prefetching else self._grace)
            self._set_outdated(True)
            if self._delay.interval():
                self._delay.start()
            self._start_next()
        self.state_changed.emit()

    def prefetch(self, jobs: list[tuple[object, Job]]) -> None:
        """Name the keys and jobs that are likely to be requested next, the likeliest first.

        While the worker has nothing else to do and its jobs are quick, it runs them for its cache.
        It starts no more of them once they have taken QUICK_SECONDS together.
        """
        self._likely = jobs[: max(0, self.cache_size - 1)]
        self._start_next()

    def cached(self, key: object) -> Any:
        """The kept result for that key, or None."""
        return next((result for known, result in self._cache if known == key), None)

    def forget(self) -> None:
        """Empty the cache."""
        self._cache, self._likely = [], []

    def skip_delay(self) -> None:
        """Start the waiting job without waiting for a pause in the requests."""
        self._delay.stop()
        self._start_next()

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
        """Cancel and delete a worker that is no longer needed."""
        self.cancel()
        self.deleteLater()

    def give_up(self) -> None:
        """Cancel at the user's wish: the same request does not start it again."""
        self._stop(self._key)
        self._give_refusal(self.cancelled_text)
        self.state_changed.emit()

    def receive(self, task: Task, outcome: Outcome, value: Any) -> None:
        """Take what the running job has posted. Only the pool calls this."""
        prefetching = self._prefetching
        if outcome != "draft":
            self._task, self._prefetching = None, False
            self._expiry.stop()
            self._was_quick = task.age < QUICK_SECONDS
        if outcome == "result":
            self._remember(task.key, value)
        if prefetching:
            if outcome == "result":
                self._time_ahead += task.age
                self.prefetched.emit()
        elif outcome in ("draft", "result"):
            self._give_result(value)
        else:
            named = isinstance(value, InputError)
            self._give_refusal(str(value) if named else "This could not be computed.")
        self._start_next()
        self.state_changed.emit()

    def _start_next(self) -> None:
        """If nothing is running, start the waiting job, or else the next likely one."""
        if self._task is not None or self._delay.isActive():
            return
        if self._waiting is not None:
            job, self._waiting = self._waiting, None
            self._task = self._pool.start(self, self._key, job)
            return
        while self._likely and self._was_quick and self._time_ahead < QUICK_SECONDS:
            key, job = self._likely.pop(0)
            if self.cached(key) is None:
                self._task, self._prefetching = self._pool.start(self, key, job), True
                self._limit_task(QUICK_SECONDS)
                return

    def _limit_task(self, seconds: float) -> None:
        """Have the running job cancelled once it is so many seconds old."""
        if self._task is not None and (left := seconds - self._task.age) > 0:
            self._expiry.start(round(1000 * left))
        else:
            self._cancel_task()

    def _expire(self) -> None:
        self._was_quick = False
        self._cancel_task()
        self._start_next()

    def _cancel_task(self) -> None:
        """Its thread may go on inside a library for long, but nothing waits for it."""
        if self._task is not None:
            self._task.cancelled = True
        self._task, self._prefetching = None, False
        self._expiry.stop()

    def _stop(self, key: object = _NO_KEY) -> None:
        self._key, self._waiting, self._likely = key, None, []
        self._delay.stop()
        self._cancel_task()

    def _postpone(self) -> None:
        """Its inputs are still moving, though its consumer may not have asked anew yet."""
        if self._waiting is not None:
            self._delay.start()

    def _remember(self, key: object, result: object) -> None:
        if self.cache_size:
            others = [entry for entry in self._cache if entry[0] != key]
            self._cache = [(key, result), *others[: self.cache_size - 1]]

    def _give_result(self, result: object) -> None:
        if self._waiting is None:
            self._set_outdated(False)
        else:
            if not self.overdue:
                self._lateness.start()  # a stream of results is not late
            self._start_next()  # it need not wait for all that this result sets off
        self.done.emit(result)

    def _give_refusal(self, reason: str) -> None:
        # A consumer that takes no refusals goes on showing its last result.
        if self._waiting is None and self.isSignalConnected(QMetaMethod.fromSignal(self.refused)):
            self._set_outdated(False)
        self.refused.emit(reason)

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
