from dataclasses import replace

import numpy as np
import pytest

from explorer.algorithms.knn.learner import Knn
from explorer.scene.history import History
from explorer.view.view import View
from tests import reference
from tests.scene.small_fits import points_scene
from tests.ui.panels.working import tab_stops

POINTS = np.random.default_rng(0).uniform(size=(160, 2)) * (1, 8)
LABELS = np.where((POINTS[:, 0] * 4).astype(int) % 2, "A", "B")  # y is noise


@pytest.fixture
def app(launch):
    app = launch(points_scene(POINTS, LABELS.tolist(), Knn(1)))
    app.tab("weights")
    return app


def learn_to_the_end(app):
    learning = app.tab("weights").learning
    app.push("Learn")
    app.press("End", learning.player.slider)
    return learning


def test_a_weight_changes_the_predictions(app):
    app.type_into("Weight of x value", "50")
    queries = POINTS[:30] + 0.05
    expected = reference.knn_verdicts(POINTS, LABELS, queries, Knn(1, feature_weights=(50, 1)))[0]
    assert app.store.fit.model.predict(queries).tolist() == expected.tolist()
    app.push("Make them equal")
    assert app.control("Weight of x value").text() == "1"


def test_the_last_weight_cannot_be_slid_to_zero(app):
    for name in "xy":
        app.press("Home", app.control(f"Weight of {name}"))
    assert app.store.settings.feature_weights == (0, 1)
    assert app.control("Weight of y value").text() == "1"


def test_the_search_finds_the_feature_that_matters_and_is_one_undo_step(app):
    learning = learn_to_the_end(app)
    accuracies = learning.chart.plotItem.listDataItems()[1].getData()[1]
    assert accuracies[-1] > accuracies[0] + 10
    assert "Learning helps: when each fold learns its own" in learning.summary.text()
    x, y = app.store.fit.settings.feature_weights
    assert x > 10 * y
    assert learning.chart.isVisible()
    assert "4 folds of its own" in learning.chart.plotItem.getAxis("bottom").labelText
    app.press("Left", learning.player.slider)
    assert app.store.fit.settings.feature_weights == learning.result.rounds[-2].weights
    app.menu("undo")
    assert app.store.settings == Knn(1)


def test_learning_goes_on_where_the_program_chose_the_pair(app):
    features = app.scene.features
    chosen = replace(features, use_all=False, chosen_from=(features.x, features.y))
    app.store.set("Choose", features=chosen)
    app.settle()
    assert app.scene.features.chooses_pair
    learning = learn_to_the_end(app)
    assert not app.scene.features.chooses_pair
    assert learning.chart.isVisible()
    assert "Learning helps" in learning.summary.text()
    app.press("Home", learning.player.slider)
    assert app.store.settings == Knn(1)
    app.press("End", learning.player.slider)
    assert app.store.fit.settings.feature_weights == learning.result.weights


def test_the_classroom_rule_runs_with_the_typed_step_and_rounds(app):
    app.push("Mistake rule")
    app.type_into("Step size value", "0")
    app.type_into("Rounds value", "4")
    learning = learn_to_the_end(app)
    assert learning.player.index == 4
    assert learning.summary.text().startswith("Learning changes nothing")


def test_the_rounds_leave_the_weights_of_the_next_lesson_step_alone(app):
    learn_to_the_end(app)
    weighted = app.scene.with_model(0, Knn(1, feature_weights=(3, 1)))
    app.store.visit(History(weighted), View(tab="weights"))
    app.settle()
    assert app.store.settings.feature_weights == (3, 1)


def test_rounds_are_dropped_once_they_no_longer_hold(app):
    learning = learn_to_the_end(app)
    app.type_into("k value", "9")
    assert not learning.chart.isVisible()
    assert not learning.player.isEnabled()


def test_tab_goes_from_the_sliders_to_the_learning(app):
    stops = tab_stops(app, app.control("Weight of x"), 5)
    assert stops == ["Weight of x value", "Weight of y", "Weight of y value", "Search", "Learn"]


def test_a_weight_is_set_apart_from_its_features_name(app):
    learning = learn_to_the_end(app)
    app.press("Home", learning.player.slider)
    assert "Weights: y = 1 and x = 1." in learning.sentence.text()
