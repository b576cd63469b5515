"""The curve over k, training and validation scores both, against GridSearchCV.

Run as `python -m benchmarks.curves`. The exit status is 1 if any score differs.
"""

import sys

import numpy as np
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.timing import duration, median_time, moons, print_header, print_row, timed
from explorer.algorithms.knn.learner import Knn
from explorer.core.settings import Validation
from explorer.learn.evaluation.curves import Curve, sweep
from explorer.learn.vectors.encoding import Examples

ROWS, FOLDS, KS = 2000, 10, range(1, 51)
HEADER = ("kNN", "curve", "GridSearchCV", "without its training scores", "validation scores")


def compare(examples: Examples, settings: Knn) -> bool:
    """Print a row, and say whether the validation scores agree."""

    def curve() -> Curve:
        return sweep(examples, settings, "k", Validation(FOLDS), values=KS)

    def search(with_training: bool) -> tuple[float, bool]:
        regresses = examples.target.task == "regress"
        kind = KNeighborsRegressor if regresses else KNeighborsClassifier
        estimator, name = kind(weights=settings.votes), "n_neighbors"
        if settings.normalize == "zscore":
            estimator = Pipeline([("scale", StandardScaler()), ("knn", estimator)])
            name = f"knn__{name}"
        folds = (KFold if regresses else StratifiedKFold)(FOLDS, shuffle=True, random_state=0)
        grid = GridSearchCV(
            estimator,
            {name: KS},
            scoring="neg_mean_squared_error" if regresses else None,
            cv=folds,
            refit=False,
            return_train_score=with_training,
        )
        seconds = timed(lambda: grid.fit(examples.inputs, examples.labels))
        scores = abs(grid.cv_results_["mean_test_score"])
        return seconds, np.allclose(curve().validation, scores, rtol=0, atol=1e-12)

    searches = [search(True), search(False)]
    ours, same = median_time(curve), all(agrees for _, agrees in searches)
    print_row(
        f"{settings.votes} votes, normalize {settings.normalize}",
        duration(ours),
        *(f"{duration(seconds)} ({seconds / ours:.0f}×)" for seconds, _ in searches),
        "identical" if same else "DIFFERENT",
    )
    return same


def main() -> int:
    examples = Examples(*moons(ROWS), ("A", "B"))
    print(f"k = {KS[0]} to {KS[-1]}, {FOLDS} folds, {ROWS:,} rows\n")
    print_header(*HEADER)
    cases = [Knn(), Knn(votes="distance"), Knn(normalize="zscore")]
    agreed = [compare(examples, settings) for settings in cases]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
