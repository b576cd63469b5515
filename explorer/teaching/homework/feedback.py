"""A sheet for each student, with their points, the reasons and the lecturer's comments."""

from collections import Counter
from html import escape
from pathlib import Path

from explorer.core.errors import InputError
from explorer.core.progress import Progress, unwatched
from explorer.core.wording import exact
from explorer.tables.writing import write_atomically
from explorer.teaching.homework.answer_words import without_figures
from explorer.teaching.homework.downloads import SHEET_SUFFIX
from explorer.teaching.homework.gradebook import question_labels
from explorer.teaching.homework.marks import MarkedHandIn, Marking, QuestionMark
from explorer.teaching.homework.students import name_words, with_id

_STYLE = (
    "body { font: 16px/1.5 sans-serif; max-width: 44em; margin: 2em auto; padding: 0 1em }"
    " h2 { font-size: 1.1em; border-top: 1px solid #ccc; padding-top: 1em }"
    " p { white-space: pre-wrap; overflow-wrap: anywhere }"
)


def _paragraph(text: str, label: str = "") -> str:
    start = f"<b>{label}:</b> " if label else ""
    return f"<p>{start}<bdi>{escape(text)}</bdi></p>\n" if text else ""


def _reason(mark: QuestionMark) -> str:
    """In words for the student; the program's reason is left out where it was overruled."""
    if mark.points is None:
        return "Your lecturer has not marked this yet."
    return mark.reason if mark.points == mark.judged else "Your lecturer gave this mark."


def feedback_sheet(marking: Marking, student: MarkedHandIn) -> str:
    """A web page that needs no other file, and says nothing of any other student."""
    lesson, labels = marking.lesson, question_labels(marking.lesson)
    total = f"{exact(student.total)} of {exact(marking.out_of)}"
    parts = [
        f'<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<style>{_STYLE}</style>\n',
        f"<title>{escape(lesson.title)}</title>\n<h1>{escape(lesson.title)}</h1>\n",
        _paragraph(with_id(student.student, student.student_id)),
        _paragraph(total, "Total" if student.is_complete else "Total so far"),
    ]
    for index, question in lesson.questions().items():
        mark = student.marks[index]
        points = f"{'?' if mark.points is None else exact(mark.points)} of {exact(question.points)}"
        parts += [
            f"<h2>{labels[index]} {escape(lesson.steps[index].title)}: {points}</h2>\n",
            _paragraph(without_figures(question.prompt)),
            _paragraph(mark.words, "Your answer"),
            _paragraph(_reason(mark), "Reason"),
            _paragraph(mark.comment, "Comment"),
        ]
    return "".join(parts) + "</html>\n"


def _sheet_names(marking: Marking) -> list[str]:
    """Of letters and digits alone, and distinct even on a disk that ignores case."""
    names, used = [], Counter[str]()
    for own in marking.students:
        account = own.submission.account
        parts = [(own.student, 28), (own.student_id, 24), (account.number if account else "", 10)]
        stem = "_".join("-".join(name_words(text))[:most] for text, most in parts if text)
        used[stem] += 1
        # The word in front keeps a name such as "con" from being one of Windows' devices.
        names.append(f"for-{stem}{f' ({used[stem]})' if used[stem] > 1 else ''}{SHEET_SUFFIX}")
    return names


def write_feedback(folder: Path, marking: Marking, progress: Progress = unwatched) -> int:
    """Write each student's sheet into `folder`, which is made if need be. Returns their number."""
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    for done, name in enumerate(_sheet_names(marking)):
        progress(done / len(marking.students))
        write_atomically(folder / name, feedback_sheet(marking, marking.students[done]).encode())
    return len(marking.students)
