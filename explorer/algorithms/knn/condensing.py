"""Hart's condensed nearest neighbour rule (1968)."""

import numpy as np

from explorer.core.arrays import Ints, Matrix
from explorer.core.progress import Progress

from .neighbours import TIE_TOLERANCE, distances
from .settings import Metric


def hart_prototypes(points: Matrix, labels: Ints, metric: Metric, progress: Progress) -> Ints:
    """The rows that are kept, ascending. `points` are in model space.

    The first row is kept. Then the rows are gone through in order, again and again, and each is
    kept if the nearest row kept so far is of another class, until a whole pass keeps none.
    """
    count = len(labels)
    kept, nearest = np.zeros(count, bool), np.zeros(count, np.intp)
    gaps, row, furthest = np.full(count, np.inf), 0, 0
    # What to keep for a row that is wrong. Under the cosine, a kept row can stay wrong: rows of
    # several classes may be 0 away from it, but not from one another.
    remedy = np.arange(count)
    while True:
        furthest = max(furthest, row)
        progress(furthest / count)
        kept[row] = True
        own = distances(points, points[row : row + 1], metric)
        if labels[own.argmin()] == labels[row]:
            remedy[row] = own.argmin()
        # Of rows equally far away, the earlier is the nearer.
        taken = np.flatnonzero(gaps >= own * (1 - TIE_TOLERANCE))
        taken = taken[(own[taken] < gaps[taken] * (1 - TIE_TOLERANCE)) | (row < nearest[taken])]
        nearest[taken], gaps[taken] = row, own[taken]
        wrong = np.unique(remedy[labels[nearest] != labels])
        wrong = wrong[~kept[wrong]]
        if not len(wrong):
            return np.flatnonzero(kept)
        row = int(wrong[np.searchsorted(wrong, row) % len(wrong)])
