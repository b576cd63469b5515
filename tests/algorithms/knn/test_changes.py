"""A redraw from an earlier raster equals a fresh one."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.datasets import make_moons

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.knn.regions.changes import changed_rows
from explorer.algorithms.knn.regions.quadtree import Quadtree
from explorer.algorithms.knn.search import NeighbourSearch
from explorer.algorithms.svm.learner import Svm
from explorer.core.viewport import Plane, Viewport
from tests import reference
from tests.algorithms.problems import CUTS, pick, random_case, random_knn, seeds, ties_of
from tests.fitting import fit_model

VECTORS, LABELS = make_moons(500, noise=0.3, random_state=0)
VIEW = Viewport((-2, 3, -1.5, 2), 200, 150)
BLOCKS = NeighbourSearch.blocks


def assert_same(raster, fresh):
    np.testing.assert_array_equal(raster.winners, fresh.winners)
    np.testing.assert_array_equal(ties_of(raster), ties_of(fresh))


def edited(random, vectors, labels):
    rows = random.choice(len(labels), min(len(labels), random.integers(1, 4)), replace=False)
    others = random.integers(len(labels), size=len(rows))
    jitter = pick(random, (0, 0.3)) * vectors.std(axis=0) * random.normal(size=vectors[rows].shape)
    vectors, labels = vectors.copy(), labels.copy()
    match pick(random, ("move", "move", "add", "erase", "relabel", "swap")):
        case "move":
            vectors[rows] = vectors[others] + jitter
        case "add":
            vectors = np.insert(vectors, rows, vectors[others] + jitter, axis=0)
            labels = np.insert(labels, rows, labels[rows])
        case "erase" if len(rows) < len(labels):
            vectors, labels = np.delete(vectors, rows, axis=0), np.delete(labels, rows)
        case "relabel":
            labels[rows] = labels[others]
        case "swap":
            vectors[rows], labels[rows] = vectors[rows[::-1]], labels[rows[::-1]]
    return vectors, labels


@pytest.mark.parametrize("cut", CUTS)
@settings(max_examples=50)
@given(seed=seeds)
def test_a_run_of_edits_equals_fresh_pictures(cut, seed):
    random = np.random.default_rng(seed)
    case = random_case(random, cut, most_rows=250, longest_side=50)
    knn = random_knn(random, case.vectors.shape[1], k=pick(random, (1, 2, 5, 15)))
    vectors, labels, raster = case.vectors, case.labels, None
    for _ in range(4):
        model = fit_model(vectors, labels, knn)
        raster = model.raster(case.plane, case.viewport, previous=raster)
        assert_same(raster, model.raster(case.plane, case.viewport))
        vectors, labels = edited(random, vectors, labels)


@pytest.mark.parametrize("cut", CUTS[:2])
@given(seed=seeds)
def test_a_run_of_edits_predicts_the_rows_as_brute_force_does(cut, seed):
    random = np.random.default_rng(seed)
    case = random_case(random, cut, most_rows=150)
    knn = random_knn(random, case.vectors.shape[1], k=5, normalize=pick(random, ("none", "minmax")))
    vectors, labels, earlier = case.vectors, case.labels, None
    for _ in range(5):
        knn = knn.with_values(k=pick(random, (knn.k, knn.k, 1, 4, 15)))
        model = fit_model(vectors, labels, knn)
        if earlier is not None:
            model.inherit(earlier)
        if random.random() < 0.8:  # under a quick hand, some models are never asked
            expected = reference.knn_verdicts(vectors, labels, vectors, knn)
            np.testing.assert_array_equal(model.verdicts(vectors), expected)
        (vectors, labels), earlier = edited(random, vectors, labels), model


def test_a_drag_searches_again_only_for_the_rows_near_it(app):
    app.store.tune("Change k", k=3)
    app.settle()
    data = app.scene.data
    with patch.object(NeighbourSearch, "blocks", autospec=True, side_effect=BLOCKS) as searched:
        app.drag(app.store.positions[0], app.store.positions[0] + 0.1)
    problem = app.store.fit.problem
    assert problem.data is not data
    counts = [len(call.args[1]) for call in searched.call_args_list]
    assert counts and len(data) not in counts
    expected = reference.knn_predict(problem.vectors, problem.labels, problem.vectors, Knn(3))
    np.testing.assert_array_equal(app.store.fit.predictions(), expected)


def test_a_drag_repaints_only_its_surroundings(monkeypatch):
    before = fit_model(VECTORS, LABELS, Knn(k=3)).raster(Plane(), VIEW)
    kept = before.winners.copy()
    moved = VECTORS.copy()
    row = np.linalg.norm(VECTORS - (0.5, 0.25), axis=1).argmin()
    moved[row] += 0.1
    model = fit_model(moved, LABELS, Knn(k=3))
    fresh = model.raster(Plane(), VIEW)
    areas, paint = [], Quadtree.paint

    def noted(tree, ranked=None):
        areas.append(tree.width * tree.height)
        return paint(tree, ranked)

    monkeypatch.setattr(Quadtree, "paint", noted)
    assert_same(model.raster(Plane(), VIEW, previous=before), fresh)
    assert 0 < sum(areas) < VIEW.width * VIEW.height / 10
    assert (fresh.winners != kept).any()
    np.testing.assert_array_equal(before.winners, kept)


def test_scattered_erasures_are_told_from_the_rows_that_stayed():
    gone = [0, 250, 499]
    old = fit_model(VECTORS, LABELS, Knn())
    new = fit_model(np.delete(VECTORS, gone, axis=0), np.delete(LABELS, gone), Knn())
    places, stayed = changed_rows(old, new)
    np.testing.assert_array_equal(places, VECTORS[gone])
    assert stayed.all()


@pytest.mark.parametrize(
    ("earlier", "plane", "view"),
    [
        (Knn(k=1), Plane(), VIEW),
        (Knn(normalize="zscore"), Plane(), VIEW),
        (Svm(), Plane(), VIEW),
        (Knn(), Plane(origin=(1.0, 0.0)), VIEW),
        (Knn(), Plane(), replace(VIEW, bounds=(0, 1, 0, 1))),
        (Knn(), Plane(), replace(VIEW, width=20)),
    ],
)
def test_an_unrelated_raster_is_ignored(earlier, plane, view):
    previous = fit_model(VECTORS, LABELS, earlier).raster(plane, view)
    model = fit_model(VECTORS, LABELS, Knn())
    assert_same(model.raster(Plane(), VIEW, previous=previous), model.raster(Plane(), VIEW))


def test_a_raster_of_other_features_is_ignored():
    plane = Plane((0.0,) * 3, (1.0, 0.0, 0.0), (0.0, 1.0, 0.0))
    previous = fit_model(np.column_stack([VECTORS, LABELS]), LABELS, Knn()).raster(plane, VIEW)
    model = fit_model(VECTORS, LABELS, Knn())
    assert_same(model.raster(Plane(), VIEW, previous=previous), model.raster(Plane(), VIEW))
