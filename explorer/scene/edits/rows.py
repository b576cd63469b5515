"""Edits to rows. Each returns a new scene; `rows` are indices into the data set."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from explorer.core.arrays import Array, Floats, Ints
from explorer.core.dataset import LARGEST_VALUE, Column, Dataset, strings
from explorer.core.errors import InputError
from explorer.core.row_kinds import Documents
from explorer.scene.features import categories_of, one_hot_name, plots_target, typical_value
from explorer.scene.scene import Probe, Scene


def append_rows(
    data: Dataset, values: Mapping[str, Array], labels: Array, held_out: bool = False
) -> Dataset:
    """Columns that `values` does not name are left blank."""
    count = len(labels)

    def extended(column: Column) -> Column:
        blank = np.full(count, column.blank, dtype=column.values.dtype)
        return replace(column, values=np.append(column.values, values.get(column.name, blank)))

    first_number = data.row_numbers[-1] + 1 if len(data) else 1
    return replace(
        data,
        columns=tuple(map(extended, data.columns)),
        labels=np.append(data.labels, labels.astype(data.labels.dtype)),
        row_numbers=np.append(data.row_numbers, first_number + np.arange(count)),
        held_out=np.append(data.held_out, np.full(count, held_out)),
    )


def add_points(scene: Scene, positions: Floats, label: float) -> Scene:
    """`label` is their class or their value. Where the target is plotted, their heights are.

    In a slice, new points take the pinned probe's hidden values, else the medians.
    """
    count, values = len(positions), _plotted_values(scene, positions)
    hidden = [name for name in scene.features.inputs if name not in values]
    if hidden:
        training = scene.data.take(~scene.data.held_out)
        for column in training.select(hidden):
            value = _hidden_value(column, scene.probe or Probe())
            values[column.name] = np.full(count, value, dtype=column.values.dtype)
    labels = positions[:, 1] if plots_target(scene.data, scene.features) else np.full(count, label)
    return scene.with_data(append_rows(scene.data, values, labels))


def _hidden_value(column: Column, probe: Probe) -> float | str:
    if column.kind == "number":
        return probe.values.get(column.name, typical_value(column))
    chosen = [
        c for c in categories_of(column) if probe.values.get(one_hot_name(column, c), 0) > 0.5
    ]
    return chosen[0] if chosen else typical_value(column)


def _plotted_values(scene: Scene, positions: Floats) -> dict[str, Array]:
    if not scene.features.plots_columns:
        raise InputError("This is a projection: points can be relabelled or deleted, not placed.")
    axes = zip((scene.features.x, scene.features.y), positions.T, strict=True)
    return {name: scene.data.column(name).values_at(places) for name, places in axes if name}


def add_document(scene: Scene, text: str, label: float) -> Scene:
    kind = scene.features.kind
    if not isinstance(kind, Documents) or not text.strip():
        raise InputError("Type a document first.")
    values = {kind.column: strings([text.strip()])}
    return scene.with_data(append_rows(scene.data, values, np.array([label])))


def _overwritten(array: Array, rows: Ints, values: object) -> Array:
    copy = array.copy()
    copy[rows] = values
    return copy


def set_values(scene: Scene, rows: Ints, values: Mapping[str, object]) -> Scene:
    """Write into the named columns; the others are shared with the old data set."""
    columns = tuple(
        replace(column, values=_overwritten(column.values, rows, values[column.name]))
        if column.name in values
        else column
        for column in scene.data.columns
    )
    return scene.with_data(replace(scene.data, columns=columns))


def move_points(scene: Scene, rows: Ints, positions: Floats) -> Scene:
    """Where the target is plotted, a point's new height is its new value."""
    scene = set_values(scene, rows, _plotted_values(scene, positions))
    if not plots_target(scene.data, scene.features):
        return scene
    labelled = scene.data.labelled[rows]
    return relabel(scene, rows[labelled], positions[labelled, 1])


def parse_number(text: str) -> float:
    """A number as typed into a field, with a decimal point."""
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        hint = "; write decimals with a point" if "," in text else ""
        raise InputError(f"{text!r} is not a number{hint}.") from None
    if not abs(value) <= LARGEST_VALUE:
        raise InputError(f"{text!r} is not a number between ±{LARGEST_VALUE:g}.")
    return value


def type_cell(scene: Scene, row: int, column: str, text: str) -> Scene:
    """An emptied cell becomes a missing value."""
    target = scene.data.column(column)
    text = text.strip()
    value = parse_number(text) if text and target.kind == "number" else text or target.blank
    return set_values(scene, np.array([row]), {column: value})


def relabel(scene: Scene, rows: Ints, label: float | Floats) -> Scene:
    if np.all(scene.data.labels[rows] == label):
        return scene
    return scene.with_data(replace(scene.data, labels=_overwritten(scene.data.labels, rows, label)))


def delete_rows(scene: Scene, rows: Ints) -> Scene:
    if not len(rows):
        return scene
    data = scene.data.take(_overwritten(np.ones(len(scene.data), dtype=bool), rows, False))
    return scene.with_data(data if len(data) else replace(data, notices=()))
