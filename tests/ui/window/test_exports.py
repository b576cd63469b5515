import subprocess
import sys
import threading
import time
from dataclasses import replace
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication

from explorer.algorithms.knn.kdtree.steps import search_steps
from explorer.core.settings import Recipe
from explorer.scene.edits.classes import rename_class
from explorer.scene.opening import generated_scene
from explorer.tables.reading import read_table
from explorer.ui.canvas.offscreen.animation import ANIMATIONS
from tests.driving import pixels_of
from tests.ui.window.conftest import picture_options


@pytest.fixture
def small(launch):
    return launch(generated_scene(Recipe(size=20)))


def test_exported_points_read_back_and_hold_no_formula(app, replies, table, tmp_path):
    app.window.opener.open_path(table)
    app.store.tune("k", k=1)
    app.settle()
    replies(tmp_path / "out")
    app.menu("export-predictions")
    text = (tmp_path / "out.csv").read_text("utf-8-sig")
    assert ",=1+1" not in text
    assert text.splitlines()[-1].count("'=1+1") == 2
    back = read_table(tmp_path / "out.csv").data
    assert back.class_names().tolist() == app.scene.data.class_names().tolist()
    assert back.column("width").values.tolist() == [1, 2, 5, 6, 9, 9]


def test_the_png_and_the_clipboard_hold_the_same_picture(app, replies, tmp_path):
    replies(picture_options(), tmp_path / "out")
    app.menu("export-picture")
    app.canvas.setFocus()
    app.menu("copy")
    with Image.open(tmp_path / "out.png") as image:
        saved = np.asarray(image.convert("RGB"))
    assert saved.shape[0] == 1080
    assert (pixels_of(QApplication.clipboard().image()) == saved).all()
    colours = {"#{:02x}{:02x}{:02x}".format(*pixel) for pixel in saved[::20, ::20].reshape(-1, 3)}
    assert {app.colour_at((-1, 1.8)), app.colour_at((2, -1.3))} <= colours


def test_the_svg_names_classes_and_axes_literally(app, replies, table, tmp_path):
    app.window.opener.open_path(table)
    app.settle()
    for suffix in (".svg", ".pdf"):
        replies(picture_options(suffix), tmp_path / "out")
        app.menu("export-picture")
    texts = {text.strip() for text in ElementTree.parse(tmp_path / "out.svg").getroot().itertext()}
    assert {"<=50K", "<b>x", "=1+1", "width", "height"} <= texts
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")


def test_an_unknown_kind_of_picture_is_explained(app, replies, tmp_path, message):
    replies(picture_options(), tmp_path / "out.bmp")
    app.menu("export-picture")
    assert ".png, .svg or .pdf" in message(app)


def test_a_sweep_becomes_a_gif_with_a_frame_per_k(small, replies, tmp_path):
    replies(tmp_path / "sweep")
    small.menu("export-sweep")
    with Image.open(tmp_path / "sweep.gif") as gif:
        assert gif.n_frames == 16  # the training rows of a fold


def test_a_search_becomes_a_gif_with_a_frame_per_step(small, replies, tmp_path):
    small.menu("search-tree")
    replies(tmp_path / "search")
    small.menu("export-search")
    with Image.open(tmp_path / "search.gif") as gif:
        assert gif.n_frames == len(search_steps(small.store.fit, small.scene.probe))


def test_a_search_needs_a_probe_before_it_asks_for_a_file(small):
    small.menu("export-search")
    assert "Pin the probe" in small.banner


def test_the_copied_script_prints_the_score_on_show(app, tmp_path, monkeypatch):
    app.menu("copy-script")
    (tmp_path / "copied.py").write_text(QApplication.clipboard().text(), "utf-8")
    monkeypatch.setenv("MPLBACKEND", "agg")
    run = subprocess.run(
        [sys.executable, "copied.py"], cwd=tmp_path, capture_output=True, check=True, timeout=120
    )
    assert float(run.stdout.split()[-1]) == pytest.approx(app.store.score.cv_score)


@pytest.mark.parametrize("answer", ["Finish, then quit", "Quit now", "Cancel"])
def test_closing_asks_about_an_unfinished_export(
    launch, replies, qtbot, tmp_path, monkeypatch, answer
):
    app, go_on, path = launch(), threading.Event(), tmp_path / "out.csv"

    def slow(scene, earlier, progress):
        while not go_on.wait(0.01):
            progress(0.5)
        return earlier

    monkeypatch.setattr("explorer.ui.window.exporting.exports.fit_scene", slow)
    replies(path, answer)
    app.window.exporter.points(predictions=True)
    assert app.window.close() == (answer == "Quit now")
    if answer != "Quit now":
        go_on.set()
        qtbot.waitUntil(lambda: "Wrote" in app.window.status.currentMessage(), timeout=30_000)
        assert len(read_table(path).data) == 200
    assert app.window.isVisible() == (answer == "Cancel")


def test_frames_do_not_queue_up_and_freeze_the_window(launch, replies, tmp_path, monkeypatch):
    app, made, made_when_painted = launch(), [], []

    def paint(painter, vector):
        time.sleep(0.02)  # a worker that does not wait makes all the other frames meanwhile
        made_when_painted.append(len(made))

    def frames(*given):
        for _ in range(4):
            made.append(SimpleNamespace(paint=paint, size=QSize(8, 8)))
            yield made[-1]

    replies(tmp_path / "sweep")
    app.window.exporter.gif(replace(ANIMATIONS[0], frames=frames))
    app.settle()
    assert made_when_painted == [1, 2, 3, 4]


def test_a_write_that_cannot_be_stopped_offers_no_cancel(
    launch, replies, qtbot, tmp_path, monkeypatch
):
    app, go_on = launch(), threading.Event()
    monkeypatch.setattr("explorer.tables.writing.write_csv", lambda *given: go_on.wait(30))
    replies(tmp_path / "out")
    app.window.exporter.points(predictions=True)
    status = app.window.status
    qtbot.waitUntil(lambda: status.work.text() == "Writing the points…", timeout=30_000)
    assert not status.cancel.isVisible()
    go_on.set()


def test_size_and_theme_are_chosen_at_export(small, replies, tmp_path):
    replies(picture_options(size=(640, 500), dark=True), tmp_path / "dark")
    small.menu("export-picture")
    with Image.open(tmp_path / "dark.png") as image:
        assert image.size == (640, 500)
        assert image.convert("RGB").getpixel((1, 1)) == (0x1B, 0x1E, 0x23)
    assert not small.store.theme.dark


def test_a_control_character_leaves_the_svg_well_formed(small, replies, tmp_path):
    small.store.edit("Rename", lambda scene: rename_class(scene, 0, "bell\x07\uffffed"))
    replies(picture_options(".svg"), tmp_path / "out")
    small.menu("export-picture")
    assert "belled" in "".join(ElementTree.parse(tmp_path / "out.svg").getroot().itertext())
