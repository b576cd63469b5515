"""What the editor warns of before a lesson is saved."""

import re
from dataclasses import replace

import numpy as np
import pytest

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.scene.edits.rows import add_points
from explorer.scene.opening import blank_scene, sample_scene
from explorer.scene.scene import Probe
from explorer.teaching.editor.review import LessonReview, question_fault, text_faults
from explorer.teaching.homework.students import students_copy
from explorer.teaching.lessons.file import (
    HOMEWORK,
    LECTURE,
    LESSON,
    bundled_lesson,
    bundled_lessons,
)
from explorer.teaching.lessons.lesson import Lesson, Question, Step
from explorer.teaching.player.reading import ShownStep
from explorer.view.view import View

MOONS = sample_scene("moons").with_model(0, Knn(1))
PROBED = replace(MOONS, probe=Probe({"x": 0.0, "y": 1.0}))
PAIR = add_points(add_points(blank_scene(), np.array([[0.0, 0]]), 0), np.array([[4.0, 0]]), 1)


def asking(scene, check, controls=("k",), **entries):
    return Step("", "", scene, View(frozenset(controls)), question=Question("", check, **entries))


@pytest.mark.parametrize(
    "name", [name for kind in (LESSON, LECTURE, HOMEWORK) for name, _ in bundled_lessons(kind)]
)
def test_the_bundled_lessons_have_no_faults(name, monkeypatch):
    monkeypatch.setattr("explorer.teaching.editor.review._PATIENCE_SECONDS", np.inf)
    lesson, review = bundled_lesson(name), LessonReview()
    assert [fault for step in lesson.steps for fault in review.faults(step, lesson)] == []


@pytest.mark.parametrize(
    ("step", "fault"),
    [
        (asking(MOONS, "cv-accuracy", target=99), "No answer was found in"),
        (asking(MOONS, "cv-accuracy", (), target=90), "No answer was found with the controls"),
        (asking(MOONS, "train-accuracy"), "already solved"),
        (asking(MOONS, "test-accuracy", ()), "cannot be measured"),
        (asking(MOONS, "flip-by-point"), "Pin the probe|starts with a classified probe"),
        (asking(PROBED.with_model(0, Knn(15)), "flip-by-point", target=1), "No answer"),
        (asking(MOONS, "separate"), "No straight line"),
        (asking(PAIR.with_model(0, Svm()), "separate", target=4.1), "No answer"),
        (asking(MOONS, "narrow-margin"), "Only an SVM"),
        (asking(blank_scene(), "best-k"), "no rows"),
        (asking(MOONS, "number"), "no answer set"),
        (asking(MOONS, "number", answer="many"), "not a number"),
        (asking(MOONS, "number", answer="{margin_width}"), "does not apply"),
        (asking(MOONS, "choice", choices=("a",), answer=1), "two or more"),
        (asking(MOONS, "choice", choices=("a", "b"), answer=3), "not exactly one"),
        (asking(PROBED, "choice", choices=("a", "b"), answer="{prediction}"), "not exactly one"),
        (replace(asking(MOONS, "number", answer=3), personal=True), "one fixed number"),
        (replace(asking(PAIR, "prose"), personal=True), "Only generated points"),
        (
            replace(asking(add_points(MOONS, np.zeros((1, 2)), 0), "prose"), personal=True),
            "were edited",
        ),
        (replace(asking(MOONS, "cv-accuracy", target=92), personal=True), "another student's"),
    ],
)
def test_a_question_that_cannot_be_met_is_named(step, fault):
    assert re.search(fault, question_fault(step, homework=True))


def test_the_limit_itself_can_be_met():
    assert question_fault(asking(PAIR.with_model(0, Svm()), "separate", target=4), False) == ""
    assert question_fault(asking(MOONS, "cv-accuracy", target=92), False) == ""


def test_the_authors_own_answer_settles_it():
    step, review = asking(MOONS, "cv-accuracy", (), target=90), LessonReview()
    lesson = Lesson("", (step,))
    assert review.faults(step, lesson)
    review.note_solved(replace(step, title="Reworded"), homework=False)
    assert not review.faults(step, lesson)


def test_formulas_and_pictures_that_would_not_show():
    step = Step("", r"![](photo.png) $\frac{$ $2 / {margin_width}$", MOONS)
    missing, unreadable, figure = text_faults(step)
    assert "no picture “photo.png”" in missing
    assert "cannot be read" in unreadable
    assert r"\live{margin_width}" in figure
    assert not list(text_faults(replace(step, plain=True)))


@pytest.mark.parametrize(
    ("answer", "text", "hidden", "warned"),
    [
        ("{cv_accuracy}", "It is {cv_accuracy}.", {"scores"}, False),
        ("{baseline}", "It is {baseline}.", {"scores"}, True),
        ("{k}", "", set(), True),
    ],
)
def test_a_figure_that_is_an_answer_is_hidden_or_else_warned_of(answer, text, hidden, warned):
    step = Step("", text, sample_scene("iris"), question=Question("?", "number", answer=answer))
    lesson = Lesson("Quiz", (step,), homework=True)
    assert students_copy(lesson).steps[0].view.hidden == hidden
    assert ShownStep(lesson, 0, step).hidden == hidden | {"advice"}
    assert ("cannot be hidden" in "".join(LessonReview().faults(step, lesson))) == warned


def test_another_step_that_shows_the_answer_is_named():
    plain = Step("", "", sample_scene("iris"))
    asked = replace(plain, question=Question("?", "number", answer="{cv_accuracy}"))
    hiding = replace(
        plain, question=Question("?", "prose"), view=View(hidden=frozenset({"scores"}))
    )
    other = replace(plain, scene=sample_scene("wine"))
    (fault,) = LessonReview().faults(asked, Lesson("", (hiding, asked, plain, other), True))
    assert "read off step 3, with" in fault
