"""Nested scores equal `cross_val_predict` over `GridSearchCV`."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.progress import Cancelled
from explorer.core.settings import Validation
from explorer.learn.evaluation.curves import grid_scores, sweep
from explorer.learn.evaluation.nested import nested_grid, nested_sweep
from explorer.learn.vectors.encoding import Examples
from tests.learn.labelled import scattered, splitter

SCALED_KNN = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])


def searched(examples, estimator, grid, validation):
    """The first of equal scores wins. The folds must be of one size, for pooling to be the mean."""

    def first_best(results):
        return int(results["mean_test_score"].round(9).argmax())

    search = GridSearchCV(estimator, grid, cv=splitter(validation), refit=first_best)
    predicted = cross_val_predict(search, examples.inputs, examples.labels, cv=splitter(validation))
    return np.mean(predicted == examples.labels)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("settings", "label", "estimator", "name", "simplest_first"),
    [
        (Knn(), "k", KNeighborsClassifier(), "n_neighbors", [15, 7, 4, 3, 1]),
        (Knn(normalize="zscore"), "k", SCALED_KNN, "knn__n_neighbors", [15, 7, 1]),
        (Svm(kernel="rbf"), "C", SVC(), "C", [0.1, 1, 30]),
        (Svm(kernel="rbf"), "gamma", SVC(), "gamma", [0.01, 0.1, 3]),
        (DecisionTree(), "depth", DecisionTreeClassifier(random_state=0), "max_depth", [1, 2, 6]),
    ],
)
def test_a_nested_sweep_is_scikit_learns(settings, label, estimator, name, simplest_first, seed):
    examples, validation = scattered(72, seed=seed), Validation(3)
    score = nested_sweep(examples, settings, label, sorted(simplest_first), validation)
    assert score.score == searched(examples, estimator, {name: simplest_first}, validation)


def test_a_nested_map_is_scikit_learns():
    examples, validation, settings = scattered(48, classes=2), Validation(2), Svm(kernel="rbf")
    grid = grid_scores(examples, settings, validation)
    cells = [{"C": [x], "gamma": [y]} for y in grid.ys for x in grid.xs]
    score = nested_grid(examples, settings, validation)
    assert score.score == searched(examples, SVC(), cells, validation)


def test_on_coin_flips_the_best_k_flatters_and_the_nested_score_does_not():
    best, nested = [], []
    for seed in range(12):
        random = np.random.default_rng(seed)
        examples = Examples(random.normal(size=(60, 4)), np.arange(60) % 2, ("heads", "tails"))
        curve = sweep(examples, Knn(), "k", Validation())
        best.append(curve.validation.max())
        nested.append(nested_sweep(examples, Knn(), "k", curve.values, Validation()).score)
    assert np.mean(best) > 0.56
    assert np.mean(nested) == pytest.approx(0.5, abs=0.04)


def test_five_folds_replace_leave_one_out_and_the_sentence_says_so():
    loo, five = (
        nested_sweep(scattered(), Knn(), "k", [1, 5, 9], Validation(folds)) for folds in ("loo", 5)
    )
    assert loo.score == five.score
    assert "each of 5 folds chooses its own k" in loo.sentence("k")
    assert "each fold chooses its own k" in five.sentence("k")


def test_a_few_rows_are_scored_and_one_row_is_not():
    examples = Examples(np.array([[0.0], [1], [10], [11]]), np.array([0, 0, 1, 1]), ("A", "B"))
    assert nested_sweep(examples, Knn(), "k", [1], Validation("loo")).score == 1
    assert nested_sweep(examples.take([0]), Knn(), "k", [1], Validation("loo")) is None


def test_only_the_sampled_rows_are_scored():
    examples = replace(scattered(), scored=np.arange(0, 60, 2))
    score = nested_sweep(examples, Knn(), "k", [5], Validation(3))
    folds = splitter(Validation(3))
    predicted = cross_val_predict(
        KNeighborsClassifier(), examples.inputs, examples.labels, cv=folds
    )
    assert score.score == np.mean((predicted == examples.labels)[::2])


def test_it_can_be_cancelled():
    def cancel(share):
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        nested_sweep(scattered(), Knn(), "k", [1, 3], Validation(), cancel)
