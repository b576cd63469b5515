"""The standard streams: their encoding, lines on standard error, and a progress bar."""

import errno
import io
import os
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from typing import TypeVar

from explorer.core.progress import Cancelled, Progress

T = TypeVar("T")
_REDRAW_SECONDS = 0.1
_QUIET_SECONDS = 0.7  # quick work shows no bar


def set_up_streams() -> None:
    """Pipes and files get UTF-8. Windows would give them a code page that has no minus sign."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            settled = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if settled else "utf-8", errors="backslashreplace")


def is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument."""
    invalid = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return invalid or isinstance(error, BrokenPipeError)


def printable(text: str) -> str:
    """Users' text on one line, with no control character to upset the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(lines: Iterable[str]) -> None:
    """To standard error, each line once."""
    for line in dict.fromkeys(lines):
        print(printable(line), file=sys.stderr)


def watched(title: str, work: Callable[[Progress], T]) -> T:
    """Run `work`, with a bar if standard error is a terminal.

    It runs in a thread because Python would not notice Ctrl+C until libsvm returned.
    """
    from tqdm import tqdm

    outcome: Future[T] = Future()
    cancelled = threading.Event()
    done = 0.0

    def progress(share: float) -> None:
        nonlocal done
        if cancelled.is_set():
            raise Cancelled
        done = min(max(done, share), 1.0)

    def run() -> None:
        try:
            outcome.set_result(work(progress))
        except BaseException as error:
            outcome.set_exception(error)

    try:
        threading.Thread(target=run, name=title, daemon=True).start()
        with tqdm(
            desc=title,
            total=1.0,
            bar_format="{l_bar}{bar}| {elapsed}, Ctrl+C cancels",
            delay=_QUIET_SECONDS,
            miniters=0,
            leave=False,
            disable=not sys.stderr.isatty(),
        ) as bar:
            while not wait([outcome], _REDRAW_SECONDS).done:
                bar.update(done - bar.n)
    except KeyboardInterrupt:
        cancelled.set()
        wait([outcome], 5 * _REDRAW_SECONDS)
        raise
    return outcome.result()
