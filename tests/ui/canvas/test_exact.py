"""The picture at rest against brute force, at every device pixel that no marker covers."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

from explorer.algorithms.bayes.learner import NaiveBayes
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from tests import reference
from tests.driving import PLAIN
from tests.ui.canvas.drawn import (
    LABELS,
    POINTS,
    Shot,
    captions,
    labels_of,
    points_of,
    scene_of,
    shrink,
)


def assert_exact(app, predict=None):
    shot, points = Shot(app), points_of(app)
    clear = ~shot.near(points, 12)
    asked = shot.positions[clear]
    if predict is None:
        expected = reference.knn_predict(points, labels_of(app), asked, app.store.settings)
    else:
        expected = predict(asked)
    assert clear.mean() > 0.7
    assert len(set(expected)) > 1
    assert np.count_nonzero(shot.names()[clear] != expected) == 0


def turn_wheel(app, position, notches):
    at = QPointF(app.point(position))
    turn = QPoint(0, 120 * notches)
    buttons, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(
        app.canvas.viewport(), QWheelEvent(at, at, QPoint(), turn, buttons, PLAIN, phase, False)
    )
    app.settle()


def pointer_leaves(app):
    QApplication.sendEvent(app.canvas, QEvent(QEvent.Type.Leave))
    app.settle()


def test_after_drags_pans_zooms_and_resizes(launch):
    app = launch(scene_of(POINTS, LABELS, Knn(3), layers=["regions", "ties"]))
    assert app.canvas.mapping.ratio == float(os.environ.get("QT_SCALE_FACTOR", 1))
    shrink(app)
    app.drag(POINTS[0], (5, 5), steps=12)
    app.drag(POINTS[1], (2, 8), steps=12)
    pointer_leaves(app)
    assert not np.allclose(points_of(app)[:2], POINTS[:2])
    assert_exact(app)

    app.drag((4, 4), (5, 4.5), Qt.MouseButton.MiddleButton)
    turn_wheel(app, (5, 5), 2)
    app.canvas.setFixedSize(302, 325)
    pointer_leaves(app)
    assert_exact(app)


@pytest.mark.parametrize("ratio", ["1.5", "2"])
def test_on_a_dense_screen(ratio):
    test = f"{__file__}::test_after_drags_pans_zooms_and_resizes"
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", test],
        env=os.environ | {"QT_SCALE_FACTOR": ratio},
        capture_output=True,
        text=True,
        check=False,
        timeout=120,
    )
    assert run.returncode == 0, run.stdout


@pytest.mark.parametrize(
    ("settings", "model_view"),
    [
        (Knn(4, "distance", "manhattan", normalize="minmax"), False),
        (Knn(2, metric="chebyshev", feature_weights=(1, 4), normalize="zscore"), True),
        (Knn(1, metric="cosine"), False),
    ],
)
def test_knn(launch, settings, model_view):
    app = launch(scene_of(POINTS, LABELS, settings, layers=["regions"], model_view=model_view))
    shrink(app)
    assert_exact(app)


@pytest.mark.parametrize(
    ("settings", "theirs"),
    [(Svm(10, "rbf"), SVC(tol=1e-8, C=10)), (NaiveBayes(), GaussianNB())],
)
def test_other_models_in_the_dark(launch, settings, theirs):
    app = launch(scene_of(POINTS, LABELS, settings, layers=["regions"]))
    app.menu("theme-dark")
    shrink(app)
    assert_exact(app, theirs.fit(POINTS, LABELS).predict)
    app.menu("theme-light")


def test_a_million_times_closer_the_boundary_is_where_it_should_be(launch):
    gaps = np.linalg.norm(POINTS[:, None] - POINTS, axis=2) + 99 * (LABELS[:, None] == LABELS)
    middle = POINTS[list(np.unravel_index(gaps.argmin(), gaps.shape))].mean(axis=0)
    x, y = middle
    view = (x - 5, x + 5, y - 5, y + 5)
    app = launch(scene_of(POINTS, LABELS, Knn(1), layers=["regions"], view=view))
    shrink(app)
    for _ in range(35):
        app.press("+")
    assert app.scene.view[1] - app.scene.view[0] < 1e-5
    assert_exact(app)


def test_tied_votes_are_hatched_and_nothing_else(launch):
    app = launch(scene_of(POINTS, LABELS, Knn(2), layers=["regions", "ties"]))
    shrink(app)
    shot = Shot(app)
    tied = reference.knn_verdicts(POINTS, LABELS, shot.positions, Knn(2))[1]
    hatched = np.any([shot.coloured(shot.theme.tint(s.colour, 0.6)) for s in shot.classes], axis=0)
    clear = ~shot.near(POINTS, 12)
    assert not (hatched & ~tied & clear).any()
    assert hatched[tied & clear].mean() == pytest.approx(1 / 7, abs=0.03)


def test_a_slice_goes_through_the_pinned_probe(launch):
    points = np.column_stack([POINTS, np.random.default_rng(0).uniform(1, 9, len(POINTS))])
    scene = scene_of(points, LABELS, Knn(1), layers=["regions"], at=(5, 5, 2))
    app = launch(scene.with_features(replace(scene.features, use_all=True)))
    shrink(app)
    for hidden in (2, np.median(points[:, 2])):
        shot = Shot(app)
        asked = np.column_stack([shot.positions, np.full(len(shot.positions), hidden)])
        tinted = shot.names() != ""
        tinted &= ~shot.near(POINTS, 12)
        assert tinted.mean() > 0.5
        expected = reference.knn_predict(points, LABELS, asked[tinted], Knn(1))
        assert (shot.names()[tinted] == expected).all()
        assert f" = {hidden:.4g}." in captions(app)
        app.press("Esc")


def test_side_by_side_veils_exactly_where_the_models_differ(launch):
    models = (Knn(1), Knn(7))
    app = launch(scene_of(POINTS, LABELS, *models, layers=["disagreement"]))
    shrink(app)
    app.drag((4, 4), (5, 4.5), Qt.MouseButton.MiddleButton)
    pointer_leaves(app)
    left, right = (Shot(app, canvas) for canvas in app.workspace.area.canvases)
    assert left.mapping.bounds == right.mapping.bounds
    first, second = (reference.knn_predict(POINTS, LABELS, left.positions, m) for m in models)
    clear = ~left.near(POINTS, 12)
    assert (first != second).any()
    for shot in (left, right):
        assert (shot.inked() == (first != second))[clear].all()
