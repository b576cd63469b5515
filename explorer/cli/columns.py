"""From column names and values as typed to a choice of features and a probe."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.core.dataset import Column, Dataset
from explorer.core.errors import InputError
from explorer.core.row_kinds import Documents
from explorer.core.wording import counted, listed
from explorer.scene.edits.rows import parse_number
from explorer.scene.features import (
    MOST_CATEGORIES,
    Features,
    categories_of,
    feature_columns,
    feature_names,
    one_hot_name,
)
from explorer.scene.scene import Probe, Scene


def _matches(typed: str, names: Sequence[str]) -> list[str]:
    if typed in names:
        return [typed]
    alike = [name for name in names if name.casefold() == typed.strip().casefold()]
    return [typed.strip()] if typed.strip() in alike else alike


def resolve(typed: str, names: Sequence[str], what: str = "column") -> str:
    """The name meant: the exact one, or else the only one that differs in letter case alone."""
    matches = _matches(typed, names)
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(
            f"{typed!r} could be {' or '.join(map(repr, matches))}; type its capital letters "
            "exactly."
        )
    offered = listed([repr(name) for name in names], most=12)
    raise InputError(f"There is no {what} {typed.strip()!r}; choose from {offered}.")


def column_names(data: Dataset) -> list[str]:
    """The class column included."""
    return [column.name for column in data.columns] + ([data.label] if data.label else [])


def _listed_columns(typed: str, data: Dataset) -> list[str]:
    """Split at commas, except those inside a column's name."""
    known, pieces, names = column_names(data), typed.split(","), []
    role = "class column" if data.classes else "target"
    while pieces:
        longest = min(len(pieces), 1 + max(name.count(",") for name in known))
        spans = (n for n in range(longest, 1, -1) if _matches(",".join(pieces[:n]), known))
        span = next(spans, 1)
        name = resolve(",".join(pieces[:span]), known)
        if name == data.label:
            raise InputError(f"{name!r} is the {role}, so it cannot be a feature.")
        if name in names:
            raise InputError(f"--features names {name!r} twice.")
        names.append(name)
        del pieces[:span]
    return names


def _as_feature(column: Column) -> Column:
    """Naming a column overrules the guess that its numbers only identify the rows."""
    if column.kind == "text":
        raise InputError(f"{column.name!r} holds documents; give it alone, as the only feature.")
    if column.kind != "identifier":
        return column
    try:
        numbers = [parse_number(text) if text else np.nan for text in column.values]
    except InputError:
        raise InputError(f"{column.name!r} only names the rows; it cannot be a feature.") from None
    return Column(column.name, "number", np.array(numbers, dtype=float))


def with_documents(scene: Scene, column: str) -> Scene:
    if scene.features.kind == Documents(column):
        return scene
    return scene.with_features(Features(text=column, projection=True, terms=scene.features.terms))


def _selecting_word(typed: str, data: Dataset) -> str:
    """Which of "all" and "numeric" was typed, or "". A column named "numeric" comes first."""
    word = typed.strip().lower()
    is_column = word != "all" and _matches(typed, column_names(data))
    return word if word in ("all", "numeric") and not is_column else ""


def with_listed_features(scene: Scene, typed: str, as_documents: bool) -> Scene:
    """Two columns are the axes. Of more, the model uses all and two are plotted."""
    data, features = scene.data, scene.features
    word = _selecting_word(typed, data)
    if word and features.kind.own_columns:
        return scene
    if word:
        columns_on_offer = data.select(feature_columns(data))
        names = [each.name for each in columns_on_offer if word == "all" or each.kind == "number"]
    else:
        names = _listed_columns(typed, data)
    if word == "numeric" and not names:
        raise InputError(f"{data.name} has no column of numbers; try --features all.")
    if not names:
        raise InputError(f"{data.name} has no column with values to use as a feature.")
    kind = data.column(names[0]).kind
    if len(names) == 1 and (kind == "text" or (as_documents and kind != "number")):
        return with_documents(scene, names[0])
    columns = tuple(_as_feature(c) if c.name in names else c for c in data.columns)
    if columns != data.columns:
        data = replace(data, columns=columns)
    numbers = [name for name in names if data.column(name).kind == "number"]
    x, y = [*(numbers if len(numbers) > 1 else names), ""][:2]
    if len(names) <= 2:
        on_offer = tuple(dict.fromkeys([*features.columns, *names]))
        return scene.with_features(Features(x, y, on_offer), data)
    if word and {features.x, features.y} <= set(numbers):
        x, y = features.x, features.y
    projection = len(numbers) < 2 or (bool(word) and features.projection)
    return scene.with_features(Features(x, y, tuple(names), True, projection), data)


def left_out_of_all(scene: Scene, typed: str) -> list[str]:
    """A note on the columns that `--features all` could not take."""
    data = scene.data
    left = [name for name in data.names("category", "text") if name not in scene.features.inputs]
    if _selecting_word(typed, data) != "all" or not left:
        return []
    said = f"--features all leaves out {listed([repr(name) for name in left], most=12)}"
    if (kind := scene.features.kind).own_columns:
        return [f"{said}: {kind.noun}s are used alone."]
    return [f"{said}: it takes numbers, and columns of 1 to {MOST_CATEGORIES} categories."]


def typed_probe(scene: Scene, typed: str) -> Probe:
    """A value per feature. A column of categories takes a category's name."""
    data, features = scene.data, scene.features
    names, pieces = feature_names(data, features), [piece.strip() for piece in typed.split(",")]
    on_components = features.projection and not features.use_all
    wanted = names if on_components else features.inputs
    if len(pieces) != len(wanted):
        raise InputError(
            f"--at has {counted(len(pieces), 'value')} but the model has "
            f"{counted(len(wanted), 'feature')}: {listed(wanted)}."
        )
    values: dict[str, float] = {}
    for name, piece in zip(wanted, pieces, strict=True):
        if on_components or data.column(name).kind == "number":
            values[name] = parse_number(piece)
            continue
        column = data.column(name)
        categories = categories_of(column)
        chosen = resolve(piece, categories, name)
        values |= {one_hot_name(column, each): float(each == chosen) for each in categories}
    return Probe(values)
