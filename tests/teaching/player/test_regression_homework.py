"""Homework about a quantity, from the students' copy to its marks."""

import pytest
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from explorer.algorithms.knn.learner import Knn
from explorer.core.settings import Recipe
from explorer.scene.opening import generated_scene
from explorer.teaching.homework.students import students_copy
from explorer.teaching.lessons.file import load_lesson, save_lesson
from explorer.teaching.lessons.lesson import Lesson, Question, Step
from explorer.view.view import View
from tests.teaching.homework.test_marking import marked, points
from tests.teaching.player.test_homework import give_name, review
from tests.ui.canvas.drawn import written

WAVE = generated_scene(Recipe("sine", size=80)).with_model(0, Knn(1))


def cv_mse(k):
    x, y = WAVE.data.column("x").values[:, None], WAVE.data.labels
    folds = KFold(5, shuffle=True, random_state=0)
    return float(((cross_val_predict(KNeighborsRegressor(k), x, y, cv=folds) - y) ** 2).mean())


@pytest.mark.parametrize(("factor", "k", "marks"), [(1.2, 7, [0, 2]), (1, 40, [1, 0])])
def test_errors_are_hidden_from_the_student_and_marked_as_scikit_learn_has_them(
    launch, replies, tmp_path, factor, k, marks
):
    read = Question("What is the error?", "number", answer="{cv_mse}", tolerance=0.002)
    tune = Question("Lower the error.", "cv-mse", 1.01 * cv_mse(7), points=2)
    steps = (
        Step("Read", "", WAVE, View(frozenset()), question=read),
        Step("Tune", "", WAVE, View(frozenset({"k"})), question=tune),
    )
    lesson = Lesson("Waves", steps, homework=True)
    save_lesson(tmp_path / "waves.json", lesson)
    save_lesson(tmp_path / "copy.json", students_copy(lesson))
    app = launch()
    app.window.opener.open_path(tmp_path / "copy.json")
    app.settle()
    give_name(app, "Ann Lee")
    assert not any("MSE" in text for text in written(app) if text)
    app.type_into("Your number", f"{factor * cv_mse(1):.4f}")
    app.push("Next")
    assert any("MSE" in text for text in written(app) if text)
    app.type_into("k value", str(k))
    replies(tmp_path / "ann")
    review(app).accept()

    (ann,) = marked(load_lesson(tmp_path / "waves.json"), tmp_path / "ann.hand-in.json").students
    assert points(ann) == marks
