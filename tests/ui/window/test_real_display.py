"""The program itself, on a real X server, with a real pointer."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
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


def test_the_window_closes_cleanly_while_an_svm_is_stuck(desktop, tmp_path):
    rng = np.random.default_rng(0)
    rows = np.column_stack(
        [rng.integers(18, 60, 4000), rng.integers(0, 900, 4000), rng.integers(0, 2, 4000)]
    )
    np.savetxt(tmp_path / "raw.csv", rows, "%d", ",", header="age,salary,bought", comments="")
    program = desktop.start(
        sys.executable, MAIN, tmp_path / "raw.csv", "--algorithms", "svm", "--C", "100"
    )
    until(lambda: desktop.xdotool("search", "--name", "raw"))
    time.sleep(3)  # for the solver to have started
    desktop.xdotool("key", "ctrl+q")
    assert program.wait(60) == 0


def test_show_opens_arrays_and_returns_to_the_caller(desktop):
    script = (
        "import explorer, sys; explorer.show([[0, 0], [1, 1]] * 5, list('ab') * 5); sys.exit(7)"
    )
    program = desktop.start(sys.executable, "-c", script)
    until(lambda: desktop.share_of(BLUE_TINT, ORANGE_TINT) > 0.1)
    desktop.xdotool("key", "ctrl+q")
    assert program.wait(60) == 7
