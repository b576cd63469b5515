"""A scene as JSON and back. The format is described in docs/files.md."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, fields, is_dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec
import numpy as np

from explorer.core.arrays import Array
from explorer.core.checks import require_number
from explorer.core.classes import MARKERS, MAX_CLASSES, ClassStyle
from explorer.core.dataset import LARGEST_VALUE, UNLABELLED, Column, Dataset, Kind, strings
from explorer.core.errors import InputError, Notice
from explorer.core.progress import Progress, blocks, portion, unwatched
from explorer.core.viewport import require_bounds
from explorer.core.wording import listed
from explorer.learn.learner import Learner
from explorer.learn.registry import default_learner, is_registered, learners
from explorer.scene.features import feature_names
from explorer.scene.opening import default_settings
from explorer.scene.options import OPTION_TYPES
from explorer.scene.scene import CANDIDATE_LETTERS, Scene
from explorer.scene.stages.framing import can_be_drawn
from explorer.tables.writing import write_atomically

SCENE_FORMAT = "boundary-explorer-scene"
MOST_BYTES = 1_000_000_000
T = TypeVar("T")
Json = dict[str, Any]
_VALUES_AT_ONCE = 50_000


def choices_from_version_2(entries: Json) -> Json:
    """A stored scene, or changes to one, with version 2's rule for missing values spelled out.

    There they were dropped by default, and "fill" kept even a row that had no value at all.
    """
    features = entries.get("features")
    if not isinstance(features, dict):
        return entries
    rule = features.get("missing", "drop")
    return entries | {"features": features | {"missing": "fill-all" if rule == "fill" else rule}}


# By format, what brings a file from each version to the next. Scene 2 only added entries.
MIGRATIONS: dict[str, tuple[Callable[[Json], Json], ...]] = {
    SCENE_FORMAT: (dict, choices_from_version_2)
}


@dataclass
class _StoredColumn:
    name: str
    kind: Kind
    values: list[Any]


@dataclass
class _StoredData:
    name: str
    label: str | None
    classes: tuple[ClassStyle, ...]
    columns: list[_StoredColumn]
    labels: list[int]
    row_numbers: list[int]
    held_out: list[int]  # row numbers
    notices: tuple[Notice, ...] = ()


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise InputError(otherwise)


def convert(value: object, kind: type[T], name: str) -> T:
    """JSON values as `kind`, refusing wrong types and misspelt keys."""
    if is_dataclass(kind) and isinstance(value, dict):
        unknown = sorted(value.keys() - {field.name for field in fields(kind)})
        _require(not unknown, f"{name} has an unknown entry, {''.join(unknown[:1])!r}.")
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{name}: {str(error).rstrip('.')}.") from None


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else NotImplemented


def encode_data(data: Dataset, encode: Callable[[Array], Any] = np.ndarray.tolist) -> Json:
    return {
        "name": data.name,
        "label": data.label,
        "classes": data.classes,
        "columns": [_StoredColumn(c.name, c.kind, encode(c.values)) for c in data.columns],
        "labels": encode(data.labels),
        "row_numbers": encode(data.row_numbers),
        "held_out": encode(data.row_numbers[data.held_out]),
        "notices": data.notices,
    }


def _decode_column(stored: _StoredColumn) -> Column:
    where = f"column {stored.name!r}"
    if stored.kind != "number":
        return Column(stored.name, stored.kind, strings(convert(stored.values, list[str], where)))
    values = np.array(convert(stored.values, list[float | None], where), dtype=float)
    _require(not np.any(np.abs(values) > LARGEST_VALUE), f"{where} has a value that is too large.")
    return Column(stored.name, "number", values)


def decode_data(entry: object) -> Dataset:
    stored = convert(entry, _StoredData, "data")
    columns = tuple(map(_decode_column, stored.columns))
    sizes = {len(stored.labels), len(stored.row_numbers), *(len(c.values) for c in columns)}
    _require(len(sizes) == 1, "the columns differ in length.")
    names = [stored.label, *(column.name for column in columns)]
    _require(len(set(names)) == len(names), "two columns share a name.")
    class_names = {style.name for style in stored.classes} - {""}
    _require(len(class_names) == len(stored.classes), "class names are blank or repeated.")
    _require(len(class_names) <= MAX_CLASSES, f"the limit is {MAX_CLASSES} classes.")
    for style in stored.classes:
        known = re.fullmatch("#[0-9a-fA-F]{6}", style.colour) and style.marker in MARKERS
        _require(known, f"class {style.name!r} has an unknown colour or marker.")
    allowed = range(UNLABELLED, len(stored.classes))
    _require(all(label in allowed for label in set(stored.labels)), "a row names no class.")
    bounded = all(0 < number < 2**62 for number in stored.row_numbers + stored.held_out)
    _require(bounded and np.all(np.diff(stored.row_numbers) > 0), "row numbers are out of order.")
    numbers = np.array(stored.row_numbers, dtype=np.int64)
    return Dataset(
        name=stored.name,
        columns=columns,
        label=stored.label,
        classes=stored.classes,
        labels=np.array(stored.labels, dtype=np.intp),
        row_numbers=numbers,
        held_out=np.isin(numbers, stored.held_out),
        notices=stored.notices,
    )


def decode_settings(entry: Json) -> Learner:
    values = dict(entry)
    algorithm = values.pop("algorithm", None)
    _require(algorithm in list(learners()), f"{algorithm!r} is not an algorithm.")
    values = {name: math.inf if value == "inf" else value for name, value in values.items()}
    return convert(values, learners()[algorithm], algorithm)


def _in_full(value: Any) -> Any:
    """With its defaults, so that a later change of one cannot alter a saved scene."""
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else value


def left_out_notice(scene: Scene) -> Notice | None:
    """What a file of this scene lacks: it names registered classifiers, and holds no code."""
    own = [model.summary() for model in scene.models if not is_registered(model)]
    text = f"The model {listed(own)} was left out of the saved file, which cannot hold code."
    return Notice(text) if own else None


def storable(scene: Scene) -> Scene:
    """With the default classifier in place of a user's own estimator, and a notice of that."""
    if (notice := left_out_notice(scene)) is None:
        return scene
    usual = default_settings(default_learner().name, scene.features)
    models = tuple(model if is_registered(model) else usual for model in scene.models)
    return replace(
        scene, models=models, data=replace(scene.data, notices=(*scene.data.notices, notice))
    )


