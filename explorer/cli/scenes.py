"""From FILE and the flags to a scene."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from explorer.cli.arguments import read_options, task_to_read
from explorer.cli.best_pair import (
    asks_for_best,
    unused_columns_note,
    with_flagged_pair,
    with_usual_pair,
)
from explorer.cli.columns import (
    column_names,
    left_out_of_all,
    resolve,
    typed_probe,
    with_documents,
    with_listed_features,
)
from explorer.cli.generated import flagged_generation, refuse_recipe_flags, with_recipe_flags
from explorer.cli.model_flags import (
    flagged_settings,
    flagged_terms,
    flagged_validation,
    flagged_values,
    idle_model_flags,
    refuse_other_targets,
)
from explorer.cli.sources import locate
from explorer.core.arrays import ImageShape
from explorer.core.dataset import Dataset
from explorer.core.errors import InputError
from explorer.core.progress import Progress, unwatched
from explorer.core.row_kinds import Documents, Images
from explorer.core.targets import Task
from explorer.core.wording import counted, listed
from explorer.scene.edits.classes import choose_class_column
from explorer.scene.edits.holdout import hold_out
from explorer.scene.edits.images import with_image_shape
from explorer.scene.edits.second_table import with_test_table
from explorer.scene.edits.target import cut_data, data_for_task, with_retargeted
from explorer.scene.features import feature_names
from explorer.scene.opening import default_settings, sample_scene, table_scene
from explorer.scene.options import OPTION_TYPES
from explorer.scene.scene import Probe, Scene
from explorer.scene.storage.file import load_scene
from explorer.tables.columns.missing import with_missing
from explorer.tables.columns.pixels import images_in, parse_image_shape, pixel_names
from explorer.tables.columns.quantities import cut_into_classes, cuts_of
from explorer.tables.formats.signatures import is_own_file
from explorer.tables.options import NO_LABEL


def _read(flags: Namespace, notes: list[str], progress: Progress) -> Scene | Dataset:
    if flags.generate is not None:
        return flagged_generation(flags)
    options, found = read_options(flags), _scene_or_path(flags.file)
    if isinstance(found, Scene):
        given = [name for name in ("sheet", "encoding", "header", "decimal") if vars(flags)[name]]
        notes += [f"--{name} has no effect on a sample or a saved scene." for name in given]
        return found
    from explorer.tables.reading import read_table

    reading = read_table(found, options, progress)
    notes += reading.doubts
    return reading.data


def _with_task(data: Dataset, flags: Namespace) -> Dataset:
    """--task and --cut."""
    if flags.cut is None:
        return data_for_task(data, flags.task) if flags.task else data
    if cuts_of(data):
        raise InputError(f"--cut: {data.label!r} has been cut already, and its numbers are gone.")
    try:
        return cut_data(data, flags.cut)
    except InputError as error:
        raise InputError(f"--cut: {error}") from None


def _scene_or_path(file: str) -> Scene | Path:
    source = locate(file)
    if isinstance(source, str):
        return sample_scene(source)
    return load_scene(source) if is_own_file(source) else source


def load_data(
    flags: Namespace, notes: list[str], progress: Progress
) -> tuple[Dataset, ImageShape | None]:
    """The rows, which can be described even if they make no scene; and their shape as images."""
    found = _read(flags, notes, progress)
    if isinstance(found, Dataset):
        refuse_recipe_flags(flags)
        found = _with_task(found, flags)
        images = images_in(found)
        data, shape = found, None if images is None else images.shape
    else:
        scene = _with_data_flags(with_recipe_flags(found, flags, notes), flags)
        data, shape = scene.data, scene.features.image_shape
    if flags.image_shape is not None and (shape := _flagged_shape(flags)):
        Images(pixel_names(data.columns, shape), shape).check(data, (), ())
    return data, shape


def _flagged_shape(flags: Namespace) -> ImageShape | None:
    try:
        return parse_image_shape(flags.image_shape)
    except InputError as error:
        raise InputError(f"--image-shape: {error}") from None


def load_flagged_scene(flags: Namespace, notes: list[str], progress: Progress) -> Scene:
    found = _read(flags, notes, progress)
    if isinstance(found, Scene):
        return with_flags(found, flags, notes, progress)
    if not found.labelled.any():
        raise InputError(f"{found.name} has no class column; name one with --label.")
    scene = with_flags(table_scene(found), flags, notes, progress)
    if flags.features is None:
        notes += unused_columns_note(scene)
    return scene


def with_flags(
    scene: Scene, flags: Namespace, notes: list[str], progress: Progress = unwatched
) -> Scene:
    """What the flags do not mention is kept. Those that cannot apply add to `notes`."""
    scene = with_recipe_flags(scene, flags, notes)
    earlier_kind, missing = type(scene.features.kind), scene.features.missing
    scene = _with_features(_with_data_flags(scene, flags), flags, notes)
    if type(scene.features.kind) is not earlier_kind:
        fresh = tuple(default_settings(model.name, scene.features) for model in scene.models)
        scene = replace(scene, models=fresh, probe=None)
    missing = flags.missing or missing
    scene = scene.with_features(
        replace(
            scene.features,
            missing=missing,
            score_all=bool(flags.score_all or scene.features.score_all),
        )
    )
    scene = replace(scene, validation=flagged_validation(scene.validation, flags))
    if flags.test_share is not None:
        scene = hold_out(scene, flags.test_share)
    if flags.test is not None:
        scene = with_test_table(scene, second_table(scene, flags, "test", progress))
    scene = _with_models(with_flagged_pair(scene, flags, notes), flags, notes)
    return _with_probe(scene, flags)


def _with_data_flags(scene: Scene, flags: Namespace) -> Scene:
    """The flags that apply to a sample or a saved scene as they do to a table."""
    scene = _with_label(scene, flags.label, task_to_read(flags))
    scene = scene.with_data(with_missing(scene.data, flags.na_values or ()))
    return with_retargeted(scene, _with_task(scene.data, flags))


def _with_label(scene: Scene, typed: str | None, task: Task | None) -> Scene:
    if typed is None or typed == NO_LABEL:
        return scene
    return choose_class_column(scene, resolve(typed, column_names(scene.data)), task)


def second_table(scene: Scene, flags: Namespace, flag: str, progress: Progress) -> Dataset:
    """The rows that --test or --new names."""
    from explorer.tables.reading import read_second_table

    file = getattr(flags, flag)
    try:
        if isinstance(found := _scene_or_path(file), Scene):
            cuts = cuts_of(scene.data)
            found = _with_label(
                found, scene.data.label, "regress" if cuts else scene.data.target.task
            )
            data = with_missing(found.data, flags.na_values or ())
            return cut_into_classes(data, cuts) if cuts and not data.classes else data
        return read_second_table(found, scene.data, read_options(flags), progress)
    except InputError as error:
        raise InputError(f"--{flag} {file}: {error}") from None


def _with_features(scene: Scene, flags: Namespace, notes: list[str]) -> Scene:
    values = {
        "--nwords": flags.nwords,
        "--nchars": flags.nchars,
        "--term-weights": flags.term_weights,
    }
    term_flags = [flag for flag, value in values.items() if value is not None]
    texts = scene.data.names("text")
    shape = None if flags.image_shape is None else _flagged_shape(flags)
    if flags.image_shape is not None and shape is None:
        scene = with_image_shape(scene, None)
    if asks_for_best(scene, flags):
        scene = with_usual_pair(scene)
    elif flags.features is not None:
        scene = with_listed_features(scene, flags.features, bool(term_flags))
        notes += left_out_of_all(scene, flags.features)
    elif term_flags and texts and not isinstance(scene.features.kind, Documents):
        scene = with_documents(scene, texts[0])
        notes.append(f"Because of {term_flags[0]}, the model learns from the text in {texts[0]!r}.")
    if shape is not None:
        named = flags.features is not None and "," in flags.features
        scene = with_image_shape(scene, shape, scene.features.inputs if named else ())
    features = scene.features
    if not isinstance(features.kind, Documents):
        notes += [f"{flag} has no effect: the features are not documents." for flag in term_flags]
        return scene
    return scene.with_features(replace(features, terms=flagged_terms(features.terms, flags)))


def _with_models(scene: Scene, flags: Namespace, notes: list[str]) -> Scene:
    models = scene.models
    if flags.algorithms is not None:
        kept = {model.name: model for model in reversed(models)}
        models = tuple(
            kept.get(name) or default_settings(name, scene.features) for name in flags.algorithms
        )
    models = tuple(flagged_settings(model, flags) for model in models)
    refuse_other_targets(models, scene.data)
    notes += idle_model_flags(models, flags)
    rows = scene.features.kind
    for model in models:
        given = flagged_values(type(model), flags)
        if "normalize" in given and model.normalize not in rows.normalizations:
            raise InputError(
                f"--normalize {model.normalize} does not apply to {rows.noun}s; "
                f"use {rows.usual_normalization}."
            )
        for name in model.feature_lists().keys() & given:
            flag, names = "--" + name.replace("_", "-"), feature_names(scene.data, scene.features)
            if isinstance(rows, Documents):
                raise InputError(f"{flag} does not apply to documents; see --term-weights.")
            if rows.own_columns:
                raise InputError(f"{flag} does not apply to {rows.noun}s; add --image-shape none.")
            if len(given[name]) != len(names):
                raise InputError(
                    f"{flag} has {counted(len(given[name]), 'weight')} but the "
                    f"model has {counted(len(names), 'feature')}: {listed(names)}."
                )
    for kind in OPTION_TYPES:
        scene = scene.with_options(scene.options[kind].with_values(**flagged_values(kind, flags)))
    return replace(scene, models=models).with_weighted_pair_kept()


def _with_probe(scene: Scene, flags: Namespace) -> Scene:
    at, text = getattr(flags, "at", None), getattr(flags, "text", None)
    if isinstance(scene.features.kind, Documents):
        if at is not None:
            raise InputError(f'{scene.data.name} holds documents: give --text "...", not --at.')
        return scene if text is None else replace(scene, probe=Probe(text=text))
    if text is not None:
        raise InputError(f"The features of {scene.data.name} are not documents: give --at X,Y.")
    return scene if at is None else replace(scene, probe=typed_probe(scene, at))
