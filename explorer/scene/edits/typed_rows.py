"""Rows that are typed or pasted into the data table."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.core.arrays import Array
from explorer.core.dataset import UNLABELLED, Column, Dataset, strings
from explorer.core.errors import InputError
from explorer.core.targets import Quantity
from explorer.core.wording import counted, listed
from explorer.scene.edits.classes import add_class, rename_class
from explorer.scene.edits.rows import append_rows, parse_number, relabel
from explorer.scene.scene import Scene

MOST_PASTED_ROWS = 20_000
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]([^()\[\]]*)")
_DECIMAL_COMMA = re.compile(r"[-−+]?(0,\d+|\d+,(\d\d?|\d{4,}))")


def _cells(line: str) -> list[str]:
    """Parted by the first of tabs, semicolons, commas and spaces that the line has."""
    separator = next((each for each in "\t;," if each in line), None)
    cells = [cell.strip().strip('"') for cell in line.split(separator)]
    return [cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell for cell in cells]


def split_rows(text: str) -> list[list[str]]:
    """A row to a line, or as books print points: '(1, 2) A, (3, 4) B'."""
    rows = []
    for line in filter(str.strip, text.splitlines()):
        if line.lstrip().startswith(("(", "[")) and (points := _BRACKETED.findall(line)):
            for inside, after in points:
                name = after.strip(" \t,;:.").removesuffix("and").strip(" ,;")
                rows.append(_cells(inside) + [name] * bool(name))
        else:
            rows.append(_cells(line))
    return rows


def with_class_named(scene: Scene, name: str) -> tuple[Scene, int]:
    """And its label. A new name takes the place of an unused A or B; "" and "?" are no class."""
    if name in ("", "?"):
        return scene, UNLABELLED
    names = [style.name for style in scene.data.classes]
    if name in names:
        return scene, names.index(name)
    sizes = scene.data.class_sizes()
    alike = [label for label, known in enumerate(names) if known.casefold() == name.casefold()]
    if alike and sizes[alike[0]]:
        return scene, alike[0]
    spare = alike or [
        label for label, known in enumerate(names) if known in ("A", "B") and not sizes[label]
    ]
    if spare:
        return rename_class(scene, spare[0], name), spare[0]
    return add_class(scene, name), len(names)


def type_class(scene: Scene, row: int, name: str) -> Scene:
    """`name` is what was typed in the target's column: a class, or a quantity's value."""
    if isinstance(scene.data.target, Quantity):
        return relabel(scene, np.array([row]), _values(scene.data.label_column(), [name.strip()]))
    scene, label = with_class_named(scene, name.strip())
    return relabel(scene, np.array([row]), label)


def _values(column: Column, cells: Sequence[str]) -> Array:
    if column.kind != "number":
        return strings(cells)
    try:
        return np.array([np.nan if cell in ("", "?") else parse_number(cell) for cell in cells])
    except InputError as error:
        raise InputError(f"In column {column.name!r}, {error}") from None


def _in_table_order(data: Dataset, rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """Each row as the table's columns and then the class. A line of their names says the order."""
    names = [*(column.name for column in data.columns), data.label or "class"]
    wanted, first = [name.casefold() for name in names], [cell.casefold() for cell in rows[0]]
    if len(rows) > 1 and set(wanted[:-1]) <= set(first):
        places = [first.index(name) if name in first else len(first) for name in wanted]
        if places[-1] == len(first) == len(names):  # the class under another name
            places[-1] = min(set(range(len(first))) - set(places))
        return [[row[at] if at < len(row) else "" for at in places] for row in rows[1:]]
    for row in rows:
        if not len(names) - 1 <= len(row) <= len(names):
            raise InputError(
                f"A row needs {listed(names)}; {', '.join(row)[:60]!r} has "
                f"{counted(len(row), 'cell')}."
            )
    return [[*row, ""][: len(names)] for row in rows]


def add_rows(scene: Scene, rows: Sequence[Sequence[str]]) -> Scene:
    """Cells in the order of the columns, and then the label if any. The view takes them in."""
    if not 0 < len(rows) <= MOST_PASTED_ROWS:
        raise InputError(f"Paste from 1 to {MOST_PASTED_ROWS:,} rows; File > Open reads more.")
    *columns, names = zip(*_in_table_order(scene.data, rows), strict=True)
    values = {
        column.name: _values(column, cells)
        for column, cells in zip(scene.data.columns, columns, strict=True)
    }
    if isinstance(scene.data.target, Quantity):
        labels = _values(scene.data.label_column(), names)
        return replace(scene.with_data(append_rows(scene.data, values, labels)), view=None)
    start = len(scene.data)
    scene = scene.with_data(append_rows(scene.data, values, np.full(len(names), UNLABELLED)))
    for name in dict.fromkeys(names):
        scene, label = with_class_named(scene, name)
        scene = relabel(scene, start + np.flatnonzero(strings(names) == name), label)
    return replace(scene, view=None)
