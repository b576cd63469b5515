"""The program itself, on a real X server, with a real pointer."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from explorer.scene.storage.file import load_scene
from tests.desktop import BLUE_TINT, ORANGE_TINT, Desktop, until

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not (shutil.which("Xvfb") and shutil.which("xdotool")),
    reason="needs Xvfb and xdotool, which scripts/test installs",
)
MAIN = Path(__file__).parents[3] / "main.py"


@pytest.fixture
def desktop(tmp_path):
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1280x720x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        settings = {
            "DISPLAY": f":{int(server.stdout.readline())}",
            "QT_QPA_PLATFORM": "xcb",
            "QT_SCALE_FACTOR": "1",
            "XDG_DATA_HOME": str(tmp_path),
        }
        desktop = Desktop(os.environ | settings)
        yield desktop
        desktop.end_programs()
        server.terminate()


def test_clicked_points_are_drawn_and_survive_a_kill(desktop, tmp_path):
    program = desktop.start(sys.executable, MAIN)
    until(lambda: desktop.share_of(BLUE_TINT, ORANGE_TINT) > 0.1)
    desktop.xdotool("key", "ctrl+n")
    until(lambda: desktop.share_of(BLUE_TINT) < 0.01)
    desktop.xdotool("mousemove", 450, 300, "click", 1)
    until(lambda: desktop.share_of(BLUE_TINT) > 0.25)
    desktop.xdotool("mousemove", 750, 400, "click", 3)

    def autosaved():
        return [load_scene(path).data.labels.tolist() for path in tmp_path.rglob("scene.json")]

    until(lambda: autosaved() == [[0, 1]])
    program.kill()
    program.wait(60)
    until(lambda: not desktop.xdotool("search", "--name", "Boundary Explorer"))
    desktop.start(sys.executable, MAIN)
    until(lambda: desktop.share_of(BLUE_TINT) > 0.1)
    desktop.xdotool("mousemove", 1060, 82, "click", 1)  # Recover
    until(lambda: desktop.xdotool("search", "--name", "Untitled"))


STUCK_PROGRAM = """
import os, pathlib, sys, threading, time
from explorer.algorithms import load_algorithms_with_ui
from explorer.api.scenes import scene_from
from explorer.ui.window.launch import run_window

class Stuck:
    def __init__(self, note, lock):
        self.note, self.lock = note, lock

    def get_params(self, deep=True):
        return {"note": self.note, "lock": self.lock}

    def __sklearn_clone__(self):
        return self

    def fit(self, X, y):
        pathlib.Path(self.note).write_text(str(os.getpid()))
        time.sleep(3600)

    def predict(self, X):
        raise NotImplementedError

load_algorithms_with_ui()
lock = threading.Lock() if sys.argv[2] == "thread" else None  # a lock cannot be pickled
sys.exit(run_window(scene_from([[0, 0], [1, 1]] * 5, list("ab") * 5, Stuck(sys.argv[1], lock))))
"""


def is_running(pid):
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


@pytest.mark.parametrize("place", ["process", "thread"])
def test_the_window_closes_cleanly_while_a_fit_is_stuck(desktop, tmp_path, place):
    note = tmp_path / "pid"
    program = desktop.start(sys.executable, "-c", STUCK_PROGRAM, note, place)
    fitter = int(until(lambda: note.exists() and note.read_text()))
    assert is_running(fitter) and (fitter == program.pid) == (place == "thread")
    desktop.xdotool("key", "ctrl+q")
    assert program.wait(60) == 0
    until(lambda: not is_running(fitter))


def test_show_opens_arrays_and_returns_to_the_caller(desktop):
    script = (
        "import explorer, sys; explorer.show([[0, 0], [1, 1]] * 5, list('ab') * 5); sys.exit(7)"
    )
    program = desktop.start(sys.executable, "-c", script)
    until(lambda: desktop.share_of(BLUE_TINT, ORANGE_TINT) > 0.1)
    desktop.xdotool("key", "ctrl+q")
    assert program.wait(60) == 7
