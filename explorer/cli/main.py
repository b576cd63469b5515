"""The entry point: open the window or run a command, and turn refusals into one line."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.cli.lessons import LESSON_USAGES, names_bundled_lesson, run_lesson_command
from explorer.cli.names import COMMANDS, PROGRAM
from explorer.cli.sources import locate, refuse_overwriting_inputs
from explorer.cli.terminal import is_closed_pipe, say, set_up_streams
from explorer.core.errors import InputError

if TYPE_CHECKING:
    from explorer.scene.scene import Scene
    from explorer.teaching.lessons.lesson import Lesson

REFUSED = 2
# As a shell reports a program that these signals ended.
INTERRUPTED = 130
PIPE_CLOSED = 141


def print_refusal(cause: str) -> None:
    say([f"{PROGRAM}: {cause}"])


def main(argv: Sequence[str] | None = None, refuse: Callable[[str], None] = print_refusal) -> int:
    set_up_streams()
    try:
        status = _run(sys.argv[1:] if argv is None else argv)
        if sys.stdout is not None:
            sys.stdout.flush()
        return status
    except InputError as error:
        cause = str(error)
    except MemoryError:
        cause = "There is not enough memory; try fewer rows or features."
    except OSError as error:
        if is_closed_pipe(error):
            # Otherwise Python complains when it flushes on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return PIPE_CLOSED
        where = f"{error.filename}: " if error.filename else ""
        cause = f"{where}{error.strerror or error}."
    except KeyboardInterrupt:
        say(["Cancelled."])
        return INTERRUPTED
    refuse(cause)
    return REFUSED


def _run(words: Sequence[str]) -> int:
    if words and words[0] in COMMANDS:
        return _parse_and_run(words)
    # Before NumPy loads: its idle threads would spin on the core that the window paints with.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collecting = gc.isenabled()
    gc.disable()  # it would take a tenth of the start; the window then collects from a timer
    try:
        return _parse_and_run(words)
    finally:
        if collecting:
            gc.enable()


def _parse_and_run(words: Sequence[str]) -> int:
    from explorer.algorithms import load_algorithms
    from explorer.cli.arguments import parse
    from explorer.cli.model_flags import check_values

    load_algorithms()
    try:
        flags = parse(words)
    except SystemExit:  # after --help; argparse's refusals are InputErrors
        return 0
    if "version" in flags:
        from importlib.metadata import version

        print(PROGRAM, version(PROGRAM))
        return 0
    refuse_overwriting_inputs(flags)
    if flags.command in LESSON_USAGES:
        run_lesson_command(flags)
        return 0
    if flags.command != "describe":
        check_values(flags)
    if flags.command == "window":
        return _open_window(flags)
    from explorer.cli.commands import run_command

    run_command(flags)
    return 0


def _open_window(flags: Namespace) -> int:
    """The window reads a file itself, so that it can show progress."""
    if len(flags.algorithms or ()) > 2:
        raise InputError("The window shows one algorithm, or two side by side.")

    def with_flags(scene: "Scene") -> "Scene":
        from explorer.cli import scenes

        notes: list[str] = []
        scene = scenes.with_flags(scene, flags, notes)
        say(notes)
        return scene

    given = {name for name, value in vars(flags).items() if value is not None}
    for_reading = {"command", "file", "csv", "sheet", "encoding", "header", "decimal"}
    adjust = with_flags if given - for_reading else None
    is_lesson = flags.file is not None and names_bundled_lesson(flags.file)
    found = None if flags.file is None or is_lesson else locate(flags.file)
    source: Path | Scene | Lesson | None = None
    options = None
    if is_lesson:
        from explorer.teaching.lessons.file import bundled_lesson

        source = bundled_lesson(flags.file.lower())
        if adjust:
            raise InputError("A lesson's steps bring their own settings, so it takes no flags.")
    elif isinstance(found, Path):
        from explorer.cli.arguments import read_options
        from explorer.tables.options import GUESS

        source, options = found, None if read_options(flags) == GUESS else read_options(flags)
    elif found or adjust:
        from explorer.cli.generated import flagged_generation
        from explorer.scene.opening import OPENING_SAMPLE, sample_scene

        # A sample is at hand at once, so flags that do not fit it are refused before any window.
        sample = (
            flagged_generation(flags) if flags.generate else sample_scene(found or OPENING_SAMPLE)
        )
        source, adjust = adjust(sample) if adjust else sample, None
    from explorer.extensions import load_for_window
    from explorer.ui.window.launch import run_window

    load_for_window()
    return run_window(source, adjust, options, Path(flags.test) if flags.test else None)
