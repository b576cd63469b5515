"""Runs a compiled reader in a process of its own.

On a damaged file calamine can panic or abort, SciPy and NumPy can crash, and each may ask for any
amount of memory. The process that holds the user's work could neither catch that nor cancel it.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, TypeAlias

from explorer.core.child_process import start_python
from explorer.core.errors import InputError
from explorer.core.progress import Progress
from explorer.tables.quoting import one_line

# Takes the file's bytes and the name of the wanted part, and writes what it finds.
Converter: TypeAlias = Callable[[bytes, str | None, IO[bytes]], None]

_MOST_MEMORY = 2_000_000_000
_LEAST_SECONDS = 30
_SECONDS_PER_MB = 10
_REFUSED, _FAILED = 70, 71  # exit statuses; the output is then the cause


def _seconds_for(content: bytes) -> int:
    return _LEAST_SECONDS + _SECONDS_PER_MB * len(content) // 10**6


@contextmanager
def isolated(
    module: str, content: bytes, wanted: str | None, what: str, progress: Progress
) -> Iterator[IO[bytes]]:
    """The output of the converter that `module` serves. `what` names the format in a refusal."""
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as output:
        source.write(content)
        source.seek(0)
        status = _run([module, json.dumps(wanted)], source, output, _seconds_for(content), progress)
        output.seek(0)
        if status == 0:
            yield output
            return
        cause = output.read(2000).decode(errors="replace")
    if status == _REFUSED:
        raise InputError(cause)
    if status == _FAILED:
        raise InputError(f"it is a damaged or locked {what} ({cause}).")
    if status in (1, 2):  # Python's own, from before the converter ran
        raise InputError(f"the reader of a {what} could not start; save the table as CSV.")
    ending = "took too long" if status is None else f"ended with status {status}"
    raise InputError(f"it is a damaged {what}, or too large a one (its reader {ending}).")


def _run(
    arguments: list[str], source: IO[bytes], output: IO[bytes], seconds: int, progress: Progress
) -> int | None:
    """The exit status, or None if the time ran out."""
    process = start_python(arguments[0], arguments[1:], source, output)
    deadline = time.monotonic() + seconds
    try:
        while time.monotonic() < deadline:
            progress(0.0)
            with suppress(subprocess.TimeoutExpired):
                return process.wait(0.02)
        return None
    finally:
        process.kill()
        process.wait()


def _limit_resources(seconds: int) -> None:
    """The limit on time also ends a reader whose program has been closed."""
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_AS: _MOST_MEMORY, resource.RLIMIT_CPU: seconds}
        for kind, most in (limits | {resource.RLIMIT_CORE: 0}).items():
            with suppress(ValueError, OSError):  # macOS limits no memory
                resource.setrlimit(kind, (most, most))


def serve(convert: Converter) -> int:
    """The other process's side, from standard input to standard output. Gives the exit status."""
    content, output = sys.stdin.buffer.read(), sys.stdout.buffer
    _limit_resources(_seconds_for(content))
    try:
        convert(content, json.loads(sys.argv[1]), output)
    except InputError as error:
        status, cause = _REFUSED, str(error)
    except BaseException as error:  # a panic in Rust is no Exception
        status, cause = _FAILED, one_line(error)
    else:
        return 0
    output.seek(0)
    output.truncate()
    output.write(cause.encode(errors="replace"))
    return status
