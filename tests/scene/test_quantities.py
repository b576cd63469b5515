"""Scenes whose target is a quantity: their canvas, edits, storage, figures and goals."""

from dataclasses import replace

import numpy as np
import pytest

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.linear.learner import Linear
from explorer.algorithms.logistic.learner import Logistic
from explorer.core.settings import Recipe
from explorer.explain.explanation import explain
from explorer.measures.checks import judge
from explorer.measures.figures import figure_meanings, figure_values, filled
from explorer.scene.data_change import difference, same_data
from explorer.scene.edits.choices import choose_axis, regenerate
from explorer.scene.edits.classes import choose_class_column
from explorer.scene.edits.holdout import hold_out
from explorer.scene.edits.rows import add_points, move_points
from explorer.scene.edits.target import cut_target, set_task
from explorer.scene.edits.typed_rows import add_rows, split_rows, type_class
from explorer.scene.opening import blank_regression_scene, sample_scene
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.scores import training_scores
from explorer.scene.storage.changes import encode_change
from explorer.scene.storage.file import load_scene, save_scene
from tests.fitting import regressors, usual

POINTS = np.array([[1.0, 2], [2, -1], [4, 7]])


def test_with_one_feature_a_points_height_is_its_value():
    scene = move_points(
        add_points(blank_regression_scene(), POINTS, 0), np.array([2]), np.array([[5, 8.5]])
    )
    assert (scene.data.column("x").values.tolist(), scene.data.labels.tolist()) == (
        [1, 2, 5],
        [2, -1, 8.5],
    )
    [fit] = fit_scene(scene.with_model(0, Knn(2)))
    assert fit.problem.axis_names == ("x", "y") and fit.problem.train.tolist() == [0, 1, 2]
    assert fit.problem.positions.tolist() == [[1, 2], [2, -1], [5, 8.5]]
    assert explain(fit, fit.problem.probe_at(0, 99)).position.tolist() == [0, 0.5]
    assert training_scores(fit).train_score == pytest.approx((2 * 1.5**2 + 4.75**2) / 3)


def test_typed_rows_are_saved_and_undone(tmp_path):
    start = add_rows(blank_regression_scene(), split_rows("1, 2\n2, -1\n3"))
    scene = hold_out(type_class(add_points(start, POINTS, 0), 0, "2.5"), 0.4)
    np.testing.assert_array_equal(scene.data.labels, [2.5, -1, np.nan, 2, -1, 7])
    assert scene.data.held_out.sum() == 2 and not scene.data.held_out[2]
    save_scene(tmp_path / "scene.json", scene := scene.with_model(0, Linear(2, 0.1)))
    loaded = load_scene(tmp_path / "scene.json")
    assert same_data(loaded.data, scene.data) and loaded.models == scene.models
    assert same_data(difference(scene.data, start.data).apply(scene.data), start.data)
    classes = set_task(start, "classify").data
    assert same_data(difference(classes, start.data).apply(classes), start.data)
    assert encode_change(classes, start.data) is None


def test_another_target_brings_models_that_suit_it():
    iris = replace(sample_scene("iris"), models=(Logistic(), Knn(3, class_weights="balanced")))
    scene = choose_class_column(iris, "petal width")
    assert scene.data.target.task == "regress" and scene.models == (Knn(), Knn(3))
    assert choose_axis(scene, 1, "petal width").features.inputs == ("sepal length",)
    cut = cut_target(scene.with_model(0, Linear()), "median")
    assert cut.data.class_sizes().tolist() == [78, 72] and cut.models[0] == Knn()
    assert same_data(choose_class_column(scene, "species").data.take([]), iris.data.take([]))
    sine = regenerate(sample_scene("moons").with_model(0, Logistic()), Recipe("sine"))
    assert fit_scene(sine)[0].problem.plots_target and fit_scene(sine)[0].regressor


@pytest.mark.parametrize("kind", regressors().values(), ids=list(regressors()))
def test_every_figure_is_filled_in_or_does_not_apply(kind):
    scene = replace(sample_scene("sine"), models=(usual(kind),), probe=Probe({"x": 0.3}))
    names = [name for name in figure_meanings() if not name.startswith(("right_", "best_"))]
    values = figure_values(names, scene, fit_scene(scene))
    assert values["cv_accuracy"] == values["tally"] == "–" and values["noise_variance"] == "0.09"
    assert float(values["cv_rmse"]) ** 2 == pytest.approx(float(values["cv_mse"]), rel=2e-3)
    parts = (float(values[name]) for name in ("noise_variance", "bias", "variance"))
    assert sum(parts) == pytest.approx(float(values["mean_true_mse"]))


def test_figures_and_goals_by_hand():
    start = replace(
        add_points(blank_regression_scene(), POINTS, 0), models=(Knn(2),), probe=Probe({"x": 0})
    )
    assert filled("{neighbour_values}: {prediction}", start, fit_scene(start)) == "2 and −1: 0.5"

    def solved(name, target, **changes):
        scene = replace(start, **changes)
        return judge(name, target, start, scene, fit_scene(scene)).solved

    assert solved("train-mse", 0, models=(Linear(2),)) and solved(
        "train-mse", None, models=(Knn(1),)
    )
    assert not solved("train-mse", 0, models=(Linear(),)) and not solved("train-mse", None)
    assert not solved("train-accuracy", 0)
    assert solved("probe-above", 3, probe=Probe({"x": 9})) and not solved("probe-above", None)
