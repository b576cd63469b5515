"""Edits to the recipe that leave the view alone: another sample, and the Gaussian classes."""

from dataclasses import replace

import numpy as np

from explorer.core.checks import require_number, require_whole
from explorer.core.errors import InputError
from explorer.core.settings import LEAST_SHARE, MAX_SEED, MOST_GAUSSIANS, Gaussian, Recipe
from explorer.scene.edits.choices import regenerate
from explorer.scene.scene import Scene
from explorer.tables.generators import shares_of


def _recipe(scene: Scene) -> Recipe:
    if scene.recipe is None:
        raise InputError("Only generated points can be drawn again; see Data > Generate.")
    return scene.recipe


def _in_place(scene: Scene, recipe: Recipe) -> Scene:
    """A picture that jumped would hide what changed."""
    if recipe == scene.recipe:
        return scene
    after = regenerate(scene, recipe)
    return replace(after, view=scene.view) if after.features.axes == scene.features.axes else after


def another_sample(scene: Scene) -> Scene:
    recipe = _recipe(scene)
    return _in_place(scene, replace(recipe, seed=(recipe.seed + 1) % (MAX_SEED + 1)))


def _with_gaussians(scene: Scene, gaussians: list[Gaussian]) -> Scene:
    return _in_place(scene, replace(_recipe(scene), gaussians=tuple(gaussians)))


def change_gaussian(scene: Scene, code: int, **values: float) -> Scene:
    """Its mean, spreads or tilt."""
    gaussians = list(_recipe(scene).gaussians)
    gaussians[code] = replace(gaussians[code], **values)
    return _with_gaussians(scene, gaussians)


def share_covariance(scene: Scene, code: int) -> Scene:
    """Every class takes the spreads and the tilt of this one."""
    gaussians = _recipe(scene).gaussians
    model = gaussians[code]
    return _with_gaussians(scene, [replace(model, x=g.x, y=g.y, share=g.share) for g in gaussians])


def most_share(recipe: Recipe) -> float:
    """What is left for one class when the others have the least."""
    return round(1 - LEAST_SHARE * (recipe.class_count - 1), 6)


def change_share(scene: Scene, code: int, share: float) -> Scene:
    """The other classes divide the rest as they did before."""
    recipe = _recipe(scene)
    require_number("A share", share, LEAST_SHARE, most_share(recipe))
    spare = (shares_of(recipe) - LEAST_SHARE).clip(1e-9)
    spare[code] = 0
    shares = LEAST_SHARE + spare / spare.sum() * (most_share(recipe) - share)
    shares[code] = share
    pairs = zip(recipe.gaussians, shares.round(6).tolist(), strict=True)
    return _with_gaussians(scene, [replace(each, share=own) for each, own in pairs])


def count_gaussians(scene: Scene, count: int) -> Scene:
    """New ones are like the first, and lie above and below the others. The shares become equal."""
    require_whole("The number of classes", count, 2, MOST_GAUSSIANS)
    recipe = _recipe(scene)
    if count == recipe.class_count:
        return scene
    gaussians = list(recipe.gaussians[:count])
    x, y = np.mean([(each.x, each.y) for each in gaussians[:2]], axis=0).round(2).tolist()
    gaussians += [replace(gaussians[0], x=x, y=y + up) for up in (2.5, -2.5)][len(gaussians) - 2 :]
    shared = tuple(replace(each, share=1 / count) for each in gaussians[:count])
    return regenerate(scene, replace(recipe, gaussians=shared))
