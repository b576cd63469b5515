"""The canvas for a quantity, held against scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.linear.learner import Linear
from explorer.learn.registry import learners
from explorer.scene.opening import blank_regression_scene, sample_scene
from explorer.scene.scene import Probe
from explorer.ui.canvas.layer import all_layers
from explorer.ui.canvas.offscreen.rendering import headless_layout, with_layers
from explorer.ui.widgets.pictures import picture_bytes
from explorer.ui.widgets.value_colours import ValueColours
from tests.fitting import regressors


def diabetes(**features):
    scene = sample_scene("diabetes")
    chosen = replace(scene.features, **{"x": "bmi", "y": "s5", **features})
    return scene.with_features(chosen, scene.data.take(np.arange(40)))


def rows_of(scene):
    columns = scene.data.select(scene.features.inputs)
    return np.column_stack([column.values for column in columns]), scene.data.labels


def drawn(scene):
    return headless_layout(scene, ".png", (500, 400), False).picture(scene)


def test_the_curve_follows_clicks_and_drags_with_upright_steps(launch):
    app = launch(replace(blank_regression_scene(), models=(Knn(2),)))
    for place in ((1, 2), (4, 8), (8, 5)):
        app.click(place)
    app.drag((8, 5), (9, 1))
    X, y = rows_of(app.scene)
    assert np.column_stack([X, y]) == pytest.approx(np.array([(1, 2), (4, 8), (9, 1)]), abs=0.03)
    curve, mapping = app.canvas.picture().results["fitted"], app.canvas.mapping
    expected = KNeighborsRegressor(2).fit(X, y).predict(mapping.viewport.xs[:, None])
    assert curve.values == pytest.approx(expected)
    assert (np.diff(curve.pixels(mapping), axis=0) == 0).any(axis=1).all()
    app.hover((2, 9))
    assert app.store.explanation.position[1] == pytest.approx(y[:2].mean())
    assert app.canvas.picture().axis_names == ("x", "y")


def test_the_colour_map_and_the_points_share_one_scale(launch):
    app = launch(diabetes().with_model(0, Knn(1)))
    X, y = rows_of(app.scene)
    scale, picture = ValueColours.of(app.scene.data, app.store.theme), app.canvas.picture()
    assert (scale.low, scale.high) == (y.min(), y.max())
    assert picture.legend.colours == scale
    places = app.canvas.mapping.viewport.positions[::97]
    values = KNeighborsRegressor(1).fit(X, y).predict(places)
    pixels = picture.results["fitted"].rgba.reshape(-1, 4)[::97, :3]
    names = ["#{:02x}{:02x}{:02x}".format(*each) for each in pixels]
    same = np.array(names) == [scale.style(value).colour for value in values]
    assert 0.9 < same.mean() < 1  # the others lie on contours
    assert app.colour_at(X[y.argmax()]) == scale.styles[-1].colour
    app.type_into("Value of new points", "-1")
    app.click(X.mean(axis=0))
    assert app.scene.data.labels[-1] == -1
    assert app.scene.data.labelled.all()


def test_more_features_are_drawn_as_predicted_against_actual(launch):
    app = launch(diabetes(use_all=True).with_model(0, Linear()))
    X, y = rows_of(app.scene)
    fitted = np.column_stack([y, LinearRegression().fit(X, y).predict(X)])
    assert app.canvas.positions == pytest.approx(fitted)
    assert "fitted" not in [layer.name for layer in app.canvas.state().layers]
    app.hover(fitted[y.argmax()])
    assert app.store.explanation.value == pytest.approx(fitted[y.argmax(), 1])
    data = app.scene.data
    app.drag(fitted[0], fitted[1])
    app.click((y.max(), y.min()))
    assert app.scene.data is data
    app.menu("layer-cv-values")
    folds = KFold(5, shuffle=True, random_state=0)
    left_out = cross_val_predict(LinearRegression(), X, y, cv=folds)
    assert app.canvas.positions[:, 1] == pytest.approx(left_out)
    app.menu("layer-predicted-actual")
    assert app.canvas.picture().axis_names == ("bmi", "s5")
    assert app.canvas.images["fitted"].isVisible()


@pytest.mark.parametrize("name", regressors())
def test_every_regressor_is_exported_with_every_layer(name, qapp):
    switches = frozenset(layer.switch for layer in all_layers()) - {"resample", "cv-predictions"}
    settings = learners()[name](**({"trees": 3} if name == "forest" else {}))
    pictures = {
        "fitted": (sample_scene("sine"), diabetes()),
        "predicted-actual": (diabetes(use_all=True),),
    }
    for main, scenes in pictures.items():
        for scene in scenes:
            picture = drawn(replace(scene, models=(settings,), layers=switches, probe=Probe()))
            names = {layer.name for layer in picture.halves[0].drawn_layers()}
            assert {main, "points", "residuals", "probe"} <= names
            assert b"<svg" in picture_bytes(".svg", picture.paint, picture.size)


def test_layers_keep_their_names_and_one_for_classes_is_declined(qapp):
    notices = []
    asked = ["regions", "straight-line", "resample", "bayes-boundary", "mistakes"]
    scene = with_layers(sample_scene("sine"), asked, notices)
    assert [notice.text for notice in notices] == [
        "The layer mistakes is not drawn. It does not apply when the task is to regress."
    ]
    results = drawn(scene).halves[0].results
    line, bundle = results["straight-line"], results["resampled-curves"]
    assert line.values == pytest.approx(
        LinearRegression().fit(*rows_of(scene)).predict(line.xs[:, None])
    )
    assert len(bundle.each) == 25
    assert abs(bundle.average[0].values - np.sin(2 * np.pi * line.xs))[100:-100].max() < 0.2
