"""The scene that arrays and a model stand for."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.algorithms import load_algorithms
from explorer.api.tasks import settled_task
from explorer.core.dataset import Dataset
from explorer.core.errors import InputError
from explorer.core.targets import Task
from explorer.learn.learner import Learner
from explorer.learn.user_estimator import UserEstimator, cloned
from explorer.scene.edits.images import with_image_shape
from explorer.scene.opening import blank_regression_scene, blank_scene, table_scene
from explorer.scene.scene import Scene
from explorer.tables.arrays import from_arrays
from explorer.tables.columns.pixels import parse_image_shape


def scene_from(
    X: Any, y: Any, model: Any, image_shape: Any = None, task: Task | None = None
) -> Scene:
    """With a model, it learns from every column, as it does in `explorer.fit`."""
    load_algorithms()
    if X is None and y is not None:
        raise InputError("y was given without X.")
    models = [] if model is None else model if isinstance(model, list | tuple) else [model]
    task = settled_task(task, models)
    blank = blank_regression_scene if task == "regress" else blank_scene
    scene = blank() if X is None else table_scene(from_arrays(X, y, task))
    if image_shape is not None:
        is_pair = isinstance(image_shape, list | tuple)
        typed = "x".join(map(str, image_shape)) if is_pair else str(image_shape)
        scene = with_image_shape(scene, parse_image_shape(typed))
    if model is None:
        return scene
    if not scene.features.kind.own_columns:
        columns = scene.data.names("number", "category")
        more = set(columns) != set(scene.features.inputs)
        scene = scene.with_features(
            replace(scene.features, columns=columns, use_all=scene.features.use_all or more)
        )
    if not 1 <= len(models) <= 2:
        raise InputError("Give one model, or a list of two to compare.")
    return replace(scene, models=tuple(_learner(each, X, y, scene.data) for each in models))


def given_labels(X: Any, y: Any, data: Dataset) -> dict[str, Any]:
    """By class name, the label as the caller gave it."""
    if not data.classes:
        return {}
    by_name = {str(name): name for name in getattr(X, "columns", X if isinstance(X, dict) else ())}
    column = by_name.get(data.label or "") if isinstance(y, str | int | None) else None
    given = np.asarray(y if column is None else X[column], dtype=object).ravel()
    pairs = zip(data.class_names(), given, strict=True) if len(given) == len(data) else ()
    return {name: label for name, label in pairs if name}


def _learner(model: Any, X: Any, y: Any, data: Dataset) -> Learner:
    if isinstance(model, Learner):
        return model
    columns = {str(name): name for name in getattr(X, "columns", ())}
    return UserEstimator(cloned(model), given_labels(X, y, data), columns)
