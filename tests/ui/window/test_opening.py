import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.scene.opening import blank_scene
from explorer.ui.panels.data.import_dialog import ImportDialog
from tests.driving import LEFT, PLAIN

FRUIT = ["<=50K", "<=50K", "<b>x", "<b>x", "=1+1", "=1+1"]


def test_it_opens_on_a_sample_with_regions_and_scores(app):
    assert app.window.windowTitle() == "Moons – Boundary Explorer"
    assert app.colour_at((-1, 1.8)) != app.colour_at((2, -1.3))
    assert app.window.status.summary.text().startswith(
        "200 points · accuracy: training 91% · cross-val"
    )
    assert app.canvas.width() >= app.window.width() / 2


def test_a_file_opens_from_the_menu_and_is_remembered(launch, replies, table):
    app = launch()
    replies(table)
    app.press("Ctrl+O")
    assert app.scene.data.class_names().tolist() == FRUIT
    later = launch()
    later.window.menus.recent.aboutToShow.emit()
    (entry,) = later.window.menus.recent.actions()
    assert entry.text() == "fruit.csv"
    entry.trigger()
    later.settle()
    assert later.scene.data.class_names().tolist() == FRUIT


def test_a_dropped_file_opens(app, table):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(table))])
    rest = (Qt.DropAction.CopyAction, content, LEFT, PLAIN)
    try:
        entering = QDragEnterEvent(QPointF(600, 300), *rest)
    except TypeError:  # older versions of Qt take whole pixels, which newer ones deprecate
        entering = QDragEnterEvent(QPointF(600, 300).toPoint(), *rest)
    QApplication.sendEvent(app.window, entering)
    QApplication.sendEvent(app.window, QDropEvent(QPointF(600, 300), *rest))
    app.settle()
    assert app.scene.data.class_names().tolist() == FRUIT


def test_a_pasted_table_opens_as_unsaved_work(app, table):
    QApplication.clipboard().setText(table.read_text().replace(",", "\t"))
    app.press("Ctrl+V")
    assert app.scene.data.column("height").values.tolist() == [2, 1, 6, 5, 1, 2]
    assert app.store.history.unsaved


def test_an_empty_clipboard_is_explained(app):
    QApplication.clipboard().setText(" ")
    app.press("Ctrl+V")
    assert "no table" in app.banner


def test_a_bad_file_is_explained_and_the_work_stays(app, tmp_path, message):
    app.click((0, 1.8))
    before = app.scene
    for name, content, cause in [("a.csv", "", "empty"), ("b.json", "{", "damaged")]:
        (tmp_path / name).write_text(content)
        app.window.opener.open_path(tmp_path / name)
        app.settle()
        assert cause in message(app)
    assert app.scene is before


def test_only_an_ambiguous_file_brings_up_the_import_dialog(app, tmp_path, table):
    app.window.opener.open_path(table)
    app.settle()
    assert not app.window.findChildren(ImportDialog)
    ambiguous = tmp_path / "prices.csv"
    ambiguous.write_text("a;b;kind\n1,250;2,500;x\n3,750;1,125;y\n2,375;4,000;x\n1,625;3,875;y\n")
    app.window.opener.open_path(ambiguous)
    app.settle()
    (dialog,) = app.window.findChildren(ImportDialog)
    app.choose("Decimal mark", ",", within=dialog)
    dialog.accept()
    app.settle()
    assert app.scene.data.column("a").values.tolist() == [1.25, 3.75, 2.375, 1.625]


def test_text_in_no_known_encoding_brings_up_the_import_dialog(app, tmp_path):
    (tmp_path / "pets.csv").write_bytes("x,y,class\n1.5,2,ねこ、\n".encode("shift_jis"))
    app.window.opener.open_path(tmp_path / "pets.csv")
    app.settle()
    (dialog,) = app.window.findChildren(ImportDialog)
    app.choose("Encoding", "cp932", within=dialog)
    dialog.accept()
    app.settle()
    assert app.scene.data.class_names().tolist() == ["ねこ、"]


