from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.algorithms.knn import multi_k
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.knn.predictor import KnnPredictor
from explorer.algorithms.knn.settings import Votes
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.errors import InputError
from explorer.core.settings import Validation
from explorer.learn.evaluation.cross_validation import cross_validate
from explorer.learn.evaluation.curves import Curve, grid_scores, learning_curve, noise_curve, sweep
from explorer.learn.learner import Learner
from explorer.learn.vectors.encoding import Examples
from tests import reference
from tests.fitting import fit_model
from tests.learn.labelled import brute_force_predictions, on_a_grid, scattered, splitter


def searched(examples, estimator, grid, validation):
    search = GridSearchCV(estimator, grid, cv=splitter(validation), refit=False)
    return search.fit(examples.inputs, examples.labels).cv_results_


@pytest.mark.parametrize(
    ("settings", "parameter", "estimator", "name"),
    [
        (Knn(), "k", KNeighborsClassifier(), "n_neighbors"),
        (Svm(kernel="rbf"), "C", SVC(), "C"),
        (Svm(kernel="rbf"), "gamma", SVC(), "gamma"),
        (DecisionTree(), "depth", DecisionTreeClassifier(random_state=0), "max_depth"),
    ],
)
def test_a_sweep_equals_a_grid_search(settings, parameter, estimator, name):
    examples, validation = scattered(60), Validation(3)
    curve = sweep(examples, settings, parameter, validation)
    expected = searched(examples, estimator, {name: list(curve.values)}, validation)
    np.testing.assert_allclose(curve.validation, expected["mean_test_score"])
    np.testing.assert_allclose(curve.spread, expected["std_test_score"], atol=1e-12)
    rows = (examples.inputs, examples.labels)
    trained = [estimator.set_params(**{name: v}).fit(*rows).score(*rows) for v in curve.values]
    np.testing.assert_allclose(curve.train, trained)
    assert curve.train[0 if curve.overfitting_end == "low" else -1] == curve.train.max()


@pytest.mark.parametrize(
    ("folds", "normalize"), [(3, "zscore"), (3, "length"), ("loo", "none"), ("loo", "minmax")]
)
@pytest.mark.parametrize("votes", get_args(Votes))
def test_the_running_tally_equals_brute_force_at_every_k(votes, folds, normalize):
    examples, validation = on_a_grid(18), Validation(folds)
    inputs, labels = examples.inputs, examples.labels
    curve = sweep(examples, Knn(votes=votes, normalize=normalize), "k", validation)
    assert curve.values == tuple(range(1, 13 if folds == 3 else 18))
    for k, train, accuracy in zip(curve.values, curve.train, curve.validation, strict=True):
        settings = Knn(k, votes, normalize=normalize)
        assert accuracy == np.mean(
            brute_force_predictions(examples, settings, validation) == labels
        )
        assert train == np.mean(reference.knn_predict(inputs, labels, inputs, settings) == labels)


@pytest.mark.parametrize(("normalize", "queries"), [("none", 1), ("zscore", 1 + 5)])
def test_k_thins_out_past_50_at_one_query_per_fold_or_fewer(monkeypatch, normalize, queries):
    asked, neighbours = [], KnnPredictor.neighbours
    examples, settings = scattered(300), Knn(72, normalize=normalize)
    with monkeypatch.context() as patch:
        patch.setattr(KnnPredictor, "neighbours", lambda *a: asked.append(a) or neighbours(*a))
        curve = sweep(examples, settings, "k", Validation())
    assert len(asked) == queries
    assert curve.values[:52] == (*range(1, 51), 60, 72)
    assert curve.values[-1] == 240
    assert curve.validation[51] == cross_validate(examples, settings, Validation()).score


@pytest.mark.parametrize("examples", [scattered(400), on_a_grid(400)])
def test_a_row_whose_neighbours_share_its_fold_looks_further(monkeypatch, examples):
    monkeypatch.setattr(multi_k, "_NEIGHBOURS_AT_ONCE", 1000)
    curve = sweep(examples, Knn(votes="distance"), "k", Validation(2), values=[1, 2])
    for k, accuracy in zip(curve.values, curve.validation, strict=True):
        expected = brute_force_predictions(examples, Knn(k, "distance"), Validation(2))
        assert accuracy == np.mean(expected == examples.labels)


def test_of_equally_good_values_the_best_is_the_least_apt_to_overfit():
    scores = np.array([0.5, 0.9, 0.9, 0.6])
    assert Curve("k", (1, 2, 3, 4), scores, scores, scores, overfitting_end="low").best == 3
    assert Curve("C", (1, 2, 3, 4), scores, scores, scores).best == 2


