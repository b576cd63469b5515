"""The linear SVM against `SVC`, and its time as the rows grow."""

from functools import partial

import numpy as np
from sklearn.svm import SVC

import explorer
from benchmarks.timing import duration, median_time, moons, print_header, print_row, timed
from explorer.learn.vectors.encoding import TrainingRows

_SVC_ROWS = 20_000


def main() -> None:
    settings = explorer.Svm()
    settings.fit(TrainingRows(*moons(100)))  # loads the libraries
    print_header("Rows", "Ours", "Time per row, against 20,000 (target 1.5×)", "SVC (target 50×)")
    per_row = 0.0
    for count in (_SVC_ROWS, 200_000, 1_000_000):
        points, labels = moons(count)
        fit = partial(settings.fit, TrainingRows(points, labels))
        ours, against = median_time(fit), ""
        per_row = per_row or ours / count
        if count == _SVC_ROWS:
            svc = SVC(kernel="linear")
            theirs = timed(partial(svc.fit, points, labels))
            differing = np.sum(svc.predict(points) != fit().predict(points))
            against = f"{duration(theirs)}, {theirs / ours:.0f}×; {differing} rows differ"
        print_row(f"{count:,}", duration(ours), f"{ours / count / per_row:.2f}×", against)


if __name__ == "__main__":
    main()
