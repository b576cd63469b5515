"""Runs a compiled reader in a child process, with limits on its time and memory.

On a damaged file calamine can panic or abort, SciPy and NumPy can crash, and each may ask for any
amount of memory. The process that holds the user's work could neither catch that nor cancel it.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar

from explorer.core.child_process import ChildProcess, ProcessEnded
from explorer.core.errors import InputError, NotTransferable
from explorer.core.progress import Progress
from explorer.tables.quoting import one_line

T = TypeVar("T")
_MOST_MEMORY = 2_000_000_000
_LEAST_SECONDS = 30
_SECONDS_PER_MB = 10


def read_isolated(
    reader: Callable[[bytes], Iterator[T]], content: bytes, what: str, progress: Progress
) -> Iterator[T]:
    """All that the generator `reader` yields for a file's `content`, read in a fresh process.

    Raises:
        InputError: If the reader refuses the file, fails, crashes or passes a limit. `what`, such
            as "workbook", names the format in the message.
    """
    seconds = _LEAST_SECONDS + _SECONDS_PER_MB * len(content) // 10**6
    deadline = time.monotonic() + seconds

    def check_time(share: float) -> None:
        progress(share)
        if time.monotonic() > deadline:
            raise TimeoutError

    child = ChildProcess()
    try:
        return child.call(partial(_read_limited, reader, content, what, seconds), check_time)
    except TimeoutError:
        ending = "took too long"
    except NotTransferable:  # no memory was left to copy a result
        ending = "ran out of memory"
    except ProcessEnded as error:
        if error.status in (1, 2):  # Python's own, from before the reader ran
            message = f"the reader of a {what} could not start; save the table as CSV."
            raise InputError(message) from None
        ending = f"ended with status {error.status}"
    finally:
        child.end()
    raise InputError(f"it is a damaged {what}, or too large a one (its reader {ending}).")


def _read_limited(
    reader: Callable[[bytes], Iterator[T]], content: bytes, what: str, seconds: int
) -> Iterator[T]:
    """Runs in the child. Its CPU limit ends a stuck reader even after the program has closed."""
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_AS: _MOST_MEMORY, resource.RLIMIT_CPU: seconds}
        for kind, most in (limits | {resource.RLIMIT_CORE: 0}).items():
            with suppress(ValueError, OSError):  # macOS limits no memory
                resource.setrlimit(kind, (most, most))
    try:
        yield from reader(content)
    except (InputError, GeneratorExit):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        raise InputError(f"it is a damaged or locked {what} ({one_line(error)}).") from None
