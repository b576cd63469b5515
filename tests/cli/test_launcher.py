"""The entry point for a double click, and what the desktop hands to the window."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from explorer.scene.opening import sample_scene
from explorer.scene.storage.file import save_scene

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def double_click(monkeypatch, qtbot):
    """Runs the launcher as Windows does, with no streams."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    (entry,) = project["gui-scripts"].values()

    def double_click(*words):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "argv", ["launcher", *map(str, words)])
            patch.setattr(sys, "stdout", None)
            patch.setattr(sys, "stderr", None)
            status = resolve_name(entry)()
            sys.stdout.close()
            sys.stderr.close()
        return status

    return double_click


def test_the_first_of_the_dropped_files_is_opened(double_click, monkeypatch, tmp_path):
    opened, files = [], [tmp_path / "a é.json", tmp_path / "b.json"]
    for file in files:
        file.touch()
    monkeypatch.setattr(
        "explorer.ui.window.launch.run_window", lambda *given: opened.append(given[0]) or 0
    )
    assert [double_click(), double_click(*files), double_click(files[1], "--k", 3)] == [0] * 3
    assert opened == [None, *files]


def test_a_refusal_is_shown_in_a_dialog(double_click, tmp_path):
    shown = []

    def read():
        shown.append(QApplication.activeModalWidget().text())
        QApplication.activeModalWidget().close()

    QTimer.singleShot(0, read)
    assert double_click(tmp_path) == 2
    assert shown == [f"{tmp_path} is a folder, not a file."]


def test_a_command_needs_no_streams(double_click, tmp_path, monkeypatch):
    monkeypatch.setattr("tqdm.tqdm.monitor_interval", 0)  # its thread would count as a leak
    assert double_click("script", "iris", "-o", tmp_path / "figure.py") == 0
    assert "cv_accuracy" in (tmp_path / "figure.py").read_text("utf-8")


FINDER = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from explorer.cli.main import main
from explorer.ui.application import application
from explorer.ui.window import launch

folder, app, seen = Path(__file__).parent, application(), []
launch.own_folder = lambda: folder / "home"
files = [Path(__file__), folder / "dropped.json"]
app.file_opened.connect(seen.append)

def act():
    (window,) = [each for each in app.topLevelWidgets() if each.isVisible()]
    if files:
        app.sendEvent(app, QFileOpenEvent(str(files.pop(0))))
    elif window.windowTitle().startswith("dropped.json"):
        print(*(path.name for path in seen), window.store.scene.data.name)
        print(app.windowIcon().pixmap(256).width(), app.desktopFileName())
        window.close()

timer = QTimer(interval=10)
timer.timeout.connect(act)
timer.start()
sys.exit(main([]))
"""


def test_a_file_from_the_finder_opens_and_the_script_itself_does_not(tmp_path):
    save_scene(tmp_path / "dropped.json", sample_scene("iris"))
    (tmp_path / "start.py").write_text(FINDER)
    printed = subprocess.check_output(
        [sys.executable, tmp_path / "start.py"],
        env=os.environ | {"PYTHONPATH": str(CHECKOUT)},
        text=True,
        timeout=120,
    )
    assert printed.splitlines() == ["dropped.json Iris", "256 boundary-explorer"]
