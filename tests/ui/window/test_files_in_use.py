"""Windows lets nothing replace a file that a program such as Excel has open."""

import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from explorer.scene.storage.file import load_scene
from explorer.tables.writing import write_atomically


@pytest.fixture
def held_open(monkeypatch):
    """On Windows the file really is; elsewhere `replace` fails as it does there."""

    def refuse(source, target):
        error = PermissionError(13, "Access is denied")
        error.winerror = 5
        raise error

    @contextmanager
    def held_open(path):
        with path.open("r+b"), monkeypatch.context() as patch:
            if sys.platform != "win32":
                patch.setattr(Path, "replace", refuse)
            yield

    return held_open


def test_an_export_says_so_and_works_once_the_file_is_closed(
    app, replies, message, held_open, table
):
    before = table.read_bytes()
    with held_open(table):
        replies(table)
        app.menu("export-points")
    assert message(app) == (
        f"Cannot write {table}: another program, such as Excel, may have it open. "
        "Close it there, or choose another name."
    )
    assert table.read_bytes() == before
    assert {each.name for each in table.parent.iterdir()} == {"home", table.name}
    replies(table)
    app.menu("export-points")
    assert len(table.read_text("utf-8").splitlines()) == 201


def test_a_scene_that_cannot_be_saved_on_quitting_stays_open(
    app, replies, message, held_open, tmp_path
):
    path = tmp_path / "mine.json"
    replies(path)
    app.menu("save")
    app.click((0, 1.8))
    with held_open(path):
        replies("Save")
        app.menu("quit")
    assert "may have it open" in message(app)
    assert app.window.isVisible() and app.store.history.unsaved
    assert (len(load_scene(path).data), len(app.scene.data)) == (200, 201)


def test_a_file_that_is_held_for_a_moment_is_waited_for(held_open, table, monkeypatch):
    holding = held_open(table)
    holding.__enter__()
    monkeypatch.setattr("time.sleep", lambda pause: pause and holding.__exit__(None, None, None))
    write_atomically(table, b"new")
    assert table.read_bytes() == b"new"
