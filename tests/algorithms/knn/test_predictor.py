import numpy as np
import pytest
from hypothesis import given
from sklearn.datasets import load_wine
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from explorer.algorithms.knn.learner import Knn
from tests import reference
from tests.algorithms.problems import CUTS, pick, random_case, random_knn, seeds
from tests.fitting import fit_model

LINE = np.array([[0.0], [1], [2], [10]]), np.array([1, 0, 1, 1])


@given(seed=seeds)
def test_predictions_equal_brute_force(seed):
    random = np.random.default_rng(seed)
    case = random_case(random, pick(random, CUTS), longest_side=50)
    knn = random_knn(random, case.vectors.shape[1])
    queries = np.vstack([case.vectors, case.pixels])
    found = fit_model(case.vectors, case.labels, knn).classify(queries)
    expected = reference.knn_verdicts(case.vectors, case.labels, queries, knn)
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("votes", ["uniform", "distance"])
def test_equals_a_scikit_learn_pipeline(metric, votes):
    rows, labels = load_wine(return_X_y=True)
    rival = make_pipeline(StandardScaler(), KNeighborsClassifier(6, weights=votes, metric=metric))
    rival.fit(rows[::2], labels[::2])
    model = fit_model(rows[::2], labels[::2], Knn(6, votes, metric, normalize="zscore"))
    np.testing.assert_array_equal(model.predict(rows[1::2]), rival.predict(rows[1::2]))


def test_k_above_the_rows_is_clamped_with_a_notice():
    model = fit_model(*LINE, Knn(k=9))
    assert model.k == 4
    assert [notice.text for notice in model.notices] == [
        "k = 9 is above the 4 training rows, so k = 4."
    ]
    assert fit_model(*LINE, Knn(k="all")).notices == fit_model(*LINE, Knn(k=4)).notices == ()


def test_confidence_is_the_lead_in_the_vote():
    assert fit_model(*LINE, Knn(k=2)).confidence(np.array([[0.4], [9]])).tolist() == [0, 1]
    assert fit_model(*LINE, Knn(k="all")).confidence(np.array([[0.4], [9]])).tolist() == [0.5, 0.5]
