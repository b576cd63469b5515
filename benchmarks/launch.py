"""From starting Python to a window that has taken a click, against a bare pyqtgraph window.

Run as `python -m benchmarks.launch`, on a display or under `xvfb-run`.
"""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import explorer
from benchmarks.timing import duration, print_header, print_row

REPEATS = 9
_BARE = """
import os, PySide6.QtWidgets, pyqtgraph as pg
from PySide6.QtCore import QTimer
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        QTimer.singleShot(0, lambda: (print("ready", flush=True), os._exit(0)))
app = pg.mkQApp()
plot = Plot()
plot.resize(1280, 720)
plot.show()
app.exec()
"""
# The program's own entry point, with a click sent as soon as the canvas has been painted.
_OURS = """
import gc, os
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1"); gc.disable()  # as `main` does before imports
from explorer.cli.main import main
from explorer.ui.window.main_window import MainWindow
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
def start(window, start=MainWindow.start):
    canvas, rows = window.workspace.area.active, len(window.store.scene.data)
    drawn = []
    def look():
        if len(window.store.scene.data) == rows:
            QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton)
            assert len(window.store.scene.data) == rows + 1
            print("ready", flush=True)
        elif canvas.picture().results.get("regions") and not drawn:
            drawn.append(print("drawn", flush=True))
        if drawn and window.store.score and window.store.score.cv_score is not None:
            print("scored", flush=True)
            os._exit(0)
    canvas.painted.connect(lambda: QTimer.singleShot(0, look))
    start(window)
MainWindow.start = start
main([])
"""


def milestones(program: str) -> list[float]:
    """The seconds until each line that it prints."""
    with tempfile.TemporaryDirectory() as home:
        command, start = [sys.executable, "-c", program], time.perf_counter()
        environment = os.environ | {"XDG_DATA_HOME": home}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            return [time.perf_counter() - start for _ in process.stdout]


def main() -> None:
    compileall.compile_dir(Path(explorer.__file__).parent, quiet=1)  # as an installer does
    runs = [(*milestones(_BARE), *milestones(_OURS)) for _ in range(REPEATS)]
    bare, ready, drawn, scored = map(statistics.median, zip(*runs, strict=True))
    print_header("launch to", "median", "ratio", "target")
    print_row("a bare pyqtgraph window", duration(bare), "", "")
    print_row("a window that has taken a click", duration(ready), f"{ready / bare:.1f}×", "2×")
    print_row("its regions", duration(drawn), f"{drawn / bare:.1f}×", "")
    print_row("its cross-validated score", duration(scored), f"{scored / bare:.1f}×", "2.5×")


if __name__ == "__main__":
    main()
