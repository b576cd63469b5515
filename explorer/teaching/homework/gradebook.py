"""Marks as a CSV: a row per student, and a column per question."""

import csv
import io
import re

from explorer.core.wording import counted, exact
from explorer.tables.guard import guarded
from explorer.teaching.homework.marks import MarkedHandIn, Marking
from explorer.teaching.lessons.lesson import Lesson

# A spreadsheet that splits on semicolons would find a formula behind one, even within quotes.
_BEHIND_SEPARATOR = re.compile(r"""(?<=[;|\t])(?=[\s"]*[=+\-@])""")


def question_labels(lesson: Lesson) -> dict[int, str]:
    """Q1, Q2 and so on, by the index of the step."""
    return {index: f"Q{number}" for number, index in enumerate(lesson.questions(), start=1)}


def notes_on(lesson: Lesson, student: MarkedHandIn) -> str:
    labels = question_labels(lesson)
    notes = [f"{labels[index]}: {mark.note}" for index, mark in student.marks.items() if mark.note]
    return " ".join([*student.submission.notes, *notes])


def summary_of(marking: Marking) -> str:
    marks = [mark for student in marking.students for mark in student.marks.values()]
    parts = [f"Marked {counted(len(marking.students), 'student')}"]
    if waiting := sum(mark.points is None for mark in marks):
        parts.append(f"{counted(waiting, 'answer')} for you to mark")
    if marking.left_out:
        parts.append(f"{counted(len(marking.left_out), 'file')} left out")
    if (matching := marking.matching) is not None:
        if missing := len(matching.roster.students) - len(matching.hand_ins):
            parts.append(f"{missing:,} on the roster without a hand-in")
        if matching.unmatched:
            parts.append(f"{counted(len(matching.unmatched), 'hand-in')} matched no one")
    return "; ".join(parts) + "."


def never_a_formula(text: str) -> str:
    return guarded(_BEHIND_SEPARATOR.sub("'", text))


def cell_text(text: str) -> str:
    """On one line, and never a formula."""
    return never_a_formula(" ".join(text.split()))


def gradebook_text(marking: Marking) -> str:
    """A mark that is still the lecturer's to give is blank. Prose follows the marks.

    The columns of IDs and of comments come last, and only where there are some.
    """
    lesson, students = marking.lesson, marking.students
    questions, labels = lesson.questions(), question_labels(lesson)
    prose = [index for index, question in questions.items() if question.check == "prose"]
    last = {"id": [student.student_id for student in students]}
    last |= {f"{labels[i]} comment": [own.marks[i].comment for own in students] for i in questions}
    last = {heading: cells for heading, cells in last.items() if any(cells)}
    content = io.StringIO()
    write = csv.writer(content, lineterminator="\n").writerow
    titles = (cell_text(f"{labels[index]} {lesson.steps[index].title}") for index in questions)
    answers = (f"{labels[index]} answer" for index in prose)
    write(["student", *titles, "total", "out of", *answers, "file", "notes", *last])
    for row, student in enumerate(students):
        marks = student.marks
        points = ("" if mark.points is None else exact(mark.points) for mark in marks.values())
        texts = [*(marks[index].words for index in prose), student.submission.file]
        texts += [notes_on(lesson, student), *(cells[row] for cells in last.values())]
        totals = exact(student.total), exact(marking.out_of)
        write([cell_text(student.student), *points, *totals, *map(cell_text, texts)])
    return content.getvalue()
