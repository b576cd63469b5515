"""Marks hand-ins, by judging their answers afresh against the lecturer's lesson."""

from dataclasses import replace
from pathlib import Path

from explorer.core.errors import InputError
from explorer.core.progress import Cancelled, Progress, portion, unwatched
from explorer.measures.checks import Judgement
from explorer.measures.figures import figure_values
from explorer.scene.stages.fit import Fit, fit_scene
from explorer.scene.storage.data import Json
from explorer.teaching.homework.answer_words import answer_in_words
from explorer.teaching.homework.asked import as_asked, digest, same_choice, what_changed
from explorer.teaching.homework.hand_in import Answer, HandIn, decode_answer
from explorer.teaching.homework.marks import NOT_ANSWERED, MarkedHandIn, Marking, QuestionMark
from explorer.teaching.homework.roster import Roster, match_roster
from explorer.teaching.homework.rules import judge_homework
from explorer.teaching.homework.students import personal_step
from explorer.teaching.homework.submissions import read_submissions
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.teaching.lessons.written import answer_figures, judge_written, right_answer


def require_markable(lesson: Lesson) -> None:
    if lesson.for_students:
        raise InputError("This is the students' copy, which has no answers. Mark with your own.")
    if not lesson.questions():
        raise InputError(f"“{lesson.title[:80]}” has no questions to mark.")


def _left_for_lecturer(cause: str, answer: Answer | None = None) -> QuestionMark:
    return QuestionMark(None, cause, answer, f"Not marked. {cause}")


class _QuestionMarker:
    """Marks one question for student after student, reusing the fit where they share points."""

    def __init__(self, lesson: Lesson, index: int) -> None:
        self._step, self._question = lesson.steps[index], lesson.questions()[index]
        self._name = lesson.step_names[index]
        self._asked, self._first_asked = (
            as_asked(self._step),
            lesson.first_asked.get(self._name, {}),
        )
        self._fits: tuple[Fit, ...] = ()

    def mark(self, hand_in: HandIn, progress: Progress) -> QuestionMark:
        step, entry = personal_step(self._step, hand_in.student), hand_in.answers.get(self._name)
        if entry is None:
            mark = _left_for_lecturer("The student's copy did not have this question.")
        else:
            mark = self._mark(
                step, entry, hand_in.asked.get(self._name, self._first_asked), progress
            )
        words = answer_in_words(step, mark.answer) if mark.answer else ""
        # Looking around on the canvas does not change a written answer.
        given = (entry or {}).get("text", "") if self._question.is_written else entry
        return replace(mark, words=words, digest=digest(given), out_of=self._question.points)

    def _mark(self, step: Step, entry: Json, seen: Json, progress: Progress) -> QuestionMark:
        question, change = self._question, what_changed(seen, self._asked)
        changed = f"The question has changed since the student saw it: {change}."
        try:
            answer = decode_answer(step, entry)
        except InputError as error:
            reason = f"The answer cannot be read: {error}"
            return _left_for_lecturer(changed) if change else QuestionMark(0, reason, fault=reason)
        answer = replace(answer, text=same_choice(answer.text, seen, self._asked))
        if change and (entry or not question.is_written):
            return _left_for_lecturer(changed, answer)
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
            return _left_for_lecturer(cause, answer)
        if judgement.fault:
            reason = f"The student {judgement.fault}."
            return QuestionMark(0, reason, answer, reason)
        reason = judgement.sentence if entry or judgement.solved else NOT_ANSWERED
        return QuestionMark(
            question.points * judgement.solved, reason, answer, solved=judgement.solved
        )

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


def mark(
    lesson: Lesson,
    files: dict[Path, str],
    progress: Progress = unwatched,
    roster: Roster | None = None,
) -> Marking:
    """The program's own marks. `files` is as `files_in` gives it."""
    require_markable(lesson)
    submissions, left_out = read_submissions(lesson, files, portion(progress, 0, 20))
    markers = {index: _QuestionMarker(lesson, index) for index in lesson.questions()}
    students = []
    for done, submission in enumerate(submissions):
        part = portion(lambda share: progress(0.05 + 0.95 * share), done, len(submissions))
        part(0)
        marks = {index: marker.mark(submission.hand_in, part) for index, marker in markers.items()}
        students.append(MarkedHandIn(submission, marks))
    matching = None if roster is None else match_roster(roster, submissions, left_out)
    return Marking(lesson, tuple(students), tuple(each.reason for each in left_out), matching)
