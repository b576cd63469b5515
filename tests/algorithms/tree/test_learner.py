import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.tree import DecisionTreeClassifier

from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.errors import InputError
from explorer.core.viewport import Plane
from tests.fitting import fit_model

ROWS = np.array([[0.0, 0], [0, 40], [0, 20], [4, 0], [4, 40]])
LABELS = np.array([0, 0, 0, 1, 2])


@pytest.mark.parametrize(("depth", "leaf", "seed"), [(None, 1, 0), (2, 1, 5), (None, 9, 7)])
def test_equals_scikit_learn(depth, leaf, seed):
    rows, labels = load_wine(return_X_y=True)
    model = fit_model(rows[::2], labels[::2], DecisionTree(depth, leaf), seed)
    rival = DecisionTreeClassifier(max_depth=depth, min_samples_leaf=leaf, random_state=seed)
    np.testing.assert_array_equal(
        model.predict(rows), rival.fit(rows[::2], labels[::2]).predict(rows)
    )


@pytest.mark.parametrize("normalize", ["none", "minmax", "zscore"])
def test_rules_and_boxes_are_in_data_units(normalize):
    model = fit_model(ROWS, LABELS, DecisionTree(normalize=normalize))
    assert model.rules(["width", "height"], "abc").splitlines() == [
        "if width ≤ 2:",
        "    a (3 of 3 rows)",
        "else:",
        "    if height ≤ 20:",
        "        b (1 of 1 row)",
        "    else:",
        "        c (1 of 1 row)",
    ]
    splits = model.boxes(Plane(), (-1, 5, -10, 50))
    assert splits.depths.tolist() == [0, 1]
    expected = [[[2, -10], [2, 50]], [[2, 20], [5, 20]]]
    np.testing.assert_allclose(np.sort(splits.segments, axis=1), expected, atol=1e-5)


def test_boxes_show_only_the_cuts_that_cross_the_canvas():
    model = fit_model(ROWS, LABELS, DecisionTree())
    assert model.boxes(Plane(), (3, 5, 0, 50)).depths.tolist() == [1]
    at_width_zero = Plane((0.0, 0.0), (0.0, 0.0), (0.0, 1.0))
    assert model.boxes(at_width_zero, (-1, 5, -10, 50)).segments.shape == (0, 2, 2)


def test_an_evenly_split_leaf_is_a_tie():
    model = fit_model(ROWS, LABELS, DecisionTree(max_depth=1))
    assert model.classify(ROWS)[1].tolist() == [False, False, False, True, True]
    assert model.rules(["width", "height"], "abc").endswith("b (1 of 2 rows, a tie)")


def test_values_past_single_precision_are_refused():
    with pytest.raises(InputError, match="normalize"):
        fit_model(ROWS * 1e50, LABELS, DecisionTree())
