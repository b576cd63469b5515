"""A scikit-learn estimator or pipeline of the user's own, as a `Learner`."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints, Matrix
from explorer.core.child_process import interruptibly
from explorer.core.errors import InputError
from explorer.core.progress import Cancelled, Progress, unwatched
from explorer.core.settings import Normalize
from explorer.core.targets import Classes, Quantity, Task
from explorer.learn.estimator import NUMBERS_AT_ONCE, EstimatorModel, EstimatorRegressor
from explorer.learn.learner import Learner
from explorer.learn.parameters import normalization
from explorer.learn.vectors.encoding import TrainingRows

_QUICK_SECONDS = 0.25
_FEWEST_QUERIES = 256


@contextmanager
def errors_of(estimator: Any) -> Iterator[None]:
    """Whatever the user's code raises is a refusal, to be shown in place of the picture."""
    try:
        yield
    except Cancelled:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:300].rstrip(".")
        raise InputError(
            f"{estimator_title(estimator)} raised {type(error).__name__}: {cause}."
        ) from error


def _steps(estimator: Any) -> list[Any]:
    steps = (step for _, step in getattr(estimator, "steps", [("", estimator)]))
    return [step for step in steps if step not in (None, "passthrough")]


def estimator_title(estimator: Any) -> str:
    return " → ".join(type(step).__name__ for step in _steps(estimator))


def _with_settings(step: Any) -> str:
    """Such as "SVC(C=10)": scikit-learn's own repr names the settings that are not defaults."""
    name, text = type(step).__name__, " ".join(repr(step).split())
    has_settings = text.startswith(f"{name}(") and text != f"{name}()"
    return re.sub(r" at 0x\w+", "", text) if has_settings else name


def cloned(estimator: Any) -> Any:
    """An unfitted copy, after checking that it is an estimator."""
    from sklearn.base import clone

    usable = all(hasattr(estimator, name) for name in ("fit", "predict"))
    if not usable or isinstance(estimator, type):
        brief = " ".join(repr(estimator).split())[:60]
        raise InputError(
            f"The model must be Knn(...), Svm(...) or a scikit-learn estimator, not {brief}."
        )
    with errors_of(estimator):
        return clone(estimator, safe=False)


def task_of(estimator: Any) -> Task | None:
    """What an estimator says that it is for, if it does."""
    from sklearn.base import is_classifier, is_regressor

    if isinstance(estimator, type) or not hasattr(estimator, "__sklearn_tags__"):
        return None
    return (
        "regress" if is_regressor(estimator) else "classify" if is_classifier(estimator) else None
    )


def _timed_fit(estimator: Any, inputs: Any, labels: Any) -> tuple[Any, float]:
    start = time.monotonic()
    with errors_of(estimator):
        estimator.fit(inputs, labels)
    return estimator, time.monotonic() - start


@dataclass
class _Pace:
    """What has been seen of an estimator's speed."""

    quick_size: float = 0  # the numbers that it fits in a moment
    queries: int = _FEWEST_QUERIES  # those that it predicts in a moment


@dataclass(frozen=True, eq=False)
class UserEstimator(Learner):
    """It is not registered, since a scene file could name it only by a pickle or an import path.

    The estimator sees what its author expects: the labels as they were given, and a DataFrame if
    there was one.
    """

    name = "estimator"
    title = "Your estimator"
    tip = "The scikit-learn estimator that was passed in."
    targets = (Classes, Quantity)

    estimator: Any = None
    labels: Mapping[str, Any] = field(default_factory=dict)  # by class name; else the name itself
    columns: Mapping[str, Any] = field(default_factory=dict)  # a DataFrame's own names, by ours
    normalize: Normalize = normalization(rare=True)
    pace: _Pace = field(default_factory=_Pace, repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UserEstimator) and (
            other.estimator is self.estimator and other.json_values() == self.json_values()
        )

    def __hash__(self) -> int:
        return id(self.estimator)

    @cached_property
    def _title(self) -> str:
        return " → ".join(map(_with_settings, _steps(self.estimator)))

    def summary(self) -> str:
        return self._title

    def fit(self, rows: TrainingRows) -> "UserModel | UserRegressor":
        if task_of(self.estimator) not in (None, rows.target.task):
            raise InputError(f"{self.summary()} cannot predict a {rows.target.noun}.")
        return (UserRegressor if isinstance(rows.target, Quantity) else UserModel)(rows, self)


