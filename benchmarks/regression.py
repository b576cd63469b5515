"""Regression: the curve over k, the colour map, and the memory that 100,000 rows take.

Run as `python -m benchmarks.regression` on Linux. The exit status is 1 if any answer differs.
"""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from sklearn.neighbors import KNeighborsRegressor

from benchmarks.curves import HEADER, ROWS, compare
from benchmarks.timing import (
    bounds_around,
    chosen_parts,
    duration,
    median_time,
    print_header,
    print_row,
    timed,
)
from explorer.algorithms import load_algorithms
from explorer.algorithms.knn.learner import Knn
from explorer.algorithms.knn.regressor import KnnRegressor
from explorer.algorithms.linear.learner import Linear
from explorer.algorithms.svm.learner import Svm
from explorer.algorithms.tree.learner import DecisionTree
from explorer.core.arrays import Floats
from explorer.core.dataset import Column, quantity_dataset
from explorer.core.viewport import Plane, Viewport
from explorer.learn.evaluation.curves import sweep
from explorer.learn.learner import Learner
from explorer.learn.vectors.encoding import Examples, TrainingRows
from explorer.scene.opening import table_scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.scores import cross_validated, training_scores


def hills(rows: int) -> tuple[Floats, Floats]:
    random = np.random.default_rng(0)
    points = random.uniform(-3, 3, (rows, 2))
    return points, np.sin(points[:, 0]) + points[:, 1] / 2 + random.normal(0, 0.3, rows)


def curve() -> bool:
    print_header(*HEADER)
    agreed = [compare(Examples(*hills(ROWS)), each) for each in (Knn(), Knn(normalize="zscore"))]
    return all(agreed)


def _colour_map(k: int) -> bool:
    points, values = hills(ROWS)
    viewport = Viewport(bounds_around(points), 700, 600)

    def ours() -> Floats:
        return KnnRegressor(TrainingRows(points, values), Knn(k)).surface(Plane(), viewport)

    def theirs() -> Floats:
        return np.asarray(KNeighborsRegressor(k).fit(points, values).predict(viewport.positions))

    same = np.allclose(ours().ravel(), theirs(), rtol=0, atol=1e-12)
    own, other = median_time(ours, 3, 1), median_time(theirs, 3, 1)
    print_row(
        str(k),
        duration(own),
        f"{duration(other)} ({other / own:.1f}×)",
        "identical" if same else "DIFFERENT",
    )
    return same


def colour_map() -> bool:
    print_header("k", "700x600 colour map", "KNeighborsRegressor", "values")
    agreed = [_colour_map(k) for k in (1, 5, 25)]
    return all(agreed)


def _large(settings: Learner) -> tuple[float, float]:
    """The seconds and megabytes for the fit, its colour map, its scores and, for kNN, its curve."""
    load_algorithms()
    points, values = hills(100_000)
    columns = [Column(name, "number", each) for name, each in zip("ab", points.T, strict=True)]
    scene = table_scene(
        quantity_dataset("Hills", columns, Column("y", "number", values))
    ).with_model(0, settings)

    def work() -> None:
        [fit] = fit_scene(scene)
        assert fit.regressor is not None
        fit.regressor.surface(Plane(), Viewport(bounds_around(points), 700, 600))
        cross_validated(training_scores(fit), scene.validation)
        if isinstance(settings, Knn):
            sweep(fit.problem.examples, settings, "k", scene.validation)

    return timed(work), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def large() -> bool:
    print_header("100,000 rows", "time", "peak memory")
    for settings in (Knn(), Svm(), DecisionTree(), Linear(10)):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            seconds, megabytes = pool.submit(_large, settings).result()
        print_row(settings.summary(), duration(seconds), f"{megabytes:.0f} MB")
    return True


def main() -> int:
    parts, agreed = {"curve": curve, "map": colour_map, "large": large}, True
    for name in chosen_parts(parts, __doc__):
        agreed &= parts[name]()
        print()
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
