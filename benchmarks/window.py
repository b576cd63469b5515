"""How soon the window answers the hand, against a bare pyqtgraph window with the same picture.

Run as `python -m benchmarks.window`, on a display or under `xvfb-run`. Name some parts, such as
`drag held-k`, to run only those.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the program does, before NumPy loads

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.regression import hills
from benchmarks.timing import chosen_parts, duration, print_header, print_row, timed
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.core.dataset import Column, quantity_dataset
from explorer.core.settings import Recipe
from explorer.extensions import load_for_window
from explorer.learn.learner import Learner
from explorer.scene.opening import generated_scene, table_scene
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.ui.application import application
from explorer.ui.window.launch import interpreter_set_for
from explorer.ui.window.main_window import MainWindow

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
FRAMES = 120
STEPS = 40  # of a slider
PASSES = 3
BARE_FRAMES = 25
LOW_ENDS: dict[str, Learner] = {"k": Knn(1), "C": Svm(C=0.05, kernel="rbf")}
Gesture = Callable[[], object]


def pause(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


class Hand:
    """Sends real events to a window, and times the paintings that follow."""

    def __init__(self, window: MainWindow) -> None:
        self.window, self.store = window, window.store
        self.canvas = window.workspace.area.active
        self.middle = self.canvas.mapping.rect.center().toPoint()

    def rest(self) -> None:
        pause(100)
        while not self.store.workers.idle:
            pause(20)

    def is_exact(self) -> bool:
        """Whether what was just painted is the finished picture of the present scene."""
        return self.drawn() is not None and not self.canvas.busy

    def drawn(self) -> object:
        """The regions, the curve or the colour map that the canvas has, even if only a draft."""
        results = self.canvas.picture().results
        return results.get("regions") or results.get("fitted")

    def until_painted(self, gesture: Gesture, exact: bool) -> float:
        loop = QEventLoop()

        def painted() -> None:
            if not exact or self.is_exact():
                loop.quit()

        self.canvas.painted.connect(painted)
        QTimer.singleShot(0, gesture)
        seconds = timed(loop.exec)
        self.canvas.painted.disconnect(painted)
        return seconds

    def times(self, gestures: Iterable[Gesture], exact: bool = False) -> list[float]:
        times = []
        for gesture in gestures:
            times.append(self.until_painted(gesture, exact))
            pause(8)
        self.rest()
        return times

    def dragging(self, start: QPoint, button: Qt.MouseButton, frames: int) -> Iterator[Gesture]:
        """Round and round through the thick of the points."""
        QTest.mousePress(self.canvas.viewport(), button, PLAIN, start)
        for turn in np.arange(1, frames + 1) * 0.07:
            place = self.middle + QPoint(round(150 * np.cos(turn)), round(70 * np.sin(turn)))
            yield partial(QTest.mouseMove, self.canvas.viewport(), place)
        QTest.mouseRelease(self.canvas.viewport(), button, PLAIN, place)

    def drag_a_point(self, frames: int = FRAMES) -> Iterator[Gesture]:
        x, y = self.canvas.mapping.point_pixels(self.store.positions[:1])[0]
        return self.dragging(QPoint(round(x), round(y)), LEFT, frames)

    def pan(self, frames: int = FRAMES) -> Iterator[Gesture]:
        return self.dragging(self.middle, Qt.MouseButton.MiddleButton, frames)

    def probe(self, frames: int = FRAMES) -> Iterator[Gesture]:
        for step in range(frames):
            yield partial(
                QTest.mouseMove, self.canvas.viewport(), self.middle + QPoint(step, step % 7)
            )

    def zoom(self) -> Iterator[Gesture]:
        for step in range(FRAMES):
            notch, place = QPoint(0, 120 if step % 20 < 10 else -120), QPointF(self.middle)
            phase, none = Qt.ScrollPhase.NoScrollPhase, Qt.MouseButton.NoButton
            event = QWheelEvent(place, place, QPoint(), notch, none, PLAIN, phase, False)
            yield partial(QApplication.sendEvent, self.canvas.viewport(), event)

    def slide(self, field: str, steps: Iterable[int]) -> Iterator[Gesture]:
        slider = self.window.workspace.model.form.controls[field].slider
        QApplication.sendEvent(self.canvas, QEvent(QEvent.Type.Leave))  # for the slider
        assert self.store.hover is None
        slider.setSliderDown(True)
        for step in steps:
            yield partial(slider.setValue, slider.value() + step)
        slider.setSliderDown(False)

    def seconds_per_picture(self, gestures: Iterable[Gesture]) -> float:
        """Between new exact pictures, under a slider that moves every 16 ms whatever is painted."""
        first = self.canvas.picture().results["regions"]
        pictures, start = set(), time.perf_counter()

        def painted() -> None:
            if (regions := self.canvas.picture().results.get("regions")) and regions.exact:
                pictures.add(regions)

        self.canvas.painted.connect(painted)
        for gesture in gestures:
            gesture()
            pause(16)
        self.canvas.painted.disconnect(painted)
        return (time.perf_counter() - start) / max(1, len(pictures - {first}))


@contextmanager
def opened(scene: Scene) -> Iterator[Hand]:
    """A window of 1280x720, set up as the program sets up its own."""
    application()
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(scene, Path(folder))
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1280, 720)
        with interpreter_set_for(window):
            window.start()
            pause(300)
            hand = Hand(window)
            hand.rest()
            yield hand
        window.shut_down()
        window.hide()
        window.deleteLater()  # left to the garbage collector, its destruction can deadlock


def bare_frames(hand: Hand) -> list[float]:
    """A plot of the canvas's size takes a new image or curve and a moved point, and is painted."""
    import pyqtgraph as pg

    fit, viewport = hand.store.fit, hand.canvas.mapping.viewport
    winners = np.zeros((viewport.height, viewport.width), np.uint8)
    if fit.classifier and fit.problem.kind.fills_plane:
        winners = fit.model.raster(fit.problem.plane(None), viewport).winners
    picture = np.array([(199, 224, 238), (250, 234, 199)], np.uint8)[winners]
    kinds = fit.problem.target.strata(fit.problem.labels) % 2
    brushes = np.array([pg.mkBrush("#0072b2"), pg.mkBrush("#e69f00")])[kinds]
    points, (x0, x1, y0, y1) = fit.problem.positions.copy(), viewport.bounds
    plot, image = pg.PlotWidget(), pg.ImageItem(axisOrder="row-major")
    scatter = pg.ScatterPlotItem(size=7, pen=None)
    curve = pg.PlotCurveItem()
    if fit.regressor:
        heights = fit.regressor.surface(fit.problem.plane(None), viewport)[0]
    plot.addItem(curve if fit.regressor else image)
    plot.addItem(scatter)
    plot.setRange(xRange=(x0, x1), yRange=(y0, y1), padding=0)
    plot.resize(hand.canvas.size())
    plot.show()

    def frame() -> None:
        points[0] += 0.01
        if fit.regressor:
            curve.setData(viewport.xs, heights)
        else:
            image.setImage(picture, levels=(0, 255), rect=(x0, y0, x1 - x0, y1 - y0))
        scatter.setData(pos=points, brush=brushes)
        plot.viewport().repaint()

    times = []
    for _ in range(BARE_FRAMES + 5):
        pause(8)
        times.append(timed(frame))
    plot.close()
    return times[5:]


