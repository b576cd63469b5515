"""From a table's rows to feature vectors, learnt from training rows alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeAlias

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints, Matrix
from explorer.core.dataset import SMALLEST_RANGE
from explorer.core.errors import InputError
from explorer.core.memo import Memo
from explorer.core.progress import Progress, unwatched
from explorer.core.targets import Target, target_of
from explorer.learn.vectors.space import is_dense


class Encoding(Protocol):
    def transform(self, inputs: Array) -> Matrix: ...


# Given the training inputs. Every fold calls it anew, so nothing leaks from the rows it tests.
LearnEncoding: TypeAlias = Callable[[Array], Encoding]


class Unchanged:
    """The encoding of rows that are feature vectors already."""

    def __init__(self, inputs: Array) -> None:
        pass

    def transform(self, inputs: Array) -> Matrix:
        return inputs


class Components:
    """The first two principal components of the features, which are z-scored if `scaled`."""

    def __init__(self, inputs: Floats, scaled: bool = True) -> None:
        self.mean: Floats = inputs.mean(axis=0)
        deviations = inputs.std(axis=0)
        # Rounding can give a constant a deviation, and underflow can take a tiny one away.
        varies = (np.ptp(inputs, axis=0) > 0) & (deviations > 0)
        self.spread: Floats = np.where(varies & scaled, deviations, 1.0)
        self.directions: Floats = np.zeros((2, inputs.shape[1]))
        self.explained: Floats = np.zeros(2)  # each component's share of the variance
        if varies.any():
            from sklearn.decomposition import PCA

            count = min(2, *inputs.shape)
            pca = PCA(count, random_state=0).fit((inputs - self.mean) / self.spread)
            self.directions[:count] = pca.components_
            self.explained[:count] = pca.explained_variance_ratio_

    def transform(self, inputs: Array) -> Matrix:
        return (inputs - self.mean) / self.spread @ self.directions.T


def median_of(values: Floats) -> float:
    """Of those that are not missing; 0 if all are."""
    present = values[~np.isnan(values)]
    return float(np.median(present)) if len(present) else 0.0


class Filled:
    """Missing values become the training rows' median, or their most frequent category.

    `groups` gives the columns of each one-hot category, and `then` is the encoding that follows.
    """

    def __init__(
        self, groups: Sequence[tuple[int, int]], then: LearnEncoding, inputs: Floats
    ) -> None:
        self.values = np.array([median_of(column) for column in inputs.T])
        for start, stop in groups:
            commonest = np.nansum(inputs[:, start:stop], axis=0).argmax()
            self.values[start:stop] = np.arange(stop - start) == commonest
        self._then = then(self._filled(inputs))

    def _filled(self, inputs: Floats) -> Floats:
        return np.where(np.isnan(inputs), self.values, inputs)

    def transform(self, inputs: Array) -> Matrix:
        return self._then.transform(self._filled(inputs))


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """What a model is fitted to."""

    vectors: Matrix  # (rows, features): finite numbers, or a CSR matrix of documents
    labels: Array  # whole numbers for classes, and floats for a quantity
    seed: int = 0  # for every random choice
    class_names: tuple[str, ...] = ()  # by label
    feature_names: tuple[str, ...] = ()
    progress: Progress = unwatched  # a long fit reports to it, and so can be cancelled
    # For work that models of the same table share, such as kNN's search at each value of k.
    memo: Memo = field(default_factory=Memo, repr=False)

    def __post_init__(self) -> None:
        if not self.vectors.shape[0]:
            raise InputError("There are no rows to learn from.")
        if not self.vectors.shape[1]:
            raise InputError("There are no features to learn from.")
        if is_dense(self.vectors):
            vectors = np.asarray(self.vectors, dtype=float)
            self._require_range(vectors)
        else:
            vectors = self.vectors.tocsr().astype(float, copy=False)
        object.__setattr__(self, "vectors", vectors)

    @property
    def target(self) -> Target:
        return target_of(self.labels, self.class_names)

    def class_name(self, label: int) -> str:
        """As a message quotes it."""
        return repr(self.class_names[label] if self.class_names else int(label))

    def feature_name(self, place: int) -> str:
        """As a message quotes it."""
        return repr(self.feature_names[place]) if self.feature_names else str(place + 1)

    def _require_range(self, vectors: Floats) -> None:
        spans = np.ptp(vectors, axis=0)
        for place in np.flatnonzero((spans > 0) & (spans < SMALLEST_RANGE))[:1]:
            name = self.feature_name(int(place))
            raise InputError(
                f"Feature {name} varies by only {spans[place]:.1g}, and the least that can be "
                f"measured is {SMALLEST_RANGE:g}. Multiply it by a large number."
            )


@dataclass(frozen=True, eq=False)
class Examples:
    """Labelled rows before encoding: what cross-validation splits."""

    inputs: Array  # (rows, features) numbers, or (rows,) of whatever names a document
    labels: Array  # indices into `class_names`, or a quantity's values
    class_names: tuple[str, ...] = ()  # in class order
    learn_encoding: LearnEncoding = Unchanged
    feature_names: tuple[str, ...] = ()  # of the encoded columns, where all folds share them
    scored: Ints | None = None  # the rows that scores count, if not all; all are trained on
    memo: Memo = field(default_factory=Memo, repr=False)  # handed on to the rows of each fold

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def target(self) -> Target:
        return target_of(self.labels, self.class_names)

    @property
    def scored_rows(self) -> Ints:
        return np.arange(len(self)) if self.scored is None else self.scored

    def take(self, rows: Ints | Bools) -> "Examples":
        return replace(self, inputs=self.inputs[rows], labels=self.labels[rows], scored=None)

    def vectors(self) -> Matrix:
        """All the rows, under an encoding learnt from them all."""
        return self.learn_encoding(self.inputs).transform(self.inputs)

    def training_rows(self, vectors: Matrix, labels: Array, seed: int) -> TrainingRows:
        """Encoded rows, such as those of a fold, with these examples' names."""
        return TrainingRows(
            vectors, labels, seed, self.class_names, self.feature_names, memo=self.memo
        )
