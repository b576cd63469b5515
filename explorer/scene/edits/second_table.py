"""Edits that bring in the rows of a second table, to test on or to predict."""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Array
from explorer.core.classes import MAX_CLASSES, new_class
from explorer.core.dataset import UNLABELLED, Column, Dataset, strings
from explorer.core.errors import InputError, Notice
from explorer.core.targets import Quantity
from explorer.core.wording import counted, listed
from explorer.scene.edits.holdout import hold_out
from explorer.scene.edits.rows import append_rows
from explorer.scene.edits.target import data_for_task
from explorer.scene.scene import Scene
from explorer.tables.quoting import shown


def with_test_table(scene: Scene, other: Dataset) -> Scene:
    """The rows of `other` are added as test rows, in place of a held-out share."""
    if not other.labelled.any():
        noun = scene.data.target.noun
        raise InputError(f"{other.name} has no row with a {noun}, so it cannot be a test set.")
    if scene.test_share:
        scene = hold_out(scene, 0)
    data = scene.data
    values = _matched_columns(scene, other)
    other = data_for_task(other, data.target.task)
    notices = [Notice(f"{other.name}: {notice.text}") for notice in other.notices]
    if isinstance(data.target, Quantity):
        data = append_rows(data, values, other.labels, held_out=True)
        return scene.with_data(replace(data, notices=(*data.notices, *notices)))
    known = {style.name for style in data.classes}
    sizes = other.class_sizes()
    names = [style.name for style, size in zip(other.classes, sizes, strict=True) if size]
    new = [name for name in names if name not in known]
    if new == names:
        found = listed([shown(name) for name in names], 4)
        wanted = listed([shown(style.name) for style in data.classes], 4)
        raise InputError(
            f"{other.name} shares no class with {data.name}: it has {found}, not {wanted}."
        )
    if len(known) + len(new) > MAX_CLASSES:
        raise InputError(f"With {other.name} there would be over {MAX_CLASSES} classes.")
    classes = list(data.classes)
    for name in new:
        classes.append(new_class(name, classes))
    index = {style.name: code for code, style in enumerate(classes)}
    recode = np.array([*(index.get(s.name, UNLABELLED) for s in other.classes), UNLABELLED])
    if new:
        notices.append(
            Notice(
                f"{other.name} has {counted(len(new), 'class', 'classes')} that training never "
                f"sees, and so never predicts: {listed(new)}."
            )
        )
    data = append_rows(data, values, recode[other.labels], held_out=True)
    return scene.with_data(replace(data, classes=tuple(classes), notices=(*data.notices, *notices)))


def with_new_rows(scene: Scene, other: Dataset) -> Scene:
    """The rows of `other` come last, without a label. Columns that only they have are kept."""
    values, data = _matched_columns(scene, other), scene.data
    known = {name.casefold() for name in (data.label or "", *(each.name for each in data.columns))}
    extra = [column for column in other.columns if column.name.casefold() not in known]
    blank = (
        replace(each, values=np.full(len(data), each.blank, each.values.dtype)) for each in extra
    )
    values |= {column.name: column.values for column in extra}
    data = append_rows(
        replace(data, columns=(*data.columns, *blank)), values, data.target.blank(len(other))
    )
    notices = [Notice(f"{other.name}: {notice.text}") for notice in other.notices]
    return replace(scene.with_data(replace(data, notices=(*data.notices, *notices))), view=None)


def _matched_columns(scene: Scene, other: Dataset) -> dict[str, Array]:
    """The values of `other` by the scene's column names. Those in use must be there."""
    features = scene.features
    needed = {*features.inputs, *((features.x, features.y) if features.plots_columns else ())}
    values: dict[str, Array] = {}
    for column in scene.data.columns:
        match = _namesake(column.name, other)
        if match is None:
            if column.name in needed:
                names = listed([shown(offer.name) for offer in other.columns])
                raise InputError(
                    f"{other.name} has no column {column.name!r}; its columns are {names}."
                )
        elif column.kind != "number":
            values[column.name] = strings(match.texts())
        elif match.kind == "number":
            values[column.name] = match.values
        elif (numbers := _as_numbers(match)) is not None:
            values[column.name] = numbers
        elif column.name in needed:
            raise InputError(
                f"{column.name!r} holds numbers in {scene.data.name} but text in {other.name}."
            )
    return values


def _namesake(name: str, other: Dataset) -> Column | None:
    exact = [column for column in other.columns if column.name == name]
    alike = exact or [c for c in other.columns if c.name.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def _as_numbers(column: Column) -> Array | None:
    """In a short file, whole numbers that happen to count up can be read as identifiers."""
    if not all(text.isdecimal() and len(text) < 16 for text in column.values if text):
        return None
    return np.array([float(text or "nan") for text in column.values])