def svc_seconds(fit: Fit) -> float:
    from sklearn.svm import SVC

    problem = fit.problem
    return timed(partial(SVC(C=fit.settings.C).fit, problem.vectors, problem.labels))


class Row:
    """Times, each with the bare frames just before and after it, since a machine's speed drifts."""

    def __init__(self, hand: Hand) -> None:
        self.hand = hand
        self.times: list[float] = []
        self.yardsticks: list[float] = []

    def measure(self, gestures: Iterable[Gesture], exact: bool, with_fit: bool = False) -> "Row":
        hand, fits = self.hand, []
        before = bare_frames(hand)
        for gesture in gestures:
            self.times.append(hand.until_painted(gesture, exact))
            fits.append(hand.store.fit)
            pause(8)
        hand.rest()
        bare = statistics.median(before + bare_frames(hand))
        self.yardsticks += [bare + (svc_seconds(fit) if with_fit else 0) for fit in fits]
        return self

    def report(self, name: str, target: str) -> None:
        both = (self.times, np.divide(self.times, self.yardsticks))
        spread = zip(*(np.percentile(each, [50, 95]) for each in both), strict=True)
        print_row(name, *(f"{duration(each)}, {ratio:.1f}×" for each, ratio in spread), target)


def scene_of(model: Learner, seed: int = 0) -> Scene:
    return replace(generated_scene(Recipe(size=2000, seed=seed)), models=(model,))


