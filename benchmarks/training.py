"""The perceptron and gradient descent: the fit, any step of a walk, and the memory of a run.

Run as `python -m benchmarks.training`, on a display or under `xvfb-run`.
"""

import tracemalloc
from functools import partial

import numpy as np
from sklearn import linear_model

from benchmarks.timing import chosen_parts, duration, median_time, moons, print_header, print_row
from benchmarks.window import Row, opened, scene_of
from explorer.algorithms.descent.learner import Descent
from explorer.algorithms.perceptron.learner import Perceptron
from explorer.extensions import load_for_window
from explorer.learn.vectors.encoding import TrainingRows

JUMPS = 40


def fits() -> None:
    print_header("The perceptron's 100 passes", "Ours", "scikit-learn", "Ratio", "Target")
    wide = np.random.default_rng(0).normal(size=(2000, 100))
    tables = [moons(200), moons(2000), moons(50_000), (wide, moons(2000)[1])]
    theirs = linear_model.Perceptron(max_iter=100, tol=None, shuffle=False)
    for points, labels in tables:
        own = median_time(partial(Perceptron().fit, TrainingRows(points, labels)), patience=1)
        other = median_time(partial(theirs.fit, points, labels), patience=1)
        name = "{:,} rows of {} features".format(*points.shape)
        print_row(name, duration(own), duration(other), f"{own / other:.1f}×", "3×")


def steps() -> None:
    """Jumps of the slider to places all over a run, with the Steps tab open."""
    print_header("To the exact frame of any step", "Median", "95th percentile", "Target")
    load_for_window()
    for settings in (Perceptron(), Descent(steps=1000), Descent("log", 1000)):
        with opened(scene_of(settings)) as hand:
            slider = hand.window.workspace.open_tab("training").player.slider
            hand.rest()
            runs = hand.store.fit.model.runs
            places = np.random.default_rng(0).choice(slider.maximum(), JUMPS, replace=False)
            row = Row(hand).measure((partial(slider.setValue, int(at)) for at in places), True)
            assert hand.store.fit.model.runs is runs, "a step was refitted"
            row.report(f"{settings.summary()}: {runs[0].length:,} steps", "median 2×")


def memory() -> None:
    print_header("A run on 2,000 rows, with its last step replayed", "Steps", "Memory kept")
    points, labels = moons(2000)
    wide = np.random.default_rng(0).normal(size=(2000, 500))
    for vectors, settings in [(points, Perceptron(1000)), (wide, Descent(steps=3000))]:
        rows = TrainingRows(vectors, labels)
        tracemalloc.start()
        (run,) = settings.fit(rows).runs
        run.weights_after(run.length - 1)
        kept = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        name = f"{settings.title}, {vectors.shape[1]} features"
        print_row(name, f"{run.length:,}", f"{kept / 1e6:.1f} MB")


PARTS = {"fits": fits, "steps": steps, "memory": memory}

if __name__ == "__main__":
    for part in chosen_parts(PARTS, __doc__):
        PARTS[part]()
        print()
