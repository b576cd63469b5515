"""From the generator's flags to its points."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from explorer.core.errors import InputError
from explorer.core.settings import Recipe
from explorer.scene.edits.choices import regenerate
from explorer.scene.opening import generated_scene
from explorer.scene.scene import Scene
from explorer.scene.stages.truth import is_edited

_FIELDS = {"--rows": "size", "--noise": "noise", "--label-noise": "label_noise"}


def _given(flags: Namespace) -> dict[str, float]:
    values = {flag: getattr(flags, flag[2:].replace("-", "_")) for flag in _FIELDS}
    return {flag: value for flag, value in values.items() if value is not None}


def _flagged(recipe: Recipe, flags: Namespace) -> Recipe:
    for flag, value in _given(flags).items():
        try:
            changes: dict[str, Any] = {_FIELDS[flag]: value}
            recipe = replace(recipe, **changes)
        except InputError as error:
            raise InputError(f"{flag}: {error}") from None
    return recipe


def flagged_generation(flags: Namespace) -> Scene:
    """The scene of --generate."""
    return generated_scene(_flagged(Recipe(flags.generate, seed=flags.seed or 0), flags))


def refuse_recipe_flags(flags: Namespace) -> None:
    """For points that were not generated."""
    for flag in _given(flags):
        raise InputError(f"{flag} needs generated points: give --generate SHAPE in place of FILE.")


def with_recipe_flags(scene: Scene, flags: Namespace, notes: list[str]) -> Scene:
    """They apply to a sample or a saved scene too, if its points were generated."""
    if scene.recipe is None:
        refuse_recipe_flags(flags)
        return scene
    if scene.recipe.gaussians and flags.noise is not None:
        notes.append("--noise has no effect: the Gaussians have spreads of their own.")
    recipe = _flagged(scene.recipe, flags)
    if recipe == scene.recipe:
        return scene
    if is_edited(scene.recipe, scene.data):
        notes.append("The points are generated again, without the edits that were made by hand.")
    return regenerate(scene, recipe)
