"""What a step says at present: its live figures, and the verdict on its question."""

from contextlib import suppress
from dataclasses import dataclass, replace

from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.measures.checks import Judgement, judge
from explorer.measures.figures import figure_values, figures_in
from explorer.scene.data_change import same_rows
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit, fit_scene
from explorer.teaching.homework.rules import judge_homework
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.teaching.lessons.written import (
    answer_figures,
    judge_written,
    right_choice,
    typed_number,
    with_answer_hidden,
)

_KEPT = "Your answer is kept."
_STRAYED = (
    "The question is about the points and the probe as they were at the start. Undo puts them back."
)
_NOT_KEPT = "Nothing is kept until you press “Start answering”."
_SCENE_KEPT = "Your answer is the canvas as you leave it."


@dataclass(frozen=True)
class ShownStep:
    lesson: Lesson
    index: int
    step: Step  # with the student's own points
    revealed: bool = False
    typed: str = ""  # the answer to a written question
    student: str = ""  # under whose name the answers are kept

    @property
    def hidden(self) -> frozenset[str]:
        step = with_answer_hidden(self.step) if self.lesson.homework else self.step
        return step.hidden(self.revealed)

    @property
    def awaits_reveal(self) -> bool:
        return not self.revealed and self.lesson.can_reveal(self.index)


@dataclass(frozen=True)
class StepReading:
    values: dict[str, str]  # of the figures
    verdict: Judgement | None = None
    right_choice: int | None = None  # from 1, once it is revealed


def _withheld(judgement: Judgement, instead: str) -> Judgement:
    """Say `instead` in place of right or wrong. A broken rule is still pointed out."""
    return judgement if judgement.fault else Judgement(False, instead)


def _whether_kept(shown: ShownStep, kept: str) -> str:
    return "" if not shown.lesson.homework else kept if shown.student else _NOT_KEPT


def _has_strayed(start: Scene, scene: Scene) -> bool:
    return not same_rows(start.data, scene.data) or start.probe not in (None, scene.probe)


def _written_verdict(shown: ShownStep, answer_values: dict[str, str]) -> Judgement | None:
    question = shown.step.question
    if question is None or not shown.typed.strip():
        return None
    kept = _whether_kept(shown, _KEPT)
    try:
        if question.check != "prose" and question.answer is not None:
            judgement = judge_written(question, shown.typed, answer_values)
            waits = shown.awaits_reveal and shown.step.holds_back
            return _withheld(judgement, kept) if waits else judgement
        if question.check == "number":
            typed_number(shown.typed)
    except InputError as error:
        return Judgement(False, str(error))
    return Judgement(False, kept)


def _canvas_verdict(
    shown: ShownStep, scene: Scene, fits: tuple[Fit, ...], progress: Progress
) -> Judgement:
    step, lesson = shown.step, shown.lesson
    assert step.question is not None
    if lesson.homework:
        judgement = judge_homework(step, scene, fits, progress)
    else:
        judgement = judge(
            step.question.check, step.question.target, step.scene, scene, fits, progress
        )
    if lesson.for_students or (step.view.hidden and not shown.revealed):
        return _withheld(judgement, _whether_kept(shown, _SCENE_KEPT))
    return judgement


def read_step(
    shown: ShownStep, scene: Scene, earlier: tuple[Fit, ...] = (), progress: Progress = unwatched
) -> StepReading:
    """Work out the step's figures and verdict for `scene`, as the user has it now."""
    step, question = shown.step, shown.step.question
    fits = fit_scene(scene, earlier, portion(progress, 0, 3))
    reading = StepReading({})
    if question is not None and question.is_written:
        names = answer_figures(question)
        first = fit_scene(step.scene, fits, portion(progress, 1, 3)) if names else ()
        values = figure_values(names, step.scene, first, progress=portion(progress, 1, 3))
        reading = StepReading({}, _written_verdict(shown, values))
        if shown.lesson.homework and question.check != "prose" and _has_strayed(step.scene, scene):
            reading = StepReading({}, Judgement(False, _STRAYED, "changed the scene"))
        if shown.revealed and question.check == "choice":
            with suppress(InputError):
                reading = replace(reading, right_choice=right_choice(question, values))
    elif question is not None:
        reading = StepReading({}, _canvas_verdict(shown, scene, fits, portion(progress, 1, 3)))
    if question is not None and not (reading.verdict and reading.verdict.solved):
        step = replace(step, question=replace(question, success=""))  # its figures may be slow
    names = figures_in(step.texts)
    values = figure_values(names, scene, fits, shown.hidden, portion(progress, 2, 3))
    return replace(reading, values=values)
