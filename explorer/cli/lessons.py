"""The commands that take a lesson: `handout` and `mark`."""

import os
import re
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.cli.sources import output_path, refuse_overwriting
from explorer.cli.terminal import say, watched
from explorer.core.errors import InputError
from explorer.extensions import has_teaching

if TYPE_CHECKING:
    from explorer.teaching.lessons.lesson import Lesson

LESSON_USAGES = {
    "handout": "%(prog)s LESSON -o OUT.pdf [--unrevealed]",
    "mark": "%(prog)s LESSON HAND_IN... [-o OUT.csv] [--roster FILE] [--feedback DIR]",
}


def add_lesson_arguments(parser: ArgumentParser, command: str) -> None:
    add = parser.add_argument
    add("lesson", metavar="LESSON", help="a lesson file, or the name of a bundled one")
    if command == "handout":
        add("-o", "--output", required=True, metavar="OUT", help="a .pdf")
        add("--unrevealed", action="store_true", help="each step as it is before its reveal")
    else:
        add("hand_ins", nargs="+", metavar="HAND_IN", help="a hand-in, or a folder or zip of them")
        add("-o", "--output", metavar="OUT", help="a .csv; without it, the marks are printed")
        tip = "a gradebook from Moodle or Canvas; the marks are then written for it to import"
        add("--roster", metavar="FILE", help=tip)
        add("--feedback", metavar="DIR", help="a folder, for a feedback sheet for each student")


def names_bundled_lesson(typed: str) -> bool:
    """Or is meant to, as a misspelt "lecture-…" is. A file of the same name comes first."""
    path = Path(typed)
    is_file = os.access(path, os.F_OK) and not path.is_dir()
    fits = re.fullmatch(r"(\d\d|lecture|homework)-[\w-]*", typed.lower())
    return bool(fits) and not is_file and has_teaching()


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
    from explorer.tables.writing import write_for_excel
    from explorer.teaching.homework.course_import import import_text, roster_report
    from explorer.teaching.homework.downloads import files_in
    from explorer.teaching.homework.feedback import write_feedback
    from explorer.teaching.homework.gradebook import gradebook_text, summary_of
    from explorer.teaching.homework.marking import mark
    from explorer.teaching.homework.roster import read_roster
    from explorer.teaching.homework.statistics import question_statistics
    from explorer.teaching.homework.typed_marks import with_typed_marks
    from explorer.ui.own_folder import own_folder

    out = None if flags.output is None else output_path(flags.output, (".csv",), "output")
    sheets = None if flags.feedback is None else output_path(flags.feedback)
    if sheets is not None and sheets.exists() and not sheets.is_dir():
        raise InputError(f"--feedback needs a folder, but {sheets} is a file.")
    roster_path = None if flags.roster is None else Path(flags.roster)
    if out is not None and roster_path is not None:
        refuse_overwriting(out, [roster_path])
    # Marks from an earlier run may lie among the hand-ins, and may be replaced.
    if out is not None and is_own_file(out):
        refuse_overwriting(out, files_in(map(Path, flags.hand_ins)))
    lesson = _lesson(flags.lesson)
    roster = None if roster_path is None else read_roster(roster_path)
    files = files_in(
        map(Path, flags.hand_ins), filter(None, [Path(flags.lesson), out, roster_path])
    )
    marking = watched("Marking", partial(mark, lesson, files, roster=roster))
    if not marking.students:
        first, *others = marking.left_out or ["There are no files there."]
        more = f" {len(others):,} more were left out." if others else ""
        raise InputError(f"There is no hand-in to mark. {first}{more}")
    marking = with_typed_marks(own_folder(), marking)
    text = import_text(marking, marking.matching) if marking.matching else gradebook_text(marking)
    if out is not None:
        write_for_excel(out, text)
    if sheets is not None:
        watched("Writing feedback", partial(write_feedback, sheets, marking))
    say(
        [
            *marking.left_out,
            *roster_report(marking),
            *question_statistics(marking),
            summary_of(marking),
        ]
    )
    if out is None:
        print(text, end="", flush=True)


def run_lesson_command(flags: Namespace) -> None:
    {"handout": _handout, "mark": _mark}[flags.command](flags)