class _Calls:
    """Calls the user's estimator with the inputs that it expects, in parts that can be ended."""

    def __init__(self, rows: TrainingRows, settings: UserEstimator) -> None:
        self._pace = settings.pace
        self._columns, self._features = settings.columns, rows.feature_names

    def inputs(self, points: Matrix) -> Any:
        """A DataFrame again, with each one-hot group as the category that it came from."""
        if not self._columns or not self._features:
            return points.copy()  # the estimator may write into it
        from pandas import DataFrame

        columns = {}
        for name, own in self._columns.items():
            group = [at for at, each in enumerate(self._features) if each.startswith(f"{name} = ")]
            if name in self._features:
                columns[own] = points[:, self._features.index(name)]
            elif group:
                categories = np.array([self._features[at][len(name) + 3 :] for at in group])
                columns[own] = categories[points[:, group].argmax(axis=1)]
        added = [
            at
            for at, each in enumerate(self._features)
            if each not in self._columns and each.partition(" = ")[0] not in self._columns
        ]
        return DataFrame(columns | {self._features[at]: points[:, at] for at in added})

    def fitted(self, estimator: Any, points: Matrix, labels: Array) -> Any:
        """Where it can be ended, until it has proved quick on about as many rows."""
        work = partial(_timed_fit, estimator, self.inputs(points), labels)
        estimator, seconds = interruptibly(work, slow=points.size > self._pace.quick_size)
        self._pace.quick_size = 1.2 * points.size if seconds < _QUICK_SECONDS else 0
        return estimator

    def parts(self, count: int, width: int, progress: Progress) -> Iterator[slice]:
        """Of `count` queries. Each is as large as takes a moment, however slow the estimator is."""
        start, most = 0, max(1, NUMBERS_AT_ONCE // width)
        while start < count:
            progress(start / count)
            size, began = min(self._pace.queries, most), time.monotonic()
            yield slice(start, start + size)
            start += size
            if time.monotonic() - began > _QUICK_SECONDS:
                self._pace.queries = max(_FEWEST_QUERIES, size // 2)
            elif start <= count and time.monotonic() - began < _QUICK_SECONDS / 4:
                self._pace.queries = 4 * size


class UserRegressor(EstimatorRegressor):
    has_steps = True  # for all that is known of it

    def __init__(self, rows: TrainingRows, settings: UserEstimator) -> None:
        self._calls = _Calls(rows, settings)
        super().__init__(rows, settings, cloned(settings.estimator))

    def _fit(self, points: Matrix, rows: TrainingRows) -> None:
        self.estimator = self._calls.fitted(self.estimator, points, self.labels.copy())
        self._predict(points[:1])  # one that cannot predict has no picture either

    def _parts(self, queries: Matrix, progress: Progress) -> Iterator[slice]:
        return self._calls.parts(queries.shape[0], queries.shape[1], progress)

    def _predict(self, points: Matrix) -> Floats:
        with errors_of(self.estimator):
            predicted = self.estimator.predict(self._calls.inputs(points))
            values = np.asarray(predicted, dtype=float).reshape(points.shape[0])
            if not np.isfinite(values).all():
                raise ValueError("it predicted a value that is not a finite number")
        return values


class UserModel(EstimatorModel):
    def __init__(self, rows: TrainingRows, settings: UserEstimator) -> None:
        self._calls = _Calls(rows, settings)
        names = [
            rows.class_names[label] if rows.class_names else label
            for label in np.unique(rows.labels)
        ]
        given = [settings.labels.get(name, name) for name in names]
        self._labels = np.array(given if len(set(map(type, given))) == 1 else list(map(str, names)))
        self._order = np.argsort(self._labels)
        super().__init__(rows, settings, cloned(settings.estimator))
        if not hasattr(self.estimator, "predict_proba"):
            self.score_name, self.score_is_share = "decision value", False

    def _fit(self, points: Matrix, rows: TrainingRows) -> None:
        self.estimator = self._calls.fitted(self.estimator, points, self._labels[self.codes])
        with errors_of(self.estimator):
            self._predict(points[:1])  # one that cannot predict has no picture either

    def _blocks(self, queries: Matrix, progress: Progress) -> Iterator[tuple[slice, Matrix]]:
        count, width = (
            queries.shape[0] * (len(self.classes) > 1),
            len(self.classes) + queries.shape[1],
        )
        for part in self._calls.parts(count, width, progress):
            yield part, self.space.transform(queries[part])

    def _codes_of(self, labels: Any) -> Ints:
        labels = np.asarray(labels).ravel()
        places = np.searchsorted(self._labels, labels, sorter=self._order)
        codes = self._order[places.clip(0, len(self._order) - 1)]
        if (unknown := self._labels[codes] != labels).any():
            raise ValueError(f"it predicted {labels[unknown].tolist()[0]!r}, which is not a class")
        return np.asarray(codes)

    def _predict(self, points: Matrix) -> Ints:
        return self._codes_of(self.estimator.predict(self._calls.inputs(points)))

    def _predict_proba(self, points: Matrix) -> Floats:
        shares = np.zeros((points.shape[0], len(self.classes)))
        codes = self._codes_of(getattr(self.estimator, "classes_", self._labels[self._order]))
        shares[:, codes] = self.estimator.predict_proba(self._calls.inputs(points))
        return shares

    def classify(self, queries: Matrix, progress: Progress = unwatched) -> tuple[Ints, Bools]:
        with errors_of(self.estimator):
            return super().classify(queries, progress)

    def probabilities(self, queries: Matrix, progress: Progress = unwatched) -> Floats | None:
        with errors_of(self.estimator):
            return super().probabilities(queries, progress)

    def class_scores(self, queries: Matrix, progress: Progress = unwatched) -> Floats | None:
        if self.score_is_share or not hasattr(self.estimator, "decision_function"):
            return super().class_scores(queries, progress)
        scores = np.empty(queries.shape[0])
        with errors_of(self.estimator):
            for part, points in self._blocks(queries, progress):
                scores[part] = np.ravel(
                    self.estimator.decision_function(self._calls.inputs(points))
                )
        return scores if self._order[1] else -scores  # its own later class may be our first
