from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.errors import InputError
from explorer.core.progress import Cancelled
from explorer.core.settings import Gaussian, Recipe
from explorer.learn.evaluation.curves import sweep
from explorer.learn.user_estimator import UserEstimator
from explorer.measures.figures import filled
from explorer.scene.edits.classes import add_class, recolour_class, remove_class, rename_class
from explorer.scene.edits.experiments import add_noise_features
from explorer.scene.edits.holdout import hold_out
from explorer.scene.edits.recipes import another_sample, change_share, count_gaussians
from explorer.scene.edits.rows import add_points, move_points, relabel
from explorer.scene.opening import generated_scene, sample_scene
from explorer.scene.stages import truth
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.truth import (
    fresh_samples,
    known_recipe,
    resampled,
    true_error,
    why_no_truth,
    with_true_errors,
)
from explorer.scene.storage.file import load_scene, save_scene
from explorer.truth.bias_variance import BiasVariance, over_sizes, over_values
from tests.fitting import classifiers
from tests.truth.independent import SHAPES, large_sample

NEEDLES = Recipe(
    "gaussians", gaussians=(Gaussian(0, 0, 3, 0.05, 0, 0.3), Gaussian(0, 0.2, 9, 1, 90, 0.7))
)


def fitted(recipe, settings):
    scene = generated_scene(recipe).with_model(0, settings)
    return scene, fit_scene(scene)[0]


def truth_of(scene):
    return true_error(known_recipe(scene), fit_scene(scene)[0])


def error_on_new_points(scene):
    (fit,), (points, labels) = fit_scene(scene), large_sample(scene.recipe)
    vectors = points[:, ["xy".index(name) for name in fit.problem.names]]
    order = vectors[:, 0].argsort()  # a tree answers sooner where one query lies near the last
    return np.mean(fit.model.predict(vectors[order]) != labels[order])


@pytest.mark.parametrize(
    "recipe",
    [
        *(Recipe(shape, label_noise=0.05) for shape in SHAPES),
        *(Recipe(shape, 20, noise=0) for shape in SHAPES),
        NEEDLES,
    ],
)
def test_the_true_error_is_that_on_a_large_fresh_sample(recipe):
    scene, _ = fitted(recipe, Knn(1, normalize="zscore"))
    assert truth_of(scene).error == pytest.approx(error_on_new_points(scene), abs=0.003)


@pytest.mark.parametrize("recipe", [Recipe("blobs"), NEEDLES])
@pytest.mark.parametrize("name", [*classifiers(), "own"])
def test_every_classifier_has_a_true_error(name, recipe):
    own = UserEstimator(estimator=DecisionTreeClassifier(max_depth=3, random_state=0))
    scene, fit = fitted(recipe, own if name == "own" else classifiers()[name]())
    assert truth_of(scene).error == pytest.approx(error_on_new_points(scene), abs=0.003)
    parts = resampled(scene, fit, 1)
    assert parts.variance == 0 and parts.bias >= 0


@pytest.mark.parametrize("axes", [("y", "x"), ("y", "")])
def test_a_model_may_take_the_features_in_another_order_or_only_one(axes):
    scene = sample_scene("moons").with_model(0, DecisionTree(3))
    scene = scene.with_features(replace(scene.features, x=axes[0], y=axes[1]))
    assert truth_of(scene).error == pytest.approx(error_on_new_points(scene), abs=0.003)


def test_the_truth_outlasts_edits_by_hand_and_says_that_there_were_some():
    scene = sample_scene("moons")
    before = truth_of(scene)
    assert not before.edited and not truth_of(hold_out(scene, 0.3)).edited
    renamed = recolour_class(rename_class(scene, 0, "zebra"), 1, "#123456")
    assert truth_of(renamed) == before
    assert another_sample(renamed).data.classes == renamed.data.classes
    for edited in (
        add_points(scene, np.array([[1, -0.5]] * 9), 0),
        move_points(scene, np.array([0]), np.array([[0.0, 0.0]])),
        relabel(scene, np.arange(60), 1),
    ):
        after = truth_of(edited)
        assert after.edited and after.bayes_error == before.bayes_error
    assert after.error == pytest.approx(error_on_new_points(edited), abs=0.003)


def test_a_class_that_was_removed_is_always_missed_and_one_that_was_added_is_never_right():
    scene = generated_scene(Recipe("blobs", noise=0.1))
    assert truth_of(remove_class(scene, 0)).error == pytest.approx(1 / 3, abs=0.001)
    scene = relabel(add_class(scene, "0 first"), np.flatnonzero(scene.data.labels > 0), 3)
    assert truth_of(scene).error == pytest.approx(2 / 3, abs=0.001)


def test_the_truth_is_absent_with_a_reason():
    assert "needs generated points" in why_no_truth(sample_scene("iris"))
    noisy = add_noise_features(sample_scene("moons"), 2)
    assert "x and y" in why_no_truth(noisy)
    assert truth_of(noisy) is None


