"""`explorer.fit`: the models for scripts, with every argument checked."""

import copy
from collections.abc import Callable, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explorer.api.tasks import settled_task
from explorer.core.arrays import Array, Floats, Ints
from explorer.core.classes import MAX_CLASSES, in_class_order
from explorer.core.dataset import LARGEST_VALUE, Column
from explorer.core.errors import InputError
from explorer.core.progress import blocks
from explorer.core.targets import Quantity, Task
from explorer.core.viewport import Plane, Viewport
from explorer.core.wording import counted, listed
from explorer.learn.learner import Learner
from explorer.learn.model import Model, as_classifier
from explorer.learn.user_estimator import cloned, errors_of, estimator_title
from explorer.learn.vectors.encoding import Filled, TrainingRows, Unchanged
from explorer.tables.arrays import flattened_images
from explorer.tables.columns.numerals import is_number
from explorer.tables.columns.quantities import is_quantity


class _Own:
    """One of our own models. As in a table, a missing value becomes the training rows' median."""

    def __init__(self, settings: Learner, X: Any, labels: Array) -> None:
        self.title, self._columns, vectors = settings.summary(), _column_names(X), _rows("X", X)
        if len(labels) != len(vectors):
            rows, given = counted(len(vectors), "row"), counted(len(labels), "label")
            raise InputError(f"X has {rows} but y has {given}.")
        self.width, gaps = vectors.shape[1], np.isnan(vectors)
        if self.width and (empty := gaps.all(axis=1)).any():  # nothing is known of such a row
            vectors, labels = vectors[~empty], labels[~empty]
        self._training = vectors
        self.model: Model = settings.fit(TrainingRows(self._filled(vectors), labels))

    def _filled(self, rows: Floats) -> Floats:
        if not np.isnan(rows).any():
            return rows
        return np.asarray(Filled((), Unchanged, self._training).transform(rows))

    def predict(self, Q: Any) -> Array | None:
        """None for no rows."""
        queries = _rows("Q", _in_order(Q, self._columns))
        if not len(queries):
            return None
        if queries.shape[1] != self.width:
            given = counted(queries.shape[1], "feature")
            raise InputError(f"Q has {given}, but the model was fitted on {self.width}.")
        return self.model.predict(self._filled(queries))


class _Users:
    """A user's estimator, which takes the data as it was given: text and categories too."""

    def __init__(self, estimator: Any, X: Any, y: Array) -> None:
        self.title, self._estimator, self._columns = (
            estimator_title(estimator),
            estimator,
            _column_names(X),
        )
        self.width = (*np.shape(X), 1, 1)[1]
        with errors_of(estimator):
            estimator.fit(_as_given(X), y)

    def predict(self, Q: Any) -> Array | None:
        """None for no rows."""
        queries = _as_given(_in_order(Q, self._columns))
        if not np.shape(queries)[:1] or not np.shape(queries)[0]:
            return None
        with errors_of(self._estimator):
            if self._columns and not hasattr(queries, "columns"):
                from pandas import DataFrame

                queries = DataFrame(queries, columns=self._columns)
            return np.asarray(self._estimator.predict(queries))


def _at_every_pixel(predict: Callable[[Floats], Array], viewport: Viewport) -> Array:
    pixels = viewport.positions
    answers = np.concatenate([predict(pixels[part]) for part in blocks(len(pixels), 1 << 18)])
    return answers.reshape(viewport.height, viewport.width)


class Classifier:
    """A fitted classifier, as `explorer.fit` returns it.

    Attributes:
        classes: The distinct labels, in order.
    """

    def __init__(self, fitted: _Own | _Users, classes: Array) -> None:
        self._fitted, self.classes = fitted, classes

    def __repr__(self) -> str:
        return f"<{self._fitted.title}; {counted(len(self.classes), 'class', 'classes')}>"

    def predict(self, Q: ArrayLike) -> Array:
        """The predicted label of each row.

        Args:
            Q: Rows of shape (rows, features). After a fit on a DataFrame, a DataFrame's columns
                are matched by name.

        Returns:
            Labels of shape (rows,).
        """
        if (predicted := self._fitted.predict(Q)) is None:
            return self.classes[:0]
        return self.classes[predicted] if isinstance(self._fitted, _Own) else predicted

    def regions(self, bounds: Sequence[float], size: Sequence[int]) -> Ints:
        """The prediction at the centre of every pixel, for a model of two features.

        Args:
            bounds: (x0, x1, y0, y1) in the data's units.
            size: (width, height) in pixels.

        Returns:
            Indices into `classes`, of shape (height, width). Row 0 lies at y0.
        """
        viewport = _viewport("regions", self._fitted.width, bounds, size)
        if isinstance(self._fitted, _Own):
            model = as_classifier(self._fitted.model)
            return model.classes.take(model.raster(Plane(), viewport).winners)
        labels, order = _at_every_pixel(self.predict, viewport), np.argsort(self.classes)
        if not np.isin(labels, self.classes).all():
            raise InputError(f"{self._fitted.title} predicted a label that is not in y.")
        return np.asarray(order[np.searchsorted(self.classes, labels, sorter=order)])


