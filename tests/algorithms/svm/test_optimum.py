"""An SVM is the optimum of its objective, or it is refused with the cause and a remedy."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_moons
from sklearn.svm import SVC

from explorer.algorithms.svm.learner import Svm
from explorer.core.errors import UnsolvedError
from explorer.core.settings import Validation
from explorer.learn.evaluation.curves import grid_scores, sweep
from explorer.learn.solvers import kernels, one_against_one
from explorer.scene.edits.remedies import REMEDIES
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.scores import cross_validated, training_scores
from tests.fitting import fit_model
from tests.scene.small_fits import points_fit
from tests.ui.canvas.drawn import scene_of

MOONS, LATER = make_moons(110, noise=0.3, random_state=0)
STEEP = Svm(kernel="poly", gamma=1, coef0=1)


def assert_optimal(model, points):
    """The Karush-Kuhn-Tucker conditions, with the kernel worked out afresh."""
    settings, sides = model.settings, 2 * model.codes - 1
    rows, weights = model.pair_support(0)
    kernel = points @ points[rows].T
    if settings.kernel == "rbf":
        kernel = np.exp(-model.gamma * cdist(points, points[rows], "sqeuclidean"))
    elif settings.kernel == "poly":
        kernel = (model.gamma * kernel + settings.coef0) ** settings.degree
    values = kernel @ weights + model.machines.intercepts[0]
    alphas = np.bincount(rows, abs(weights), len(points))
    shortfalls, allowed = 1 - sides * values, 3e-3 * min(1, abs(values).max())
    assert alphas.max() <= settings.C * (1 + 1e-9) and abs(weights.sum()) <= 1e-8 * alphas.sum()
    assert shortfalls[alphas < settings.C * (1 - 1e-9)].max(initial=0) <= allowed
    assert shortfalls[rows].min() >= -allowed


@pytest.mark.parametrize("C", [1e-3, 1, 1e4])
@pytest.mark.parametrize("scales", [1e-6, 1, 30, 1e10, (1, 1e3), (1e10, 1e-6)], ids=str)
@pytest.mark.parametrize(
    "settings", [Svm(kernel="rbf"), Svm(kernel="rbf", gamma=1), Svm(kernel="poly"), STEEP], ids=str
)
def test_a_kernel_is_solved_or_refused_with_a_remedy_that_works(settings, scales, C):
    settings, points = replace(settings, C=C), MOONS * scales
    try:
        model = fit_model(points, LATER, settings)
    except UnsolvedError as error:
        assert settings.kernel == "poly" and settings.gamma == 1 and error.remedy == "zscore"
        model = fit_model(points, LATER, replace(settings, normalize="zscore"))
    assert_optimal(model, model.space.transform(points))


@pytest.mark.parametrize("C", [1e-3, 1, 1e4])
@pytest.mark.parametrize("scale", [1e-6, 1, 300])
def test_documents(C, scale):
    counts = np.random.default_rng(0).poisson(0.5, (110, 12)) * scale
    assert_optimal(fit_model(sparse.csr_matrix(counts), LATER, Svm(C)), counts)


def test_libsvm_goes_on_where_a_kernel_has_too_many_features_and_is_refused_at_last(monkeypatch):
    monkeypatch.setattr(kernels, "_MOST_RANK", 2)
    monkeypatch.setattr(one_against_one, "USUAL_LIMIT", 2)
    assert_optimal(fit_model(MOONS, LATER, Svm(kernel="rbf")), MOONS)
    monkeypatch.setattr(one_against_one, "LAST_LIMIT", 4)
    with pytest.raises(UnsolvedError, match=r"too slow.*lower C"):
        fit_model(MOONS, LATER, Svm(kernel="rbf"))


def test_many_classes_have_the_same_planes_whichever_solver_finds_them(monkeypatch):
    points, labels = make_blobs(140, centers=7, cluster_std=2, random_state=0)
    rival = SVC(kernel="linear", tol=1e-9).fit(points, labels)
    for limit in (one_against_one.BRIEF_LIMIT, 16):
        monkeypatch.setattr(one_against_one, "BRIEF_LIMIT", limit)
        model = fit_model(points, labels, Svm())
        np.testing.assert_allclose(model.machines.normals, -rival.coef_, atol=1e-4)


def test_only_a_kernel_takes_a_sample_and_the_title_says_so(monkeypatch):
    monkeypatch.setattr(one_against_one, "MOST_LIBSVM_ROWS", 50)
    linear, curved = (
        points_fit(MOONS, LATER.astype(str), Svm(kernel=k)) for k in ("linear", "rbf")
    )
    assert (linear.trained_count, linear.title) == (110, "SVM, linear, C = 1")
    assert (curved.trained_count, curved.title) == (50, "Sample of 50: SVM, RBF, C = 1")


@pytest.mark.parametrize(
    ("settings", "scale", "remedy"),
    [
        (STEEP, 1e4, "zscore"),
        (Svm(np.inf), 1, "lower-c"),
        (Svm(kernel="rbf", gamma=1e-20, normalize="minmax"), 1, "scale-gamma"),
    ],
)
def test_one_click_on_the_banner_mends_a_refusal(launch, settings, scale, remedy):
    app = launch(scene_of(MOONS * scale, LATER, settings))
    (fit,) = app.store.fits
    assert fit.model is None and fit.remedy == remedy
    app.push(REMEDIES[remedy].title, app.workspace.area.banner)
    assert app.store.fits[0].model is not None


def test_a_refused_value_leaves_the_rest_of_a_sweep():
    examples = points_fit(MOONS, LATER.astype(str), Svm()).problem.examples
    some = sweep(examples, Svm(), "C", Validation(), values=[0.1, 1], test=examples)
    curve = sweep(examples, Svm(), "C", Validation(), values=[0.1, 1, np.inf], test=examples)
    assert curve.values == (0.1, 1) and "no hard margin" in curve.hint
    for name in ("train", "validation", "spread", "test"):
        assert getattr(curve, name).tolist() == getattr(some, name).tolist()
    assert not sweep(examples, Svm(), "C", Validation(), values=[np.inf]).values


def test_a_refused_cell_leaves_the_rest_of_the_map(monkeypatch):
    values = {"C": [1, 3, 10], "gamma": [1e-20, 0.1, 1]}
    monkeypatch.setattr(Svm, "sweep_values", lambda self, label, *_: values[label])
    examples = points_fit(MOONS, LATER.astype(str), Svm()).problem.examples
    grid = grid_scores(examples, Svm(kernel="rbf"), Validation())
    assert np.isnan(grid.validation).tolist() == [[True, True], [False, False]]
    assert grid.best[1] == 1 and "Rounding errors" in grid.hint and "nan" not in grid.verdict()


def test_a_refused_fold_gives_no_score_but_a_remedy(monkeypatch):
    (fit,) = fit_scene(scene_of(MOONS, LATER, Svm(kernel="rbf")))
    monkeypatch.setattr(one_against_one, "_checked", lambda *_: None)
    scores = cross_validated(training_scores(fit), Validation())
    assert scores.cv_score is None and scores.remedy == "lower-c"
