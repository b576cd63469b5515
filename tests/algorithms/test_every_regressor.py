"""What holds of every registered regressor's model, against scikit-learn and brute force."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from explorer.algorithms.forest.learner import RandomForest
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.linear.learner import Linear
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.progress import Cancelled
from explorer.core.row_kinds import ANY_ROWS
from explorer.core.settings import Validation
from explorer.core.viewport import Plane, Viewport
from explorer.learn.evaluation.cross_validation import cross_validate
from explorer.learn.evaluation.curves import sweep
from explorer.learn.vectors.encoding import Examples
from tests import reference
from tests.fitting import fit_model, regressors, usual

VIEW = Viewport((-4, 4, -9, 8), 23, 19)
PIXELS = reference.pixel_centres(VIEW.bounds, VIEW.width, VIEW.height)
RANDOM = np.random.default_rng(0)
VECTORS = RANDOM.normal(size=(63, 2)) * (1, 3)
VALUES = np.sin(VECTORS[:, 0]) * 3 - VECTORS[:, 1] + RANDOM.normal(size=63) * 0.3
GRID = RANDOM.integers(-1, 3, (40, 2)).astype(float)  # stacked rows and equal distances
AWKWARD = {
    "one row": ([[1, 2]], [4]),
    "one value": ([[1, 2], [3, 1], [0, 0]], [-1, -1, -1]),
    "two rows": ([[1, 2], [3, 1]], [1, -1]),
    "all at one place": ([[0.1, 2]] * 3, [0, 1, 1]),
    "all zero": ([[0, 0]] * 4, [0, 1, 1, 0]),
    "a constant column": ([[1, 7], [2, 7], [3, 7], [4, 7]], [0, 2, 1, 5]),
    "large values": (VECTORS[:9], VALUES[:9] * 1e9 + 1e12),
    "small values": (VECTORS[:9], VALUES[:9] * 1e-9),
}
TWINS = {
    Knn(): KNeighborsRegressor(),
    Knn(3, "distance", "manhattan"): KNeighborsRegressor(3, weights="distance", p=1),
    Knn("all", local="linear"): LinearRegression(),
    Svm(): SVR(kernel="linear", tol=1e-9),
    Svm(5, "rbf", epsilon=0.4): SVR(C=5, epsilon=0.4, tol=1e-9),
    Svm(2, "poly", degree=2, coef0=1, epsilon=0): SVR(
        kernel="poly", C=2, degree=2, coef0=1, epsilon=0, tol=1e-9
    ),
    DecisionTree(): DecisionTreeRegressor(random_state=0),
    DecisionTree(3, 4): DecisionTreeRegressor(max_depth=3, min_samples_leaf=4, random_state=0),
    RandomForest(7): RandomForestRegressor(7, random_state=0),
    Linear(): LinearRegression(),
    Linear(3, 0.5): make_pipeline(PolynomialFeatures(3, include_bias=False), Ridge(0.5)),
}
every_regressor = pytest.mark.parametrize(
    "settings",
    dict.fromkeys([*map(usual, regressors().values()), *TWINS, Knn(4, "gaussian", local="linear")]),
    ids=lambda settings: settings.summary(),
)


def test_each_regressor_has_a_twin():
    assert {settings.name for settings in TWINS} == set(regressors())


@pytest.mark.parametrize("settings", TWINS, ids=lambda settings: settings.summary())
def test_it_predicts_and_scores_as_scikit_learn_does(settings):
    twin, within = TWINS[settings], 2e-3 if settings.name == "svm" else 1e-9
    ours = fit_model(VECTORS, VALUES, settings).predict(PIXELS)
    np.testing.assert_allclose(ours, twin.fit(VECTORS, VALUES).predict(PIXELS), atol=within)
    scaled, folds = make_pipeline(StandardScaler(), twin), KFold(4, shuffle=True, random_state=0)
    theirs = cross_val_predict(scaled, VECTORS, VALUES, cv=folds)
    result = cross_validate(
        Examples(VECTORS, VALUES), replace(settings, normalize="zscore"), Validation(4)
    )
    np.testing.assert_allclose(result.predictions, theirs, atol=within)
    assert result.score == pytest.approx(np.mean((theirs - VALUES) ** 2), abs=within)


def brute_force(train, values, queries, settings):
    table = reference.distances(train, queries, settings)
    nearest = reference.nearest_first(table)[:, : settings.k]
    weights = reference.weights(np.take_along_axis(table, nearest, axis=1), settings.votes)
    if settings.local == "mean":
        return np.average(values[nearest], axis=1, weights=weights)
    lines = (
        LinearRegression().fit(train[rows], values[rows], own)
        for rows, own in zip(nearest, weights, strict=True)
    )
    return np.array(
        [line.predict(query[None])[0] for line, query in zip(lines, queries, strict=True)]
    )


@pytest.mark.parametrize("local", ["mean", "linear"])
@pytest.mark.parametrize("votes", ["uniform", "distance", "distance-squared", "gaussian"])
def test_knn_keeps_the_tie_rule_at_every_k_and_in_every_fold(votes, local):
    inputs, values, ks = GRID[:20], VALUES[:20], [1, 2, 6]
    for folds, splitter in ((3, KFold(3, shuffle=True, random_state=0)), ("loo", LeaveOneOut())):
        settings, examples = Knn(votes=votes, local=local), Examples(inputs, values)
        curve = sweep(examples, settings, "k", Validation(folds), values=ks)
        for place, k in enumerate(ks):
            own, expected = replace(settings, k=k), np.empty(len(values))
            for train, test in splitter.split(inputs):
                expected[test] = brute_force(inputs[train], values[train], inputs[test], own)
            result = cross_validate(examples, own, Validation(folds))
            np.testing.assert_allclose(result.predictions, expected, atol=1e-9)
            assert curve.validation[place] == pytest.approx(np.mean((expected - values) ** 2))
    assert curve.best == ks[curve.validation.argmin()]


@every_regressor
@pytest.mark.parametrize("normalize", ["none", "zscore", "length"])
def test_awkward_rows_give_a_picture(settings, normalize):
    for name, (vectors, values) in AWKWARD.items():
        values = np.array(values, float)
        model = fit_model(np.array(vectors), values, replace(settings, normalize=normalize))
        surface = model.surface(Plane(), VIEW)
        assert np.isfinite(surface).all(), name
        if not np.ptp(values):
            np.testing.assert_allclose(surface, values[0], err_msg=name)


@every_regressor
def test_the_surface_is_the_prediction_at_every_pixel(settings):
    vectors, queries = VECTORS.copy(), PIXELS.copy()
    model = fit_model(vectors, VALUES, settings)
    for plane in (
        Plane(),
        Plane((0.0, 2.0), (1.0, 0.0), (0.0, 0.0)),
        Plane((1.0, 0.0), (1.0, 1.0), (0.0, 2.0)),
    ):
        expected = model.predict(plane.lift(queries)).reshape(VIEW.height, VIEW.width)
        np.testing.assert_allclose(model.surface(plane, VIEW), expected, atol=1e-9)
    assert model.predict(vectors[:0]).shape == (0,)
    np.testing.assert_array_equal(vectors, VECTORS)
    np.testing.assert_array_equal(queries, PIXELS)


@every_regressor
def test_far_from_the_origin_it_predicts_the_same(settings):
    if getattr(settings, "kernel", "") == "poly" or getattr(settings, "ridge", 0):
        pytest.skip("its optimum depends on the origin")
    near = fit_model(VECTORS, VALUES, settings).predict(VECTORS)
    far = fit_model(VECTORS + 1e7, VALUES + 1e4, settings).predict(VECTORS + 1e7)
    np.testing.assert_allclose(far - 1e4, near, atol=1e-3 if settings.name != "forest" else 1.5)


@pytest.mark.parametrize("kind", regressors().values(), ids=list(regressors()))
def test_it_can_be_cancelled_and_learns_documents(kind):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        fit_model(VECTORS, VALUES, usual(kind)).surface(Plane(), VIEW, cancel)
    if kind.row_kinds == ANY_ROWS:
        counts = np.random.default_rng(1).poisson(1.0, (40, 6)).astype(float)
        values = counts[:, 0] - counts[:, 1]
        model = fit_model(sparse.csr_matrix(counts), values, usual(kind))
        assert np.mean((model.predict(sparse.csr_matrix(counts)) - values) ** 2) < values.var() / 2
