"""What kNN works out in a pause may save work for other values of k, and changes no result."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.datasets import make_moons
from sklearn.neighbors import KNeighborsClassifier

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.knn.regions import paint, quadtree, sweep
from explorer.algorithms.knn.search import NeighbourSearch
from explorer.core.progress import Cancelled, unwatched
from explorer.core.settings import Recipe
from explorer.core.viewport import Plane, Viewport
from explorer.learn.vectors.encoding import TrainingRows
from explorer.scene.opening import generated_scene
from tests.algorithms.knn.test_regions import assert_exact
from tests.algorithms.problems import CUTS, Case, random_case, random_knn, seeds
from tests.reference import pixel_centres

MOONS = make_moons(600, noise=0.3, random_state=0)
VIEW = Viewport((-2, 3, -1.5, 2), 90, 70)
PIXELS = pixel_centres(VIEW.bounds, VIEW.width, VIEW.height)


def prepared_moons():
    rows = TrainingRows(*MOONS, 0)
    Knn().fit(rows).prepare(Plane(), VIEW, MOONS[0], unwatched)
    return rows


def forbidden(owner, name):
    return patch.object(owner, name, side_effect=AssertionError(name))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski"])
@pytest.mark.parametrize("cut", CUTS[:2])
@settings(max_examples=20)
@given(seed=seeds)
def test_prepared_regions_equal_brute_force(metric, cut, seed):
    random = np.random.default_rng(seed)
    case = random_case(random, cut, most_rows=200, longest_side=50)
    knn = random_knn(random, case.vectors.shape[1], metric=metric, votes="uniform")
    rows, count = TrainingRows(case.vectors, case.labels, 0), len(case.labels)
    in_table = random.integers(1, count // sweep.ROWS_PER_K + 2, 3).tolist()
    with (
        patch.object(paint, "PREPARED_ROWS", range(4001)),
        patch.object(quadtree, "COARSE_CELLS", random.choice([6, 40, 600])),
        patch.object(quadtree, "SMALL_LEVEL", random.choice([1, 1 << 15])),
        patch.object(sweep, "MOST_ASKED", random.choice([sweep.MOST_ASKED, 1, 1])),
    ):
        knn.fit(rows).prepare(case.plane, case.viewport, case.vectors, unwatched)
        for k in (*in_table, int(random.integers(1, count + 1)), "all"):
            assert_exact(case, knn.with_values(k=k), rows)


def test_each_k_of_the_table_needs_no_bounds_and_a_larger_k_no_ranking():
    rows, most = prepared_moons(), 74
    for k in (*range(1, most + 1, 7), most, most + 1, 200):
        with (
            forbidden(quadtree.Quadtree, "_split" if k <= most else "rank"),
            patch.object(
                sweep.Sweep, "paint", autospec=True, side_effect=sweep.Sweep.paint
            ) as painted,
        ):
            ours = Knn(k).fit(rows).raster(Plane(), VIEW).winners
        assert painted.call_count == 1
        theirs = KNeighborsClassifier(k).fit(*MOONS).predict(PIXELS)
        np.testing.assert_array_equal(ours.ravel(), theirs)


@pytest.mark.parametrize(
    ("knn", "labels", "view"),
    [
        (Knn(7), MOONS[1][::-1], VIEW),
        (Knn(7), MOONS[1], Viewport((-2, 3, -1, 2), 90, 70)),
        (Knn(7, metric="manhattan"), MOONS[1], VIEW),
        (Knn(7, normalize="zscore"), MOONS[1], VIEW),
        (Knn(7, votes="distance"), MOONS[1], VIEW),
        (Knn(8, class_weights="balanced"), np.where(MOONS[0][:, 0] > 1, 0, MOONS[1]), VIEW),
    ],
)
def test_what_was_prepared_is_not_used_for_other_classes_views_or_settings(knn, labels, view):
    rows = replace(prepared_moons(), labels=labels)
    assert_exact(Case(MOONS[0], labels, Plane(), view), knn, rows)


def test_a_threshold_is_heeded_though_the_table_knows_none():
    ours = Knn(9, threshold=0.2).fit(prepared_moons()).raster(Plane(), VIEW).winners
    shares = KNeighborsClassifier(9).fit(*MOONS).predict_proba(PIXELS)[:, 1]
    np.testing.assert_array_equal(ours.ravel(), shares >= 0.2)


def test_preparing_that_is_cancelled_leaves_nothing_half_made():
    rows, calls = TrainingRows(*MOONS, 0), iter(range(2))

    def progress(share):
        if next(calls, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        Knn().fit(rows).prepare(Plane(), VIEW, MOONS[0], progress)
    assert_exact(Case(*MOONS, Plane(), VIEW), Knn(3), rows)


def test_the_neighbours_that_are_kept_serve_every_k_and_outlast_other_queries():
    rows, others = prepared_moons(), np.random.default_rng(0).normal(size=(5, 40, 2))
    for k, between in zip((1, 2, 50, 301, 599), others, strict=True):
        model = Knn(k).fit(rows)
        model.predict(between)
        with forbidden(NeighbourSearch, "blocks"):
            ours = model.predict(MOONS[0])
        np.testing.assert_array_equal(ours, KNeighborsClassifier(k).fit(*MOONS).predict(MOONS[0]))


def test_what_was_prepared_is_freed_when_an_edit_replaces_the_model():
    rows = prepared_moons()
    earlier = Knn().fit(rows)
    assert paint.kept_sweeps(earlier)
    Knn().fit(TrainingRows(MOONS[0][1:], MOONS[1][1:], 0)).inherit(earlier)
    assert not paint.kept_sweeps(earlier)
    with pytest.raises(AssertionError, match="blocks"), forbidden(NeighbourSearch, "blocks"):
        Knn(50).fit(rows).predict(MOONS[0])


def test_the_window_prepares_in_a_pause_so_that_a_new_k_needs_no_bounds(launch):
    app, paint_tree = launch(generated_scene(Recipe(size=600))), quadtree.Quadtree.paint
    with patch.object(quadtree.Quadtree, "paint", autospec=True, side_effect=paint_tree) as painted:
        app.store.tune("Change k", k=21)
        app.settle()
    state = app.canvas.state()
    problem, view = state.fit.problem, state.viewport
    # The true error has a grid of its own, which is painted as ever.
    assert view.width not in [call.args[0].width for call in painted.call_args_list]
    pixels = pixel_centres(view.bounds, view.width, view.height)[::37]
    expected = KNeighborsClassifier(21).fit(problem.vectors, problem.labels).predict(pixels)
    ours = state.raster(state.model, unwatched).winners.ravel()[::37]
    np.testing.assert_array_equal(ours, expected)
