"""Edits to the classes. `label` is an index into the data set's classes."""

from dataclasses import replace
from itertools import chain, count
from string import ascii_uppercase

import numpy as np

from explorer.core.classes import MAX_CLASSES, ClassStyle, coloured_by_name, new_class
from explorer.core.dataset import Column, Dataset, strings
from explorer.core.errors import InputError
from explorer.core.targets import Task
from explorer.scene.edits.choices import with_suitable_models
from explorer.scene.edits.rows import delete_rows
from explorer.scene.features import Features, default_features
from explorer.scene.scene import Scene
from explorer.tables.columns.quantities import with_target


def _valid_name(data: Dataset, name: str) -> str:
    name = name.strip()
    if not name:
        raise InputError("A class needs a name.")
    if any(style.name == name for style in data.classes):
        raise InputError(f"There is a class named {name!r} already.")
    return name


def add_class(scene: Scene, name: str | None = None) -> Scene:
    """The new class comes last; without a name it takes the first free letter."""
    data = scene.data
    if data.target.task == "regress":
        raise InputError(f"{data.label!r} is a quantity, which has no classes.")
    if len(data.classes) >= MAX_CLASSES:
        raise InputError(f"The limit is {MAX_CLASSES} classes.")
    if name is None:
        taken = {style.name for style in data.classes}
        offers = chain(ascii_uppercase, (f"class {number}" for number in count(27)))
        name = next(offer for offer in offers if offer not in taken)
    style = new_class(_valid_name(data, name), data.classes)
    label = data.label or data.unused_name("class")
    classes = coloured_by_name((*data.classes, style), len(data.classes))
    return scene.with_data(replace(data, classes=classes, label=label))


def _restyled(scene: Scene, label: int, style: ClassStyle) -> Scene:
    classes = scene.data.classes
    if style == classes[label]:
        return scene
    return scene.with_data(
        replace(scene.data, classes=(*classes[:label], style, *classes[label + 1 :]))
    )


def rename_class(scene: Scene, label: int, name: str) -> Scene:
    old = scene.data.classes[label]
    if name.strip() == old.name:
        return scene
    name = _valid_name(scene.data, name)
    scene = scene.with_each_options(lambda options: options.with_class_renamed(old.name, name))
    scene = _restyled(scene, label, replace(old, name=name))
    return scene.with_data(replace(scene.data, classes=coloured_by_name(scene.data.classes, label)))


def recolour_class(scene: Scene, label: int, colour: str) -> Scene:
    return _restyled(scene, label, replace(scene.data.classes[label], colour=colour))


def remove_class(scene: Scene, label: int) -> Scene:
    """Its points go with it."""
    scene = delete_rows(scene, np.flatnonzero(scene.data.labels == label))
    data = scene.data
    classes = data.classes[:label] + data.classes[label + 1 :]
    return scene.with_data(
        replace(data, classes=classes, labels=data.labels - (data.labels > label))
    )


def choose_class_column(scene: Scene, name: str, task: Task | None = None) -> Scene:
    """Predict another column; the present labels become a column themselves.

    Without a `task`, the column's values decide whether it is a quantity.
    """
    data = scene.data
    if name == data.label:
        return scene
    chosen = data.column(name)
    columns = [column for column in data.columns if column is not chosen]
    if data.label is not None and data.labelled.any():
        columns.append(_as_column(data.label, data.label_column().texts()))
    data = with_target(replace(data, columns=tuple(columns), notices=()), chosen, task)
    features = scene.features
    remaining = tuple(column for column in features.columns if column != name)
    if name in (features.x, features.y, *features.kind.own_columns) or (
        features.columns and not remaining
    ):
        features = _keeping_an_axis(features, default_features(data), name)
    else:
        features = replace(features, columns=remaining, chosen_from=())
    scene = scene.with_each_options(lambda options: options.for_new_target())
    scene = with_suitable_models(scene.with_features(features, data))
    return replace(scene, view=scene.view if features.y else None, recipe=None)


def _keeping_an_axis(old: Features, usual: Features, lost: str) -> Features:
    """The `usual` features, in which only the axis that showed column `lost` changes."""
    if not (old.plots_columns and old.y and usual.plots_columns and usual.y):
        return usual
    kept = old.y if lost == old.x else old.x
    other = usual.y if usual.x == kept else usual.x
    return replace(usual, x=other, y=kept) if lost == old.x else replace(usual, x=kept, y=other)


def _as_column(name: str, texts: list[str]) -> Column:
    """Numbers again where that loses no class and no spelling; else categories."""
    try:
        numbers = Column(name, "number", np.array([float(text or "nan") for text in texts]))
    except ValueError:
        return Column(name, "category", strings(texts))
    faithful = numbers.texts() == texts and not np.isinf(numbers.values).any()
    return numbers if faithful else Column(name, "category", strings(texts))