def test_gamma_is_swept_around_the_scale_of_the_data():
    examples, settings = scattered(), Svm(kernel="rbf")
    small = sweep(examples, settings, "gamma", Validation(2))
    large = sweep(
        replace(examples, inputs=examples.inputs * 1000), settings, "gamma", Validation(2)
    )
    np.testing.assert_allclose(np.array(small.values) / 1e6, large.values)


def test_the_map_equals_a_grid_search():
    examples, validation = scattered(40), Validation(2)
    grid = grid_scores(examples, Svm(kernel="rbf"), validation)
    expected = searched(examples, SVC(), {"C": grid.xs, "gamma": grid.ys}, validation)
    by_c = expected["mean_test_score"].reshape(len(grid.xs), len(grid.ys))
    np.testing.assert_allclose(grid.validation, by_c.T)
    c, gamma = grid.best
    assert by_c[grid.xs.index(c), grid.ys.index(gamma)] == pytest.approx(by_c.max())


def test_each_point_of_the_learning_curve_is_a_training_limit():
    examples = scattered(100)
    curve = learning_curve(examples, Knn(1), Validation())
    assert (curve.values[0], curve.values[-1]) == (6, 80)
    assert curve.train.tolist() == [1] * len(curve.values)
    for size, accuracy in zip(curve.values, curve.validation, strict=True):
        limited = Validation(max_train_size=size)
        assert accuracy == cross_validate(examples, Knn(1), limited).score


def test_knn_decays_as_noise_features_come_in():
    examples, settings = scattered(150, features=2), Knn(feature_weights=(4, 1))
    curve = noise_curve(examples, settings, Validation())
    assert curve.values[0] == 0
    assert curve.validation[0] == cross_validate(examples, settings, Validation()).score
    assert curve.validation[-1] < curve.validation[0] - 0.1


def test_too_few_rows_give_hints_and_what_can_still_be_had():
    few, validation = scattered(7), Validation()
    for settings, parameter in ((Knn(), "k"), (Svm(), "C")):
        curve = sweep(few, settings, parameter, validation)
        assert (curve.validation, curve.best) == (None, None)
        assert len(curve.train) == len(curve.values) > 0
        assert "too few" in curve.hint
    assert "too few" in learning_curve(few, Knn(), validation).hint
    assert "too few" in noise_curve(few, Knn(), validation).hint
    assert grid_scores(few, Svm(kernel="rbf"), validation).best is None
    assert sweep(few.take(few.labels > 9), Knn(), "k", validation).values == ()
    documents = Examples(np.array(["a", "b"], dtype=object), np.arange(2), ("A", "B"))
    assert "documents" in noise_curve(documents, Knn(), validation).hint


def test_a_setting_that_the_model_lacks_is_refused():
    with pytest.raises(InputError, match="no gamma"):
        sweep(scattered(), Svm(), "gamma", Validation())
    with pytest.raises(InputError, match="no k"):
        Learner.at(NaiveBayes(), "k", 3)


@pytest.mark.parametrize(
    "work",
    [
        lambda *rest: sweep(scattered(), Knn(), "k", *rest),
        lambda *rest: sweep(scattered(), Svm(kernel="rbf"), "C", *rest),
        lambda *rest: grid_scores(scattered(30), Svm(kernel="rbf"), *rest),
        lambda *rest: learning_curve(scattered(), Knn(), *rest),
        lambda *rest: noise_curve(scattered(), Knn(), *rest),
    ],
)
def test_progress_is_reported_throughout(work):
    shares = []
    work(Validation(), shares.append)
    assert np.diff([0, *shares, 1]).min() > -1e-12
    assert np.diff([0, *shares, 1]).max() <= 0.5


@pytest.mark.parametrize("votes", ["uniform", "distance"])
def test_polling_in_small_blocks_equals_brute_force_at_uneven_ks(monkeypatch, votes):
    monkeypatch.setattr(multi_k, "_TALLIES_AT_ONCE", 100)
    examples, ks = on_a_grid(), [2, 3, 8, 20]
    rows, labels, queries = examples.inputs, examples.labels, examples.inputs + 0.5
    polled = multi_k.predict_each_k(fit_model(rows, labels, Knn(votes=votes)), queries, ks)
    for k, predictions in zip(ks, polled.labels, strict=True):
        expected = reference.knn_predict(rows, labels, queries, Knn(k, votes))
        assert predictions.tolist() == list(expected)
    tied = reference.knn_verdicts(rows, labels, queries, Knn(ks[-1], votes))[1]
    assert polled.tied.tolist() == list(tied)