def encode_choices(scene: Scene) -> Json:
    """Everything in the scene but its data, as plain JSON values."""
    entries = {
        f.name: _in_full(getattr(scene, f.name))
        for f in fields(scene)
        if f.name not in ("data", "options")
    }
    for kind in OPTION_TYPES:
        entries |= asdict(scene.options[kind])
    entries["layers"] = sorted(scene.layers)
    entries["models"] = [{"algorithm": model.name} | model.json_values() for model in scene.models]
    return dict(msgspec.to_builtins(entries, enc_hook=_plain))


def with_choices(scene: Scene, entries: Mapping[str, Any]) -> Scene:
    """The scene with the given entries of `encode_choices` put in place, and checked."""
    kinds = get_type_hints(Scene)
    changes: Json = {}
    entries = dict(entries)
    for kind in OPTION_TYPES:
        own = {each.name: entries.pop(each.name) for each in fields(kind) if each.name in entries}
        scene = scene.with_options(convert(asdict(scene.options[kind]) | own, kind, "the scene"))
    for name, value in entries.items():
        _require(
            name in kinds and name not in ("data", "options"), f"{name!r} is not part of a scene."
        )
        if name == "models":
            changes[name] = tuple(map(decode_settings, convert(value, list[Json], name)))
        else:
            changes[name] = convert(value, kinds[name], name)
    return _checked(replace(scene, **changes))


