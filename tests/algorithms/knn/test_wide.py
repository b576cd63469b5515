import numpy as np
import pytest
from scipy.sparse import random as sparse_random

from explorer.algorithms.knn.neighbours import distance_table, in_order
from explorer.algorithms.knn.search import NeighbourSearch
from explorer.core.progress import unwatched
from explorer.learn.vectors.space import unit_rows


def tables(kind, random):
    whole = random.integers(3, size=(700, 24)) * (random.random((700, 24)) < 0.1)
    smooth = random.normal(size=(700, 24))
    return {
        "smooth": smooth,
        "whole, with stacks": whole * 1.0,
        "tenths, which tie but for rounding": whole / 10 + 0.1,
        "far from 0": smooth + 1e9,
        "one huge column": smooth * np.r_[1e7, np.ones(23)],
        "tight clusters": smooth * 1e-7 + random.integers(2, size=(700, 1)),
        "tiny": smooth * 1e-90,
        "one query far out": np.vstack([smooth[:-1], smooth[-1] * 1e60]),
    }[kind]


def assert_as_by_sorting(points, queries, metric, k):
    found = [some for _, some in NeighbourSearch(points, metric).blocks(queries, k, unwatched)]
    table = distance_table(points, queries, metric)
    order = np.array([in_order(line)[: k + 1] for line in table])
    nearest = np.take_along_axis(table, order, axis=1)
    assert np.vstack([some.rows for some in found]).tolist() == order[:, :k].tolist()
    assert np.vstack([some.distances for some in found]) == pytest.approx(
        nearest[:, :k], abs=1e-14 * (metric == "cosine"), rel=1e-12
    )
    crowded = np.isclose(nearest[:, k], nearest[:, k - 1], rtol=1e-12, atol=0)
    assert np.concatenate([some.crowded for some in found]).tolist() == crowded.tolist()


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize(
    "kind",
    [
        "smooth",
        "whole, with stacks",
        "tenths, which tie but for rounding",
        "far from 0",
        "one huge column",
        "tight clusters",
        "tiny",
        "one query far out",
    ],
)
def test_a_shortlist_gives_the_rows_that_sorting_all_distances_does(kind, metric):
    rows = tables(kind, np.random.default_rng(0))
    rows = unit_rows(rows) if metric == "cosine" else rows
    for k in (1, 7):
        assert_as_by_sorting(rows[:500], rows[400:], metric, k)


@pytest.mark.parametrize("queries", [1, 5, 30])
def test_a_few_queries_of_many_features_find_the_same_rows(queries):
    rows = np.random.default_rng(0).integers(3, size=(400, 500)) / 10
    assert_as_by_sorting(rows[:370], rows[-queries:], "euclidean", 5)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_common_terms_take_a_dense_product_with_the_same_answers(metric):
    counts = sparse_random(700, 60, 0.05, format="lil", random_state=0)
    counts[:, :3] = np.random.default_rng(0).integers(3, size=(700, 3))
    rows = unit_rows(counts.tocsr())
    assert_as_by_sorting(rows[:500], rows[400:], metric, 5)
