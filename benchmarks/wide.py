"""Wide tables, many ties, many classes and many documents, each against its yardstick.

Run as `python -m benchmarks.wide` on Linux or macOS. It exits with 1 if a target is missed.
"""

import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import explorer
from benchmarks.documents import peak_gigabytes, zipf_texts
from benchmarks.timing import duration, median_time, print_header, print_row, timed
from explorer.api.scenes import scene_from
from explorer.core.arrays import Array
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.scores import cross_validated, training_scores

Line = tuple[str, float, float, float]  # a title, our seconds, the yardstick's, and the target


def scores_of(scene: Scene) -> object:
    return cross_validated(training_scores(fit_scene(scene)[0]), scene.validation)


def _ours(X: Array, y: Array, queries: Array) -> object:
    return explorer.fit(X, y, explorer.Knn()).predict(queries)


def _theirs(X: Array, y: Array, queries: Array) -> object:
    return KNeighborsClassifier().fit(X, y).predict(queries)


def wide() -> Iterator[Line]:
    """From the caller's arrays to labels, with the checks of input, on rows not trained on."""
    random = np.random.default_rng(0)
    shapes = ((1500, 20), (4000, 20), (1800, 64), (1500, 500), (4000, 500))
    for rows, features, asked in [*((*shape, shape[0]) for shape in shapes), (1500, 500, 300)]:
        y = random.integers(3, size=rows)
        X, queries = random.normal(size=(2, rows, features)) + y[:, None] * 0.3
        given = X, y, queries[:asked]
        assert list(_ours(*given)) == list(_theirs(*given))
        ours, theirs = (median_time(partial(each, *given)) for each in (_ours, _theirs))
        title = f"kNN fit on {rows:,} rows of {features} features, and {asked:,} predictions"
        yield title, ours, theirs, 1.5


def tied() -> Iterator[Line]:
    random = np.random.default_rng(0)
    for name, share in (("few", 0.5), ("most", 0.02)):
        X = random.integers(4, size=(6000, 85)) * (random.random((6000, 85)) < share)
        y, folds = random.integers(2, size=6000), StratifiedKFold(5, shuffle=True, random_state=0)
        ours = median_time(partial(scores_of, scene_from(X, y, explorer.Knn())))
        theirs = median_time(partial(cross_val_predict, KNeighborsClassifier(), X, y, cv=folds))
        theirs += median_time(partial(_theirs, X, y, X))
        yield f"kNN scores, 6,000 rows of 85 whole numbers, {name} tied", ours, theirs, 3


def many_classes() -> Iterator[Line]:
    random = np.random.default_rng(0)
    y = np.arange(10_000) % 100
    X = random.normal(size=(100, 2))[y] * 5 + random.normal(size=(10_000, 2))
    (fit,) = fit_scene(scene_from(X, y, explorer.Svm(kernel="rbf")))
    svc = SVC().fit(X, y)
    ours, theirs = timed(partial(training_scores, fit)), timed(partial(svc.predict, X))
    yield "SVM training score, 10,000 rows of 100 classes", ours, theirs, 1


def documents() -> Iterator[Line]:
    def seconds(count: int) -> float:
        scene = scene_from(zipf_texts(count, 60, seed=0), np.arange(count) % 2, None)
        return timed(partial(scores_of, scene))

    fewer = seconds(10_000)
    yield "kNN scores on 100,000 documents, against 10,000", seconds(100_000), fewer, 12


def main() -> int:
    missed = False
    print_header("work", "ours", "yardstick", "ratio", "target")
    for case in (wide, tied, many_classes, documents):
        if len(sys.argv) == 1 or case.__name__ in sys.argv:
            for title, ours, theirs, target in case():
                print_row(
                    title, duration(ours), duration(theirs), f"{ours / theirs:.1f}×", f"{target}×"
                )
                missed |= ours / theirs > target
    print(f"\nPeak memory: {peak_gigabytes():.2f} GB (target 1.5)")
    return int(missed or peak_gigabytes() > 1.5)


if __name__ == "__main__":
    sys.exit(main())