def test_a_file_given_at_launch_is_no_undo_step(launch, table):
    app = launch(blank_scene())
    app.window.opener.start_with(table, None, None)
    app.settle()
    assert len(app.scene.data) == 6
    assert app.store.history.undo_label is None


def test_a_bad_file_at_launch_leaves_the_sample(launch, tmp_path, message):
    app = launch(blank_scene())
    app.window.opener.start_with(tmp_path / "gone.csv", None, None)
    app.settle()
    assert "gone.csv" in message(app)
    assert app.scene.data.name == "Moons"


def test_a_second_file_becomes_the_test_set(app, replies, table, tmp_path):
    app.window.opener.open_path(table)
    app.settle()
    other = tmp_path / "more.csv"
    other.write_text("width,height,kind\n1,1,<=50K\n6,6,<b>x\n")
    replies(other)
    app.menu("test-file")
    assert app.scene.data.held_out.tolist() == [False] * 6 + [True] * 2


def test_a_long_load_shows_progress_and_can_be_cancelled(launch, qtbot, table, monkeypatch):
    def endless(path, options, progress):
        while True:
            progress(0.4)

    app = launch()
    monkeypatch.setattr("explorer.tables.reading.read_table", endless)
    app.window.opener.open_path(table)
    status = app.window.status
    qtbot.waitUntil(status.cancel.isVisible, timeout=30_000)
    assert (status.work.text(), status.progress.value()) == ("Reading…", 40)
    app.push("Cancel")
    assert app.scene.data.name == "Moons"
    assert status.currentMessage() == "Reading was cancelled."


@pytest.fixture
def reading(launch, table, monkeypatch):
    """A window whose file, given at launch, never finishes being read."""

    def endless(path, options, progress):
        while True:
            progress(0.4)

    app = launch(blank_scene())
    monkeypatch.setattr("explorer.tables.reading.read_table", endless)
    app.window.opener.start_with(table, None, None)
    return app


def test_the_canvas_takes_no_clicks_while_the_file_at_launch_is_read(reading, qtbot):
    area, status = reading.workspace.area, reading.window.status
    assert area.childAt(area.rect().center()).text() == "Reading your file…"
    QTest.mouseClick(reading.canvas.viewport(), LEFT)
    assert len(reading.scene.data) == 0
    reading.window.menus.actions["zoom-in"].trigger()
    qtbot.waitUntil(status.cancel.isVisible, timeout=30_000)
    reading.push("Cancel")
    assert area.childAt(area.rect().center()) is reading.canvas.viewport()
    reading.click((0, 1.8))
    assert (reading.scene.data.name, len(reading.scene.data)) == ("Moons", 201)


def test_a_new_canvas_ends_the_reading_of_a_file(reading, qtbot):
    reading.window.menus.actions["new"].trigger()
    qtbot.waitUntil(lambda: reading.store.workers.idle, timeout=30_000)
    reading.click((5, 5))
    assert len(reading.scene.data) == 1


def test_a_table_opens_on_its_most_telling_pair_and_says_so_first(app):
    random = np.random.default_rng(0)
    rows = (random.normal(size=(40, 4)) + np.arange(40)[:, None] % 2 * [0, 3, 0, 3]).round(2)
    lines = [",".join([*map(str, row), "AB"[place % 2]]) for place, row in enumerate(rows)]
    lines[0] = lines[0].replace(f",{rows[0, 1]},", ",,")
    QApplication.clipboard().setText("\n".join(["age,height,pulse,weight,class", *lines]))
    app.press("Ctrl+V")
    assert app.scene.features.inputs == ("height", "weight")
    line = app.workspace.area.banner.line
    assert "chose height and weight" in line.label.text() and line.next.text() == "1 of 2"
    line.next.click()
    app.settle()
    assert "Missing values" in line.label.text()
    app.store.tune("k", k=500)
    app.settle()
    assert "k = 500 is above" in line.label.text() and line.next.text().startswith("1 of")
    app.push("Dismiss", line)
    assert "k = 500" not in app.banner
    app.menu("flip")
    app.menu("hold-out")
    assert app.scene.features.inputs == ("height", "weight")
