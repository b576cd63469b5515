"""What is kept, and what must stop working, when the classifier or the table changes."""

import math
from dataclasses import replace

import pytest
from PySide6.QtTest import QTest

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.logistic.learner import Logistic
from explorer.algorithms.svm.guessing import start_guess
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.settings import Validation
from explorer.scene.opening import sample_scene, with_choices_of

pytestmark = pytest.mark.usefixtures("short_curves")


def test_side_by_side_brings_each_classifier_back_as_it_was_tuned(app):
    app.type_into("k value", "17")
    app.menu("svm")
    app.menu("compare")
    assert app.scene.models == (Svm(), Knn(17))
    app.store.edit_view(side=1)
    app.settle()
    app.type_into("k value", "9")
    app.store.edit_view(side=0)
    app.settle()
    app.menu("compare")
    assert app.scene.models == (Svm(),)
    app.menu("knn")
    assert app.scene.models == (Knn(9),)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (Svm(C=math.inf, kernel="rbf", gamma=1000), Svm(kernel="rbf")),
        (Svm(C=10, threshold=3), Svm(C=10)),
        (Knn("all", "distance"), Knn(5, "distance")),
        (Knn(120), Knn(5)),
        (Knn(21, feature_weights=(0, 1)), Knn(21)),
        (DecisionTree(max_depth=3, min_leaf=50), DecisionTree(max_depth=3)),
    ],
)
def test_a_setting_that_suits_one_table_alone_stays_with_it(before, after):
    earlier = replace(sample_scene("moons"), models=(before,))
    assert with_choices_of(earlier, sample_scene("iris")).models == (after,)


def test_neither_a_training_limit_nor_a_hidden_answer_follows():
    earlier = replace(start_guess(sample_scene("moons")), validation=Validation(3, 7, 10))
    assert "regions" not in earlier.layers
    scene = with_choices_of(earlier, sample_scene("iris"))
    assert "regions" in scene.layers
    assert scene.validation == Validation(3, 7)


def test_a_hard_margin_does_not_come_back_on_another_table(app):
    app.menu("svm")
    app.type_into("C value", "inf")
    app.menu("knn")
    app.menu("svm")
    assert math.isinf(app.store.settings.C)
    app.menu("knn")
    app.window.opener.open_sample("iris")
    app.settle()
    app.menu("svm")
    assert app.store.settings == Svm()


def test_the_old_controls_are_gone_before_the_next_event(launch):
    app = launch()
    k = app.control("k")
    app.store.choose_algorithm("svm")
    assert not k.isVisible()
    price = app.control("C")
    app.store.undo()
    assert k.isVisible()
    assert not price.isVisible()
    app.settle()


def test_half_typed_text_does_not_reach_the_next_classifier(launch):
    app = launch(replace(sample_scene("moons"), models=(Svm(),)))
    field = app.control("C value")
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "7")
    app.store.choose_algorithm("logistic")
    app.settle()
    assert app.scene.models == (Logistic(),)


def test_the_old_classifiers_curves_do_not_set_the_new_one(launch):
    app = launch(replace(sample_scene("moons"), models=(Svm(),)))
    scores = app.tab("scores")
    scores.open_section("roc")
    app.settle()
    assert scores.curve.best.isEnabled()
    assert scores.roc.chart.isVisible()
    app.store.choose_algorithm("logistic")
    scores.curve.chart.picked.emit(2, 0)
    scores.roc.chart.picked.emit(0.9, 0.9)
    app.settle()
    assert app.scene.models == (Logistic(),)


def test_a_best_value_that_is_still_awaited_does_not_land_after_undo(launch):
    app = launch()
    app.type_into("k value", "1")
    app.window.menus.run("best")
    app.store.undo()
    app.settle()
    assert app.tab("scores").curve.best.isEnabled()
    assert app.scene.models == (Knn(5),)
    assert app.store.history.redo_label == "Change k"
