"""The mouse tools and the keyboard."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.scene.opening import blank_scene, sample_scene
from tests.driving import LEFT, PLAIN, RIGHT, wait_until
from tests.ui.canvas.drawn import LABELS, POINTS, Shot, captions, labels_of, points_of, scene_of

SHIFT = Qt.KeyboardModifier.ShiftModifier
ROW = [(x, 5) for x in range(1, 10)]
VIEW = (0, 10, 0, 10)
PIXEL = 0.03


@pytest.fixture
def row(launch):
    """Nine points in a line, with the canvas taking the keys."""
    app = launch(scene_of(ROW, "AAAABBBBB", Knn(1), view=VIEW))
    app.canvas.setFocus()
    return app


def assert_one_undo_step(app, before):
    assert app.scene != before
    app.press("Ctrl+Z")
    assert app.scene == before
    assert app.store.history.undo_label is None


def test_clicks_on_an_empty_canvas_add_each_class(launch):
    app = launch(blank_scene())
    app.click((2, 3))
    assert "add a point of another class" in captions(app)
    app.click((7, 6), RIGHT)
    app.press("2")
    app.click((8, 2))
    assert points_of(app) == pytest.approx(np.array([(2, 3), (7, 6), (8, 2)]), abs=PIXEL)
    assert list(labels_of(app)) == ["A", "B", "B"]
    assert app.colour_at((2, 3)) == app.scene.data.classes[0].colour.lower()


def test_a_drag_moves_a_point(row):
    before = row.scene
    row.drag((3, 5), (3, 8))
    assert points_of(row)[2] == pytest.approx((3, 8), abs=PIXEL)
    assert len(row.scene.data) == 9
    assert_one_undo_step(row, before)


def test_a_point_cannot_be_dragged_out_of_sight(row):
    row.drag((3, 5), (3, 14))
    assert points_of(row)[2, 1] == pytest.approx(row.canvas.mapping.bounds[3], abs=PIXEL)


def test_a_drag_on_nothing_pans_without_a_refit_or_an_undo_step(row):
    fit = row.store.fit
    row.drag((3, 2), (4, 3))
    assert row.scene.view == pytest.approx((-1, 9, -1, 9), abs=PIXEL)
    assert row.store.fit is fit
    assert row.store.history.undo_label is None


def test_spray(row):
    before = row.scene
    row.press("S")
    row.drag((2, 9.9), (8, 9.9), RIGHT)
    added = points_of(row)[9:]
    assert len(added) > 15
    assert set(labels_of(row)[9:]) == {"B"}
    assert 8.5 < added[:, 1].min() < added[:, 1].max() <= 10
    assert_one_undo_step(row, before)


def test_a_quick_eraser_misses_nothing(row):
    before = row.scene
    row.press("E")
    row.drag((2, 5), (6, 5), steps=1)
    assert list(points_of(row)[:, 0]) == [1, 7, 8, 9]
    assert_one_undo_step(row, before)


def test_the_eraser_spares_points_beyond_the_edge(launch):
    app = launch(scene_of([(5, 9.9), (5, 10.1), (1, 1)], "ABA", view=VIEW))
    app.menu("tool-erase")
    app.drag((5, 9), (5, 10.3))
    assert list(points_of(app)[:, 1]) == [10.1, 1]


def test_relabel(row):
    before = row.scene
    row.press("R")
    row.drag((4, 5), (7, 5))
    assert "".join(labels_of(row)) == "AAAAAAABB"
    assert_one_undo_step(row, before)


def test_a_box_selects_and_the_selection_moves_and_goes(row):
    row.press("M")
    row.drag((1.5, 4), (3.5, 6))
    row.click((8, 5), modifier=SHIFT)
    assert list(row.store.selected_rows()) == [1, 2, 7]
    shot = Shot(row)
    boxed = shot.coloured(shot.theme.accent, 20)
    assert [x for x, y in ROW if boxed[shot.near((x, y), 14)].any()] == [2, 3, 8]
    before = row.scene
    row.drag((2, 5), (2, 7))
    assert points_of(row)[:, 1] == pytest.approx([5, 7, 7, 5, 5, 5, 5, 7, 5], abs=PIXEL)
    assert_one_undo_step(row, before)
    row.press("Del")
    assert list(points_of(row)[:, 0]) == [1, 4, 5, 6, 7, 9]


def test_the_probe_is_pinned_dragged_and_let_go(row):
    before = row.scene
    row.press("P")
    row.drag((2, 2), (8, 3))
    row.hover((1, 9))
    assert row.store.explanation.position == pytest.approx((8, 3), abs=PIXEL)
    assert row.colour_at((8, 3)) == row.scene.data.classes[1].colour.lower()
    assert_one_undo_step(row, before)
    row.click((2, 2))
    row.click((6, 6), RIGHT)
    assert row.scene.probe is None


def test_keys_alone_place_a_point_and_the_probe(row):
    step = 10 * np.abs(row.canvas.mapping.per_pixel)
    for keys in ("Up", "Up", "Right", "Return", "Down", "Down", "Down", "Down", "Space"):
        row.press(keys)
    assert points_of(row)[9] == pytest.approx(5 + step * (1, 2), abs=0.005)
    assert row.store.explanation.position == pytest.approx(5 + step * (1, -2), abs=0.005)
    assert row.scene.probe is not None


def test_the_probe_stays_with_the_pointer_when_keys_zoom(row):
    row.hover((8, 8))
    row.press("+")
    assert row.store.explanation.position == pytest.approx((7, 7), abs=PIXEL)


def test_undo_waits_for_the_end_of_a_stroke(row):
    row.click((5, 8))
    QTest.mousePress(row.canvas.viewport(), LEFT, PLAIN, row.point((5, 8)))
    QTest.mouseMove(row.canvas.viewport(), row.point((6, 8)))
    row.press("Ctrl+Z")
    QTest.mouseMove(row.canvas.viewport(), row.point((7, 8)))
    QTest.mouseRelease(row.canvas.viewport(), LEFT, PLAIN, row.point((7, 8)))
    assert points_of(row)[9] == pytest.approx((7, 8), abs=PIXEL)


def test_passing_over_the_canvas_does_not_interrupt_typing(row):
    field = QPlainTextEdit(row.window)
    field.show()
    field.setFocus()
    row.hover((4, 4))
    assert QApplication.focusWidget() is field


def test_a_guessed_line_shows_its_mistakes_and_margin(launch):
    app = launch(scene_of(ROW, "AAAABBBBB", Svm(), layers=[], view=VIEW))
    before = app.scene
    app.menu("tool-guess")
    app.drag((6.5, 1), (6.5, 9))
    shot = Shot(app)
    red = shot.coloured(shot.theme.alarm, 10)
    assert [x for x, y in ROW if red[shot.near((x, y), 3)].any()] == [5, 6]
    assert "2 mistakes" in captions(app)
    assert app.colour_at((6.2, 7)) != app.colour_at((5.8, 7)) == "#ffffff"
    assert_one_undo_step(app, before)


def test_a_guessed_line_is_not_laid_over_points_that_have_slid(launch):
    settings = Svm(normalize="length")
    app = launch(scene_of(ROW, "AAAABBBBB", settings, guess=(0, 0, 1, 1), model_view=True))
    assert "Your line is in data units" in captions(app)


def test_a_projection_allows_relabelling_but_not_placing(launch):
    scene = sample_scene("iris")
    app = launch(scene.with_features(replace(scene.features, projection=True)))
    assert "A projection" in app.banner
    app.click((-1, -2.5))
    assert len(app.scene.data) == 150
    assert "relabelled or deleted, not placed" in app.banner
    app.menu("tool-relabel")
    app.click(app.store.positions[149])
    assert app.scene.data.labels[149] == 0


def test_the_model_view_makes_the_ball_round_and_can_be_edited(launch):
    points = POINTS * (1, 1000)
    settings = Knn(normalize="minmax", feature_weights=(1, 4))
    app = launch(scene_of(points, LABELS, settings, layers=["neighbours"]))
    seen = []
    app.canvas.painted.connect(lambda: seen.append(app.canvas.mapping.arrived))
    app.menu("model-view")
    wait_until(lambda: app.canvas.mapping.arrived >= 1)
    app.hover((5, 5000))
    assert seen == sorted(seen)
    assert seen[-1] == 1
    shot = Shot(app)
    ball = shot.coloured(shot.theme.tint(shot.theme.ink, 0.06), 1)
    ball &= ~shot.borders(ball, 1)
    width, height = np.ptp(shot.positions[ball], axis=0) / shot.step
    assert width == pytest.approx(height, abs=4)
    low, high = points.min(axis=0), points.max(axis=0)
    assert shot.mapping.units.reading(np.array([low, high])) == pytest.approx(
        np.array([(0, 0), (1, 2)])
    )
    app.drag(points[3], (5, 5000))
    assert points_of(app)[3] == pytest.approx((5, 5000), rel=0.01)


def test_length_normalization_slides_the_points_onto_the_unit_circle(launch):
    points = [(3, 4), (-8, 6), (0, -2), (0, 0)]
    app = launch(scene_of(points, "ABAB", Knn(1, normalize="length"), layers=[]))
    app.menu("model-view")
    first, second = (style.colour.lower() for style in app.scene.data.classes)
    point_pixels = [(0.6, 0.8), (-0.8, 0.6), (0, -1), (0, 0)]
    assert [app.colour_at(spot) for spot in point_pixels] == [first, second, first, second]
    app.click((0.5, -0.2))
    assert len(app.scene.data) == 4
    assert "cannot be undone" in app.banner


def test_an_edit_in_one_half_shows_in_the_other(launch):
    app = launch(scene_of(ROW, "AAAABBBBB", Knn(1), Svm(), layers=[], view=VIEW))
    left, right = app.workspace.area.canvases
    QTest.mouseClick(right.viewport(), LEFT, PLAIN, app.point((5, 8)))
    app.settle()
    assert app.store.view.side == 1
    shot = Shot(app, left)
    assert shot.coloured(shot.classes[0].colour)[shot.near((5, 8), 5)].any()
