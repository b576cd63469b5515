"""With teaching or algorithms' folders deleted, the window starts and the other commands work."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
PROGRAM = """
import sys
from pathlib import Path

from PySide6.QtCore import QTimer

import explorer
from explorer.cli.main import main
from explorer.cli.names import COMMANDS
from explorer.ui.application import application
from explorer.ui.window import launch

assert Path(explorer.__file__).parent.parent == Path.cwd()
deleted = set(sys.argv[1:])
assert not {"handout", "mark"} & COMMANDS.keys()
Path("new.csv").write_text("x,y\\n0,0\\n")
flags = {
    "explain": ["--at=0,0"],
    "predict": ["--new", "new.csv"],
    "report": ["-o", "report.html"],
    "render": ["-o", "moons.png"],
}
app = application()
for command in COMMANDS:
    assert main([command, "moons", *flags.get(command, [])]) == 0, command
assert main(["lecture-instance-based"]) == 2


def look():
    (window,) = [each for each in app.topLevelWidgets() if isinstance(each, launch.MainWindow)]
    if window.store.score is not None:
        print(*(menu.title for menu in window.menus.table))
        timer.stop()
        window.close()


timer = QTimer(interval=50)
timer.timeout.connect(look)
timer.start()
launch.own_folder = lambda: Path("home")
assert main([]) == 0
# An editable install would still find them.
loaded = [name.split(".") for name in sys.modules if name.startswith("explorer.")]
assert not [parts for parts in loaded if deleted & set(parts)]
"""


@pytest.mark.parametrize("deleted", [("teaching", "svm"), ("teaching", "knn")], ids=" ".join)
def test_the_rest_runs(tmp_path, deleted):
    for name in ("explorer", "assets", "data", "docs"):
        shutil.copytree(CHECKOUT / name, tmp_path / name, ignore=shutil.ignore_patterns(*deleted))
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, *deleted],
        cwd=tmp_path,
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[-1] == "&File &Edit &Data &Model &View &Help"
