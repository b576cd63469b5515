"""Adds and names the columns of a table, so that an exercise with any features can be typed."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.core.dataset import Column, Dataset, strings
from explorer.core.errors import InputError
from explorer.scene.features import categories_of, one_hot_name
from explorer.scene.scene import Scene

MOST_TYPED_COLUMNS = 100
_FIRST_NAMES = ("x", "y", "z")


def _usual_names(count: int) -> list[str]:
    if count <= len(_FIRST_NAMES):
        return list(_FIRST_NAMES[:count])
    return [f"x{number}" for number in range(1, count + 1)]


def _next_name(data: Dataset) -> str:
    """After X2 comes X3, and after x and y comes z."""
    names = [column.name for column in data.columns]
    if numbered := re.fullmatch(r"(.*?)(\d{1,9})", names[-1]):
        return data.unused_name(f"{numbered[1]}{int(numbered[2]) + 1}")
    return data.unused_name(_usual_names(len(names) + 1)[-1])


def _checked_name(name: str, taken: Sequence[str | None]) -> str:
    name = name.strip()
    if not name:
        raise InputError("A column needs a name.")
    if name in taken:
        raise InputError(f"There is a column named {name!r} already.")
    return name


def add_column(scene: Scene) -> Scene:
    """An empty column of numbers, which the model uses along with the features that it has."""
    data, features = scene.data, scene.features
    column = Column(_next_name(data), "number", np.full(len(data), np.nan))
    return scene.with_features(
        replace(features, columns=(*features.inputs, column.name), use_all=True),
        replace(data, columns=(*data.columns, column)),
    )


def rename_column(scene: Scene, old: str, name: str) -> Scene:
    """Of a feature or of the target. The axes, the weights and the probe stay as they are."""
    data, features, probe = scene.data, scene.features, scene.probe
    if name.strip() == old:
        return scene
    name = _checked_name(name, [data.label, *(column.name for column in data.columns)])
    if old == data.label:
        return replace(scene, data=replace(data, label=name))
    before = data.column(old)
    after = replace(before, name=name)
    changes = {old: name}
    for category in categories_of(before) if before.kind == "category" else ():
        changes[one_hot_name(before, category)] = one_hot_name(after, category)

    def renamed(*names: str) -> tuple[str, ...]:
        return tuple(changes.get(each, each) for each in names)

    x, y = renamed(features.x, features.y)
    columns, rivals = renamed(*features.columns), renamed(*features.chosen_from)
    if probe is not None:
        values = zip(renamed(*probe.values), probe.values.values(), strict=True)
        probe = replace(probe, values=dict(values))
    return replace(
        scene,
        data=replace(data, columns=tuple(after if c is before else c for c in data.columns)),
        features=replace(features, x=x, y=y, columns=columns, chosen_from=rivals),
        probe=probe,
        geometry_axes=renamed(*scene.geometry_axes),
        recipe=None,  # a generator knows its columns by name
    )


def _is_word(cell: str) -> bool:
    return cell[:1].isalpha()


def shaped_for(scene: Scene, rows: list[list[str]]) -> tuple[Scene, list[list[str]]]:
    """Give an empty table the columns that its first typed rows call for.

    While the columns have their usual names, a line of words names them, with the class last, and
    a row that is too long adds some. Once they have other names, a word in the first row makes its
    column one of categories.

    Returns:
        The scene, and the rows that are left to add.
    """
    data, first = scene.data, rows[0]
    if len(data) or scene.features.kind.own_columns:
        return scene, rows
    names, label = [column.name for column in data.columns], data.label or "class"
    is_unnamed = set(names) <= {*_FIRST_NAMES, *_usual_names(max(4, len(names)))}
    words = [False] * len(first)
    if is_unnamed and len(first) > 1 and all(map(_is_word, first)):
        *names, label = (_checked_name(name, first[:at]) for at, name in enumerate(first))
        rows = rows[1:]
    elif is_unnamed and len(first) > len(names) + 1:
        names = _usual_names(len(first) - 1)
        if label in names:  # a quantity is often called y
            names = [f"x{number}" for number in range(1, len(first))]
    elif is_unnamed or not len(names) <= len(first) <= len(names) + 1:
        return scene, rows
    else:
        words = [_is_word(cell) for cell in first]
    if len(names) > MOST_TYPED_COLUMNS:
        raise InputError(f"Type up to {MOST_TYPED_COLUMNS} columns; File > Open reads more.")
    columns = tuple(
        Column(name, "category", strings([])) if word else Column(name, "number", np.empty(0))
        for name, word in zip(names, words, strict=False)
    )
    x, y, *_ = [*names, ""]
    features = replace(
        scene.features, x=x, y=y, columns=tuple(names), use_all=len(names) > 2, chosen_from=()
    )
    shaped = scene.with_features(features, replace(data, columns=columns, label=label))
    return replace(shaped, recipe=None), rows
