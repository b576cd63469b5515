from dataclasses import replace

import numpy as np
import pytest

from explorer.algorithms.knn.learner import Knn
from explorer.scene.opening import sample_scene
from explorer.scene.scene import Probe
from explorer.scene.stages.axis_units import AxisUnits, axis_units, why_no_model_view
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.framing import between, bounds_around, fitted_view, zoomed
from tests import reference


@pytest.mark.parametrize(
    "points", [[(1, 2), (3, 9)], [(5, 5)], [(0, 0)], [(1e12, 0), (1e12, 1)], [(1, 1), (np.nan, 4)]]
)
def test_a_fitted_view_has_room_around_every_point(points):
    x0, x1, y0, y1 = bounds_around(np.array(points, float))
    assert all(x0 < x < x1 and y0 < y < y1 for x, y in points if not np.isnan(x))


def test_a_fitted_view_takes_in_the_pinned_probe():
    scene = replace(sample_scene("moons"), probe=Probe({"x": 40, "y": 0}))
    assert fitted_view(scene, ())[1] > 40


def test_zooming_keeps_the_place_under_the_pointer_and_stops_before_pixels_merge():
    assert zoomed((0, 8, 0, 4), 2, np.array([2, 4])) == (1, 5, 2, 4)
    view = (99, 101, 99, 101)
    for _ in range(200):
        view = zoomed(view, 2)
    assert len(set(np.linspace(view[0], view[1], 4000))) == 4000


def test_an_animation_zooms_at_an_even_rate():
    assert between((0, 1, 0, 1), (0, 100, 2, 3), 0.5) == pytest.approx((0, 10, 1, 2))


def test_comparable_axes_get_one_scale_and_others_fill_the_canvas():
    assert AxisUnits().framed((0, 2, 0, 2), 200, 100) == (-1, 3, 0, 2)
    assert AxisUnits().framed((0, 2, 0, 2000), 200, 100) == (0, 2, 0, 2000)


@pytest.mark.parametrize("normalize", ["none", "minmax", "zscore", "length"])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("weights", [(1, 1), (4, 0.25), (1, 0)])
def test_the_model_view_reads_what_the_model_measures(normalize, metric, weights):
    settings = Knn(metric=metric, feature_weights=weights, normalize=normalize)
    scene = replace(sample_scene("moons"), models=(settings,), model_view=True)
    (fit,) = fit_scene(scene)
    points, units = fit.problem.positions, axis_units(scene, fit, 0)
    assert (fit.model.predict(units.place(points)) == fit.model.predict(points)).all()
    if (normalize, metric, weights) == ("length", "euclidean", (1, 0)):
        assert "A weight of 0" in why_no_model_view(scene, 0)
        return
    expected = reference.normalized(points, points, normalize) * np.sqrt(weights)
    expected = reference.unit(expected) if metric == "cosine" else expected
    assert units.reading(units.place(points)) == pytest.approx(expected, abs=1e-9)
