"""Calls a function in another Python process, which can be ended and has a Qt of its own.

The parent sends a pickled function to the child's standard input. The child answers on its
standard output with a message for each item that the function yields, if it is a generator; then
with the outcome, (True, result) or (False, exception); and last with an empty message.
"""

import atexit
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from typing import IO, Any, TypeVar, cast

from explorer.core.errors import InputError, NotTransferable
from explorer.core.progress import Progress, unwatched

T = TypeVar("T")
_POLL_SECONDS = 0.02
_MOST_IDLE = 2
_SPARE_SECONDS = 0.4  # a longer call is often cancelled, so a process is started for the next
_FITTING_MODULES = ("sklearn.svm",)


class ProcessEnded(InputError):
    """The child crashed or was killed before it answered."""

    def __init__(self, status: int) -> None:
        super().__init__(f"The process that did this work ended with status {status}.")
        self.status = status


def _pickled(value: object) -> bytes:
    import cloudpickle  # which also takes the classes and functions of a notebook

    try:
        return bytes(cloudpickle.dumps(value))
    except Exception as error:  # an object's own code may raise anything
        raise NotTransferable(f"The model cannot be copied to another process: {error}.") from None


def _unpickled(message: bytes) -> Any:
    try:
        return pickle.loads(message)
    except Exception as error:
        raise NotTransferable(f"The model cannot be copied to another process: {error}.") from None


class ChildProcess:
    """Takes one call at a time. It ends with this process, or when a call is cancelled."""

    def __init__(self, modules: Sequence[str] = ()) -> None:
        """It imports `modules` at once, so that it is ready when a call comes."""
        # Not multiprocessing, which would run the script that called `explorer.show` a second time.
        # -P keeps the folder of the user's data off the import path.
        path = os.pathsep.join(map(os.path.abspath, sys.path))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._ready = self._submit(_pickled(partial(_import_all, tuple(modules))))

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(self, function: Callable[[], T], progress: Progress = unwatched) -> T:
        """Return what `function` returns in the child, or raise what it raises there.

        A generator is run to its end, and comes back as an iterator. Its items travel one by one,
        so neither process holds them all as objects. `progress` is called while waiting, and
        cancels the call by raising.

        Raises:
            NotTransferable: If the function or its result cannot be pickled.
            ProcessEnded: If the child dies.
        """
        request = _pickled(function)
        _await(self._ready, progress)  # if cancelled here, the child can still take the next call
        try:
            messages = _await(self._submit(request), progress)
        except BaseException:
            self.end()
            raise
        succeeded, value = _unpickled(messages.pop())
        if not succeeded:
            raise value
        if value is Generator:
            value = (_unpickled(messages.popleft()) for _ in range(len(messages)))
        return cast(T, value)

    def _submit(self, request: bytes) -> Future[deque[bytes]]:
        reply = Future[deque[bytes]]()
        threading.Thread(target=self._exchange, args=(request, reply), daemon=True).start()
        return reply

    def _exchange(self, request: bytes, reply: Future[deque[bytes]]) -> None:
        assert self._process.stdin and self._process.stdout
        try:
            _send(self._process.stdin, request)
            reply.set_result(deque(iter(partial(pickle.load, self._process.stdout), b"")))
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            reply.set_exception(ProcessEnded(self._process.wait()))

    def end(self) -> None:
        """End the process at once, whatever it is doing."""
        self._process.kill()
        with suppress(OSError), self._process:  # closes the pipes, and waits
            pass


def _await(reply: Future[T], progress: Progress) -> T:
    while not wait([reply], _POLL_SECONDS).done:
        progress(0.0)
    return reply.result()


def _import_all(modules: tuple[str, ...]) -> None:
    for name in modules:
        import_module(name)


_idle: deque[ChildProcess] = deque()  # oldest first, since it has had most time for its imports
_cancellation: ContextVar[Callable[[], None] | None] = ContextVar("cancellation", default=None)


def in_child_process(
    function: Callable[[], T], progress: Progress = unwatched, modules: Sequence[str] = ()
) -> T:
    """As `ChildProcess.call`, in a process kept for reuse, since its imports take seconds."""
    try:
        child = _idle.popleft()
    except IndexError:
        child = ChildProcess(modules)
    try:
        return child.call(function, progress)
    finally:
        if child.alive and len(_idle) < _MOST_IDLE:
            _idle.appendleft(child)
        else:
            child.end()


@contextmanager
def cancellable_by(check: Callable[[], None] | None) -> Iterator[None]:
    """Within it, `interruptibly` ends its work once `check` raises Cancelled."""
    token = _cancellation.set(check)
    try:
        yield
    finally:
        _cancellation.reset(token)


def can_be_cancelled() -> bool:
    return _cancellation.get() is not None


def interruptibly(function: Callable[[], T], slow: bool = True) -> T:
    """Call a library function that reports no progress, so that it can still be cancelled.

    It runs in a child process if it is `slow`, can be pickled and is called within
    `cancellable_by`. Otherwise it runs here.
    """
    check, start = _cancellation.get(), time.monotonic()
    if check is None or not slow:
        return function()
    spare_started = False

    def progress(share: float) -> None:
        nonlocal spare_started
        check()
        if not spare_started and time.monotonic() - start > _SPARE_SECONDS:
            spare_started = True
            start_spare_process()

    check()
    try:
        return in_child_process(function, progress, _FITTING_MODULES)
    except NotTransferable:
        return function()


def start_spare_process() -> None:
    """Start an idle process if there is none, so that a later call need not wait for imports."""
    if not _idle:
        _idle.append(ChildProcess(_FITTING_MODULES))


@atexit.register
def end_idle_processes() -> None:
    while _idle:
        _idle.pop().end()


def _send(pipe: IO[bytes], message: bytes) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _listen(pipe: IO[bytes], requests: "queue.SimpleQueue[bytes]") -> None:
    """Queue the requests, and exit when the pipe closes, even in the middle of a call."""
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _outcome(request: bytes, sink: IO[bytes]) -> bytes:
    """Make the call, send any items that it yields, and give its pickled outcome."""
    try:
        result = _unpickled(request)()
        if isinstance(result, Generator):
            for item in result:
                _send(sink, _pickled(item))
            result = Generator  # tells the parent that the items are the result
        return _pickled((True, result))
    except Exception as error:
        if not isinstance(error, InputError):
            error.add_note(traceback.format_exc())
        try:
            return _pickled((False, error))
        except NotTransferable as refusal:
            return _pickled((False, refusal))


def _serve() -> None:
    """The child's main loop."""
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):  # what a user's model prints must not get into the replies
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl+C ends
    requests = queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(source, requests), daemon=True).start()
    while True:
        _send(sink, _outcome(requests.get(), sink))
        _send(sink, b"")


if __name__ == "__main__":
    _serve()
