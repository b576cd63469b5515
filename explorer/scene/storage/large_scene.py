"""Stores a large scene again and again, as the autosave does, without rewriting its table.

The table is written once, to a `.rows` file of NumPy arrays. The scene file beside it has no rows
in `data`; its entry `rows` names that file, and `change` holds the edits since.
"""

import json
import uuid
from pathlib import Path

import numpy as np

from explorer.core.dataset import Dataset, strings
from explorer.core.errors import InputError
from explorer.scene.data_change import row_arrays, with_row_arrays
from explorer.scene.scene import Scene
from explorer.scene.storage.changes import changed_data, encode_change
from explorer.scene.storage.data import Json, decode_data, encode_data
from explorer.scene.storage.file import (
    SCENE_FORMAT,
    decode_scene,
    encode_without_data,
    storable,
    write_json,
)

_MANY_VALUES = 200_000


def is_large(data: Dataset) -> bool:
    """Whether writing the table as JSON takes long enough to be noticed."""
    return len(data) * len(data.columns) > _MANY_VALUES


def _write_rows(path: Path, data: Dataset) -> None:
    """Each of `row_arrays` as .npy. Text goes as the bytes of a JSON list, to avoid pickles."""
    with path.open("wb") as file:
        for array in row_arrays(data):
            if array.dtype == object:
                array = np.frombuffer(json.dumps(array.tolist()).encode(), np.uint8)
            np.save(file, array)


def _read_rows(path: Path, empty: Dataset) -> Dataset:
    """`empty`, which has the columns and the classes, filled with the rows of the file."""
    with path.open("rb") as file:
        arrays = [
            strings(json.loads(np.load(file).tobytes())) if each.dtype == object else np.load(file)
            for each in row_arrays(empty)
        ]
    return with_row_arrays(empty, arrays)


class LargeSceneWriter:
    """Keeps the file at `path` up to date. It owns every `.rows` file in that folder."""

    def __init__(self, path: Path) -> None:
        self._path, self._rows = path, path.with_suffix(".rows")
        self._base: Dataset | None = None  # the table that the `.rows` file holds

    def write(self, scene: Scene) -> None:
        """Write the scene. The table is written again only if much of it has changed."""
        scene = storable(scene)
        data = scene.data
        change = None
        if self._base is not None and self._rows.exists():
            change = encode_change(self._base, data, _MANY_VALUES)
        if change is None:
            self._base, self._rows = None, self._path.with_name(f"{uuid.uuid4().hex}.rows")
            try:
                _write_rows(self._rows, data)
            except OSError:
                self._rows.unlink(missing_ok=True)  # or each try would fill the disk further
                raise
            self._base = data
        empty = data.take(np.empty(0, dtype=np.intp))
        entries = {"data": encode_data(empty), "rows": self._rows.name, "change": change}
        write_json(self._path, SCENE_FORMAT, encode_without_data(scene) | entries)
        for stale in set(self._path.parent.glob("*.rows")) - {self._rows}:
            stale.unlink()


def decode_autosaved(folder: Path, entries: Json) -> Scene:
    """The scene of a file in `folder`, written by `save_scene` or by a `LargeSceneWriter`."""
    name, change = entries.pop("rows", None), entries.pop("change", None)
    if name is None:
        return decode_scene(entries)
    try:
        data = _read_rows(folder / Path(name).name, decode_data(entries.pop("data")))
    except (OSError, ValueError, EOFError):
        raise InputError("its table is missing or cut short.") from None
    return decode_scene(entries, data if change is None else changed_data(data, change))
