"""Keeps the points and comments that the lecturer types, for the window and for `mark`."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec

from explorer.core.errors import InputError
from explorer.teaching.homework.asked import digest
from explorer.teaching.homework.marks import Marking, TypedMark
from explorer.teaching.lessons.lesson import Lesson

_Owner = tuple[str | None, str | None]  # a person and a source; None stands for any


@dataclass(frozen=True)
class _Line:
    version: Literal[1]
    person: str
    source: str
    step: str
    mark: TypedMark


def typed_marks_path(home: Path, lesson: Lesson) -> Path:
    """In the program's own folder, so that they serve a later download of the hand-ins too."""
    return home / "marks" / f"{digest(lesson.identity)}.jsonl"


def keep_typed_mark(home: Path, marking: Marking, student: int, step: int) -> None:
    """Add a line to the file. None is rewritten, so a crash or a second window loses nothing."""
    own, path = marking.students[student], typed_marks_path(home, marking.lesson)
    if (typed := own.marks[step].typed) is None:
        return
    name = marking.lesson.step_names[step]
    line = _Line(1, own.submission.person, own.submission.source, name, typed)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(b"\n" + msgspec.json.encode(line))  # the last line may have been cut short
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _read_lines(path: Path) -> tuple[list[_Line], int]:
    """The lines in the order of their writing, and the number of damaged ones."""
    try:
        content = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return [], 0
    except OSError as error:
        raise InputError(f"Cannot read your typed marks, {path}: {error.strerror}.") from None
    lines, damaged = [], 0
    for text in filter(None, content.splitlines()):
        try:
            lines.append(msgspec.json.decode(text, type=_Line))
        except (msgspec.DecodeError, UnicodeDecodeError):
            damaged += 1
    return lines, damaged


def with_typed_marks(home: Path, marking: Marking) -> Marking:
    """The marking with all that was ever typed for its students.

    A mark follows a student to a file that came another way, and to one that their account
    uploaded under another ID, unless two rows could be theirs.
    """
    path = typed_marks_path(home, marking.lesson)
    lines, damaged = _read_lines(path)
    latest: dict[tuple[_Owner, str], TypedMark] = {}
    for line in lines:
        for owner in ((line.person, line.source), (line.person, None), (None, line.source)):
            latest[owner, line.step] = line.mark
    people = Counter(own.submission.person for own in marking.students)
    sources = Counter(own.submission.source for own in marking.students)
    names, students = marking.lesson.step_names, []
    for own in marking.students:
        person, source, marks = own.submission.person, own.submission.source, dict(own.marks)
        owners: list[_Owner] = [(person, source)]
        if people[person] == 1:
            owners.append((person, None))
        if own.submission.account and sources[source] == 1:
            owners.append((None, source))
        for index, mark in own.marks.items():
            typed = next(filter(None, (latest.get((each, names[index])) for each in owners)), None)
            if typed is not None and (typed.points is not None or typed.comment):
                marks[index] = replace(mark, typed=typed)
        students.append(replace(own, marks=marks))
    lost = (
        [f"{path} is damaged: {damaged:,} of your typed marks cannot be read."] if damaged else []
    )
    return replace(marking, students=tuple(students), left_out=(*marking.left_out, *lost))
