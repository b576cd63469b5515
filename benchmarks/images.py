"""How soon the neighbours follow a stroke, and how soon many images open.

Run as `python -m benchmarks.images` on Linux or macOS, on a display or under `xvfb-run`. It exits
with 1 if a target is missed.
"""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.window import LEFT, PLAIN, Hand, bare_frames, opened, pause  # isort: skip

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QTimer
from PySide6.QtTest import QTest
from scipy.ndimage import zoom
from sklearn.datasets import load_digits
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.documents import peak_gigabytes
from benchmarks.timing import duration, print_header, print_row, timed
from explorer.extensions import load_for_window
from explorer.scene.opening import sample_scene
from explorer.tables.reading import read_table

ROWS = 10_000
MOVES = 60
Line = tuple[str, float, float, float]  # a title, our seconds, the yardstick's, and the target


def write_large_digits(path: Path) -> None:
    """As MNIST is passed around: the label, and then 784 pixels from 0 to 255."""
    digits, random = load_digits(), np.random.default_rng(0)
    large = np.pad(zoom(digits.images, (1, 2.5, 2.5), order=1), ((0, 0), (4, 4), (4, 4)))
    with path.open("w") as file:
        print("label", *(f"pixel{place}" for place in range(784)), sep=",", file=file)
        for row in random.integers(len(large), size=ROWS):
            image = np.roll(large[row], random.integers(-2, 3, 2), (0, 1)) * random.uniform(
                12, 15.9
            )
            pixels = np.where(image > 60, image, 0).astype(int).ravel().tolist()
            print(digits.target[row], ",".join(map(str, pixels)), sep=",", file=file)


class NeighboursPainted(QObject):
    """Ends its loop once the neighbours of a new probe are painted."""

    def __init__(self, hand: Hand) -> None:
        super().__init__()
        self.store, self.loop, self.last = hand.store, QEventLoop(), None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        why = self.store.explanation
        if event.type() == QEvent.Type.Paint and why and why is not self.last:
            self.last = why
            self.loop.quit()
        return False


def stroke_seconds(hand: Hand) -> float:
    """The median time from a move of the pen to the end of the painting that shows its result."""
    panel, watcher = hand.window.workspace.open_tab("images"), NeighboursPainted(hand)
    QTest.mousePress(panel.pad, LEFT, PLAIN, QPoint(68, 68))
    hand.rest()
    watcher.last = hand.store.explanation
    panel.galleries[0].chart.installEventFilter(watcher)
    times = []
    for step in range(MOVES):  # a spiral, so that each move changes the image
        place = (8 + 0.9 * step) * np.exp(0.3j * step) + (68 + 68j)
        point = QPoint(round(place.real), round(place.imag))
        QTimer.singleShot(0, partial(QTest.mouseMove, panel.pad, point))
        times.append(timed(watcher.loop.exec))
        pause(8)
    QTest.mouseRelease(panel.pad, LEFT, PLAIN, point)
    return statistics.median(times)


def open_and_score(hand: Hand, path: Path) -> None:
    hand.window.opener.open_path(path)
    while not (
        (scores := hand.store.score) and len(scores.fit.problem.data) == ROWS and scores.cv_score
    ):
        pause(10)


def lines(path: Path) -> Iterator[Line]:
    with opened(sample_scene("digits")) as hand:
        before, seconds = bare_frames(hand), stroke_seconds(hand)
        bare = statistics.median(before + bare_frames(hand))
        yield "A stroke on `digits`, against a bare frame", seconds, bare, 2
    with opened(sample_scene("iris")) as hand:
        opening = timed(partial(open_and_score, hand, path))
        hand.rest()
        yield f"A stroke on {ROWS:,} images, against 100 ms", stroke_seconds(hand), 0.1, 1
        problem = hand.store.fit.problem
    yield "Peak memory, against 1.5 GB", peak_gigabytes(), 1.5, 1
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    knn = KNeighborsClassifier()
    scoring = timed(partial(cross_val_predict, knn, problem.vectors, problem.labels, cv=folds))
    readers = {
        "our reader": partial(read_table, path),
        "`loadtxt`": partial(np.loadtxt, path, delimiter=",", skiprows=1),
    }
    for name, read in readers.items():
        title = f"Opening and scoring them, against {name} plus scikit-learn's cross-validation"
        yield title, opening, timed(read) + scoring, 2


def main() -> int:
    load_for_window()
    missed = False
    print_header("work", "ours", "yardstick", "ratio", "target")
    with tempfile.TemporaryDirectory() as folder:
        write_large_digits(path := Path(folder) / "digits.csv")
        for title, ours, theirs, target in lines(path):
            shown = "{:.2f} GB".format if "memory" in title else duration
            print_row(title, shown(ours), shown(theirs), f"{ours / theirs:.1f}×", f"{target}×")
            missed |= ours / theirs > target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
