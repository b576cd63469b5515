"""Quantities and missing values from Python."""

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import HuberRegressor, LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline

from explorer import Knn, Linear, fit
from explorer.api.scenes import scene_from
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.scores import cross_validated, training_scores
from tests.reference import pixel_centres

X = np.random.default_rng(0).normal(size=(40, 2))
Y = X @ (2, -1) + np.sin(5 * X[:, 0])


def test_the_labels_the_model_or_the_task_decide():
    assert fit(X, Y, Knn()).predict(X) == pytest.approx(KNeighborsRegressor().fit(X, Y).predict(X))
    assert len(fit(X, Y, Knn(), task="classify").classes) == 40
    few, pixels = Y.round(), pixel_centres((0, 1, 0, 2), 3, 2)
    assert hasattr(fit(X, few, Knn()), "classes")
    for settings in (Linear(), LinearRegression(), Knn("all", local="linear")):
        surface = fit(X, few, settings).surface((0, 1, 0, 2), (3, 2))
        assert surface.ravel() == pytest.approx(LinearRegression().fit(X, few).predict(pixels))


def test_any_regressor_is_scored_in_a_scene():
    scene = scene_from(X, Y.round(), HuberRegressor())
    scores = cross_validated(training_scores(fit_scene(scene)[0]), scene.validation)
    folds = KFold(5, shuffle=True, random_state=0)
    assert scores.cv_predictions == pytest.approx(
        cross_val_predict(HuberRegressor(), X, Y.round(), cv=folds)
    )
    assert scene_from(None, None, None, task="regress").data.target.task == "regress"


def test_gaps_are_filled_with_the_training_medians():
    gappy = X.copy()
    gappy[::5, 0] = gappy[1::7, 1][:4] = np.nan
    kept = ~np.isnan(gappy).all(axis=1)
    twin = make_pipeline(SimpleImputer(strategy="median"), LinearRegression()).fit(
        gappy[kept], Y[kept]
    )
    assert fit(gappy, Y, Linear()).predict(gappy) == pytest.approx(twin.predict(gappy))


@pytest.mark.parametrize(
    ("y", "settings", "task", "said"),
    [
        (Y, Linear(), "classify", "predicts a quantity, not classes"),
        (Y, KNeighborsClassifier(), "regress", "predicts classes, not a quantity"),
        (Y, Knn(), "guess", "task must be"),
        (np.ones(40), Linear(), None, "nothing to learn"),
        ([*Y[:-1], "many"], Linear(), None, "y.39. is 'many'"),
        ([*Y[:-1], np.inf], Linear(), None, "must lie within"),
    ],
)
def test_refusals(y, settings, task, said):
    with pytest.raises(ValueError, match=said):
        fit(X, y, settings, task)
