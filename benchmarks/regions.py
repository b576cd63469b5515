"""Fit and exact regions against scikit-learn predicting every pixel.

Run as `python -m benchmarks.regions`. The exit status is 1 if any pixel differs.
"""

import statistics
from itertools import count
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import explorer
from benchmarks.timing import (
    bounds_around,
    duration,
    median_time,
    moons,
    print_header,
    print_row,
    timed,
)
from explorer.algorithms.forest.learner import RandomForest
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.svm.learner import Svm
from explorer.core.viewport import Plane, Viewport
from explorer.learn.learner import Learner
from tests.fitting import fit_model

SIDE = 1024
UNIFORM = [(200, 1), (200, 15), (2000, 1), (2000, 15), (2000, 101)]
_nudges = count(1)


def nudged(view: Viewport) -> Viewport:
    """Never the same twice, so that nothing is remembered from an earlier picture."""
    x0, x1, y0, y1 = view.bounds
    return Viewport((x0 - 1e-9 * next(_nudges), x1, y0, y1), view.width, view.height)


def compare(name: str, rows: int, settings: Learner, rival: Any, target: int) -> tuple[float, int]:
    """Print a row; return the ratio and the number of pixels that differ."""
    points, labels = moons(rows)
    view = Viewport(bounds_around(points), SIDE, SIDE)
    pixels = np.stack(np.meshgrid(view.xs, view.ys), axis=-1).reshape(-1, 2)
    expected = np.empty(len(pixels), np.intp)
    rival.fit(points, labels)

    def ours(shown: Viewport) -> Any:
        return explorer.fit(points, labels, settings).regions(shown.bounds, (SIDE, SIDE))

    def theirs() -> None:
        # In eight parts, or k = 101 would take gigabytes.
        np.concatenate([rival.predict(part) for part in np.split(pixels, 8)], out=expected)

    slow = median_time(theirs, repeats=3)
    wrong = int(np.count_nonzero(ours(view).ravel() != expected))
    fast = median_time(lambda: ours(nudged(view)), repeats=15)
    print_row(name, duration(fast), duration(slow), f"{slow / fast:.0f}x", f"{target}x", str(wrong))
    return slow / fast, wrong


def regions_time(rows: int, settings: Knn) -> float:
    points, labels = moons(rows)
    view = Viewport(bounds_around(points), SIDE, SIDE)
    return median_time(
        lambda: fit_model(points, labels, settings).raster(Plane(), nudged(view)), repeats=7
    )


def minkowski() -> int:
    """Against Manhattan's time. Returns how many pixels of a sample differ from scikit-learn's."""
    print_header("Minkowski", "ours", "Manhattan", "ratio", "target", "wrong pixels")
    wrong = 0
    for rows, k in ((200, 1), (200, 15), (2000, 15)):
        points, labels = moons(rows)
        view = Viewport(bounds_around(points), SIDE, SIDE)

        manhattan = regions_time(rows, Knn(k, metric="manhattan"))
        for p in (1.1, 1.5, 3, 8, 50):
            settings = Knn(k, metric="minkowski", p=p)
            ours = fit_model(points, labels, settings).raster(Plane(), view).winners.ravel()
            rival = KNeighborsClassifier(k, p=p).fit(points, labels)
            differ = int(np.count_nonzero(ours[::97] != rival.predict(view.positions[::97])))
            own, wrong = regions_time(rows, settings), wrong + differ
            times = duration(own), duration(manhattan), f"{own / manhattan:.1f}x"
            print_row(f"{rows} rows, k={k}, p={p}", *times, "2x", str(differ))
    return wrong


def drag() -> None:
    """One of 2,000 points crosses the picture; each frame is a refit and a redraw."""
    points, labels = moons(2000)
    view, settings = Viewport(bounds_around(points), 700, 600), Knn(k=15)
    raster = fit_model(points, labels, settings).raster(Plane(), view)
    fresh = median_time(lambda: fit_model(points, labels, settings).raster(Plane(), nudged(view)))

    def redraw() -> None:
        nonlocal raster
        raster = fit_model(points, labels, settings).raster(Plane(), view, previous=raster)

    frames = []
    for place in np.linspace((-1.5, -0.8), (2.5, 1.3), 200):
        points = np.vstack([place, points[1:]])
        frames.append(timed(redraw))
    print(
        f"Dragging one of 2,000 points, k=15, 700x600: median {duration(statistics.median(frames))}"
        f", 95th percentile {duration(float(np.percentile(frames, 95)))}; afresh {duration(fresh)}."
    )


def drag_threshold() -> None:
    """The first picture under a threshold scores every pixel, and the later ones none."""
    points, labels = moons(2000)
    view, model = Viewport(bounds_around(points), 700, 600), fit_model(points, labels, Knn(k=15))
    first = timed(lambda: model.with_threshold(0.3).raster(Plane(), view))
    later = median_time(lambda: model.with_threshold(0.7).raster(Plane(), view))
    print(f"A threshold, k=15, 700x600: first {duration(first)}, then {duration(later)}.")


def main() -> int:
    print_header(f"{SIDE}x{SIDE}", "ours", "scikit-learn", "ratio", "target", "wrong pixels")
    results = [
        compare(f"kNN, {rows} rows, k={k}", rows, Knn(k=k), KNeighborsClassifier(k, n_jobs=2), 20)
        for rows, k in UNIFORM
    ]
    mean = statistics.geometric_mean(ratio for ratio, _ in results)
    print_row("kNN, geometric mean", "", "", f"{mean:.0f}x", "50x", "")
    by_distance = KNeighborsClassifier(15, weights="distance", n_jobs=2)
    results += [
        compare("kNN, 2000 rows, k=15, distance votes", 2000, Knn(15, "distance"), by_distance, 15),
        compare("RBF SVM, 2000 rows", 2000, Svm(kernel="rbf"), SVC(), 200),
        compare(
            "Random forest, 2000 rows",
            2000,
            RandomForest(),
            RandomForestClassifier(random_state=0),
            3,
        ),
    ]
    print()
    differing = minkowski()
    print()
    drag()
    drag_threshold()
    return int(differing > 0 or any(wrong for _, wrong in results))


if __name__ == "__main__":
    raise SystemExit(main())
