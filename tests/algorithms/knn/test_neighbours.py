from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from scipy import sparse
from sklearn.metrics import pairwise_distances

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.knn.neighbours import distances, in_order
from explorer.algorithms.knn.settings import MetricName
from explorer.learn.vectors.space import learn_space
from tests import reference
from tests.algorithms.problems import CUTS, pick, random_case, random_knn, seeds
from tests.fitting import fit_model


@pytest.mark.parametrize("metric", get_args(MetricName))
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, sparse.csr_array])
@pytest.mark.parametrize("features", [1, 3, 20])
def test_distances_equal_scikit_learn(metric, form, features):
    rows = np.random.default_rng(0).poisson(0.7, (30, features)) * 0.1
    rows[1], power = 0, {"p": 3} if metric == "minkowski" else {}
    points = learn_space(rows, "none", cosine=metric == "cosine").transform(form(rows))
    for query in range(4):
        expected = pairwise_distances(rows[[query]], rows, metric=metric, **power)[0]
        found = distances(points, points[[query]], Knn(metric=metric, **power).distance)
        np.testing.assert_allclose(found, expected, atol=1e-7)
        assert found[query] == (metric == "cosine" and not rows[query].any())


def test_of_distances_equal_but_for_rounding_the_earlier_row_is_nearer():
    assert in_order(np.array([0.1 + 0.2, 0.3, 0, 0.3 - 1e-9, 0])).tolist() == [2, 4, 3, 0, 1]


def assert_neighbours(found, table, k):
    order = reference.nearest_first(table)
    ascending = np.take_along_axis(table, order, axis=1)
    np.testing.assert_array_equal(found.rows, order[:, :k])
    np.testing.assert_allclose(found.distances, ascending[:, :k], rtol=1e-9)
    crowded = np.isclose(ascending[:, k : k + 1], ascending[:, k - 1 : k], rtol=1e-12, atol=0)
    np.testing.assert_array_equal(found.crowded, crowded.any(axis=1))


@pytest.mark.parametrize("query_count", [5, 700], ids=["by table", "by tree"])
@given(seed=seeds)
def test_neighbours_equal_brute_force(query_count, seed):
    random = np.random.default_rng(seed)
    layouts = ("clusters", "lattice", "decimals", "stacks", "constant", "line")
    case = random_case(random, pick(random, CUTS[:2]), layouts, most_rows=400)
    queries = random.choice(case.vectors, query_count)
    queries += random.integers(-1, 2, queries.shape) * random.integers(0, 2, (query_count, 1)) / 2
    knn = random_knn(random, queries.shape[1])
    model = fit_model(case.vectors, case.labels, knn)
    table = reference.distances(case.vectors, queries, knn)
    assert_neighbours(model.neighbours(queries), table, model.k)


@pytest.mark.parametrize("metric", get_args(MetricName))
@pytest.mark.parametrize("normalize", ["none", "length"])
def test_documents_equal_brute_force(metric, normalize):
    counts = np.random.default_rng(1).poisson(0.15, (200, 15))
    knn = Knn(k=7, metric=metric, normalize=normalize, p=3)
    model = fit_model(sparse.csr_matrix(counts), np.arange(200) % 3, replace(knn, k=1))
    found = model.neighbours(sparse.csr_matrix(counts[:40]), k=7)
    assert_neighbours(found, reference.distances(counts, counts[:40], knn), 7)
