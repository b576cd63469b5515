"""Each overlay alone on blank paper, against where it should lie."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter
from scipy.ndimage import binary_closing
from scipy.spatial import KDTree
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.algorithms.knn.kdtree.options import KdOptions
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.knn.ui.kd_highlight import KdHighlight
from explorer.algorithms.knn.ui.kd_layers import KdPartitions
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.by_type import ByType
from explorer.core.dataset import UNLABELLED
from explorer.scene.stages.halves import half_models
from explorer.ui.canvas.offscreen.export import FinishedPicture
from explorer.ui.jobs.task import Task
from tests import reference
from tests.ui.canvas.drawn import (
    LABELS,
    POINTS,
    TWO,
    Shot,
    captioned,
    captions,
    legend,
    scene_of,
    shrink,
)

PROBE = (5.3, 4.1)


@pytest.fixture
def show(launch):
    def show(scene):
        app = launch(scene)
        shrink(app)
        return app, Shot(app)

    return show


@pytest.mark.parametrize(
    "settings",
    [
        Knn(5),
        Knn(5, metric="manhattan", feature_weights=(1, 3)),
        Knn(5, metric="chebyshev", normalize="zscore", feature_weights=(4, 1)),
        Knn(5, metric="cosine", feature_weights=(1, 3)),
        Knn(5, metric="cosine", normalize="zscore"),
        Knn(5, metric="manhattan", normalize="length"),
        Knn(5, feature_weights=(1, 0)),
    ],
    ids=repr,
)
def test_the_ball_holds_what_is_no_further_than_the_kth_neighbour(show, settings):
    app, _ = show(scene_of(POINTS, LABELS, settings, layers=["neighbours"]))
    app.hover((2, 2))  # Qt sends no move to where an earlier test left the pointer
    app.hover(PROBE)
    shot, probe = Shot(app), [[app.store.probe.values[name] for name in "xy"]]
    table = reference.distances(POINTS, probe, settings)
    rows = reference.nearest_first(table)[0, :5]
    plain = replace(settings, normalize="none")
    places = reference.normalized(POINTS, shot.positions, settings.normalize)
    centre = reference.normalized(POINTS, probe, settings.normalize)
    inside = reference.distances(centre, places, plain)[:, 0] <= table[0, rows[-1]]
    lines = np.concatenate([np.linspace(probe[0], POINTS[row], 30) for row in rows])
    clear = ~shot.near(POINTS, 13) & ~shot.near(lines, 6) & ~shot.borders(inside, 3)
    assert 0.01 < inside[clear].mean() < 0.9
    assert (shot.inked() == inside)[clear].all()
    for row in rows:
        colour = shot.classes["ABC".index(LABELS[row])].colour
        assert shot.coloured(colour, 20)[shot.near((POINTS[row] + probe[0]) / 2, 2)].any()


@pytest.mark.parametrize(
    "settings", [Knn(1, feature_weights=(1, 5)), Knn(1, metric="manhattan")], ids=repr
)
def test_voronoi_cells(show, settings):
    _, shot = show(scene_of(POINTS, LABELS, settings, layers=["voronoi"]))
    nearest = reference.distances(POINTS, shot.positions, settings).argmin(axis=1)
    assert shot.traces(shot.inked(), nearest, ~shot.near(POINTS, 14))


def kd_cells(points, places, depth, axis=0):
    """A number for the cell of each place."""
    if not depth or not len(points):
        return np.zeros(len(places), int)
    ordered = points[np.argsort(points[:, axis], kind="stable")]
    middle = (len(points) - 1) // 2
    low, high = (
        kd_cells(part, places, depth - 1, 1 - axis)
        for part in (ordered[:middle], ordered[middle + 1 :])
    )
    return np.where(places[:, axis] > ordered[middle, axis], 2 * high + 1, 2 * low)


@pytest.mark.parametrize(
    ("settings", "depth"), [(Knn(normalize="zscore"), 3), (Svm(), 2), (Knn(metric="cosine"), 2)]
)
def test_kd_partitions(show, settings, depth):
    _, shot = show(
        scene_of(
            POINTS,
            LABELS,
            settings,
            layers=["kd-tree"],
            options=ByType().with_value(KdOptions(depth)),
        )
    )
    placed = reference.unit if getattr(settings, "metric", "") == "cosine" else np.asarray
    cells = kd_cells(placed(POINTS), placed(shot.positions), depth)
    clear = ~shot.near(POINTS, 14) & ~shot.near((0, 0), 30)
    assert shot.traces(shot.inked(), cells, clear)


def test_partitions_wait_for_a_fit_that_can_be_drawn(launch):
    points = np.column_stack([POINTS, POINTS[::-1, 0]])
    scene = scene_of(points, LABELS, Knn(metric="cosine"), layers=["kd-tree"])
    app = launch(scene.with_features(replace(scene.features, use_all=True)))
    app.store.tune("Change the metric", metric="euclidean")
    state, layer = app.canvas.state(), KdPartitions()
    assert state.fit.settings.metric == "cosine"
    lagging = replace(
        app.canvas.picture(), results={layer.name: layer.compute(state, Task(None, print))}
    )
    image = QImage(8, 8, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        FinishedPicture(image.size(), (lagging,)).paint(painter, False)
    assert "cells of unit vectors" in " ".join(lagging.captions())
    app.settle()
    assert "cells of unit vectors" not in captions(app)


def test_the_search_greys_only_cells_without_a_neighbour(show):
    app, _ = show(scene_of(POINTS, LABELS, Knn(2), layers=[], at=(2, 2)))
    app.menu("search-tree")
    shown = app.store.highlights.others[KdHighlight]
    app.store.highlight_other(replace(shown, step=len(shown.walk) - 1))
    app.settle()
    shot = Shot(app)
    between_stripes = shot.coloured(shot.theme.tint(shot.theme.quiet, 0.2), 2)
    grey = binary_closing(between_stripes, iterations=2)
    grey &= ~shot.borders(grey, 2)
    radius = np.sort(np.linalg.norm(POINTS - (2, 2), axis=1))[1]
    assert grey.mean() > 0.2
    assert np.linalg.norm(shot.positions[grey] - (2, 2), axis=1).min() > radius


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_margin_lies_between_minus_one_and_one(show, kernel):
    _, shot = show(scene_of(POINTS, TWO, Svm(3, kernel), layers=["margin"]))
    values = SVC(C=3, kernel=kernel).fit(POINTS, TWO).decision_function(shot.positions)
    inside = np.abs(values) < 1
    on_a_line = shot.borders(inside, 3) | (np.abs(np.abs(values) - 1) < 0.02)
    clear = ~shot.near(POINTS, 13) & ~on_a_line
    assert 0.05 < inside.mean() < 0.95
    assert (shot.inked() == inside)[clear].all()


def test_the_margin_of_the_chosen_pair(show):
    app, _ = show(scene_of(POINTS, LABELS, Svm(30, "rbf", 0.3), layers=["margin"]))
    app.choose("Margin between", ("A", "C"))
    shot, pair = Shot(app), LABELS != "B"
    theirs = SVC(C=30, gamma=0.3).fit(POINTS[pair], LABELS[pair])
    inside = np.abs(theirs.decision_function(shot.positions)) < 1
    box = app.canvas.picture().caption_place(captions(app)).plate  # wherever it finds room
    x, y = shot.mapping.pixels(shot.positions).T
    beside_caption = (abs(x - box.center().x()) > box.width() / 2 + 2) | (
        abs(y - box.center().y()) > box.height() / 2 + 2
    )
    clear = ~shot.near(POINTS, 13) & ~shot.borders(inside, 3) & beside_caption
    assert (shot.inked() == inside)[clear].all()
    assert "between A and C" in captions(app)


def test_support_vectors_are_ringed_and_those_at_the_bound_differently(launch):
    points = np.array([(x, y + 0.2 * x) for x in range(5) for y in range(4)], float)
    labels = np.where(points @ (1, 0.7) > 3.2, "B", "A")
    shot = Shot(launch(scene_of(points, labels, Svm(0.5), layers=["support-vectors"])))
    theirs = SVC(C=0.5, kernel="linear").fit(points, labels)
    bound = np.isclose(np.abs(theirs.dual_coef_[0]), 0.5)

    def ringed(colour):
        ink = shot.positions[shot.coloured(colour, 45)]
        gaps = np.linalg.norm((ink[:, None] - points) / shot.step, axis=2)
        return set(np.flatnonzero(((gaps > 8) & (gaps < 16)).sum(axis=0) > 10))

    assert 0 < bound.sum() < len(bound)
    assert ringed(shot.theme.ink) == set(theirs.support_[~bound])
    assert ringed(shot.theme.accent) == set(theirs.support_[bound])


def test_slack_runs_from_each_violator_to_its_margin_line(show):
    _, shot = show(scene_of(POINTS, TWO, Svm(0.02), layers=["slack"]))
    theirs = SVC(C=0.02, kernel="linear").fit(POINTS, TWO)
    sides, w = np.where(TWO == "B", 1, -1), theirs.coef_[0]
    slacks = np.maximum(0, 1 - sides * theirs.decision_function(POINTS))
    feet = POINTS + (sides * slacks)[:, None] * w / (w @ w)
    way = np.linspace(POINTS, feet, 25).reshape(-1, 2)
    clear = ~shot.near(POINTS, 12)
    assert (shot.inked() & clear).sum() > 50
    assert not (shot.inked() & clear & ~shot.near(way, 4)).any()
    seen = feet[shot.mapping.holds(shot.mapping.pixels(feet))]
    assert len(seen) > 12
    assert all(shot.inked()[shot.near(foot, 2)].any() for foot in seen)


def test_support_vectors_alone_give_the_same_boundary(launch):
    app = launch(scene_of(POINTS, TWO, Svm(10), layers=["support-only"]))
    shot, theirs = Shot(app), SVC(C=10, kernel="linear").fit(POINTS, TWO)
    above_caption = np.arange(len(shot.positions)) > 60 * shot.pixels.shape[1]
    clear = ~shot.near(POINTS[theirs.support_], 14) & above_caption
    assert shot.traces(shot.coloured(shot.theme.accent), theirs.predict(shot.positions), clear)
    solid = shot.coloured(shot.classes[0].colour) | shot.coloured(shot.classes[1].colour)
    assert not (solid & clear).any()
    assert "stays the same" in captions(app)


def test_tree_boxes(show):
    _, shot = show(scene_of(POINTS, TWO, DecisionTree(1), layers=["tree-boxes"]))
    leaves = DecisionTreeClassifier(max_depth=1, random_state=0).fit(POINTS, TWO)
    assert shot.traces(shot.inked(), leaves.apply(shot.positions), ~shot.near(POINTS, 14))


def test_bells_lie_at_one_and_two_deviations(show):
    app, shot = show(scene_of(POINTS, TWO, NaiveBayes("zscore"), layers=["densities"]))
    theirs = GaussianNB().fit(POINTS, TWO)
    for style, mean, variance in zip(shot.classes, theirs.theta_, theirs.var_, strict=True):
        drawn = shot.positions[shot.coloured(style.colour, 10) & ~shot.near(POINTS, 12)]
        deviations = np.linalg.norm((drawn - mean) / np.sqrt(variance), axis=1)
        assert set(deviations.round()) == {1, 2}
        assert np.abs(deviations - deviations.round()).max() < 0.06
    app.menu("layer-samples")
    first = Shot(app).flat
    app.push("Sample again")
    assert (Shot(app).flat != first).any(axis=1).sum() > 2000


def test_resampling_draws_the_boundary_of_each_half_of_a_table(show):
    app, shot = show(scene_of(POINTS, TWO, Knn(1), layers=["resample"]))
    outlines = np.zeros(len(shot.positions), bool)
    for model in half_models(app.store.fit):
        nearest = KDTree(model.vectors).query(shot.positions)[1]
        outlines |= shot.borders(model.codes[nearest])
    clear = ~shot.near(POINTS, 13) & ~captioned(app, shot)
    assert (outlines & clear).sum() > 2000
    assert not (shot.inked() & ~outlines & clear).any()
    assert not (outlines & ~shot.spread(shot.inked(), 2) & clear).any()


def test_test_points_are_hollow_and_their_mistakes_red(launch):
    scene = scene_of(POINTS, LABELS, Knn(1), layers=[])
    held = np.arange(len(POINTS)) >= 11
    app = launch(scene.with_data(replace(scene.data, held_out=held)))
    assert [app.colour_at(point) == "#ffffff" for point in POINTS] == list(held)
    app.menu("layer-mistakes")
    shot = Shot(app)
    red = shot.coloured(shot.theme.alarm, 10)
    wrong = reference.knn_predict(POINTS[~held], LABELS[~held], POINTS, Knn(1)) != LABELS
    assert 0 < wrong.sum() < held.sum()
    assert [red[shot.near(point, 2)].any() for point in POINTS] == list(wrong)
    assert {"test point", "test mistake"} <= set(legend(app))


def test_unlabelled_rows_show_their_predicted_class(launch):
    scene = scene_of(POINTS, LABELS, Knn(1), layers=[])
    labels = np.where(np.arange(len(POINTS)) < 11, scene.data.labels, UNLABELLED)
    app = launch(scene.with_data(replace(scene.data, labels=labels)))
    tints = {s.name: app.store.theme.tint(s.colour, 0.5).name() for s in scene.data.classes}
    expected = reference.knn_predict(POINTS[:11], LABELS[:11], POINTS[11:], Knn(1))
    assert [app.colour_at(point) for point in POINTS[11:]] == [tints[name] for name in expected]