@pytest.mark.parametrize("rows_for_regions", [0, 1000])
def test_the_curve_has_the_true_error_of_each_model(monkeypatch, rows_for_regions):
    monkeypatch.setattr(truth, "_ROWS_FOR_REGIONS", rows_for_regions)
    scene, ks = hold_out(sample_scene("moons"), 0.3), [1, 4, 51]
    (fit,) = fit_scene(scene)
    curve = sweep(fit.problem.examples, Knn(), "k", scene.validation, values=ks)
    curve = with_true_errors(curve, scene.recipe, fit.problem, Knn(), 0)
    assert 1 - curve.true == pytest.approx(
        [truth_of(scene.with_model(0, Knn(k))).error for k in ks]
    )
    assert curve.bayes_error == truth_of(scene).bayes_error


@pytest.mark.parametrize(
    ("k", "mean", "bias", "variance", "within"),
    [
        (1, 0.131, 0.001, 0.044, 0.004),
        (15, 0.093, 0.002, 0.006, 0.003),
        (151, 0.24, 0.155, 0, 0.006),
    ],
)
def test_the_worked_bias_and_variance(k, mean, bias, variance, within):
    parts = resampled(*fitted(Recipe(), Knn(k)), 51)
    found = (parts.mean_error, parts.bias, parts.variance)
    assert found == pytest.approx((mean, bias, variance), abs=within)
    assert parts.bayes_error + parts.bias + parts.variance == pytest.approx(parts.mean_error)


@pytest.mark.parametrize(
    ("settings", "label", "values", "rival"),
    [
        (Knn(), "k", (1, 31), partial(KNeighborsClassifier, algorithm="brute")),
        (DecisionTree(), "depth", (1, 3), lambda depth: DecisionTreeClassifier(max_depth=depth)),
        (Svm(), "C", (0.01,), lambda C: SVC(C=C, kernel="linear")),
    ],
)
def test_the_chart_agrees_with_scikit_learn_on_the_same_samples(settings, label, values, rival):
    scene, fit = fitted(Recipe(size=60, label_noise=0.05), settings)
    samples, (points, labels) = fresh_samples(scene, fit), large_sample(scene.recipe, 30_000)
    for value, parts in zip(
        values, over_values(samples, settings, label, values).parts, strict=True
    ):
        each = (samples.rows(index) for index in range(25))
        answers = np.array([rival(value).fit(r.vectors, r.labels).predict(points) for r in each])
        average = answers.mean(axis=0) > 0.5
        assert parts.mean_error == pytest.approx(np.mean(answers != labels), abs=0.007)
        assert parts.average_error == pytest.approx(np.mean(average != labels), abs=0.007)


def test_the_charts_pass_through_the_figures_of_the_present_model():
    scene, fit = fitted(Recipe(), Knn(3))
    samples, counted = fresh_samples(scene, fit), resampled(scene, fit)
    over_k, by_size = over_values(samples, Knn(), "k"), over_sizes(samples, Knn(3))
    assert all(k % 2 for k in over_k.curve.values) and over_k.curve.values[-1] > 100
    for chart, value in ((over_k, 3), (by_size, 200)):
        parts = chart.parts[chart.curve.values.index(value)]
        assert (parts.bias, parts.variance) == pytest.approx(
            (counted.bias, counted.variance), abs=0.002
        )
    assert by_size.parts[0].mean_error > by_size.parts[-1].mean_error + 0.05


def test_samples_that_cannot_be_fitted_are_left_out():
    scene, fit = fitted(Recipe("unequal-scales", 12), Svm(C=np.inf, normalize="zscore"))
    samples = fresh_samples(scene, fit)
    assert 0 < len(samples.models(fit.settings, 12, lambda share: None)) < 12
    with pytest.raises(InputError, match="None of the other samples"):
        over = replace(samples, recipe=Recipe(size=100))
        over.models(fit.settings, 2, lambda share: None)


def test_counting_can_be_cancelled():
    def cancel(share):
        if share > 0.001:
            raise Cancelled

    with pytest.raises(Cancelled):
        resampled(*fitted(Recipe(), Knn()), 10_000, cancel)


def test_the_printed_parts_add_up():
    assert BiasVariance(0.0856, 0.0874, 0.0864, 1).texts() == ("8.6%", "0.1%", "−0.1%", "8.6%")


def test_lessons_have_live_figures():
    text = "{bayes_error} {true_error} {bias} {variance} {mean_true_error}"
    scene = sample_scene("moons").with_model(0, Knn(1))
    shares = [float(word[:-1]) / 100 for word in filled(text, scene, fit_scene(scene)).split()]
    assert shares == pytest.approx(
        [0.085, error_on_new_points(scene), 0.001, 0.044, 0.131], abs=0.006
    )
    iris = sample_scene("iris")
    assert filled(text, iris, fit_scene(iris)) == "– – – – –"


def test_gaussians_keep_their_shares_whole_and_are_saved(tmp_path):
    scene = change_share(count_gaussians(generated_scene(Recipe("gaussians")), 4), 2, 0.7)
    assert scene.data.class_sizes().tolist() == [20, 20, 140, 20]
    assert change_share(scene, 0, 0.97).data.class_sizes().tolist() == [194, 2, 2, 2]
    with pytest.raises(InputError, match=r"from 0\.01 to 0\.97"):
        change_share(scene, 0, 0.98)
    save_scene(tmp_path / "scene.json", scene)
    again = load_scene(tmp_path / "scene.json")
    assert again.recipe == scene.recipe and not truth_of(again).edited