def _checked(scene: Scene) -> Scene:
    data, features = scene.data, scene.features
    _require(1 <= len(scene.models) <= 2, "a scene has one model or two.")
    features.kind.check(data, (features.x, features.y), features.columns)
    for model in scene.models:
        for weights in model.feature_lists().values():
            matches = len(weights) == len(feature_names(data, features))
            _require(matches, "the feature weights do not match the features.")
    for value in scene.probe.values.values() if scene.probe else ():
        require_number("The probe", value, -LARGEST_VALUE, LARGEST_VALUE)
    most = len(CANDIDATE_LETTERS)
    _require(len(scene.candidates) <= most, f"a scene has {most} candidate separators at most.")
    for line in scene.candidates:
        for value in line:
            require_number("A candidate separator", value, -LARGEST_VALUE, LARGEST_VALUE)
        _require(line[:2] != line[2:], "a candidate separator needs two different points.")
    require_number("test_share", scene.test_share, 0, 1)
    if scene.view is not None:
        require_bounds(scene.view)
        x0, x1, y0, y1 = scene.view
        _require(x0 < x1 and y0 < y1, "the view runs backwards.")
        if not can_be_drawn(scene.view):
            told = Notice(
                "The saved view is too small or too large to draw, so all points are shown."
            )
            return replace(scene, view=None, data=replace(data, notices=(*data.notices, told)))
    return scene


def decode_scene(entries: Json, data: Dataset | None = None) -> Scene:
    """`data` stands in for the entry of that name."""
    for name in (*["data"] * (data is None), "features", "models"):
        _require(name in entries, f"the entry {name!r} is missing.")
    choices = {name: value for name, value in entries.items() if name != "data"}
    features = convert(entries["features"], get_type_hints(Scene)["features"], "features")
    return with_choices(
        Scene(decode_data(entries["data"]) if data is None else data, features), choices
    )


def latest_version(format_name: str) -> int:
    return len(MIGRATIONS[format_name]) + 1


def write_json(path: Path, format_name: str, entries: Json) -> None:
    heading = {"format": format_name, "version": latest_version(format_name)}
    write_atomically(path, msgspec.json.encode(heading | entries) + b"\n")


def read_json(path: Path, decoders: Mapping[str, Callable[[Json], T]]) -> T:
    """Read one of our files with the decoder for its format."""
    try:
        _require(path.stat().st_size <= MOST_BYTES, f"{path.name} is over the limit of 1 GB.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror}.") from None
    return decode_json(content, path.name, decoders)


def decode_json(content: bytes, file: str, decoders: Mapping[str, Callable[[Json], T]]) -> T:
    """As `read_json`, for the content of a file. Errors call it `file`."""
    try:
        entries = msgspec.json.decode(content.decode("utf-8-sig"))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{file} is damaged: {error}.") from None
    format_name = entries.pop("format", None) if isinstance(entries, dict) else None
    kinds = " or ".join(name.removeprefix("boundary-explorer-") for name in decoders)
    _require(format_name in list(decoders), f"{file} is not a Boundary Explorer {kinds}.")
    version = entries.pop("version", None)
    _require(type(version) is int and version > 0, f"{file} is damaged: it has no version.")
    latest = latest_version(str(format_name))
    _require(
        version <= latest,
        f"{file} was saved by a newer Boundary Explorer (format {version}; this one reads "
        f"up to {latest}). Update the program to open it.",
    )
    try:
        for migrate in MIGRATIONS[str(format_name)][version - 1 :]:
            entries = migrate(entries)
        return decoders[str(format_name)](entries)
    except InputError as error:
        raise InputError(f"{file} is damaged: {error}") from None


def save_scene(path: Path, scene: Scene, progress: Progress = unwatched) -> None:
    scene, places = storable(scene), count()

    def encode(values: Array) -> msgspec.Raw:
        """A part at a time, since the encoder holds up every other thread."""
        own = portion(progress, next(places), len(scene.data.columns) + 3)
        parts = blocks(len(values), _VALUES_AT_ONCE, own)
        lists = [msgspec.json.encode(values[part].tolist())[1:-1] for part in parts]
        return msgspec.Raw(b"[" + b",".join(lists) + b"]")

    data = encode_data(scene.data, encode)
    write_json(path, SCENE_FORMAT, encode_choices(scene) | {"data": data})


def load_scene(path: Path) -> Scene:
    return read_json(path, {SCENE_FORMAT: decode_scene})
