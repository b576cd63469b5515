import threading

import numpy as np
import pytest

from explorer.scene.storage.data import encode_data
from explorer.scene.storage.file import encode_choices, load_scene, save_scene
from explorer.ui.window.files import saving


def test_a_saved_scene_comes_back_whole(launch, replies, tmp_path):
    app = launch()
    app.click((0, 1.8))
    app.press("]")
    app.menu("layer-kd-tree")
    app.menu("zoom-in")
    assert app.window.windowTitle().startswith("•")
    replies(tmp_path / "mine")
    app.press("Ctrl+S")
    assert app.window.windowTitle() == "mine.scene.json – Boundary Explorer"
    app.store.set_hover(None)
    app.settle()
    picture, other = app.screenshot(), launch("iris")
    other.window.opener.open_path(tmp_path / "mine.scene.json")
    other.settle()
    assert encode_choices(other.scene) == encode_choices(app.scene)
    assert encode_data(other.scene.data) == encode_data(app.scene.data)
    assert (other.screenshot() == picture).all()


def test_saving_again_asks_for_no_file(app, replies, tmp_path):
    replies(tmp_path / "mine.json")
    app.menu("save")
    app.click((0, 1.8))
    app.menu("save")
    assert len(load_scene(tmp_path / "mine.json").data) == 201


def test_a_failed_write_keeps_the_old_file_and_the_work(
    app, replies, tmp_path, message, monkeypatch
):
    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    replies(tmp_path / "mine.json")
    app.menu("save")
    app.click((0, 1.8))
    monkeypatch.setattr("os.fsync", full_disk)
    app.menu("save")
    assert "No space left" in message(app)
    assert len(load_scene(tmp_path / "mine.json").data) == 200
    assert app.store.history.unsaved


@pytest.mark.parametrize("entry", ["new", "sample-iris", "generate-xor", "quit"])
def test_unsaved_work_is_not_let_go_without_asking(app, replies, entry):
    app.click((0, 1.8))
    replies("Cancel")
    app.menu(entry)
    assert replies.asked == ["Save your changes to Moons?"]
    assert len(app.scene.data) == 201
    assert app.window.isVisible()


def test_the_question_can_save_first(app, replies, tmp_path):
    app.click((0, 1.8))
    replies("Save", "Cancel")  # the file dialog is cancelled, and with it the closing
    assert not app.window.close()
    replies("Save", tmp_path / "mine.json")
    assert app.window.close()
    assert len(load_scene(tmp_path / "mine.json").data) == 201


def test_trying_settings_on_a_sample_is_nothing_to_save(app):
    app.press("]")
    app.menu("sample-iris")
    assert (app.scene.data.name, app.scene.models[0].k) == ("Iris", 6)


def test_the_layout_and_theme_are_remembered(launch):
    app = launch()
    for entry in ("table", "tabs", "theme-dark"):
        app.menu(entry)
    app.window.close()
    later = launch()
    assert later.workspace.table.isVisible()
    assert not later.workspace.inspector.isVisible()
    assert later.store.theme.dark


@pytest.mark.parametrize(("answer", "points"), [("Save", 201), ("Don't save", 200)])
def test_reopening_the_open_scene_shows_what_the_file_holds(app, replies, tmp_path, answer, points):
    path = tmp_path / "mine.json"
    replies(path, answer)
    app.menu("save")
    app.click((0, 1.8))
    app.window.opener.open_path(path)
    app.settle()
    assert len(app.scene.data) == len(load_scene(path).data) == points
    assert not app.store.history.unsaved


def test_an_edit_made_while_a_large_scene_is_written_is_still_unsaved(
    launch, replies, tmp_path, monkeypatch
):
    app, path, release = launch(), tmp_path / "large.json", threading.Event()
    monkeypatch.setattr(saving, "is_large", lambda data: True)
    monkeypatch.setattr(saving, "save_scene", lambda *all: (release.wait(60), save_scene(*all)))
    app.click((0.5, 1.4))
    count = len(app.scene.data)
    replies(path)
    app.window.menus.actions["save-as"].trigger()
    app.store.select(np.array([0]))
    app.window.menus.refresh()
    app.window.menus.actions["delete"].trigger()
    release.set()
    app.settle()
    assert len(load_scene(path).data) == count == len(app.scene.data) + 1
    assert app.store.history.unsaved and app.store.history.path == path
