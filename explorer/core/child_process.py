"""Calls a function in another Python process, which can be ended and has a Qt of its own."""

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
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from typing import IO, Any, TypeVar

from explorer.core.errors import InputError, NotTransferable
from explorer.core.progress import Progress, unwatched

T = TypeVar("T")
_POLL_SECONDS = 0.02
_MOST_IDLE = 2
_SPARE_SECONDS = 0.4  # a call this long may well be cancelled, so its successor is started
_FITTING_MODULES = ("sklearn.svm",)


def start_python(
    module: str, arguments: Sequence[str], stdin: int | IO[bytes], stdout: int | IO[bytes]
) -> "subprocess.Popen[bytes]":
    """Runs a module as a program, with this process's import path."""
    # Not multiprocessing, which would run the script that called `explorer.show` a second time.
    # -P keeps the folder of the user's data off the import path.
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=stdin,
        stdout=stdout,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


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
        self._process = start_python(
            "explorer.core.child_process", (), subprocess.PIPE, subprocess.PIPE
        )
        self._ready = self._submit(_pickled(partial(_import_all, tuple(modules))))

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(self, function: Callable[[], T], progress: Progress = unwatched) -> T:
        request = _pickled(function)
        _await(self._ready, progress)  # cancelled here, it stays fit for the next call
        try:
            reply = _await(self._submit(request), progress)
        except BaseException:
            self.end()
            raise
        succeeded, value = _unpickled(reply)
        if succeeded:
            return value  # type: ignore[no-any-return]
        raise value

    def _submit(self, request: bytes) -> Future[bytes]:
        reply = Future[bytes]()
        threading.Thread(target=self._exchange, args=(request, reply), daemon=True).start()
        return reply

    def _exchange(self, request: bytes, reply: Future[bytes]) -> None:
        assert self._process.stdin and self._process.stdout
        try:
            _send(self._process.stdin, request)
            reply.set_result(pickle.load(self._process.stdout))
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            status = self._process.wait()
            reply.set_exception(
                InputError(f"The process that did this work ended with status {status}.")
            )

    def end(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:  # closes the pipes, and waits
            pass


def _await(reply: Future[bytes], progress: Progress) -> bytes:
    while not wait([reply], _POLL_SECONDS).done:
        progress(0.0)
    return reply.result()


def _import_all(modules: tuple[str, ...]) -> None:
    for name in modules:
        import_module(name)


_idle: deque[ChildProcess] = deque()  # the longest started comes first
_cancellation: ContextVar[Callable[[], None] | None] = ContextVar("cancellation", default=None)


def in_child_process(
    function: Callable[[], T], progress: Progress = unwatched, modules: Sequence[str] = ()
) -> T:
    """Processes are kept for later calls, since importing their `modules` takes seconds."""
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
    """For a library call that reports no progress. If `slow`, it runs where it can be ended."""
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
    """Before a slow call is made, so that it does not wait for the imports."""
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
    """On a thread, so that even a busy process ends when its parent has gone."""
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _serve() -> None:
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):  # what a user's model prints must not get into the replies
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl+C ends
    requests = queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(source, requests), daemon=True).start()
    while True:
        try:
            reply = _pickled((True, _unpickled(requests.get())()))
        except Exception as error:
            if not isinstance(error, InputError):
                error.add_note(traceback.format_exc())
            try:
                reply = _pickled((False, error))
            except NotTransferable as refusal:
                reply = _pickled((False, refusal))
        _send(sink, reply)


if __name__ == "__main__":
    _serve()
