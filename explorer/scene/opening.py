"""The scene that a table, a sample, a generator or an empty canvas starts as."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.core.classes import styled
from explorer.core.dataset import Column, Dataset, new_dataset, quantity_dataset, strings
from explorer.core.errors import InputError
from explorer.core.settings import Recipe, Validation
from explorer.core.targets import Classes
from explorer.learn.learner import Learner
from explorer.learn.registry import default_learner, learners
from explorer.scene.features import Features, default_features
from explorer.scene.scene import Probe, Scene, default_layers
from explorer.tables.generators import generate
from explorer.tables.samples import SAMPLES, SINE_SAMPLE, load_sample

OPENING_SAMPLE = "moons"
_MOST_LEFT_OUT_SINGLY = 1000  # rows; on a larger table, leave-one-out has to be asked for
# These samples open as their textbook sets them up: the classifier, its settings and the probe.
_WORKED_EXAMPLES: dict[str, tuple[str, dict[str, Any], Probe | None]] = {
    "novels": (
        "knn",
        {"k": 1, "metric": "cosine"},
        Probe({"affection": 0.0, "jealous": 1.0, "gossip": 1.0}),
    ),
    "min-max": ("knn", {"k": 1, "normalize": "minmax"}, None),
}


def default_settings(algorithm: str, features: Features) -> Learner:
    return learners()[algorithm]().for_rows(features.kind)


def table_scene(data: Dataset) -> Scene:
    if isinstance(data.target, Classes) and not data.classes:  # something to paint with
        data = replace(data, classes=styled("AB"), label=data.label or data.unused_name("class"))
    features = default_features(data)
    return Scene(data, features, (default_settings(default_learner().name, features),))


def sample_scene(name: str) -> Scene:
    if name not in SAMPLES:
        raise InputError(f"There is no sample {name!r}; the samples are {', '.join(SAMPLES)}.")
    if name == "sine":
        return generated_scene(SINE_SAMPLE)
    scene = table_scene(load_sample(name))
    if name == "diabetes":  # its first two columns, age and sex, predict next to nothing
        return scene.with_features(replace(scene.features, x="bmi", y="bp"))
    if name in _WORKED_EXAMPLES:
        algorithm, values, probe = _WORKED_EXAMPLES[name]
        models = (learners()[algorithm](**values),) if algorithm in learners() else scene.models
        return replace(
            scene, features=replace(scene.features, use_all=True), models=models, probe=probe
        )
    return replace(scene, recipe=Recipe()) if name == OPENING_SAMPLE else scene


def generated_scene(recipe: Recipe) -> Scene:
    """The Gaussians open with their handles, and with the boundary that those move."""
    scene = replace(table_scene(generate(recipe)), recipe=recipe)
    shown = {"handles", "bayes-boundary"} if recipe.gaussians else set()
    return replace(scene, layers=scene.layers | shown)


def blank_scene() -> Scene:
    columns = [Column(name, "number", np.empty(0)) for name in ("x", "y")]
    return table_scene(new_dataset("Untitled", columns, "class", ()))


def blank_regression_scene() -> Scene:
    x, y = (Column(name, "number", np.empty(0)) for name in ("x", "y"))
    return table_scene(quantity_dataset("Untitled", [x], y))


def blank_documents_scene() -> Scene:
    return table_scene(new_dataset("Untitled", [Column("text", "text", strings([]))], "class", ()))


def with_choices_of(earlier: Scene, scene: Scene) -> Scene:
    """New data under the model and layers that the user has set up, where those still apply."""
    same_kind = type(earlier.features.kind) is type(scene.features.kind)
    if not same_kind or not all(map(scene.offers, earlier.models)) or scene.features.use_all:
        return scene
    rows, validation = len(scene.data), replace(earlier.validation, max_train_size=None)
    if validation.folds == "loo" and rows > _MOST_LEFT_OUT_SINGLY:
        validation = replace(validation, folds=Validation.folds)
    models = tuple(
        model.for_other_data(rows).for_target(scene.data.target) for model in earlier.models
    )
    # Guessing a separator switches the answer's layers off, and the guess stays behind.
    layers = earlier.layers | (scene.layers - default_layers())
    layers |= default_layers() if earlier.hides_answer() else frozenset()
    return replace(scene, models=models, layers=layers, validation=validation)
