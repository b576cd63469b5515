"""Marks hand-ins, by judging their answers afresh against the lecturer's lesson."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from explorer.core.errors import InputError
from explorer.core.progress import Cancelled, Progress, portion, unwatched
from explorer.measures.checks import Judgement
from explorer.measures.figures import figure_values
from explorer.scene.stages.fit import Fit, fit_scene
from explorer.scene.storage.file import Json
from explorer.teaching.homework.hand_in import Answer, HandIn, decode_answer, load_hand_in
from explorer.teaching.homework.rules import judge_homework
from explorer.teaching.homework.students import name_key, personal_step
from explorer.teaching.lessons.lesson import Lesson, Question, Step
from explorer.teaching.lessons.written import (
    answer_figures,
    choice_letter,
    judge_written,
    right_answer,
)

MOST_FILES = 10_000
NOT_ANSWERED = "Not answered."


@dataclass(frozen=True)
class QuestionMark:
    points: float | None  # None is for the lecturer to give: prose, or a question at fault
    reason: str
    answer: Answer | None = None  # None where it cannot be read
    note: str = ""  # what the lecturer should look into


@dataclass(frozen=True)
class MarkedHandIn:
    student: str
    file: str
    marks: dict[int, QuestionMark]  # by the index of the step
    note: str = ""

    @property
    def total(self) -> float:
        return round(sum(mark.points or 0 for mark in self.marks.values()), 6)


@dataclass(frozen=True)
class Marking:
    lesson: Lesson
    students: tuple[MarkedHandIn, ...]  # in the order of their names
    left_out: tuple[str, ...]  # a sentence for each file that was not marked

    def with_points(self, student: int, step: int, points: float | None) -> "Marking":
        """A copy with the points that the lecturer typed for one step."""
        own, students = self.students[student], list(self.students)
        given = replace(own.marks[step], points=points)
        students[student] = replace(own, marks=own.marks | {step: given})
        return replace(self, students=tuple(students))


def require_markable(lesson: Lesson) -> None:
    if lesson.for_students:
        raise InputError("This is the students' copy, which has no answers. Mark with your own.")
    if not lesson.questions():
        raise InputError(f"“{lesson.title[:80]}” has no questions to mark.")


def files_in(paths: Iterable[Path], but: Iterable[Path] = ()) -> dict[Path, str]:
    """The files, and those in the folders at any depth, each with its name for the lecturer."""
    found: dict[Path, str] = {}
    seen = {os.path.realpath(path) for path in but}
    for path in paths:
        for file in path.rglob("*") if path.is_dir() else [path]:
            name = file.relative_to(path) if file != path else path
            unseen = file != path and any(part.startswith((".", "__")) for part in name.parts)
            # A pipe or a device would never end, but a missing file is worth naming.
            if unseen or (file.exists() and not file.is_file()) or os.path.realpath(file) in seen:
                continue
            seen.add(os.path.realpath(file))
            # A name that is not valid text could not be written into the gradebook.
            found[file] = name.as_posix().encode(errors="replace").decode()
            if len(found) > MOST_FILES:
                raise InputError(f"There are over {MOST_FILES:,} files; choose a smaller folder.")
    return dict(sorted(found.items()))


def answer_in_words(question: Question, text: str) -> str:
    """The answer as the lecturer reads it: a choice with its letter, anything else as typed."""
    choices = {str(n): f"{choice_letter(n)} {c}" for n, c in enumerate(question.choices, start=1)}
    return choices.get(text, text) if question.check == "choice" else text


class _QuestionMarker:
    """Marks one question for student after student, reusing the fit where they share points."""

    def __init__(self, step: Step, question: Question) -> None:
        self._step, self._question = step, question
        self._fits: tuple[Fit, ...] = ()

    def mark(self, student: str, entry: Json, progress: Progress) -> QuestionMark:
        step, question = personal_step(self._step, student), self._question
        try:
            answer = decode_answer(step, entry)
        except InputError as error:
            reason = f"The answer cannot be read: {error}"
            return QuestionMark(0, reason, note=reason)
        if question.is_written and not answer.text.strip():
            return QuestionMark(0, NOT_ANSWERED, answer)
        if question.check == "prose":
            return QuestionMark(None, "For you to mark.", answer)
        try:
            judgement = self._judge(step, answer, progress)
        except Cancelled:
            raise
        except Exception as error:  # one strange scene must not hold up the other students
            cause = str(error) if isinstance(error, InputError) else "It could not be computed."
            return QuestionMark(None, cause, answer, f"Not marked. {cause}")
        if judgement.fault:
            reason = f"The student {judgement.fault}."
            return QuestionMark(0, reason, answer, reason)
        reason = judgement.sentence if entry or judgement.solved else NOT_ANSWERED
        return QuestionMark(question.points * judgement.solved, reason, answer)

    def _judge(self, step: Step, answer: Answer, progress: Progress) -> Judgement:
        names = answer_figures(self._question)
        if names or not (self._question.is_written or step.personal):
            self._fits = fit_scene(step.scene, self._fits, progress)
        if not self._question.is_written:
            return judge_homework(step, answer.scene, self._fits, progress)
        values = figure_values(names, step.scene, self._fits, progress=progress)
        judgement = judge_written(self._question, answer.text, values)
        if judgement.solved:
            return judgement
        return replace(judgement, sentence=f"The answer is {right_answer(self._question, values)}.")


def _read_all(
    lesson: Lesson, files: dict[Path, str], progress: Progress
) -> tuple[list[list[tuple[str, HandIn]]], list[str]]:
    """Each student's hand-ins, the newest first, and why each other file is left out."""
    by_student: dict[str, list[tuple[str, HandIn]]] = {}
    left_out = []
    for done, (path, name) in enumerate(files.items()):
        progress(done / len(files))
        try:
            hand_in = load_hand_in(path, lesson)
        except InputError as error:
            left_out.append(str(error).replace(path.name, name, 1))
            continue
        if hand_in.answers.keys().isdisjoint(lesson.step_names):
            left_out.append(f"{name} is for another lesson of the same title.")
        else:
            by_student.setdefault(name_key(hand_in.student), []).append((name, hand_in))
    newest_first = [
        sorted(by_student[key], key=lambda each: each[1].written, reverse=True)
        for key in sorted(by_student)
    ]
    return newest_first, left_out


