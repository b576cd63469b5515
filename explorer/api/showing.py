"""`explorer.show`: the window on the caller's points, and the points as they were left."""

import math
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from explorer.api.scenes import given_labels, scene_from
from explorer.core.arrays import Array
from explorer.core.child_process import ChildProcess
from explorer.core.dataset import Dataset
from explorer.core.targets import Quantity, Task
from explorer.core.wording import counted
from explorer.scene.edits.pair import with_best_pair
from explorer.scene.scene import Scene
from explorer.tables.arrays import flattened_images

_OTHER_BINDINGS = ("PyQt5.QtCore", "PyQt6.QtCore", "PySide2.QtCore")


class EditedPoints:
    """What `explorer.show` returns. While the window is open, it follows the edits."""

    def __init__(self, data: Callable[[], Dataset], X: Any, labels: dict[str, Any]) -> None:
        self._data, self._labels = data, labels
        self._frame = type(X) if hasattr(X, "iloc") and hasattr(X, "columns") else None
        self._names = {str(name): name for name in X.columns} if self._frame else {}
        self._image_shape = np.shape(X)[1:] if flattened_images(X)[1] else ()

    @property
    def X(self) -> Any:
        """An array with a row per point; a DataFrame or images if those were given."""
        columns = self._data().columns
        if self._frame is not None:
            return self._frame(
                {self._names.get(each.name, each.name): each.values.copy() for each in columns}
            )
        if len(columns) == 1 and columns[0].kind == "text":
            return columns[0].values.copy()
        rows = np.column_stack([column.values for column in columns])
        fits = self._image_shape and math.prod(self._image_shape) == len(columns)
        return rows.reshape(len(rows), *self._image_shape) if fits else rows

    @property
    def y(self) -> Array:
        """The labels, of the type in which they were given; None for a point that has none.

        A quantity's values are floats, with NaN for none.
        """
        if isinstance(self._data().target, Quantity):
            return self._data().labels.copy()
        names = self._data().class_names().tolist()
        labels = {name: self._label(name) for name in set(names) - {""}}
        if len({isinstance(label, str) for label in labels.values()}) > 1:
            labels = {name: name for name in labels}  # scikit-learn takes no mixture
        return np.array([labels.get(name) for name in names])

    def _label(self, name: str) -> Any:
        if name in self._labels:
            return self._labels[name]
        numbered = self._labels and not any(isinstance(each, str) for each in self._labels.values())
        return int(name) if numbered and name.removeprefix("-").isdecimal() else name

    def __iter__(self) -> Iterator[Any]:
        return iter((self.X, self.y))

    def __repr__(self) -> str:
        return f"<{counted(len(self._data()), 'point')}, as .X and .y>"


def show(
    X: Any = None,
    y: Any = None,
    model: Any = None,
    *,
    image_shape: tuple[int, int] | str | None = None,
    task: Task | None = None,
) -> EditedPoints:
    """Open the window on your own points, and get them back as you leave them.

    It waits until the window is closed, unless Qt's event loop is running already.

    Args:
        X: Rows of shape (rows, features): an array, lists or a DataFrame. Or images, of shape
            (rows, height, width). Without it the canvas is empty.
        y: A label for each row, or the name of a column of `X`.
        model: `Knn(...)`, `Svm(...)` or an unfitted scikit-learn estimator or pipeline; or a
            list of two, to compare side by side. Without it, the window opens on the most
            telling pair of columns.
        image_shape: (height, width) if the columns are pixels, or "none"; guessed by default.
        task: "classify" or "regress"; by default as in `explorer.fit`.

    Example:
        >>> X, y = show([[1, 1], [5, 4]], ["low", "high"], Knn(k=1))  # doctest: +SKIP
    """
    scene = scene_from(X, y, model, image_shape, task)
    if model is None:
        scene = with_best_pair(scene)
    labels = given_labels(X, y, scene.data)
    if _can_host_a_window():
        return EditedPoints(_shown(scene), X, labels)
    child = ChildProcess()
    try:
        data = child.call(partial(_edited, scene))
    finally:
        child.end()
    return EditedPoints(lambda: data, X, labels)


def _shown(scene: Scene) -> Callable[[], Dataset]:
    from explorer.extensions import load_for_window
    from explorer.ui.window.guest import show_scene

    load_for_window()
    return show_scene(scene)


def _edited(scene: Scene) -> Dataset:
    return _shown(scene)()


def _can_host_a_window() -> bool:
    """Qt allows one binding in a process, and widgets on the main thread of a QApplication."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    if not on_main_thread or any(name in sys.modules for name in _OTHER_BINDINGS):
        return False
    from PySide6.QtWidgets import QApplication

    return isinstance(QApplication.instance(), QApplication | None)
