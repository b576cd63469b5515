import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.tree.learner import DecisionTree
from tests.driving import LEFT, PLAIN
from tests.ui.panels.working import cloud, tab_stops


@pytest.fixture
def app(launch):
    return launch(cloud()[0])


def shown(app):
    return [name for name, each in app.workspace.model.form.controls.items() if each.isVisible()]


def test_only_the_controls_that_matter_are_shown(app):
    assert shown(app) == ["k", "votes", "metric", "normalize"]
    app.push("SVM")
    assert shown(app) == ["C", "kernel", "normalize"]
    app.choose("Kernel", "rbf")
    assert shown(app) == ["C", "kernel", "gamma", "sigma", "normalize"]
    app.choose("Kernel", "poly")
    assert shown(app) == ["C", "kernel", "gamma", "degree", "coef0", "normalize"]
    app.choose("More classifiers", "dt")
    assert shown(app) == ["max_depth", "min_leaf"]


def test_typed_settings_reach_the_fitted_model(app):
    app.push("SVM")
    app.choose("Kernel", "poly")
    for name, text in (("C", "2.5"), ("Gamma", "0.3"), ("Degree", "2"), ("Coef0", "-1")):
        app.type_into(f"{name} value", text)
    assert app.store.fit.settings == Svm(2.5, "poly", 0.3, 2, -1.0)
    app.choose("More classifiers", "dt")
    app.type_into("Depth value", "21")
    assert app.store.fit.settings == DecisionTree(21)
    app.type_into("Depth value", "any")
    assert app.store.fit.settings == DecisionTree()


def test_a_drag_of_k_to_the_end_is_all_rows_and_one_undo_step(app):
    slider = app.control("k")
    app.type_into("k value", "1")
    y = slider.height() // 2
    QTest.mousePress(slider, LEFT, PLAIN, QPoint(7, y))
    for x in range(20, slider.width() + 20, 20):
        QTest.mouseMove(slider, QPoint(x, y))
    QTest.mouseRelease(slider, LEFT, PLAIN, QPoint(slider.width(), y))
    app.settle()
    assert (app.store.settings.k, app.control("k value").text()) == ("all", "all")
    app.menu("undo")
    assert (app.store.settings.k, app.control("k value").text()) == (1, "1")


@pytest.mark.parametrize("text", ["0", "2.5", "many"])
def test_a_wrong_k_is_refused_with_a_reason(app, qtbot, text):
    with qtbot.waitSignal(app.store.told) as told:
        app.type_into("k value", text)
    assert text in told.args[0]
    assert (app.store.settings.k, app.control("k value").text()) == (5, "5")


def test_a_classifier_comes_back_as_it_was_left(launch):
    settings = Knn(3, "distance", feature_weights=(1, 4))
    app = launch(cloud(settings)[0])
    app.push("SVM")
    app.push("kNN")
    assert app.store.settings == settings


def test_side_by_side_each_half_is_set_on_its_own(app):
    app.menu("compare")
    app.push("Right")
    app.type_into("C value", "7")
    app.push("Left")
    app.type_into("k value", "9")
    assert (app.scene.models[0].k, app.scene.models[1].C) == (9, 7)


def test_tab_goes_down_the_controls(app):
    stops = tab_stops(app, app.control("kNN"), 6)
    assert stops == ["More classifiers", "k", "k value", "Votes", "Metric", "Normalize"]
