"""The Geometry tab: what its pixels show, turning it, lessons and exports."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from scipy.spatial.transform import Rotation

from explorer.core.settings import Recipe
from explorer.scene.opening import blank_scene, generated_scene, sample_scene
from explorer.scene.scene import Probe
from explorer.teaching.handouts.pdf import write_handout
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.geometry.camera import Camera
from explorer.ui.canvas.geometry.panel import DIAGRAMS
from explorer.ui.widgets.exportable import chart_painting
from explorer.ui.widgets.pictures import save_picture
from explorer.view.view import View
from tests.driving import LEFT, PLAIN, pixels_of, wait_until
from tests.teaching.test_commands import pages_of
from tests.ui.canvas.drawn import rgb, scene_of, texts_in

CIRCLES = replace(generated_scene(Recipe("circles", 80, 0.1)), geometry="lift")


def large(scene, **entries):
    view = View(
        frozenset({"geometry"}), tab="geometry", walk="geometry", enlarged="geometry-diagram"
    )
    return Step("", "", scene, replace(view, **entries))


def play(app, *steps):
    app.teaching.player.show(Lesson("Lecture", steps), None, 0)
    app.settle()
    return app.control("Geometry")


def words(view, tmp_path):
    save_picture(path := tmp_path / "view.svg", *chart_painting(view, QSize(1400, 500), False))
    assert b"<image" not in path.read_bytes()
    return " ".join(texts_in(path.read_bytes())).replace("\xa0", " ")


def drawn_arrows(view, monkeypatch):
    """In pixels, as complex numbers: the rows' in the order drawn, and last the probe's."""
    found, arrows = [], PlotPainter.arrows

    def noted(plot, origin, tips, pen):
        found.extend((tips - origin) @ (1, -1j))
        arrows(plot, origin, tips, pen)

    with monkeypatch.context() as patch:
        patch.setattr(PlotPainter, "arrows", noted)
        view.grab()
    return np.array(found)


def test_the_camera_is_a_rotation():
    wanted = Rotation.from_euler("ZY", [-35, -25], degrees=True).as_matrix().T
    assert Camera(-35, 25).basis == pytest.approx(wanted[[1, 2, 0]])


@pytest.mark.parametrize("counts", [[(4, 1), (2, 9), (6, 5)], [(115, 10, 2), (1, 7, 9), (3, 0, 8)]])
def test_drawn_angles_and_lengths_are_true_and_shrink_to_one(launch, monkeypatch, counts):
    *rows, probe = counts = np.array(counts, float)
    scene = scene_of(rows, "AB", at=tuple(probe))
    app = launch(scene.with_features(replace(scene.features, use_all=True)))
    assert not app.workspace.inspector.offers("geometry")
    app.menu("geometry-angles")
    lengths = np.linalg.norm(counts, axis=1)
    wanted = np.arccos(counts[:2] @ probe / lengths[:2] / lengths[2])
    order = np.argsort(wanted)
    for shares in (lengths[order] / lengths[2], [1, 1]):
        *arrows, own = drawn_arrows(app.control("Geometry"), monkeypatch)
        relative = sorted(arrows / own, key=lambda arrow: abs(np.angle(arrow)))
        assert np.abs(np.angle(relative)) == pytest.approx(wanted[order])
        assert np.abs(relative) == pytest.approx(shares)
        app.push("Next stage")


def test_the_novels_say_what_is_true_and_hide_the_nearest(app, tmp_path):
    novels = replace(sample_scene("novels"), geometry="arrows")
    view = play(app, large(novels, hidden=frozenset({"prediction"})))
    assert "59.4" not in words(view, tmp_path) + view.text_table().delimited()
    app.press("PgDown")
    assert "d3: 59.4°, cosine 0.5093" in words(view, tmp_path)
    assert "from the side" in words(view, tmp_path)
    app.choose("Vertical axis of the diagram", "affection")
    assert view.diagram.axis_names == ("gossip", "jealous", "affection")


def test_the_clicker_walks_the_lift_in_the_large_view(app, tmp_path):
    choices = {"geometry-turn": 10, "geometry-tilt": 0}
    view = play(app, large(CIRCLES, choices=choices), Step("", "", CIRCLES))
    enlarger, theme = app.window.enlarger, app.store.theme

    def heights(colour):
        picture = pixels_of(enlarger.grab().toImage())[:, : enlarger.width() * 6 // 10]
        return -np.nonzero((picture == rgb(colour)).all(axis=2))[0]

    outer, inner = (style.colour for style in CIRCLES.data.classes)
    assert heights(outer).min() < heights(inner).min()
    app.press("PgDown")
    assert heights(outer).min() > heights(inner).max()
    assert not len(heights(theme.accent))
    app.press("PgDown")
    assert heights(outer).mean() > heights(theme.accent).mean() > heights(inner).mean()
    assert "No mistakes on 80 points" in words(view, tmp_path)
    centre, radius = view.diagram._lift.circle
    cut = view.diagram.cut * view.diagram._radius
    assert np.linalg.norm(cut - centre, axis=2) == pytest.approx(radius, rel=1e-3)

    QTest.mousePress(enlarger, LEFT, PLAIN, QPoint(300, 200))
    QTest.mouseMove(enlarger, QPoint(400, 250))
    QTest.mouseRelease(enlarger, LEFT, PLAIN, QPoint(400, 250))
    QTest.keyClick(enlarger, Qt.Key.Key_Left)
    app.settle()
    kept = app.teaching.player.as_seen(app.teaching.player.step).view
    assert (kept.choices, kept.places) == (
        {"geometry-turn": -25, "geometry-tilt": 20},
        {"geometry": 3},
    )
    for _ in range(3):
        app.press("PgDown")
    assert (app.teaching.player.index, enlarger.isVisible()) == (1, False)


def test_a_hidden_boundary_keeps_the_plane_back_and_a_senseless_angle_is_ignored(app, tmp_path):
    entries = {
        "choices": {"geometry-turn": "left", "geometry-tilt": 1e99},
        "places": {"geometry": 4},
    }
    view = play(app, large(CIRCLES, hidden=frozenset({"regions"}), **entries))
    assert view.camera == Camera()
    assert "Radius" not in words(view, tmp_path)
    app.press("PgDown")
    assert "Radius" in words(view, tmp_path)


def test_a_step_starts_at_its_own_stage_and_moves_gradually(launch):
    app = launch()
    novels = replace(sample_scene("novels"), geometry="angles")
    view = play(app, large(CIRCLES, places={"geometry": 5}), large(novels))
    wait_until(lambda: view.diagram)
    assert view.stage == 4
    app.press("PgDown")
    assert (len(view.diagram.stages), view.stage) == (2, 0)
    seen = []
    view.altered.connect(lambda: seen.append(view.stage))
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_PageDown)  # settling would skip the way
    wait_until(lambda: view.stage == 1)
    assert any(0 < stage < 1 for stage in seen)


def test_a_handout_has_the_last_stage_as_shapes(qtbot, tmp_path):
    path = write_handout(tmp_path / "lift.pdf", Lesson("Lecture", (large(CIRCLES),)))
    assert "Back in 2-D" in pages_of(path)[0]
    assert b"/Subtype /Image" not in path.read_bytes()


def test_awkward_tables_get_a_picture_or_a_reason(app):
    wide = np.random.default_rng(0).normal(size=(3100, 3))
    short = "needs two rows whose length is not 0"
    cases = [
        (blank_scene(), dict.fromkeys(DIAGRAMS, "no rows")),
        (
            scene_of([(0, 0, 0)], "A", at=(0, 0, 0)),
            {"angles": short, "arrows": short, "lift": "two classes"},
        ),
        (
            scene_of([(1, 5, np.nan), (2, 5, np.nan), (3, 5, 1)], "ABA", at=(-1, -5, 0)),
            {"arrows": short},
        ),
        (scene_of([(1e30, 1e-30, 1), (-1e30, 0, 1), (0, 3e-30, 1)], "ABC"), {}),
        (scene_of(wide, wide[:, 0] > 0, layers=()), {}),
        (
            replace(sample_scene("reviews"), probe=Probe(text="zzz")),
            {"angles": "probe has length 0", "lift": "too many terms"},
        ),
    ]
    for scene, refusals in cases:
        app.store.open("Open", scene)
        app.settle()
        for name, kind in DIAGRAMS.items():
            app.menu(f"geometry-{name}")
            view = app.control("Geometry")
            if name in refusals:
                assert view.diagram is None and refusals[name] in view.refusal
            else:
                assert not view.refusal and len(view.diagram.stages) == kind.stages
            for stage in (0.5, kind.stages - 1):
                view.go_to(stage, gradually=False)
                assert np.ptp(pixels_of(view.grab().toImage())) > 100


@pytest.mark.parametrize("kind", ["angles", "arrows"])
def test_long_flat_arrows_fill_the_picture_and_hold_still_on_revealing(app, monkeypatch, kind):
    counts = np.array([(40, 2, 1), (30, 6, 2), (8, 3, 1)])[:, : 2 + (kind == "arrows")]
    scene = scene_of(counts[:2], "AB", at=tuple(counts[2].tolist()))
    scene = replace(scene.with_features(replace(scene.features, use_all=True)), geometry=kind)
    view = play(app, large(scene, hidden=frozenset({"prediction"})))

    def arrows():
        copy = view.redrawn(view.theme)
        copy.resize(900, 650)
        return drawn_arrows(copy, monkeypatch)

    before = arrows()
    assert np.abs(before).max() > 0.6 * 900
    app.press("PgDown")
    assert "cosine" in view.text_table().delimited()
    assert arrows() == pytest.approx(before)