def _duplicates(own: Sequence[tuple[str, HandIn]]) -> list[str]:
    (marked, newest), sentences = own[0], []
    for name, other in own[1:]:
        how = "the same" if other.answers == newest.answers else "other"
        sentences.append(
            f"{name} is a duplicate: it has {how} answers under the name {other.student}, "
            f"and {marked} was marked."
        )
    return sentences


def mark(lesson: Lesson, files: dict[Path, str], progress: Progress = unwatched) -> Marking:
    """`files` is as `files_in` gives it. Of several files under one name, the newest is marked."""
    require_markable(lesson)
    by_student, left_out = _read_all(lesson, files, portion(progress, 0, 20))
    names = lesson.step_names
    markers = {i: _QuestionMarker(lesson.steps[i], q) for i, q in lesson.questions().items()}
    students = []
    for done, own in enumerate(by_student):
        file, hand_in = own[0]
        part = portion(lambda share: progress(0.05 + 0.95 * share), done, len(by_student))
        part(0)
        marks = {
            index: marker.mark(hand_in.student, hand_in.answers.get(names[index], {}), part)
            for index, marker in markers.items()
        }
        duplicates = _duplicates(own)
        left_out += duplicates
        students.append(MarkedHandIn(hand_in.student, file, marks, " ".join(duplicates)))
    return Marking(lesson, tuple(students), tuple(left_out))
