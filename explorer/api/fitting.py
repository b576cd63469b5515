"""`explorer.fit`: the classifiers for scripts, with every argument checked."""

import copy
from collections.abc import Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explorer.core.arrays import Array, Floats, Ints
from explorer.core.classes import MAX_CLASSES, in_class_order
from explorer.core.dataset import LARGEST_VALUE
from explorer.core.errors import InputError
from explorer.core.progress import blocks
from explorer.core.viewport import Plane, Viewport
from explorer.core.wording import counted, listed
from explorer.learn.learner import Learner
from explorer.learn.model import Model
from explorer.learn.user_estimator import cloned, errors_of, estimator_title
from explorer.learn.vectors.encoding import TrainingRows
from explorer.tables.arrays import flattened_images


class Classifier:
    """A fitted classifier, as `explorer.fit` returns it.

    Attributes:
        classes: The distinct labels, in order.
    """

    def __init__(self, title: str, model: Model, classes: Array, columns: list[Any]) -> None:
        self._title, self._model, self._columns = title, model, columns
        self.classes = classes

    def __repr__(self) -> str:
        return f"<{self._title}; {counted(len(self.classes), 'class', 'classes')}>"

    def predict(self, Q: ArrayLike) -> Array:
        """The predicted label of each row.

        Args:
            Q: Rows of shape (rows, features). After a fit on a DataFrame, a DataFrame's columns
                are matched by name.

        Returns:
            Labels of shape (rows,).
        """
        queries, width = _rows("Q", _in_order(Q, self._columns)), self._model.vectors.shape[1]
        if not len(queries):
            return self.classes[:0]
        if queries.shape[1] != width:
            given = counted(queries.shape[1], "feature")
            raise InputError(f"Q has {given}, but the model was fitted on {width}.")
        return self.classes[self._model.predict(queries)]

    def regions(self, bounds: Sequence[float], size: Sequence[int]) -> Ints:
        """The prediction at the centre of every pixel, for a model of two features.

        Args:
            bounds: (x0, x1, y0, y1) in the data's units.
            size: (width, height) in pixels.

        Returns:
            Indices into `classes`, of shape (height, width). Row 0 lies at y0.
        """
        viewport = _viewport(self._model.vectors.shape[1], bounds, size)
        return self._model.raster(Plane(), viewport).winners.astype(np.intp)


class EstimatorClassifier(Classifier):
    """A user's estimator, which takes the data as it was given: text and categories too."""

    def __init__(self, estimator: Any, X: Any, y: Array, classes: Array) -> None:
        self._title, self.classes = estimator_title(estimator), classes
        self._estimator, self._columns = estimator, _column_names(X)
        self._shape = np.shape(X)
        with errors_of(estimator):
            estimator.fit(_as_given(X), y)

    def predict(self, Q: ArrayLike) -> Array:
        queries = _as_given(_in_order(Q, self._columns))
        if not np.shape(queries)[:1] or not np.shape(queries)[0]:
            return self.classes[:0]
        with errors_of(self._estimator):
            if self._columns and not hasattr(queries, "columns"):
                from pandas import DataFrame

                queries = DataFrame(queries, columns=self._columns)
            return np.asarray(self._estimator.predict(queries))

    def regions(self, bounds: Sequence[float], size: Sequence[int]) -> Ints:
        viewport = _viewport(self._shape[1] if len(self._shape) > 1 else 1, bounds, size)
        pixels, order = viewport.positions, np.argsort(self.classes)
        labels = np.concatenate(
            [self.predict(pixels[part]) for part in blocks(len(pixels), 1 << 18)]
        )
        if not np.isin(labels, self.classes).all():
            raise InputError(f"{self._title} predicted a label that is not in y.")
        places = np.searchsorted(self.classes, labels, sorter=order)
        return np.asarray(order[places].reshape(viewport.height, viewport.width))


def fit(X: ArrayLike, y: ArrayLike, settings: Any) -> Classifier:
    """Fit a classifier to labelled rows.

    Args:
        X: Rows of shape (rows, features): an array, lists or a DataFrame. Or images, of shape
            (rows, height, width), which a scikit-learn model gets as they are.
        y: A label for each row, of shape (rows,).
        settings: `Knn(...)`, `Svm(...)`, or any scikit-learn classifier or pipeline, which is
            cloned.

    Returns:
        The fitted classifier, with `classes`, `predict` and `regions`.

    Raises:
        ValueError: If the input cannot be used. Its one line names the cause.

    Example:
        >>> from explorer import Knn
        >>> fit([[1, 1], [5, 4]], ["low", "high"], Knn(k=1)).predict([[2, 2]]).tolist()
        ['low']
    """
    if not isinstance(settings, Learner):
        estimator, (classes, labels) = cloned(settings), _classes(y)
        return EstimatorClassifier(estimator, X, classes[labels], classes)
    vectors = _rows("X", X)
    classes, labels = _classes(y)
    if len(labels) != len(vectors):
        rows, given = counted(len(vectors), "row"), counted(len(labels), "label")
        raise InputError(f"X has {rows} but y has {given}.")
    model = settings.fit(TrainingRows(vectors, labels))
    return Classifier(settings.summary(), model, classes, _column_names(X))


