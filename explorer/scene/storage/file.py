"""A scene as JSON and back. The format is described in docs/scene-files.md."""

import math
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields, is_dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec
import numpy as np

from explorer.core.arrays import Array
from explorer.core.checks import require_number
from explorer.core.dataset import LARGEST_VALUE, Dataset
from explorer.core.errors import InputError, Notice
from explorer.core.progress import Progress, blocks, portion, unwatched
from explorer.core.viewport import require_bounds
from explorer.core.wording import listed
from explorer.learn.learner import Learner
from explorer.learn.registry import default_learner, is_registered, learners
from explorer.scene.data_change import same_data
from explorer.scene.features import feature_names
from explorer.scene.opening import default_settings
from explorer.scene.options import OPTION_TYPES
from explorer.scene.scene import KeptResult, ReportOptions, Scene
from explorer.scene.stages.framing import can_be_drawn
from explorer.scene.storage.changes import changed_data, encode_change
from explorer.scene.storage.data import Json, convert, decode_data, encode_data, require
from explorer.tables.writing import write_atomically

SCENE_FORMAT = "boundary-explorer-scene"
MOST_BYTES = 1_000_000_000
T = TypeVar("T")
_VALUES_AT_ONCE = 50_000
_ENTRY_TYPES = get_type_hints(Scene)
_NOT_CHOICES = ("data", "options", "data_edits", "results", "report")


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


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else NotImplemented


@dataclass
class _StoredResult:
    number: int
    side: int
    training_rows: int
    scores: dict[str, float]
    auc: float | None
    scene: dict[str, Any]  # without its data
    table: int | None = None  # a place in `tables`; None is the data of the scene that is saved


@dataclass
class _StoredResults:
    kept: list[_StoredResult] = field(default_factory=list)
    tables: list[dict[str, Any]] = field(default_factory=list)  # "data" or "data_change"


def decode_settings(entry: Json) -> Learner:
    values = dict(entry)
    algorithm = values.pop("algorithm", None)
    require(algorithm in list(learners()), f"{algorithm!r} is not an algorithm.")
    values = {name: math.inf if value == "inf" else value for name, value in values.items()}
    return convert(values, learners()[algorithm], algorithm)


def _in_full(value: Any) -> Any:
    """With its defaults, so that a later change of one cannot alter a saved scene."""
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else value


def left_out_notice(scene: Scene) -> Notice | None:
    """What a file of this scene lacks: it names registered classifiers, and holds no code."""
    scenes = (scene, *(result.scene for result in scene.results))
    models = (model for each in scenes for model in each.models if not is_registered(model))
    own = list(dict.fromkeys(model.summary() for model in models))
    text = f"The model {listed(own)} was left out of the saved file, which cannot hold code."
    return Notice(text) if own else None


def storable(scene: Scene) -> Scene:
    """With the default classifier in place of a user's own estimator, and a notice of that."""
    if (notice := left_out_notice(scene)) is None:
        return scene
    usual = default_settings(default_learner().name, scene.features)
    models = tuple(model if is_registered(model) else usual for model in scene.models)
    results = tuple(each for each in scene.results if all(map(is_registered, each.scene.models)))
    data = replace(scene.data, notices=(*scene.data.notices, notice))
    return replace(scene, models=models, results=results, data=data)


def encode_choices(scene: Scene) -> Json:
    """The scene without its data and the record of work on it, as plain JSON values."""
    entries = {
        f.name: _in_full(getattr(scene, f.name))
        for f in fields(scene)
        if f.name not in _NOT_CHOICES
    }
    for kind in OPTION_TYPES:
        entries |= asdict(scene.options[kind])
    entries["layers"] = sorted(scene.layers)
    entries["models"] = [{"algorithm": model.name} | model.json_values() for model in scene.models]
    return dict(msgspec.to_builtins(entries, enc_hook=_plain))


def with_choices(scene: Scene, entries: Mapping[str, Any]) -> Scene:
    """The scene with the given entries of `encode_choices` put in place, and checked."""
    changes: Json = {}
    entries = dict(entries)
    for kind in OPTION_TYPES:
        own = {each.name: entries.pop(each.name) for each in fields(kind) if each.name in entries}
        scene = scene.with_options(convert(asdict(scene.options[kind]) | own, kind, "the scene"))
    for name, value in entries.items():
        require(
            name in _ENTRY_TYPES and name not in _NOT_CHOICES, f"{name!r} is not part of a scene."
        )
        if name == "models":
            changes[name] = tuple(map(decode_settings, convert(value, list[Json], name)))
        else:
            changes[name] = convert(value, _ENTRY_TYPES[name], name)
    return _checked(replace(scene, **changes))


