import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_matrix

from explorer.algorithms.knn.kdtree.search import search
from explorer.algorithms.knn.kdtree.tree import NO_NODE, build_tree
from explorer.algorithms.knn.learner import Knn
from tests.fitting import fit_model

METRICS = ["euclidean", "manhattan", "chebyshev", "cosine"]
seeds = st.integers(0, 10_000)


def by_hand(points, rows, depth=0):
    if not rows:
        return None
    rows = sorted(rows, key=lambda row: (points[row, depth % points.shape[1]], row))
    middle = (len(rows) - 1) // 2
    sides = rows[:middle], rows[middle + 1 :]
    return (rows[middle], *(by_hand(points, side, depth + 1) for side in sides))


def nested(tree, node=0):
    if node == NO_NODE:
        return None
    return (tree.row[node], *(nested(tree, child) for child in tree.children[node]))


@given(seeds, st.integers(1, 70), st.integers(1, 4))
def test_the_tree_follows_the_stated_rule(seed, count, width):
    points = np.random.default_rng(seed).integers(0, 5, (count, width)).astype(float)
    assert nested(build_tree(points)) == by_hand(points, list(range(count)))


@pytest.mark.parametrize("depth", [0, 1, 3, 20])
def test_a_shallow_tree_is_the_top_of_the_full_one(depth):
    points = np.random.default_rng(0).random((50, 2))
    full, top = build_tree(points), build_tree(points, depth)
    assert len(top) == full.nodes_above(depth)
    for name in ("row", "axis", "split", "parent", "size"):
        np.testing.assert_array_equal(getattr(top, name), getattr(full, name)[: len(top)])
    assert (top.children < len(top)).all()


def test_a_cell_holds_exactly_the_rows_below_its_node():
    points = np.random.default_rng(0).random((60, 3))
    tree = build_tree(points)
    for node in range(len(tree)):
        low, high = tree.cell(node)
        within = np.flatnonzero(((low < points) & (points < high)).all(axis=1))
        assert within.tolist() == sorted(tree.row[tree.below(np.array([node]))])
        assert len(within) == tree.size[node]
        assert len(tree.path_to(node)) == tree.depth[node] + 1


@pytest.mark.parametrize("metric", METRICS)
@given(
    seed=seeds,
    k=st.sampled_from([1, 2, 5, "all"]),
    normalize=st.sampled_from(["none", "minmax", "zscore", "length"]),
    width=st.integers(1, 4),
)
def test_the_search_finds_the_classifiers_neighbours_among_ties(metric, seed, k, normalize, width):
    random = np.random.default_rng(seed)
    vectors = random.integers(-3, 4, (random.integers(1, 80), width)) * 0.1
    weights = [1, *random.choice([0, 1, 4, 0.3], width - 1)]
    settings = Knn(k, metric=metric, normalize=normalize, feature_weights=weights)
    model = fit_model(vectors, np.zeros(len(vectors), int), settings)
    tree = build_tree(model.points)
    for query in [np.zeros((1, width)), *random.integers(-8, 9, (4, 1, width)) * 0.05]:
        found = search(tree, model.space.transform(query), model.k, metric, record=True)
        expected = model.neighbours(query)
        np.testing.assert_array_equal(found.rows, expected.rows[0])
        np.testing.assert_allclose(found.distances, expected.distances[0], rtol=1e-12)
        skipped = sum(tree.size[move.node] for move in found.moves if move.kind == "prune")
        assert found.distances_computed + skipped == len(vectors)
        kept = {tree.row[move.node] for move in found.moves if move.kind == "keep"}
        assert kept - {move.dropped for move in found.moves} == set(found.rows)


@pytest.mark.parametrize("metric", METRICS)
def test_documents_are_searched_too(metric):
    random = np.random.default_rng(1)
    vectors = csr_matrix(random.poisson(0.5, (90, 9)).astype(float))
    model = fit_model(vectors[:80], np.zeros(80, int), Knn(3, metric=metric, normalize="length"))
    tree = build_tree(model.points)
    for query in vectors[80:]:
        found = search(tree, model.space.transform(query), 3, metric)
        np.testing.assert_array_equal(found.rows, model.neighbours(query).rows[0])


def test_in_two_dimensions_most_distances_are_skipped():
    points = np.random.default_rng(0).random((5000, 2))
    query = np.array([[0.3, 0.6]])
    found = search(build_tree(points), query, 5, "euclidean")
    assert found.rows.tolist() == np.argsort(np.hypot(*(points - query).T))[:5].tolist()
    assert found.distances_computed < 100


def test_the_textbook_trees():
    points = np.array([(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)], float)
    tree = build_tree(points, median="upper")
    assert points[tree.row[:3]].tolist() == [[7, 2], [5, 4], [9, 6]]
    points = np.array([(2, 2), (3, 8), (6, 7), (7, 4)], float)
    tree = build_tree(points, first_axis="second", chosen=[3, 2])
    assert (tree.row.tolist(), tree.axis[[0, 2]].tolist()) == ([3, 0, 2, 1], [1, 0])


@pytest.mark.parametrize("axis", ["first", "second", "widest"])
@pytest.mark.parametrize("median", ["lower", "upper"])
@pytest.mark.parametrize("by_hand", [0, 40])
def test_the_neighbours_do_not_depend_on_the_rule(axis, median, by_hand):
    random = np.random.default_rng(0)
    points = (random.normal(size=(60, 3)) * (1, 9, 3)).round()
    tree = build_tree(
        points, first_axis=axis, median=median, chosen=np.argsort(points[:, 0])[:by_hand].tolist()
    )
    assert tree.axis[0] == (axis != "first")
    for query in random.normal(size=(10, 1, 3)).round():
        expected = np.argsort(np.linalg.norm(points - query, axis=1), kind="stable")[:4]
        assert search(tree, query, 4, "euclidean").rows.tolist() == expected.tolist()
