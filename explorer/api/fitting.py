"""`explorer.fit`: the classifiers for scripts, with every argument checked."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explorer.core.arrays import Array, Floats, Ints
from explorer.core.classes import MAX_CLASSES, in_class_order
from explorer.core.dataset import LARGEST_VALUE
from explorer.core.errors import InputError
from explorer.core.viewport import Plane, Viewport
from explorer.core.wording import counted
from explorer.learn.encoding import TrainingRows
from explorer.learn.learner import Learner
from explorer.learn.model import Model


class Classifier:
    """A fitted classifier. `classes` holds the distinct labels, in order."""

    def __init__(self, settings: Learner, model: Model, classes: Array) -> None:
        self._settings, self._model = settings, model
        self.classes = classes

    def __repr__(self) -> str:
        classes = counted(len(self.classes), "class", "classes")
        return f"<{self._settings.summary()}; {classes}>"

    def predict(self, Q: ArrayLike) -> Array:
        """A label for each row of `Q`."""
        queries, width = _rows("Q", Q), self._model.vectors.shape[1]
        if not len(queries):
            return self.classes[:0]
        if queries.shape[1] != width:
            given = counted(queries.shape[1], "feature")
            raise InputError(f"Q has {given}, but the model was fitted on {width}.")
        return self.classes[self._model.predict(queries)]

    def regions(self, bounds: Sequence[float], size: Sequence[int]) -> Ints:
        """Indices into `classes`, (height, width), at the pixel centres; row 0 lies at y0.

        `bounds` is (x0, x1, y0, y1) in the data's units and `size` is (width, height).
        """
        features = self._model.vectors.shape[1]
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
        return self._model.raster(Plane(), viewport).winners.astype(np.intp)


def fit(X: ArrayLike, y: ArrayLike, settings: Learner) -> Classifier:
    """Fit `Knn(...)` or `Svm(...)` to the rows of `X`, with a label in `y` for each."""
    if not isinstance(settings, Learner):
        raise InputError(f"The settings must be Knn(...) or Svm(...), not {_brief(settings)}.")
    vectors = _rows("X", X)
    classes, labels = _classes(y)
    if len(labels) != len(vectors):
        rows, given = counted(len(vectors), "row"), counted(len(labels), "label")
        raise InputError(f"X has {rows} but y has {given}.")
    return Classifier(settings, settings.fit(TrainingRows(vectors, labels)), classes)


def _brief(value: object) -> str:
    return " ".join(repr(value).split())[:60]


def _rows(name: str, given: Any) -> Floats:
    """A checked copy, so that later changes to the caller's array cannot reach the model."""
    if hasattr(given, "toarray"):
        raise InputError(f"{name} is a sparse matrix; pass {name}.toarray().")
    try:
        if np.iscomplexobj(given):
            raise TypeError("it holds complex numbers")
        rows = np.array(given, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise InputError(f"{name} must be rows of numbers, all of one length: {cause}.") from None
    if rows.shape == (0,):
        return rows.reshape(0, 0)
    if rows.ndim != 2:
        raise InputError(f"{name} must have the shape (rows, features), not {rows.shape}.")
    unusable = ~(np.abs(rows) <= LARGEST_VALUE)
    if unusable.any():
        row, column = np.argwhere(unusable)[0]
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
