"""Marks as the CSV that Moodle or Canvas imports, and who is missing from it."""

import csv
import html
import io
import re
from collections import defaultdict
from collections.abc import Iterator

from explorer.core.errors import InputError
from explorer.core.wording import counted, exact, listed
from explorer.tables.guard import unguarded
from explorer.teaching.homework.gradebook import (
    cell_text,
    never_a_formula,
    notes_on,
    question_labels,
)
from explorer.teaching.homework.marks import MarkedHandIn, Marking
from explorer.teaching.homework.roster import Matching, Roster
from explorer.teaching.homework.students import name_key, with_id
from explorer.teaching.lessons.written import typed_number

# Canvas makes an assignment of every other column, but passes over one with these words.
_SO_FAR = "Current Points (not fully marked)"


def _canvas_column(roster: Roster, title: str) -> int | None:
    """The one assignment with that title, whose heading ends in its number."""
    found = [
        place
        for place, heading in enumerate(roster.header)
        if place >= roster.identifying
        and name_key(re.sub(r" \(\d+\)$", "", heading)) == name_key(title)
    ]
    return found[0] if len(found) == 1 else None


def _maximum(marking: Marking, roster: Roster) -> float:
    """What the roster marks the assignment out of, or else the lesson's own total."""
    cell = ""
    if roster.kind == "worksheet" and (column := roster.column("Maximum Grade")) is not None:
        cell = roster.students[0].cells[column]
    elif roster.points_possible and (column := _canvas_column(roster, marking.lesson.title)):
        cell = roster.points_possible[column]
    try:
        return typed_number(cell).value or marking.out_of
    except InputError:
        return marking.out_of


def _comments(marking: Marking, student: MarkedHandIn) -> str:
    """Moodle takes feedback as HTML."""
    labels = question_labels(marking.lesson)
    said = [f"{labels[i]}: {mark.comment}" for i, mark in student.marks.items() if mark.comment]
    return cell_text("<br>".join(html.escape(each, quote=False) for each in said))


def _as_given(cell: str) -> str:
    """A cell of the roster, changed only if a spreadsheet would run it. Moodle's "-" is a blank."""
    return cell if cell == "-" else never_a_formula(unguarded(cell))


def import_text(marking: Marking, matching: Matching) -> str:
    """A row for each student of the roster, with its identifying columns.

    A student gets a grade only when every answer of theirs has its points. Otherwise the grade
    stays as the roster has it, and their points so far are in a column that is not imported.
    """
    roster, title = matching.roster, cell_text(marking.lesson.title)
    columns = list(range(len(roster.header) if roster.kind == "worksheet" else roster.identifying))
    added = [title, f"Feedback: {title}"]
    grade, feedback = len(columns), list(range(len(columns) + 1, len(columns) + 2))
    if roster.kind == "worksheet":
        column = roster.column("Feedback comments")
        added, grade, feedback = [], roster.identifying, [] if column is None else [column]
    elif roster.kind == "canvas":
        column = _canvas_column(roster, marking.lesson.title)
        columns += [] if column is None else [column]
        added, feedback = [title] if column is None else [], []
    students = {row: marking.students[place] for row, place in matching.hand_ins.items()}
    so_far = [] if all(each.is_complete for each in students.values()) else [_SO_FAR]
    maximum = _maximum(marking, roster)
    scale = maximum / marking.out_of if marking.out_of else 1
    rows = [[*(_as_given(roster.header[column]) for column in columns), *added, *so_far]]
    if roster.kind == "canvas":
        blanks = [""] * (roster.identifying - 1)
        rows.append(
            ["    Points Possible", *blanks, exact(maximum), *("(read only)" for _ in so_far)]
        )
    for row, enrolled in enumerate(roster.students):
        cells = [_as_given(enrolled.cells[column]) for column in columns] + [""] * len(
            added + so_far
        )
        if (student := students.get(row)) is not None:
            cells[grade if student.is_complete else -1] = exact(round(student.total * scale, 5))
            for column in feedback:
                cells[column] = _comments(marking, student) or cells[column]
        rows.append(cells)
    content = io.StringIO()
    csv.writer(content, lineterminator="\n").writerows(rows)
    return content.getvalue()


def missing_grades(marking: Marking) -> str:
    """A sentence on the students of the roster whose marking is not finished, or ""."""
    places = marking.matching.hand_ins.values() if marking.matching else ()
    if waiting := sum(not marking.students[place].is_complete for place in places):
        return f"No grade yet for {counted(waiting, 'student')} with answers for you to mark."
    return ""


def _hand_in_lines(marking: Marking, matching: Matching) -> Iterator[str]:
    rows = {place: matching.roster.students[row] for row, place in matching.hand_ins.items()}
    noted = defaultdict(list)  # a changed question gives a whole class the same note
    for place, own in enumerate(marking.students):
        who = with_id(own.student, own.student_id)
        if why := matching.unmatched.get(place):
            points = f"{exact(own.total)} of {exact(marking.out_of)}"
            yield f"Matched no one: {who}, with {points} in {own.submission.file}: {why}"
        elif not rows[place].is_named_in(own.submission.hand_in):
            yield f"Matched only by the account that uploaded it: {who} as {rows[place].label}."
        if notes := notes_on(marking.lesson, own):  # the file to import has no column for these
            noted[notes].append(who)
    yield from (f"Note on {listed(each, len(each))}: {notes}" for notes, each in noted.items())


def roster_report(marking: Marking) -> list[str]:
    """A line for each hand-in to look into, for each missing student, and on the file to import."""
    if (matching := marking.matching) is None:
        return []
    roster, title = matching.roster, marking.lesson.title
    lines = list(_hand_in_lines(marking, matching))
    for row, enrolled in enumerate(roster.students):
        if row in matching.hand_ins:
            continue
        if row in matching.in_doubt:
            lines.append(f"Has a file that was left out or matched no one: {enrolled.label}.")
        else:
            lines.append(f"Handed nothing in: {enrolled.label}.")
    if gaps := missing_grades(marking):
        lines.append(gaps)
    if roster.kind == "canvas" and _canvas_column(roster, title) is None:
        lines.append(
            f"The roster has no assignment called “{title}”, or several, so the grades are in a "
            f"new column, out of {exact(marking.out_of)}. To fill an assignment that you have, "
            "give it that name in Canvas and export the roster again."
        )
    if (maximum := _maximum(marking, roster)) != marking.out_of:
        lines.append(
            f"The roster marks this out of {exact(maximum)}, so the totals out of "
            f"{exact(marking.out_of)} are scaled to that."
        )
    return lines