class Regressor:
    """A fitted model of a quantity, as `explorer.fit` returns it."""

    def __init__(self, fitted: _Own | _Users) -> None:
        self._fitted = fitted

    def __repr__(self) -> str:
        return f"<{self._fitted.title}; regression>"

    def predict(self, Q: ArrayLike) -> Floats:
        """The predicted value of each row, of shape (rows,). `Q` is as for a classifier."""
        predicted = self._fitted.predict(Q)
        return np.empty(0) if predicted is None else np.asarray(predicted, dtype=float).ravel()

    def surface(self, bounds: Sequence[float], size: Sequence[int]) -> Floats:
        """The predicted value at the centre of every pixel, laid out as `Classifier.regions`."""
        return _at_every_pixel(self.predict, _viewport("surface", self._fitted.width, bounds, size))


def fit(
    X: ArrayLike, y: ArrayLike, settings: Any, task: Task | None = None
) -> Classifier | Regressor:
    """Fit a model to labelled rows.

    Args:
        X: Rows of shape (rows, features): an array, lists or a DataFrame. Or images, of shape
            (rows, height, width), which a scikit-learn model gets as they are.
            For our own models, NaN is a missing value, and becomes the training rows' median.
        y: A label for each row, of shape (rows,): a class, or a number to predict.
        settings: `Knn(...)`, `Svm(...)`, `Linear(...)`, or any scikit-learn estimator or pipeline,
            which is cloned.
        task: "classify" or "regress". By default `settings` decides, if it suits only one of them;
            otherwise numbers are a quantity if they are many and varied, as in a table.

    Returns:
        A classifier, with `classes`, `predict` and `regions`; or a regressor, with `predict` and
        `surface`.

    Raises:
        ValueError: If the input cannot be used. Its one line names the cause.

    Example:
        >>> from explorer import Knn
        >>> fit([[1, 1], [5, 4]], ["low", "high"], Knn(k=1)).predict([[2, 2]]).tolist()
        ['low']
        >>> fit([[1], [2], [4]], [2, 3, 7], Knn(k=2), task="regress").predict([[0]]).tolist()
        [2.5]
    """
    estimator = None if isinstance(settings, Learner) else cloned(settings)
    task, labels = settled_task(task, [settings]), _labels(y)
    if (values := _quantity(labels, task)) is not None:
        if reason := Quantity().why_unlearnable(values):
            raise InputError(reason)
        return Regressor(
            _Own(settings, X, values) if estimator is None else _Users(estimator, X, values)
        )
    classes, codes = _classes(labels)
    fitted = _Own(settings, X, codes) if estimator is None else _Users(estimator, X, classes[codes])
    return Classifier(fitted, classes)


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


def _viewport(method: str, features: int, bounds: Sequence[float], size: Sequence[int]) -> Viewport:
    if features != 2:
        raise InputError(f"{method} needs a model of two features, not {features}.")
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
    for row, column in np.argwhere(np.abs(rows) > LARGEST_VALUE)[:1]:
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


def _labels(y: ArrayLike) -> Array:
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
    return labels


def _quantity(labels: Array, task: Task | None) -> Floats | None:
    """The labels as numbers, or None if they are classes."""
    if task == "classify":
        return None
    words = (row for row, label in enumerate(labels.tolist()) if not isinstance(label, Real))
    if labels.dtype.kind not in "biuf" and (row := next(words, None)) is not None:
        if task is None:
            return None
        row = next((at for at, each in enumerate(labels.tolist()) if not is_number(str(each))), row)
        raise InputError(f"y[{row}] is {labels.tolist()[row]!r}, but regression needs numbers.")
    values = labels.astype(float)
    return values if task or is_quantity(Column("y", "number", values)) else None


def _classes(labels: Array) -> tuple[Array, Ints]:
    """The distinct labels in class order, and each row's index into them."""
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
