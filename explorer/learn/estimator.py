"""A scikit-learn estimator as a `Model`."""

import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.child_process import interruptibly
from explorer.core.errors import Notice
from explorer.core.progress import Progress, blocks, unwatched
from explorer.learn.learner import Learner
from explorer.learn.model import Classifier
from explorer.learn.regressor import Regressor
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import is_dense, recentred_space

NUMBERS_AT_ONCE = 1 << 20
_SLOW_FIT_NUMBERS = 300_000
_SLOW_FACTOR_STEPS = 1e9


def is_slow_fit(points: Matrix) -> bool:
    return bool(points.size > _SLOW_FIT_NUMBERS)


def is_slow_to_factor(points: Matrix) -> bool:
    """Whether one factorization, which cannot be cancelled, would take about a second or more."""
    return bool(is_dense(points) and points.size * min(points.shape) > _SLOW_FACTOR_STEPS)


def fitted(estimator: Any, points: Matrix, *targets: object) -> Any:
    """On many rows, it is fitted where that can be ended, and a copy comes back."""
    work = partial(_fit_quietly, estimator, points, *targets)
    return interruptibly(work, is_slow_fit(points))


def _fit_quietly(estimator: Any, *arguments: object) -> Any:
    # What its warnings would say, a subclass reads off the result and words as a notice.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="sklearn|scipy")
        estimator.fit(*arguments)
    return estimator


class EstimatorModel(Classifier):
    """Fits `estimator` to the normalized rows, and asks it about every pixel."""

    _query_cost = 1  # a slower estimator is given fewer queries between reports of progress

    def __init__(self, rows: TrainingRows, settings: Learner, estimator: Any) -> None:
        space = recentred_space(rows.vectors, settings.normalize, self.recentring)
        super().__init__(rows, space, settings.threshold)
        self.estimator = estimator
        if settings.class_weights == "balanced":
            self._balance()
        if len(self.classes) > 1:  # which most estimators insist on
            self._fit(self.space.transform(self.vectors), rows)

    def _balance(self) -> None:
        """Where an estimator has priors in place of weights, equal ones come to the same."""
        known = self.estimator.get_params() if hasattr(self.estimator, "get_params") else {}
        last = {name.rpartition("__")[2]: name for name in known}  # in a pipeline, the last step's
        if "class_weight" in last:
            self.estimator.set_params(**{last["class_weight"]: "balanced"})
        elif "priors" in last:
            self.estimator.set_params(
                **{last["priors"]: [1 / len(self.classes)] * len(self.classes)}
            )
        else:
            self.notices += (
                Notice("This model cannot weigh classes, so all rows count the same."),
            )

    def _fit(self, points: Matrix, rows: TrainingRows) -> None:
        """`points` are the rows in model space."""
        self.estimator = fitted(self.estimator, points, self.codes)

    def _predict(self, points: Matrix) -> Ints:
        """Per row in model space, an index into `classes`."""
        return np.asarray(self.estimator.predict(points))

    def _predict_proba(self, points: Matrix) -> Floats:
        return np.asarray(self.estimator.predict_proba(points))

    def _blocks(self, queries: Matrix, progress: Progress) -> Iterator[tuple[slice, Matrix]]:
        if len(self.classes) > 1:
            width = len(self.classes) + (queries.shape[1] if is_dense(queries) else 100)
            for part in blocks(
                queries.shape[0], NUMBERS_AT_ONCE // (width * self._query_cost), progress
            ):
                yield part, self.space.transform(queries[part])

    def classify(self, queries: Matrix, progress: Progress = unwatched) -> tuple[Ints, Bools]:
        winners = np.zeros(queries.shape[0], np.intp)
        for part, points in self._blocks(queries, progress):
            winners[part] = self._predict(points)
        return winners, np.zeros(len(winners), bool)

    def probabilities(self, queries: Matrix, progress: Progress = unwatched) -> Floats | None:
        if not hasattr(self.estimator, "predict_proba"):
            return None
        shares = np.ones((queries.shape[0], len(self.classes)))
        for part, points in self._blocks(queries, progress):
            shares[part] = self._predict_proba(points)
        return shares


class EstimatorRegressor(Regressor):
    """As `EstimatorModel`, for a quantity."""

    _query_cost = 1

    def __init__(self, rows: TrainingRows, settings: Learner, estimator: Any) -> None:
        super().__init__(rows, recentred_space(rows.vectors, settings.normalize, self.recentring))
        self.estimator = estimator
        self._fit(self.space.transform(self.vectors), rows)

    def _fit(self, points: Matrix, rows: TrainingRows) -> None:
        """`points` are the rows in model space."""
        self.estimator = fitted(self.estimator, points, self.labels)

    def _predict(self, points: Matrix) -> Floats:
        return np.asarray(self.estimator.predict(points), dtype=float)

    def _parts(self, queries: Matrix, progress: Progress) -> Iterator[slice]:
        width = queries.shape[1] if is_dense(queries) else 100
        return blocks(queries.shape[0], NUMBERS_AT_ONCE // (width * self._query_cost), progress)

    def predict(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        values = np.empty(queries.shape[0])
        for part in self._parts(queries, progress):
            values[part] = self._predict(self.space.transform(queries[part]))
        return values
