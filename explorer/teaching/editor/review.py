"""Finds what would go wrong in a step before a student does."""

import time
from collections.abc import Iterator
from dataclasses import replace

from explorer.core.errors import InputError
from explorer.core.progress import Progress, unwatched
from explorer.core.wording import counted, listed
from explorer.measures.checks import CHECKS, Judgement, judge
from explorer.measures.figures import (
    HIDDEN,
    PLACEHOLDER,
    concealing,
    figure_meanings,
    figure_values,
    figures_in,
)
from explorer.measures.searches import Challenge
from explorer.scene.results import scored_alike
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import fit_scene
from explorer.teaching.homework.rules import judge_homework
from explorer.teaching.homework.students import personal_step, why_not_personal
from explorer.teaching.lessons.lesson import MOST_CHARACTERS, Lesson, Question, Step
from explorer.teaching.lessons.markup import formulas_in, pictures_in
from explorer.teaching.lessons.typesetting import typeset
from explorer.teaching.lessons.written import (
    answer_figures,
    right_choice,
    right_number,
    with_answer_hidden,
)
from explorer.view.view import View

_TRIAL_STUDENTS = ("first", "second", "third", "fourth", "fifth")
_NOT_FOUND = "No answer was found"
_PATIENCE_SECONDS = 8.0  # for the search of one answer


def text_faults(step: Step) -> Iterator[str]:
    """Formulas and pictures that would not be shown."""
    if max(map(len, step.texts)) > MOST_CHARACTERS:
        yield f"Only the first {MOST_CHARACTERS:,} characters of a text are shown."
    figures = dict.fromkeys(figure_meanings(), "0")
    for text in () if step.plain else step.texts:
        for name in pictures_in(text):
            if name not in step.pictures:
                yield f"The step holds no picture “{name[:60]}”; use Insert > Picture."
        for latex, display in formulas_in(text):
            try:
                typeset(latex, figures, display)
            except InputError as error:
                yield f"The formula ${latex[:60]}$ cannot be drawn: {error}."
            for name in PLACEHOLDER.findall(latex):
                if "_" in name and name in figures and f"\\live{{{name}}}" not in latex:
                    yield f"In a formula, write \\live{{{name}}} for the figure {{{name}}}."


def _unhidden_in(name: str, step: Step, lesson: Lesson) -> list[int]:
    """The numbers of the steps that show the same model's figure. Only a question never reveals."""
    return [
        number
        for number, other in enumerate(lesson.steps, start=1)
        if (other.personal, other.scene.models) == (step.personal, step.scene.models)
        and scored_alike(other.scene, step.scene)
        and other.text_place != "alone"
        and not (other.question and concealing(name) & with_answer_hidden(other).view.hidden)
    ]


def _giveaway_faults(step: Step, lesson: Lesson) -> Iterator[str]:
    """Homework hides a figure that is its answer. These are the cases where that is not enough."""
    question = step.question
    if question is None or not (names := answer_figures(question)):
        return
    values = figure_values(names, step.scene, (), with_answer_hidden(step).view.hidden)
    written = figures_in([step.text, question.prompt, question.hint])
    for name in figures_in([str(question.answer)]):
        if not concealing(name) or (name in written and values[name] != HIDDEN):
            yield f"The answer {{{name}}} cannot be hidden, so students may read it off the window."
        elif others := _unhidden_in(name, step, lesson):
            yield (
                f"The answer {{{name}}} can be read off step {listed(others)}, with the same "
                "model. Change that model, or if it is a question, hide it in the Clicker tab."
            )
    if any(values[name] == HIDDEN for name in figures_in(question.choices)):
        yield "A choice holds a figure that is hidden with the answer, so it will read “?”."


def _written_fault(step: Step, question: Question, progress: Progress) -> str:
    if question.check == "prose":
        return ""
    if question.check == "choice" and len(question.choices) < 2:
        return "A choice needs two or more to choose from."
    names = answer_figures(question)
    if step.personal and not names and question.check == "number":
        return "Each student has different data, but the answer is one fixed number."
    fits = fit_scene(step.scene, (), progress) if names else ()
    values = figure_values(names, step.scene, fits, progress=progress)
    try:
        (right_choice if question.check == "choice" else right_number)(question, values)
    except InputError as error:
        return str(error)
    return ""


def _canvas_fault(step: Step, question: Question, homework: bool, progress: Progress) -> str:
    fits = fit_scene(step.scene, (), progress)
    if fits[0].model is None:
        return f"The question cannot be solved. {fits[0].hint}"

    def judged(scene: Scene) -> Judgement:
        if homework:
            return judge_homework(step, scene, fits, progress)
        return judge(
            question.check,
            question.target,
            step.scene,
            scene,
            fit_scene(scene, fits, progress),
            progress,
        )

    start = judged(step.scene)
    if start.solved:
        return "The question is already solved when the step starts."
    deadline, tries = time.monotonic() + _PATIENCE_SECONDS, 0
    try:
        challenge = Challenge(step.scene, step.view, question.target)
        for scene in CHECKS[question.check].search(challenge, fits[0]):
            tries += 1
            if judged(scene).solved:
                return ""
            if time.monotonic() > deadline:
                break
    except InputError as error:
        return f"The question cannot be solved. {error}"
    how = f"in {counted(tries, 'try', 'tries')} " if tries else ""
    return f"{_NOT_FOUND} {how}with the controls shown. At the start: {start.sentence}"


def question_fault(step: Step, homework: bool, progress: Progress = unwatched) -> str:
    """Why the question may be impossible or pointless, or "". It tries to answer it."""
    if step.personal and not homework:
        return "Students get their own points only in homework."
    if step.personal and (reason := why_not_personal(step.scene)):
        return reason
    if (question := step.question) is None:
        return ""
    for student in ("", *(_TRIAL_STUDENTS if step.personal else ())):
        own = personal_step(step, student)
        if question.is_written:
            fault = _written_fault(own, question, progress)
        else:
            fault = _canvas_fault(own, question, homework, progress)
        if fault:
            return f"With another student's points: {fault}" if student else fault
    return ""


def _as_asked(step: Step) -> Step:
    """The step without its wording: equal for two whose `question_fault` is the same."""
    question = step.question and replace(step.question, prompt="", hint="", success="", points=1)
    return Step(
        "", "", step.scene, View(step.view.controls), question=question, personal=step.personal
    )


class LessonReview:
    """Remembers which questions it has tried, since trying one can take seconds."""

    def __init__(self) -> None:
        self._tried: list[tuple[Step, bool, str]] = []
        self._solved: list[tuple[Step, bool]] = []

    def note_solved(self, step: Step, homework: bool) -> None:
        """Record that the author has met the question, so a failed search is no longer a fault."""
        if (solved := (_as_asked(step), homework)) not in self._solved:
            self._solved.append(solved)

    def faults(self, step: Step, lesson: Lesson, progress: Progress = unwatched) -> list[str]:
        asked = (_as_asked(step), lesson.homework)
        fault = next((each[2] for each in reversed(self._tried) if each[:2] == asked), None)
        if fault is None:
            fault = "" if lesson.for_students else question_fault(step, lesson.homework, progress)
            self._tried.append((*asked, fault))
        if fault.startswith(_NOT_FOUND) and asked in self._solved:
            fault = ""
        giveaways = _giveaway_faults(step, lesson) if lesson.homework else ()
        return [*filter(None, [fault]), *giveaways, *text_faults(step)]
