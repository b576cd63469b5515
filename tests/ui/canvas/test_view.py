"""The canvas as a pyqtgraph view, and the gestures that move it."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from explorer.algorithms.knn.learner import Knn
from explorer.ui.canvas.layers.points import Points
from tests import reference
from tests.driving import PLAIN
from tests.ui.canvas.drawn import LABELS, POINTS, Shot, scene_of, shrink, written

CTRL = Qt.KeyboardModifier.ControlModifier


def scroll(app, pixels, angle, phase=Qt.ScrollPhase.ScrollUpdate, modifier=PLAIN):
    at = QPointF(app.point((0.5, 0.25)))
    event = QWheelEvent(
        at, at, QPoint(*pixels), QPoint(*angle), Qt.MouseButton.NoButton, modifier, phase, False
    )
    QApplication.sendEvent(app.canvas.viewport(), event)
    app.settle()


def span(app):
    x0, x1, _, _ = app.canvas.mapping.bounds
    return x1 - x0


def test_the_regions_are_an_image_item_in_a_view_box_in_data_units(app):
    canvas = app.canvas
    image, box = canvas.images["regions"], canvas.view_box
    assert isinstance(image, pg.ImageItem) and image.getViewBox() is box
    assert np.ravel(box.viewRange()) == pytest.approx(canvas.mapping.bounds)
    theirs = box.mapViewToScene(QPointF(1, 0.5)).toTuple()
    assert theirs == pytest.approx(canvas.mapping.pixels(np.array([1, 0.5])))
    assert image.mapRectToScene(image.boundingRect()).getRect() == pytest.approx(
        canvas.mapping.rect.getRect()
    )


def test_a_flick_of_two_fingers_pans_and_does_not_zoom(app):
    before, start = span(app), app.point((0, 0))
    for _ in range(10):
        scroll(app, (-2, 6), (-40, 120))
    assert span(app) == pytest.approx(before)
    assert app.point((0, 0)) - start == QPoint(-20, 60)


@pytest.mark.parametrize(
    ("pixels", "phase", "modifier"),
    [((0, 0), Qt.ScrollPhase.NoScrollPhase, PLAIN), ((0, 9), Qt.ScrollPhase.ScrollUpdate, CTRL)],
)
def test_the_wheel_and_ctrl_with_two_fingers_zoom_about_the_pointer(app, pixels, phase, modifier):
    before, under = span(app), app.point((0.5, 0.25))
    scroll(app, pixels, (0, 120), phase, modifier)
    assert span(app) == pytest.approx(before / 1.2)
    assert app.point((0.5, 0.25)) == under


def test_a_pinch_zooms(app):
    before, at = span(app), QPointF(app.point((0.5, 0.25)))
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(
        app.canvas.viewport(), QNativeGestureEvent(kind, device, 2, at, at, at, 0.25, QPointF())
    )
    app.settle()
    assert span(app) == pytest.approx(before / 1.25)


@pytest.mark.parametrize(
    ("keys", "factor"), [("Ctrl++", 1.5), ("Ctrl+=", 1.5), ("Ctrl+-", 1 / 1.5)]
)
def test_ctrl_with_plus_equals_or_minus_zooms(app, keys, factor):
    before = span(app)
    app.press(keys)
    assert span(app) == pytest.approx(before / factor)


@pytest.mark.parametrize(
    ("scale", "shift"), [(1e-40, 0), (1e18, 0), (1e90, 0), (1, 1.7e9), (1e-6, 50)]
)
def test_the_regions_are_in_place_at_any_scale(launch, scale, shift):
    points = POINTS * scale + shift
    app = launch(scene_of(points, LABELS, Knn(1), layers=["regions"]))
    shrink(app)
    shot = Shot(app)
    clear = ~shot.near(points, 12)
    expected = reference.knn_predict(points, LABELS, shot.positions[clear], Knn(1))
    assert np.count_nonzero(shot.names()[clear] != expected) == 0


@pytest.mark.qt_log_ignore("QPainter::end: Painter ended with", extend=True)
def test_a_fault_in_a_layer_is_raised_and_does_not_end_the_program(app, monkeypatch):
    def broken(*arguments):
        int("no number")

    with monkeypatch.context() as patch:
        patch.setattr(Points, "paint", broken)
        with pytest.raises(ValueError, match="no number"):
            written(app)
        app.store.set_theme(replace(app.store.theme, scale=1.5))
        with pytest.raises(ValueError, match="no number"):
            app.canvas.viewport().repaint()
    app.settle()
    assert written(app)


def test_a_layer_never_draws_the_explanation_of_another_algorithm(launch):
    app = launch(scene_of(POINTS, LABELS, Knn(3), at=(5, 5)))
    of_knn = app.canvas.state().explanation
    app.menu("centroid")
    state = app.canvas.state()
    assert "centroid-lines" in [layer.name for layer in state.layers]
    lagging = replace(state, explanation=of_knn)
    assert "centroid-lines" not in [layer.name for layer in lagging.layers]