def _checked(scene: Scene) -> Scene:
    data, features = scene.data, scene.features
    require(1 <= len(scene.models) <= 2, "a scene has one model or two.")
    features.kind.check(data, (features.x, features.y), features.columns)
    for model in scene.models:
        for weights in model.feature_lists().values():
            matches = len(weights) == len(feature_names(data, features))
            require(matches, "the feature weights do not match the features.")
    for value in scene.probe.values.values() if scene.probe else ():
        require_number("The probe", value, -LARGEST_VALUE, LARGEST_VALUE)
    require_number("test_share", scene.test_share, 0, 1)
    if scene.view is not None:
        require_bounds(scene.view)
        x0, x1, y0, y1 = scene.view
        require(x0 < x1 and y0 < y1, "the view runs backwards.")
        if not can_be_drawn(scene.view):
            told = Notice(
                "The saved view is too small or too large to draw, so all points are shown."
            )
            return replace(scene, view=None, data=replace(data, notices=(*data.notices, told)))
    return scene


def encode_without_data(scene: Scene) -> Json:
    """The entries of a scene file, apart from `data`."""
    entries = encode_choices(scene)
    if scene.data_edits:
        entries["data_edits"] = scene.data_edits
    if scene.report != ReportOptions():
        entries["report"] = asdict(scene.report)
    if scene.results:
        entries["results"] = _encode_results(scene)
    return entries


def _encode_results(scene: Scene) -> _StoredResults:
    """Each table is stored once, and as a change to the scene's own where that is shorter."""
    stored, tables = _StoredResults(), list[Dataset]()
    for result in scene.results:
        data, place = result.scene.data, None
        if not same_data(data, scene.data):
            place = next(
                (at for at, each in enumerate(tables) if same_data(each, data)), len(tables)
            )
        if place == len(tables):
            tables.append(data)
            change = encode_change(scene.data, data)
            stored.tables.append({"data_change": change} if change else {"data": encode_data(data)})
        figures = (result.number, result.side, result.training_rows, result.scores, result.auc)
        stored.kept.append(_StoredResult(*figures, encode_without_data(result.scene), place))
    return stored


def _decode_results(entry: object, own: Dataset) -> tuple[KeptResult, ...]:
    stored = convert(entry, _StoredResults, "results")
    tables: dict[int | None, Dataset] = {None: own}
    for place, table in enumerate(stored.tables):
        change = table.get("data_change")
        tables[place] = changed_data(own, change) if change else decode_data(table.get("data"))
    results = []
    for each in stored.kept:
        require(each.table in tables, f"kept result {each.number} names no table.")
        scene = _decode_with_data(each.scene, tables[each.table])
        require(0 <= each.side < len(scene.models), f"kept result {each.number} names no model.")
        results.append(
            KeptResult(each.number, scene, each.side, each.training_rows, each.scores, each.auc)
        )
    return tuple(results)


def _decode_with_data(entries: Json, data: Dataset) -> Scene:
    choices = dict(entries)
    edits = convert(choices.pop("data_edits", ()), tuple[str, ...], "data_edits")
    for name in ("features", "models"):
        require(name in choices, f"the entry {name!r} is missing.")
    features = convert(choices["features"], _ENTRY_TYPES["features"], "features")
    return with_choices(Scene(data, features, data_edits=edits), choices)


def decode_scene(entries: Json, data: Dataset | None = None) -> Scene:
    """`data` stands in for the entry of that name."""
    choices = dict(entries)
    stored, results, report = (choices.pop(name, {}) for name in ("data", "results", "report"))
    if data is None:
        require("data" in entries, "the entry 'data' is missing.")
        data = decode_data(stored)
    return replace(
        _decode_with_data(choices, data),
        results=_decode_results(results, data),
        report=convert(report, ReportOptions, "report"),
    )


def latest_version(format_name: str) -> int:
    return len(MIGRATIONS[format_name]) + 1


def write_json(path: Path, format_name: str, entries: Json) -> None:
    heading = {"format": format_name, "version": latest_version(format_name)}
    write_atomically(path, msgspec.json.encode(heading | entries) + b"\n")


def read_json(path: Path, decoders: Mapping[str, Callable[[Json], T]]) -> T:
    """Read one of our files with the decoder for its format."""
    try:
        require(path.stat().st_size <= MOST_BYTES, f"{path.name} is over the limit of 1 GB.")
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
    require(format_name in list(decoders), f"{file} is not a Boundary Explorer {kinds}.")
    version = entries.pop("version", None)
    require(type(version) is int and version > 0, f"{file} is damaged: it has no version.")
    latest = latest_version(str(format_name))
    require(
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
    write_json(path, SCENE_FORMAT, encode_without_data(scene) | {"data": data})


def load_scene(path: Path) -> Scene:
    return read_json(path, {SCENE_FORMAT: decode_scene})
