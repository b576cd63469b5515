"""Every pixel of kNN's regions against brute force and scikit-learn."""

import tracemalloc
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.datasets import make_moons
from sklearn.neighbors import KNeighborsClassifier

import explorer
from explorer.algorithms.knn.learner import Knn, KnnModel
from explorer.algorithms.knn.regions import quadtree
from explorer.algorithms.knn.settings import MetricName, Votes
from explorer.core.viewport import Plane, Viewport
from explorer.learn.vectors.encoding import TrainingRows
from tests import reference
from tests.algorithms.problems import CUTS, Case, random_case, random_knn, seeds, ties_of
from tests.fitting import fit_model
from tests.reference import pixel_centres

MOONS = make_moons(600, noise=0.3, random_state=0)
VIEW = Viewport((-2, 3, -1.5, 2), 211, 157)


def assert_exact(case, knn, rows=None):
    """Models that are fitted to the same `rows` share what they keep."""
    model = knn.fit(rows or TrainingRows(case.vectors, case.labels, 0))
    raster = model.raster(case.plane, case.viewport)
    winners, tied = reference.knn_verdicts(case.vectors, case.labels, case.pixels, knn)
    np.testing.assert_array_equal(raster.winners.ravel(), winners)
    np.testing.assert_array_equal(ties_of(raster).ravel(), tied)


@pytest.mark.parametrize("metric", get_args(MetricName))
@pytest.mark.parametrize("votes", get_args(Votes))
@settings(max_examples=25)
@given(seed=seeds)
def test_two_features_equal_brute_force(metric, votes, seed):
    random = np.random.default_rng(seed)
    assert_exact(random_case(random), random_knn(random, 2, metric=metric, votes=votes))


@pytest.mark.parametrize("metric", get_args(MetricName))
@pytest.mark.parametrize("cut", CUTS[1:])
@settings(max_examples=25)
@given(seed=seeds)
def test_slices_equal_brute_force(metric, cut, seed):
    random = np.random.default_rng(seed)
    case = random_case(random, cut, longest_side=50)
    assert_exact(case, random_knn(random, case.vectors.shape[1], metric=metric))


@given(seed=seeds)
def test_small_batches_change_nothing(seed):
    random = np.random.default_rng(seed)
    with pytest.MonkeyPatch.context() as patch:
        for name in ("BATCH", "SMALL_LEVEL", "MOST_WAITING"):
            patch.setattr(quadtree, name, 2000)
        assert_exact(random_case(random, longest_side=40), random_knn(random, 2))


@pytest.mark.parametrize(
    ("k", "votes", "metric"),
    [
        (1, "uniform", "euclidean"),
        (4, "uniform", "manhattan"),
        (15, "distance", "euclidean"),
        (151, "uniform", "euclidean"),
        (3, "distance", "cosine"),
    ],
)
def test_equals_scikit_learn(k, votes, metric):
    rival = KNeighborsClassifier(k, weights=votes, metric=metric).fit(*MOONS)
    raster = fit_model(*MOONS, Knn(k, votes, metric)).raster(Plane(), VIEW)
    expected = rival.predict(Case(*MOONS, Plane(), VIEW).pixels)
    np.testing.assert_array_equal(raster.winners.ravel(), expected)


def test_an_island_of_one_pixel_is_found():
    view = Viewport((0, 512, 0, 512), 512, 512)
    ring = np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]]) + np.array([301.5, 77.5])
    raster = fit_model(ring, np.array([1, 0, 0, 0, 0]), Knn(k=1)).raster(Plane(), view)
    assert np.argwhere(raster.winners).tolist() == [[77, 301]]


@pytest.mark.parametrize("metric", get_args(MetricName))
def test_few_pixels_need_a_vote_of_their_own(metric, monkeypatch):
    asked = []
    vote, classify = quadtree.Quadtree._vote, KnnModel.classify
    monkeypatch.setattr(
        quadtree.Quadtree, "_vote", lambda *call: (asked.append(len(call[2])), vote(*call))[1]
    )
    monkeypatch.setattr(
        KnnModel, "classify", lambda *call: (asked.append(len(call[1])), classify(*call))[1]
    )
    fit_model(*MOONS, Knn(k=5, metric=metric)).raster(Plane(), VIEW)
    assert sum(asked) < VIEW.width * VIEW.height / 50


def test_all_rows_of_a_large_file_vote_in_bounded_memory():
    vectors, labels = make_moons(30_000, noise=0.3, random_state=0)
    model = fit_model(vectors, labels, Knn(k="all", votes="distance"))
    case = Case(vectors, labels, Plane(), Viewport((-2, 3, -1.5, 2), 40, 30))
    tracemalloc.start()
    try:
        winners = model.raster(case.plane, case.viewport).winners.ravel()
        predicted = model.winners(case.pixels)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    np.testing.assert_array_equal(winners, predicted)
    assert peak < 100e6  # a table of all the distances would take 288 MB


def test_a_crowd_of_rows_gives_the_same_picture_as_scikit_learn():
    points, labels = make_moons(30_000, noise=0.3, random_state=0)
    bounds, size = (-2, 3, -1.5, 2), (61, 47)
    expected = KNeighborsClassifier(3).fit(points, labels).predict(pixel_centres(bounds, *size))
    regions = explorer.fit(points, labels, explorer.Knn(k=3)).regions(bounds, size)
    assert regions.ravel().tolist() == expected.tolist()
