"""The commands that take a lesson: `handout` and `mark`."""

import os
import re
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.cli.sources import output_path, refuse_overwriting
from explorer.cli.terminal import say, watched
from explorer.core.errors import InputError

if TYPE_CHECKING:
    from explorer.teaching.lessons.lesson import Lesson

LESSON_USAGES = {
    "handout": "%(prog)s LESSON -o OUT.pdf [--unrevealed]",
    "mark": "%(prog)s LESSON HAND_IN... [-o OUT.csv]",
}


def add_lesson_arguments(parser: ArgumentParser, command: str) -> None:
    add = parser.add_argument
    add("lesson", metavar="LESSON", help="a lesson file, or the name of a bundled one")
    if command == "handout":
        add("-o", "--output", required=True, metavar="OUT", help="a .pdf")
        add("--unrevealed", action="store_true", help="each step as it is before its reveal")
    else:
        add("hand_ins", nargs="+", metavar="HAND_IN", help="a hand-in, or a folder of them")
        add("-o", "--output", metavar="OUT", help="a .csv; without it, the marks are printed")


def names_bundled_lesson(typed: str) -> bool:
    """Or is meant to, as a misspelt "lecture-…" is. A file of the same name comes first."""
    path = Path(typed)
    is_file = os.access(path, os.F_OK) and not path.is_dir()
    return not is_file and bool(re.fullmatch(r"(\d\d|lecture|homework)-[\w-]*", typed.lower()))


def _lesson(typed: str) -> "Lesson":
    """A file wins over a bundled lesson of the same name."""
    from explorer.teaching.lessons.file import bundled_lesson, load_lesson

    path = Path(typed)
    exists = os.access(path, os.F_OK) and not path.is_dir()
    if exists or path.suffix.lower() == ".json":
        return watched("Reading", lambda _: load_lesson(path))
    return bundled_lesson(typed.lower())


def _handout(flags: Namespace) -> None:
    out, lesson = output_path(flags.output, (".pdf",), "output"), _lesson(flags.lesson)
    from tqdm import tqdm

    from explorer.algorithms import load_algorithms_with_ui
    from explorer.teaching.handouts.pdf import write_handout
    from explorer.ui.application import application, apply_theme
    from explorer.ui.theme import Theme

    application(headless=True)
    load_algorithms_with_ui()
    apply_theme(Theme())
    pages = len(lesson.steps)
    # Not `watched`, since widgets belong to this thread.
    with tqdm(desc="Printing", total=pages, unit="page", leave=False, disable=None) as bar:

        def progress(share: float) -> None:
            bar.update(max(0, int(share * pages) - bar.n))

        write_handout(out, lesson, not flags.unrevealed, progress)


def _mark(flags: Namespace) -> None:
    from explorer.tables.formats.signatures import is_own_file
    from explorer.teaching.homework.gradebook import gradebook_text, summary_of, write_gradebook
    from explorer.teaching.homework.marking import files_in, mark

    out = None if flags.output is None else output_path(flags.output, (".csv",), "output")
    # Marks from an earlier run may lie among the hand-ins, and may be replaced.
    if out is not None and is_own_file(out):
        refuse_overwriting(out, files_in(map(Path, flags.hand_ins)))
    lesson = _lesson(flags.lesson)
    files = files_in(map(Path, flags.hand_ins), filter(None, [Path(flags.lesson), out]))
    marking = watched("Marking", lambda progress: mark(lesson, files, progress))
    if not marking.students:
        others = f" {len(files) - 1:,} more were left out." if len(files) > 1 else ""
        cause = marking.left_out[0] + others if files else "There are no files there."
        raise InputError(f"There is no hand-in to mark. {cause}")
    if out is not None:
        write_gradebook(out, marking)
    say([*marking.left_out, summary_of(marking)])
    if out is None:
        print(gradebook_text(marking), end="", flush=True)


def run_lesson_command(flags: Namespace) -> None:
    {"handout": _handout, "mark": _mark}[flags.command](flags)
