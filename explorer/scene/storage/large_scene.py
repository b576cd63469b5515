"""The autosave of a large table: its rows once, in binary, and after that only what changes."""

import json
import uuid
from dataclasses import replace
from pathlib import Path

import numpy as np

from explorer.core.dataset import Dataset, strings
from explorer.core.errors import InputError
from explorer.scene.scene import Scene
from explorer.scene.storage.data_change import changed_data, encode_change
from explorer.scene.storage.file import (
    SCENE_FORMAT,
    Json,
    decode_data,
    decode_scene,
    encode_choices,
    encode_data,
    storable,
    write_json,
)

MANY_VALUES = 200_000


def _no_rows(data: Dataset) -> Dataset:
    return data.take(np.empty(0, dtype=np.intp))


def _write_rows(path: Path, data: Dataset) -> None:
    with path.open("wb") as file:
        for array in (data.labels, data.row_numbers, data.held_out):
            np.save(file, array)
        for column in data.columns:
            texts = column.kind != "number"
            np.save(
                file,
                np.frombuffer(json.dumps(column.texts()).encode(), np.uint8)
                if texts
                else column.values,
            )


def _read_rows(path: Path, frame: Dataset) -> Dataset:
    with path.open("rb") as file:
        labels, numbers, held_out, *arrays = (np.load(file) for _ in range(3 + len(frame.columns)))
    columns = tuple(
        replace(
            column,
            values=array if column.kind == "number" else strings(json.loads(array.tobytes())),
        )
        for column, array in zip(frame.columns, arrays, strict=True)
    )
    return replace(frame, columns=columns, labels=labels, row_numbers=numbers, held_out=held_out)


class LargeSceneWriter:
    def __init__(self, path: Path) -> None:
        self._path, self._rows = path, path.with_suffix(".rows")
        self._base: Dataset | None = None

    def write(self, scene: Scene) -> None:
        scene = storable(scene)
        data = scene.data
        change = (
            encode_change(self._base, data, MANY_VALUES)
            if self._base and self._rows.exists()
            else None
        )
        if change is None:
            self._base, self._rows = None, self._path.with_name(f"{uuid.uuid4().hex}.rows")
            try:
                _write_rows(self._rows, data)
            except OSError:
                self._rows.unlink(missing_ok=True)  # or each try would fill the disk further
                raise
            self._base = data
        entries = {"data": encode_data(_no_rows(data)), "rows": self._rows.name, "change": change}
        write_json(self._path, SCENE_FORMAT, encode_choices(scene) | entries)
        for stale in set(self._path.parent.glob("*.rows")) - {self._rows}:
            stale.unlink()


def decode_autosaved(folder: Path, entries: Json) -> Scene:
    """An ordinary scene, or one that `LargeSceneWriter` wrote."""
    name, change = entries.pop("rows", None), entries.pop("change", None)
    if name is None:
        return decode_scene(entries)
    try:
        data = _read_rows(folder / Path(name).name, decode_data(entries.pop("data")))
    except (OSError, ValueError, EOFError):
        raise InputError("its table is missing or cut short.") from None
    return decode_scene(entries, data if change is None else changed_data(data, change))
