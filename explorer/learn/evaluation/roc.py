"""What every threshold on the scores of two classes would give. The later class is positive."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.progress import Progress
from explorer.learn.model import Classifier


def later_class_scores(model: Classifier, queries: Matrix, progress: Progress) -> Floats:
    """For a model of the labels 0 and 1, or of one of them. NaN if it gives no scores."""
    if len(model.classes) == 1:
        sure = 1.0 if model.classes[0] else 0.0 if model.score_is_share else -1.0
        return np.full(queries.shape[0], sure)
    scores = model.class_scores(queries, progress)
    return np.full(queries.shape[0], np.nan) if scores is None else scores


@dataclass(frozen=True, eq=False)
class RocCurve:
    """Point 0 calls no row positive, and point i those that score `scores[i - 1]` or more."""

    scores: Floats  # distinct and descending
    true_positives: Ints  # per point
    false_positives: Ints
    of_shares: bool  # the scores run from 0 to 1

    @property
    def recall(self) -> Floats:
        """Also known as the true positive rate."""
        return np.asarray(self.true_positives / self.true_positives[-1])

    @property
    def false_positive_rate(self) -> Floats:
        return np.asarray(self.false_positives / self.false_positives[-1])

    @property
    def precision(self) -> Floats:
        """At point 0, where it has no value, that of point 1."""
        shares = self.true_positives[1:] / (self.true_positives + self.false_positives)[1:]
        return np.append(shares[0], shares)

    @property
    def auc(self) -> float:
        """The chance that a positive row outscores a negative one, with a tie as a half."""
        return float(np.trapezoid(self.recall, self.false_positive_rate))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall) @ self.precision[1:])

    def point_at(self, threshold: float) -> int:
        return int(np.searchsorted(-self.scores, -threshold, side="right"))

    def counts(self, point: int) -> Ints:
        """The confusion matrix, [true, predicted]."""
        called = np.array([self.false_positives[point], self.true_positives[point]])
        return np.column_stack(
            [[self.false_positives[-1], self.true_positives[-1]] - called, called]
        )

    def threshold_for(self, point: int) -> float:
        """The roundest threshold that gives a point, clear of the scores on either side."""
        top, bottom = float(self.scores[0]), float(self.scores[-1])
        above, below = top + max(1, abs(top)), bottom - max(1, abs(bottom))
        if self.of_shares:
            above, below = 1 if top < 1 else 1.02, 0
        high = float(self.scores[point - 1]) if point else above
        low = float(self.scores[point]) if point < len(self.scores) else below
        if low < high:
            coarsest = -math.ceil(math.log10(high - low))
            for places in range(coarsest, coarsest + 3):
                if low < (rounded := round(low / 2 + high / 2, places)) < high:
                    return rounded + 0.0
        return high


def roc_curve(scores: Floats, positive: Bools, of_shares: bool) -> RocCurve | None:
    """None unless both classes have rows, and every row has a score."""
    if positive.all() or not positive.any() or np.isnan(scores).any():
        return None
    distinct, places = np.unique(-np.nan_to_num(scores).clip(-1e300, 1e300), return_inverse=True)
    true, false = (
        np.append(0, np.bincount(places[rows], minlength=len(distinct)).cumsum())
        for rows in (positive, ~positive)
    )
    return RocCurve(0.0 - distinct, true, false, of_shares)
