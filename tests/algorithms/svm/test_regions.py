"""Every pixel of an SVM's regions against libsvm's own prediction."""

from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.datasets import make_blobs
from sklearn.svm import SVC

from explorer.algorithms.svm.closed_forms import closed_form
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.svm.settings import Kernel
from explorer.core.errors import UnsolvedError
from explorer.core.settings import Normalize
from explorer.core.viewport import Plane, Viewport
from tests import reference
from tests.algorithms.problems import CUTS, Case, pick, random_case, seeds, ties_of
from tests.fitting import fit_model

BLOBS = make_blobs(150, centers=4, cluster_std=3, random_state=3)


@pytest.mark.parametrize("kernel", get_args(Kernel))
@pytest.mark.parametrize("cut", CUTS)
@settings(max_examples=25)
@given(seed=seeds)
def test_equals_libsvm(kernel, cut, seed):
    random = np.random.default_rng(seed)
    case = random_case(random, cut, most_rows=60, longest_side=100 if cut == "whole" else 40)
    chosen = Svm(
        C=pick(random, (0.01, 1, 100)),
        kernel=kernel,
        gamma=pick(random, ("scale", "scale", "auto", 0.05, 30)),
        degree=pick(random, (1, 2, 3, 6)),
        coef0=pick(random, (0, 1, -0.5)),
        normalize=pick(random, get_args(Normalize)),
    )
    try:
        model = fit_model(case.vectors, case.labels, chosen)
    except UnsolvedError:
        assert kernel != "linear"
        return
    raster = model.raster(case.plane, case.viewport)
    pixels = reference.normalized(case.vectors, case.pixels, chosen.normalize)
    if chosen.normalize == "none":
        pixels = pixels - model.space.offset
    if model.machines.svc is None:  # libsvm did not find this optimum
        assert raster.winners.ravel().tolist() == model.winners(case.pixels).tolist()
        return
    expected = model.machines.svc.predict(pixels)
    np.testing.assert_array_equal(raster.winners.ravel(), expected)
    np.testing.assert_array_equal(ties_of(raster).ravel(), model.classify(case.pixels)[1])


@pytest.mark.parametrize("kernel", get_args(Kernel))
@pytest.mark.parametrize("normalize", get_args(Normalize))
@pytest.mark.parametrize("plane", [Plane(), Plane((1.0, 0.0), (1.0, 0.3), (0.5, 1.0))])
def test_grids_equal_a_separate_svc(kernel, normalize, plane):
    vectors, labels = BLOBS
    case = Case(vectors, labels, plane, Viewport((-15, 12, 14, -9), 81, 55))
    model = fit_model(vectors, labels, Svm(kernel=kernel, coef0=1, normalize=normalize))
    tol = 1e-9 if kernel == "linear" else 1e-3
    rival = SVC(kernel=kernel, coef0=1, tol=tol, decision_function_shape="ovo")
    rival.fit(reference.normalized(vectors, vectors, normalize), labels)
    pixels = reference.normalized(vectors, case.pixels, normalize)
    raster = model.raster(plane, case.viewport)
    np.testing.assert_array_equal(raster.winners.ravel(), rival.predict(pixels))
    # Under length the grid, which only draws margins, is interpolated between angles.
    tolerance = 1e-4 if normalize == "length" or kernel == "linear" else 1e-9
    for pair, expected in enumerate(-rival.decision_function(pixels).T):
        grid = model.pair_grid(plane, case.viewport, pair)
        np.testing.assert_allclose(grid.ravel(), expected, atol=tolerance)


@pytest.mark.parametrize("kernel", get_args(Kernel))
def test_pixels_on_the_boundary_follow_predict(kernel):
    vectors, labels = np.array([[-1.0, 0], [1, 0]]), np.array([0, 1])
    case = Case(vectors, labels, Plane(), Viewport((-3.5, 3.5, -3, 3), 7, 30))
    raster = fit_model(vectors, labels, Svm(kernel=kernel)).raster(Plane(), case.viewport)
    expected = SVC(kernel=kernel).fit(vectors, labels).predict(case.pixels)
    np.testing.assert_array_equal(raster.winners.ravel(), expected)


@settings(max_examples=40)
@given(seed=seeds)
def test_wide_pictures_of_many_bells_stay_within_their_doubt(seed):
    """So many columns and support vectors that the sums are interpolated, unless gamma is high."""
    random = np.random.default_rng(seed)
    shift, half = pick(random, (0, 50, 1e4)), pick(random, (1e-6, 0.3, 3, 8))
    vectors, labels = random.normal(size=(400, 2)) + shift, random.integers(2, size=400)
    chosen = Svm(C=pick(random, (0.01, 1, 100)), kernel="rbf", gamma=pick(random, (0.02, 0.5, 4)))
    left, right = pick(random, (1, -1)) * np.array([-half, half]) + shift
    case = Case(vectors, labels, Plane(), Viewport((left, right, shift - 2, shift + 2), 501, 5))
    model = fit_model(vectors, labels, chosen)
    expected = model.machines.svc.decision_function(case.pixels - model.space.offset)
    errors = abs(model.pair_grid(Plane(), case.viewport, 0).ravel() - expected)
    assert errors.max() < closed_form(model, Plane(), case.viewport).error_bound < 1e-5
    winners = model.raster(Plane(), case.viewport).winners
    np.testing.assert_array_equal(
        winners.ravel(), model.machines.svc.predict(case.pixels - model.space.offset)
    )


def test_a_circle_of_pairwise_wins_is_marked_as_a_tie():
    case = Case(*BLOBS, Plane(), Viewport((-60, 60, -60, 60), 150, 150))
    raster = fit_model(*BLOBS, Svm()).raster(Plane(), case.viewport)
    scores = SVC(kernel="linear", tol=1e-9).fit(*BLOBS).decision_function(case.pixels)
    wins = np.sort(scores.round(), axis=1)  # each score is the wins, give or take a third
    assert raster.tied.any()
    np.testing.assert_array_equal(raster.tied.ravel(), wins[:, -1] == wins[:, -2])


def test_small_strips_and_blocks_change_nothing(monkeypatch):
    model, view = fit_model(*BLOBS, Svm(kernel="rbf")), Viewport((-15, 12, -9, 14), 40, 33)
    raster, grid = model.raster(Plane(), view), model.pair_grid(Plane(), view, 2)
    monkeypatch.setattr("explorer.algorithms.svm.regions.STRIP", 200)
    monkeypatch.setattr("explorer.algorithms.svm.closed_forms.PRODUCTS_AT_ONCE", 1000)
    np.testing.assert_array_equal(model.raster(Plane(), view).winners, raster.winners)
    np.testing.assert_allclose(model.pair_grid(Plane(), view, 2), grid, atol=1e-12)
