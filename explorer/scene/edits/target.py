"""Edits to what is predicted: another column, another task, or a quantity cut into classes."""

from collections.abc import Sequence
from dataclasses import replace

from explorer.core.dataset import Dataset
from explorer.core.errors import InputError
from explorer.core.targets import Task
from explorer.core.wording import figure
from explorer.scene.edits.choices import with_suitable_models
from explorer.scene.edits.classes import choose_class_column
from explorer.scene.edits.pair import with_best_pair
from explorer.scene.edits.rows import parse_number
from explorer.scene.scene import Scene
from explorer.tables.columns.quantities import (
    cut_into_classes,
    likely_quantity,
    median_cut,
    with_target,
)


def data_for_task(data: Dataset, task: Task) -> Dataset:
    """The same target column, as classes or as a quantity."""
    if task == data.target.task or data.label is None:
        return data
    return with_target(data, data.label_column(), task)


def cut_data(data: Dataset, typed: str) -> Dataset:
    """`typed` is "median", or the values to cut at with commas between them."""
    if data.label is None:
        raise InputError(f"{data.name} has no target to cut; name one with --label.")
    data = data_for_task(data, "regress")
    cuts: Sequence[float] = (
        [median_cut(data)]
        if typed.strip().lower() == "median"
        else [parse_number(piece.strip()) for piece in typed.split(",")]
    )
    classes, values = cut_into_classes(data, cuts), data.labels[data.labelled]
    if len(values) and classes.class_sizes().max() == len(values):
        span = f"from {figure(values.min(), 6)} to {figure(values.max(), 6)}"
        raise InputError(f"That cut leaves every row in one class: {data.label!r} runs {span}.")
    return classes


def with_retargeted(scene: Scene, data: Dataset) -> Scene:
    """`data` has the scene's rows and columns, and other labels."""
    if data is scene.data:
        return scene
    data = replace(data, notices=tuple(each for each in data.notices if each.remedy != "quantity"))
    scene = replace(
        scene.with_data(data), recipe=None, view=None if not scene.features.y else scene.view
    )
    scene = with_suitable_models(scene.with_each_options(lambda each: each.for_new_target()))
    return with_best_pair(scene) if scene.features.chooses_pair else scene


def set_task(scene: Scene, task: Task) -> Scene:
    """Predict the same column as classes, or as a quantity."""
    return with_retargeted(scene, data_for_task(scene.data, task))


def cut_target(scene: Scene, typed: str) -> Scene:
    """Make classes of the quantity. `typed` is as for `cut_data`."""
    return with_retargeted(scene, cut_data(scene.data, typed))


def predict_likely_quantity(scene: Scene) -> Scene:
    """Take the quantity that a notice offered in place of the guessed class."""
    if (column := likely_quantity(scene.data.columns)) is None:
        raise InputError("No column looks like a quantity to predict.")
    chose_pair, scene = (
        scene.features.chooses_pair,
        choose_class_column(scene, column.name, "regress"),
    )
    return with_best_pair(scene) if chose_pair else scene