def _as_given(rows: Any) -> Any:
    """A copy, with lists of numbers as an array."""
    if isinstance(rows, list | tuple):
        with suppress(ValueError):
            if (array := np.array(rows)).dtype.kind in "biuf":
                return array
    return copy.deepcopy(rows)


def _column_names(rows: Any) -> list[Any]:
    """Those of a DataFrame, unless some repeat."""
    names = list(getattr(rows, "columns", ()))
    return names if len(set(names)) == len(names) else []


def _in_order(rows: Any, columns: list[Any]) -> Any:
    """A DataFrame's columns in the order of the fit. Without names of its own it goes by place."""
    given = _column_names(rows)
    missing = [name for name in columns if name not in given]
    named = [any(isinstance(name, str) for name in each) for each in (given, columns)]
    if not columns or not given or (missing and not all(named)):
        return rows
    if missing:
        names = listed([repr(name) for name in given])
        raise InputError(f"Q has no column {missing[0]!r}; its columns are {names}.")
    return rows[columns]


def _viewport(features: int, bounds: Sequence[float], size: Sequence[int]) -> Viewport:
    if features != 2:
        raise InputError(f"regions needs a model of two features, not {features}.")
    try:
        x0, x1, y0, y1 = map(float, bounds)
    except (TypeError, ValueError):
        raise InputError("The bounds must be four numbers: (x0, x1, y0, y1).") from None
    try:
        width, height = size
    except (TypeError, ValueError):
        raise InputError("The size must be two whole numbers: (width, height).") from None
    viewport = Viewport((x0, x1, y0, y1), width, height)
    if max(map(abs, viewport.bounds)) > LARGEST_VALUE:
        raise InputError(f"The bounds must lie within ±{LARGEST_VALUE:g}.")
    return viewport


def _rows(name: str, given: Any) -> Floats:
    """A checked copy, so that later changes to the caller's array cannot reach the model."""
    if hasattr(given, "toarray"):
        raise InputError(f"{name} is a sparse matrix; pass {name}.toarray().")
    try:
        if np.iscomplexobj(given):
            raise TypeError("it holds complex numbers")
        rows = np.array(flattened_images(given)[0], dtype=float, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise InputError(f"{name} must be rows of numbers, all of one length: {cause}.") from None
    if rows.shape == (0,):
        return rows.reshape(0, 0)
    if rows.ndim != 2:
        raise InputError(f"{name} must have the shape (rows, features), not {rows.shape}.")
    if not -LARGEST_VALUE <= rows.min(initial=0) <= rows.max(initial=0) <= LARGEST_VALUE:
        row, column = np.argwhere(~(np.abs(rows) <= LARGEST_VALUE))[0]  # NaN too
        raise InputError(
            f"{name}[{row}, {column}] is {rows[row, column]}; "
            f"values must be finite and within ±{LARGEST_VALUE:g}."
        )
    return rows


def _is_missing(label: Any) -> bool:
    try:
        return label is None or bool(label != label)
    except TypeError:  # pandas' NA has no truth value
        return True


def _classes(y: ArrayLike) -> tuple[Array, Ints]:
    """The distinct labels in class order, and each row's index into them."""
    try:
        labels = np.asarray(y)
    except ValueError:
        raise InputError("y must hold one label for each row.") from None
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise InputError(f"y must hold one label for each row, not the shape {labels.shape}.")
    # As objects, since NumPy turns a NaN in a list of strings into "nan".
    originals = np.asarray(y, dtype=object).ravel() if labels.dtype.kind == "U" else labels
    missing = list(map(_is_missing, originals)) if originals.dtype == object else labels != labels
    if np.any(missing):
        raise InputError(f"y[{np.argmax(missing)}] is missing; every row needs a label.")
    try:
        classes, codes = np.unique(labels, return_inverse=True)
    except TypeError:
        kinds = {"number" if isinstance(label, Real) else type(label).__name__ for label in labels}
        raise InputError(f"y's labels cannot be ordered: {', '.join(sorted(kinds))}.") from None
    if len(classes) > MAX_CLASSES:
        raise InputError(f"y has {len(classes):,} classes; the limit is {MAX_CLASSES}.")
    names = classes.tolist()
    if names and all(isinstance(name, str) for name in names):
        order = np.array([names.index(name) for name in in_class_order(names)])
        return classes[order], np.argsort(order)[codes]
    return classes, codes
