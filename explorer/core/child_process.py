"""Calls a function in another Python process, which can be ended and has a Qt of its own."""

import atexit
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import IO, TypeVar

from explorer.core.errors import InputError
from explorer.core.progress import Progress, unwatched

T = TypeVar("T")
_POLL_SECONDS = 0.02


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
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"The model cannot be copied to another process: {error}.") from None


class ChildProcess:
    """Takes one call at a time. It ends with this process, or when a call is cancelled."""

    def __init__(self) -> None:
        self._process = start_python(
            "explorer.core.child_process", (), subprocess.PIPE, subprocess.PIPE
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(self, function: Callable[[], T], progress: Progress = unwatched) -> T:
        request, reply = _pickled(function), Future[bytes]()
        threading.Thread(target=self._exchange, args=(request, reply), daemon=True).start()
        try:
            while not wait([reply], _POLL_SECONDS).done:
                progress(0.0)
            succeeded, value = pickle.loads(reply.result())
        except BaseException:
            self.end()
            raise
        if succeeded:
            return value  # type: ignore[no-any-return]
        raise value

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


_idle: "queue.SimpleQueue[ChildProcess]" = queue.SimpleQueue()


def in_child_process(function: Callable[[], T], progress: Progress = unwatched) -> T:
    """One process is kept for the next call, since starting it takes seconds."""
    try:
        child = _idle.get_nowait()
    except queue.Empty:
        child = ChildProcess()
    try:
        return child.call(function, progress)
    finally:
        if child.alive and _idle.empty():
            _idle.put(child)
        else:
            child.end()


@atexit.register
def end_idle_processes() -> None:
    while not _idle.empty():
        _idle.get().end()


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
            reply = _pickled((True, pickle.loads(requests.get())()))
        except Exception as error:
            if not isinstance(error, InputError):
                error.add_note(traceback.format_exc())
            reply = _pickled((False, error))
        _send(sink, reply)


if __name__ == "__main__":
    _serve()