def sweeps(hand: Hand, field: str) -> Iterator[Iterator[Gesture]]:
    """Passes of a slider from its low end, each on new points so that nothing is remembered."""
    for seed in range(1, PASSES + 1):
        hand.store.open("Open", scene_of(LOW_ENDS[field], seed))
        hand.rest()
        yield hand.slide(field, [1] * STEPS)


def drag(hand: Hand) -> None:
    row = Row(hand).measure(hand.drag_a_point(), True)
    row.report("the exact frame, dragging a point at k=15", "median 2×")


def navigate(hand: Hand) -> None:
    Row(hand).measure(hand.pan(), False).report("the first frame of a pan", "95th 3×")
    Row(hand).measure(hand.zoom(), False).report("the first frame of a zoom", "95th 3×")
    Row(hand).measure(hand.probe(), False).report("the first frame of a hover", "")


def steps(hand: Hand, field: str) -> None:
    row = Row(hand)
    for sweep in sweeps(hand, field):
        row.measure(sweep, True, with_fit=field == "C")
    if field == "k":
        row.report("a step of k, first pass", "median 2.5×, 95th 3.5×")
    else:
        row.report("a step of C, against a frame and SVC.fit", "median 1.5×")
    again = Row(hand).measure(hand.slide(field, [-1] * STEPS + [1] * STEPS), True)
    again.report(f"a step of {field}, over values just seen", "1.3×, 95th 2×")


def held_k(hand: Hand) -> None:
    times, yardsticks = [], []
    for sweep in sweeps(hand, "k"):
        before = bare_frames(hand)
        times.append(hand.seconds_per_picture(sweep))
        hand.rest()
        yardsticks.append(statistics.median(before + bare_frames(hand)))
    report_held("the next picture under a held k", times, yardsticks, "2.3×")


def held_c(hand: Hand) -> None:
    waited = [statistics.mean(hand.times(sweep, exact=True)) for sweep in sweeps(hand, "C")]
    times = [hand.seconds_per_picture(sweep) for sweep in sweeps(hand, "C")]
    report_held("the next picture under a held C, against a step", times, waited, "1×")


def report_held(name: str, times: list[float], yardsticks: list[float], target: str) -> None:
    ratio = np.median(np.divide(times, yardsticks))
    print_row(name, f"{duration(statistics.median(times))}, {ratio:.1f}×", "", target)


def regression(hand: Hand) -> None:
    wave = generated_scene(Recipe("sine", size=2000))
    hand.store.open("Open", replace(wave, models=(Knn(15),)))
    hand.rest()
    row = Row(hand).measure(hand.drag_a_point(), True)
    row.report("the exact curve, dragging a point at k=15", "median 2×")
    points, values = hills(2000)
    columns = [Column(name, "number", each) for name, each in zip("ab", points.T, strict=True)]
    data = quantity_dataset("Hills", columns, Column("y", "number", values))
    hand.store.open("Open", table_scene(data))
    times = []
    for k in (2, 6, 15, 25, 50):
        hand.rest()
        old, start = hand.drawn(), time.perf_counter()
        hand.until_painted(partial(hand.store.tune, "Change k", k=k), False)
        while hand.drawn() is old:
            hand.until_painted(lambda: None, False)
        times.append(time.perf_counter() - start)
    spread = (duration(each) for each in np.percentile(times, [50, 95]))
    print_row("the first colour map for a new k, from 2 to 50", *spread, "0.2 s")


PARTS: dict[str, Callable[[Hand], None]] = {
    "drag": drag,
    "navigate": navigate,
    "k": partial(steps, field="k"),
    "held-k": held_k,
    "C": partial(steps, field="C"),
    "held-C": held_c,
    "regression": regression,
}


def main() -> None:
    names = chosen_parts(PARTS, __doc__)
    load_for_window()
    with opened(scene_of(Knn(15))) as hand:
        print("2,000 points, against a bare pyqtgraph frame.\n")
        print_header("from the event to", "median", "95th percentile", "target")
        for name in names:
            PARTS[name](hand)


if __name__ == "__main__":
    main()
