"""The one-click remedies that notices offer, each with its flag for the command line."""

import math
import shlex
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from explorer.core.errors import Remedy
from explorer.scene.edits.images import with_image_shape
from explorer.scene.edits.target import predict_likely_quantity
from explorer.scene.scene import Scene
from explorer.tables.columns.missing import (
    Codes,
    codes_flag,
    column_entries,
    likely_codes,
    with_missing,
)
from explorer.tables.columns.quantities import likely_quantity


@dataclass(frozen=True)
class RemedyEdit:
    title: str
    tip: str
    flag: str | Callable[[Scene], str]
    change: Callable[[Scene, Collection[int]], Scene]  # given the sides that have the trouble


def _tuned(scene: Scene, sides: Collection[int], **values: Any) -> Scene:
    for side in sides:
        scene = scene.with_model(side, scene.models[side].with_values(**values))
    return scene


def _with_features(scene: Scene, sides: Collection[int], **entries: Any) -> Scene:
    return scene.with_features(replace(scene.features, **entries))


def _characters(scene: Scene, sides: Collection[int]) -> Scene:
    return _with_features(scene, sides, terms=replace(scene.features.terms, nwords=0, nchars=2))


def _numbers_only(scene: Scene, sides: Collection[int]) -> Scene:
    features, numeric = scene.features, scene.data.names("number")
    columns = tuple(name for name in features.columns if name in numeric)
    kept_axes = (name for name in (features.x, features.y) if name in numeric)
    x, y, *_ = [*dict.fromkeys([*kept_axes, *columns]), ""]
    return _with_features(scene, sides, x=x, y=y, columns=columns, chosen_from=())


def _lower_c(scene: Scene, sides: Collection[int]) -> Scene:
    for side in sides:
        C = vars(scene.models[side])["C"]
        scene = _tuned(scene, [side], C=1.0 if math.isinf(C) else float(f"{C / 100:.12g}"))
    return scene


def _leave_one_out(scene: Scene, sides: Collection[int]) -> Scene:
    return replace(scene, validation=replace(scene.validation, folds="loo"))


def _codes_in_use(scene: Scene) -> Codes:
    """The likely codes of the features in use, in every column where they look like codes."""
    found = likely_codes(scene.data.columns)
    noticed = {code for name in scene.features.inputs for code in found.get(name, ())}
    return {name: codes for name, codes in found.items() if noticed.intersection(codes)}


def _codes_flag(scene: Scene) -> str:
    return codes_flag(scene.data, _codes_in_use(scene))


def _codes_as_missing(scene: Scene, sides: Collection[int]) -> Scene:
    data = with_missing(scene.data, column_entries(_codes_in_use(scene)))
    return replace(scene.with_data(data), view=None)


def _quantity_flag(scene: Scene) -> str:
    column = likely_quantity(scene.data.columns)
    return "" if column is None else f"--label {shlex.quote(column.name)}"


REMEDIES: dict[Remedy, RemedyEdit] = {
    "missing-codes": RemedyEdit(
        "Treat as missing",
        "Empties those cells here, in every column that has the code. Your file stays as it is.",
        _codes_flag,
        _codes_as_missing,
    ),
    "minmax": RemedyEdit(
        "Use min-max",
        "Rescales every feature to run from 0 to 1.",
        "--normalize minmax",
        partial(_tuned, normalize="minmax"),
    ),
    "zscore": RemedyEdit(
        "Normalize",
        "Rescales every feature to mean 0 and standard deviation 1.",
        "--normalize zscore",
        partial(_tuned, normalize="zscore"),
    ),
    "fill": RemedyEdit(
        "Fill them in",
        "Keeps the rows. A missing value gets the median, or the most frequent category, of the "
        "training rows.",
        "--missing fill",
        partial(_with_features, missing="fill"),
    ),
    "drop": RemedyEdit(
        "Leave them out",
        "Uses only the rows that have a value for every feature in use.",
        "",  # a matter of choice, so the commands do not advise it
        partial(_with_features, missing="drop"),
    ),
    "balanced": RemedyEdit(
        "Weigh classes equally",
        "A row of a rare class counts for more, so that each class has the same total weight.",
        "--class-weights balanced",
        partial(_tuned, class_weights="balanced"),
    ),
    "characters": RemedyEdit(
        "Use characters",
        "Counts characters and pairs of them in place of words.",
        "--nwords 0 --nchars 2",
        _characters,
    ),
    "use-all": RemedyEdit(
        "Use all features",
        "The model learns from every column, and the canvas shows a slice of it.",
        "--features all",
        partial(_with_features, use_all=True),
    ),
    "numeric": RemedyEdit(
        "Use only the numbers",
        "Leaves out the columns of categories.",
        "--features numeric",
        _numbers_only,
    ),
    "not-images": RemedyEdit(
        "They are not images",
        "Treats the columns as ordinary numbers.",
        "",  # the guess is seldom wrong, so the commands do not advise against it
        lambda scene, sides: with_image_shape(scene, None),
    ),
    "score-all": RemedyEdit(
        "Score them all",
        "Counts every document, which can take many minutes.",
        "--score-all",
        partial(_with_features, score_all=True),
    ),
    "no-threshold": RemedyEdit(
        "Remove it",
        "Goes back to the classifier's own rule.",
        "--threshold none",
        partial(_tuned, threshold=None),
    ),
    "lower-c": RemedyEdit(
        "Lower C",
        "Divides C by 100, or goes from the hard margin to C = 1.",
        "a lower --C",
        _lower_c,
    ),
    "scale-gamma": RemedyEdit(
        "Fit gamma to the data",
        'Sets gamma to "scale", which follows the spread of the features.',
        "--gamma scale",
        partial(_tuned, gamma="scale"),
    ),
    "quantity": RemedyEdit(
        "Predict the number",
        "Makes that column the target, and the present class an ordinary column.",
        _quantity_flag,
        lambda scene, sides: predict_likely_quantity(scene),
    ),
    "loo": RemedyEdit(
        "Use leave-one-out",
        "Predicts each row from all the others, which works for any number of rows.",
        "--folds loo",
        _leave_one_out,
    ),
}


def with_flag(text: str, remedy: Remedy | None, scene: Scene | None = None) -> str:
    """A message for the command line, which ends by naming the flag of its remedy, if it has one.

    A flag that depends on the data is named only if the `scene` is given.
    """
    flag = REMEDIES[remedy].flag if remedy in REMEDIES else ""
    if callable(flag):
        flag = flag(scene) if scene else ""
    return f"{text} Try {flag}." if flag else text
