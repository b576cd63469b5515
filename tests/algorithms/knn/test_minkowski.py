import math
import re

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_moons
from sklearn.neighbors import KNeighborsClassifier

from explorer.algorithms.knn.formulas import distance_formula
from explorer.algorithms.knn.kdtree.search import search
from explorer.algorithms.knn.kdtree.tree import build_tree
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.knn.neighbours import distance_table, distances
from explorer.algorithms.knn.ui.shapes import ball
from explorer.core.errors import InputError
from explorer.core.viewport import Plane, Viewport
from explorer.explain.explanation import explain
from explorer.scene.opening import sample_scene
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import fit_scene
from tests import reference
from tests.fitting import fit_model

POINTS, LABELS = make_moons(150, noise=0.3, random_state=0)
VIEW = Viewport((-2, 3, -1.5, 2), 70, 50)


def minkowski(p, k=5, **others):
    return Knn(k, metric="minkowski", p=p, **others)


@pytest.mark.parametrize("p", [1, 1.1, 1.5, 2, 3, 12, 50, 100])
@pytest.mark.parametrize(
    "others",
    [
        {},
        {"k": 4, "votes": "distance", "feature_weights": (1, 9), "normalize": "zscore"},
        {"k": 1, "normalize": "length", "feature_weights": (4, 1)},
    ],
)
def test_every_pixel_is_as_brute_force_has_it(p, others):
    settings = minkowski(p, **others)
    for points in (POINTS, POINTS.round(1)):  # the second has stacks and ties
        raster = fit_model(points, LABELS, settings).raster(Plane(), VIEW)
        expected = reference.knn_verdicts(points, LABELS, VIEW.positions, settings)[0]
        assert (raster.winners.ravel() == expected).all()


@pytest.mark.parametrize("p", [1.5, 4])
def test_slices_and_a_moved_point(p):
    points = np.column_stack([POINTS, np.random.default_rng(0).normal(0, 0.5, (150, 2))])
    moved = np.vstack([[0.5, 0.2, 0, 0], points[1:]])
    for across in ((1, 0, 0, 0), (0.8, 0, 0.6, 0)):
        plane, raster = Plane((0, 0, 0.2, -0.3), across, (0, 1, 0, 0)), None
        for rows in (points, moved):
            raster = fit_model(rows, LABELS, minkowski(p)).raster(plane, VIEW, previous=raster)
            asked = plane.lift(VIEW.positions)
            expected = reference.knn_predict(rows, LABELS, asked, minkowski(p))
            assert (raster.winners.ravel() == expected).all()


@pytest.mark.parametrize(("p", "width"), [(1.5, 2), (3, 5), (3, 20)])
def test_searches_agree_with_scikit_learn(p, width):
    points, queries = np.random.default_rng(0).normal(size=(2, 500, width))
    labels = (points[:, 0] > 0).astype(int)
    far, rows = KNeighborsClassifier(5, p=p).fit(points, labels).kneighbors(queries)
    found = fit_model(points, labels, minkowski(p)).neighbours(queries)
    assert (found.rows == rows).all() and found.distances == pytest.approx(far)
    assert (search(build_tree(points), queries[:1], 5, float(p)).rows == rows[0]).all()


def test_sparse_rows_measure_as_dense_ones():
    rows = np.random.default_rng(0).poisson(0.4, (30, 9)).astype(float)
    table = distance_table(sparse.csr_matrix(rows), sparse.csr_matrix(rows[:5]), 3.0)
    assert table == pytest.approx(np.linalg.norm(rows[:5, None] - rows, 3, axis=2))


@pytest.mark.parametrize("scale", [1e-90, 1e90])
def test_no_power_overflows(scale):
    found = distances(np.array([[3.0, 4.0]]) * scale, np.zeros((1, 2)), 50.0)
    assert found[0] / scale == pytest.approx((3**50 + 4**50) ** (1 / 50))


@pytest.mark.parametrize("p", [0.5, math.nan, -1, "3"])
def test_p_starts_at_1(p):
    with pytest.raises(InputError, match="p "):
        minkowski(p)


@pytest.mark.parametrize(("p", "area"), [(1, 2), (2, math.pi), (4, 3.708), (math.inf, 4)])
def test_the_ball_goes_from_diamond_through_circle_to_square(p, area):
    (fit,) = fit_scene(sample_scene("moons").with_model(0, minkowski(p)))
    (x, y) = ball(fit, VIEW, np.zeros(2), 1.0)[0].T
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(area, abs=0.002)


@pytest.mark.parametrize("weights", [None, (4, 1)])
def test_a_calculator_follows_the_working(weights):
    scene = sample_scene("moons").with_model(0, minkowski(3, feature_weights=weights))
    why = explain(fit_scene(scene)[0], Probe({"x": 0.31, "y": -0.2}))
    *_, filled, gaps, result = distance_formula(why.fit, why.vector, why.vote, 0)
    for line in (filled, gaps):
        code = line[2:].replace("−", "-").replace("×", "*").replace("^", "**")
        code = re.sub(r"\|(.*?)\|", r"abs(\1)", re.sub(r"√(\d+)", r"\1**0.5", code))
        assert eval(code) == pytest.approx(float(result[2:]), rel=1e-3)
