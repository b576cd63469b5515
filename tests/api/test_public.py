"""`explorer.fit` and its result, as a script uses them."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import explorer
from explorer import Knn, Svm
from explorer.core.errors import InputError
from tests import reference

X = [[0, 0], [1, 0], [0, 3], [4, 4]]
Y = ["b", "b", "a", "c"]


def test_the_surface_is_small():
    assert dir(explorer) == ["Knn", "Linear", "Svm", "fit", "picture", "show"]
    names = dir(explorer.fit(X, Y, Knn()))
    assert [name for name in names if name[0] != "_"] == ["classes", "predict", "regions"]
    assert not hasattr(explorer, "Tree")


def test_regions_are_the_predictions_at_the_pixel_centres():
    settings = Knn(k=2, votes="distance", normalize="minmax")
    model = explorer.fit(X, Y, settings)
    regions = model.regions((-1, 5, -2, 6), (31, 17))
    pixels = reference.pixel_centres((-1, 5, -2, 6), 31, 17)
    assert regions.shape == (17, 31) and regions.dtype.kind == "i"
    expected = reference.knn_predict(X, Y, pixels, settings)
    np.testing.assert_array_equal(model.classes[regions].ravel(), expected)
    np.testing.assert_array_equal(model.predict(pixels), expected)


@pytest.mark.parametrize("settings", [Knn(k=1), Svm(C=100)])
@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (Y, ["a", "b", "c"]),
        (["10", "10", "9", "-1"], ["-1", "9", "10"]),
        ([10, 10, 9, -1], [-1, 9, 10]),
        ([0.5, 0.5, 0.25, 2.0], [0.25, 0.5, 2.0]),
        ([True, True, False, False], [False, True]),
        (pd.Series(Y, dtype="category"), ["a", "b", "c"]),
    ],
)
def test_labels_of_any_type_come_back_as_given(settings, labels, classes):
    model = explorer.fit(X, labels, settings)
    assert model.classes.tolist() == classes
    assert model.predict(X).tolist() == list(labels)
    assert model.predict([]).tolist() == []


def test_data_frames_are_accepted():
    frame = pd.DataFrame(X, columns=["x", "y"]).assign(label=Y)
    model = explorer.fit(frame[["x", "y"]], frame[["label"]], Knn(k=1))
    assert model.predict(frame[["x", "y"]]).tolist() == Y


def test_later_changes_to_the_arrays_do_not_reach_the_model():
    rows = np.array(X, float)
    model = explorer.fit(rows, Y, Knn(k=1))
    rows[:] = 0
    assert model.predict(X).tolist() == Y


def fitted():
    return explorer.fit(X, Y, Knn())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: explorer.fit(X, Y[:3], Knn()), "4 rows but y has 3 labels"),
        (lambda: explorer.fit([], [], Knn()), "no rows"),
        (lambda: explorer.fit([1, 2, 3, 4], Y, Knn()), r"shape \(rows, features\)"),
        (lambda: explorer.fit([[1, 2], [3]], [0, 1], Knn()), "all of one length"),
        (lambda: explorer.fit([["tall", 2]], [0], Knn()), "tall"),
        (lambda: explorer.fit([[1j, 2]], [0], Knn()), "complex"),
        (lambda: explorer.fit([[1, 2], [3, np.inf]], [0, 1], Knn()), r"X\[1, 1\] is inf"),
        (lambda: explorer.fit([[1e200, 2]], [0], Knn()), "within"),
        (lambda: explorer.fit(sparse.csr_matrix(X), Y, Knn()), "toarray"),
        (lambda: explorer.fit(X, ["a", None, "b", "b"], Knn()), r"y\[1\] is missing"),
        (lambda: explorer.fit(X, ["a", "b", np.nan, "b"], Knn()), r"y\[2\] is missing"),
        (lambda: explorer.fit(X, pd.array([*"abc", None]), Knn()), r"y\[3\] is missing"),
        (lambda: explorer.fit(X, [np.nan, 1, 2, 2], Knn()), r"y\[0\] is missing"),
        (lambda: explorer.fit(X, pd.Series([1, "a", 2, 2]), Knn()), "number, str"),
        (lambda: explorer.fit(X, X, Knn()), "one label for each row"),
        (lambda: explorer.fit(np.ones((101, 2)), range(101), Knn(), "classify"), "101 classes"),
        (lambda: explorer.fit(X, Y, Knn), r"Knn\(...\), Svm"),
        (lambda: explorer.fit(X, Y, Knn(feature_weights=[1])), "1 feature weight given"),
        (lambda: fitted().predict([[1, 2, 3]]), "3 features, but the model was fitted on 2"),
        (lambda: fitted().predict([[1, np.inf]]), r"Q\[0, 1\] is inf"),
        (lambda: fitted().regions((0, 1, 0), (5, 5)), "four numbers"),
        (lambda: fitted().regions((0, 0, 0, 1), (5, 5)), "x0 ≠ x1"),
        (lambda: fitted().regions((0, 1e200, 0, 1), (5, 5)), "within"),
        (lambda: fitted().regions((0, 1, 0, 1), 5), "two whole numbers"),
        (lambda: fitted().regions((0, 1, 0, 1), (5, 0)), "height"),
        (lambda: explorer.fit([[1]], [0], Knn()).regions((0, 1, 0, 1), (5, 5)), "two features"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(call, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        call()
    assert "\n" not in str(refusal.value)
