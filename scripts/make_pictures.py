"""Make the manual's pictures from the real window: `xvfb-run python scripts/make_pictures.py`."""

import math
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from explorer.algorithms.svm.learner import Svm
from explorer.extensions import load_for_window
from explorer.scene.edits.typed_rows import add_rows, split_rows
from explorer.scene.opening import blank_scene, sample_scene
from explorer.scene.scene import Probe
from explorer.ui.application import application
from explorer.ui.window.launch import interpreter_set_for
from explorer.ui.window.main_window import MainWindow

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"


def rest(window: MainWindow) -> None:
    for _ in range(2):
        loop = QEventLoop()
        QTimer.singleShot(700, loop.quit)
        loop.exec()
        while not window.store.workers.idle:
            application().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


@contextmanager
def opened(sample: str) -> Iterator[MainWindow]:
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(sample_scene(sample), Path(folder))
        window.display.choose_theme("light")
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1280, 720)
        with interpreter_set_for(window):
            window.start()
            rest(window)
            yield window
        window.shut_down()
        window.hide()


def grabbed(widget: QWidget) -> Image.Image:
    return Image.fromqpixmap(widget.grab()).convert("RGB")


def shoot(name: str, sample: str, set_up: Callable[[MainWindow], object]) -> None:
    with opened(sample) as window:
        set_up(window)
        rest(window)
        rest(window)
        grabbed(window).save(PICTURES / f"{name}.png", optimize=True)


def animate_k() -> None:
    """From overfitting, past the true boundary, to underfitting."""
    with opened("moons") as window:
        layers = window.store.scene.layers - {"mistakes"} | {"bayes-boundary", "large-errors"}
        window.store.set("Layers", layers=layers)
        window.workspace.want("tabs", False)
        window.resize(1040, 620)
        frames = []
        for k in (1, 3, 5, 9, 15, 25, 45, 75, 121):
            window.store.tune("k", k=k)
            rest(window)
            frames.append(grabbed(window.workspace).quantize(128, dither=Image.Dither.NONE))
    pauses = [1500, *[650] * (len(frames) - 2), 1500]
    frames[0].save(
        PICTURES / "k.gif", save_all=True, append_images=frames[1:], duration=pauses, loop=0
    )


def neighbours(window: MainWindow) -> None:
    window.store.tune("k", k=7, votes="distance")
    window.store.set("Probe", probe=Probe({"x": 1.4, "y": 0.45}))


def margin(window: MainWindow) -> None:
    window.display.choose_theme("dark")
    window.store.set("SVM", models=(Svm(C=10, kernel="rbf"),))
    window.workspace.open_tab("scores")


def exercise(window: MainWindow) -> None:
    points = "(3, 4) Red (2, 2) Red (4, 4) Red (1, 4) Red (2, 1) Blue (4, 3) Blue (4, 1) Blue"
    scene = add_rows(blank_scene(), split_rows(points)).with_layer("w", True)
    window.store.open("Exercise", scene.with_model(0, Svm(C=math.inf)))
    window.workspace.toggle("table")


def overfitting(window: MainWindow) -> None:
    window.menus.actions["overfit"].trigger()


def bias_and_variance(window: MainWindow) -> None:
    window.store.tune("k", k=1)
    window.menus.actions["bias-variance"].trigger()


def sentence(window: MainWindow) -> None:
    window.store.set("Probe", probe=Probe(text="Todos tienen derecho a una casa"))


def drawn_digit(window: MainWindow) -> None:
    pad, left = window.workspace.open_tab("images").pad, Qt.MouseButton.LeftButton
    corners = [(36, 42), (46, 24), (68, 17), (88, 26), (92, 50), (68, 84), (36, 116), (106, 114)]
    QTest.mousePress(pad, left, pos=QPoint(*corners[0]))
    for corner in corners:
        QTest.mouseMove(pad, QPoint(*corner))
    QTest.mouseRelease(pad, left, pos=QPoint(*corners[-1]))


def lesson(window: MainWindow) -> None:
    window.menus.actions["lesson-4"].trigger()


if __name__ == "__main__":
    load_for_window()
    application()
    PICTURES.mkdir(exist_ok=True)
    animate_k()
    shoot("window", "moons", neighbours)
    shoot("svm", "moons", margin)
    shoot("exercise", "moons", exercise)
    shoot("overfitting", "moons", overfitting)
    shoot("bias-variance", "moons", bias_and_variance)
    shoot("documents", "languages", sentence)
    shoot("images", "digits", drawn_digit)
    shoot("lesson", "moons", lesson)
