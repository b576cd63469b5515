"""Nothing that the window writes replaces a file that is open in it, and autosave persists."""

import errno
import shutil

import numpy as np
import pytest

from explorer.scene.opening import sample_scene, table_scene
from explorer.scene.storage.file import load_scene
from explorer.tables.arrays import from_arrays
from explorer.ui.window.files.autosave import Autosave
from tests.driving import wait_until


@pytest.fixture
def refuses(app, replies, message):
    def refuses(entry, path, what):
        before = path.read_bytes()
        replies(path)
        app.menu(entry)
        assert f"{path.name} is {what}" in message(app)
        assert path.read_bytes() == before

    return refuses


def test_the_table_and_its_test_file_are_kept(app, replies, refuses, table):
    other = shutil.copy(table, table.with_name("other.csv"))
    app.window.opener.open_path(table)
    app.settle()
    replies(other)
    app.menu("test-file")
    for path in (table, other):
        refuses("export-points", path, "a table that is open")
        refuses("save", path, "a table that is open")
    app.menu("lesson-1")
    refuses("export-points", table, "a table that is open")


def test_a_table_that_is_no_longer_open_can_be_replaced(app, replies, table):
    app.window.opener.open_path(table)
    app.window.opener.open_sample("iris")
    app.settle()
    replies(table)
    app.menu("export-points")
    assert "setosa" in table.read_text()


def test_only_the_scene_is_saved_onto_its_own_file(app, replies, refuses, tmp_path):
    path = tmp_path / "mine.scene.json"
    replies(path)
    app.menu("save")
    refuses("export-points", path, "the scene that is open")
    app.click((0, 1.8))
    replies(path)
    app.menu("save-as")
    assert len(load_scene(path).data) == 201


def test_autosave_tries_again_with_no_further_edit(launch, tmp_path, monkeypatch):
    monkeypatch.setattr("explorer.ui.window.files.recovery._RETRY_MILLISECONDS", 10)
    app = launch()
    (blocker := tmp_path / "home" / "autosave").write_text("in the way")
    app.click((0, 1.8))
    wait_until(lambda: "cannot be autosaved" in app.banner)
    blocker.unlink()
    wait_until(lambda: any(blocker.glob("*/scene.json")))
    assert len(load_scene(next(blocker.glob("*/scene.json"))).data) == 201


def test_tries_on_a_full_disk_leave_no_litter_and_keep_the_recovered_copy(tmp_path, monkeypatch):
    def full(file, array):
        raise OSError(errno.ENOSPC, "No space left on device")

    killed = Autosave(tmp_path, print)
    killed.keep(sample_scene("iris"), {})
    killed.flush()
    killed._slot.release()
    told = []
    autosave = Autosave(tmp_path, told.append)
    recovered = autosave.abandoned()
    large = table_scene(from_arrays(np.zeros((3000, 70)), np.arange(3000) % 2))
    with monkeypatch.context() as patch:
        patch.setattr(np, "save", full)
        autosave.keep(large, {}, then_discard=recovered)
        for _ in range(3):
            autosave.flush()
            autosave.try_again()
        autosave.flush()
    assert (len(told), list(tmp_path.glob("*/*.rows"))) == (1, [])
    assert recovered.written
    autosave.try_again()
    autosave.flush()
    assert (autosave.failure, recovered.written) == ("", None)
    assert len(autosave._slot.read([])[0].data) == 3000
    for each in (killed, autosave):
        each.close()
