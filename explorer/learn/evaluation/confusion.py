"""The confusion matrix, the per-class report read from it, and the score to beat."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, Ints


def _ratio(above: Ints, below: Ints) -> Floats:
    return np.asarray(above / np.maximum(below, 1), dtype=float)


@dataclass(frozen=True, eq=False)
class Confusion:
    """`counts[true, predicted]`. As in scikit-learn, a share of no rows is 0."""

    class_names: tuple[str, ...]
    counts: Ints

    @property
    def support(self) -> Ints:
        """How many rows each class really has."""
        return np.asarray(self.counts.sum(axis=1))

    @property
    def accuracy(self) -> float:
        return int(np.trace(self.counts)) / max(int(self.counts.sum()), 1)

    @property
    def precision(self) -> Floats:
        return _ratio(self.counts.diagonal(), self.counts.sum(axis=0))

    @property
    def recall(self) -> Floats:
        return _ratio(self.counts.diagonal(), self.support)

    @property
    def f1(self) -> Floats:
        return _ratio(2 * self.counts.diagonal(), self.support + self.counts.sum(axis=0))


def confusion_of(labels: Ints, predictions: Ints, class_names: tuple[str, ...]) -> Confusion:
    size = len(class_names)
    cells = labels.astype(np.intp) * size + predictions
    return Confusion(class_names, np.bincount(cells, minlength=size * size).reshape(size, size))
