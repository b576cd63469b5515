"""Marks as a CSV: a row per student, and a column per question."""

import csv
import io
import re
from pathlib import Path

from explorer.core.wording import counted, exact
from explorer.tables.guard import guarded
from explorer.tables.writing import write_for_excel
from explorer.teaching.homework.marking import MarkedHandIn, Marking
from explorer.teaching.lessons.lesson import Lesson

# A spreadsheet that splits on semicolons would find a formula behind one, even within quotes.
_BEHIND_SEPARATOR = re.compile(r"""(?<=[;|])(?=[\s"]*[=+\-@])""")


def question_labels(lesson: Lesson) -> dict[int, str]:
    """Q1, Q2 and so on, by the index of the step."""
    return {index: f"Q{number}" for number, index in enumerate(lesson.questions(), start=1)}


def notes_on(lesson: Lesson, student: MarkedHandIn) -> str:
    labels = question_labels(lesson)
    notes = [f"{labels[index]}: {mark.note}" for index, mark in student.marks.items() if mark.note]
    return " ".join(filter(None, [student.note, *notes]))


def summary_of(marking: Marking) -> str:
    marks = [mark for student in marking.students for mark in student.marks.values()]
    parts = [f"Marked {counted(len(marking.students), 'student')}"]
    if waiting := sum(mark.points is None for mark in marks):
        parts.append(f"{counted(waiting, 'answer')} for you to mark")
    if marking.left_out:
        parts.append(f"{counted(len(marking.left_out), 'file')} left out")
    return "; ".join(parts) + "."


def _text(text: str) -> str:
    """The text on one line, in a form that no spreadsheet runs as a formula."""
    return guarded(_BEHIND_SEPARATOR.sub("'", " ".join(text.split())))


def gradebook_text(marking: Marking) -> str:
    """The marks as CSV, followed by the prose answers. A mark still to be given is blank."""
    lesson = marking.lesson
    questions, labels = lesson.questions(), question_labels(lesson)
    prose = [index for index, question in questions.items() if question.check == "prose"]
    out_of = exact(round(sum(question.points for question in questions.values()), 6))
    content = io.StringIO()
    write = csv.writer(content, lineterminator="\n").writerow
    titles = (_text(f"{labels[index]} {lesson.steps[index].title}") for index in questions)
    answers = (f"{labels[index]} answer" for index in prose)
    write(["student", *titles, "total", "out of", *answers, "file", "notes"])
    for student in marking.students:
        marks = student.marks
        points = ("" if mark.points is None else exact(mark.points) for mark in marks.values())
        written = (answer.text if (answer := marks[index].answer) else "" for index in prose)
        rest = map(_text, (*written, student.file, notes_on(lesson, student)))
        write([_text(student.student), *points, exact(student.total), out_of, *rest])
    return content.getvalue()


def write_gradebook(path: Path, marking: Marking) -> None:
    write_for_excel(path, gradebook_text(marking))
