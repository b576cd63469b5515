"""The population of each recipe, worked out once."""

from dataclasses import replace
from functools import lru_cache

from explorer.core.settings import Recipe
from explorer.truth.gaussians import GaussianClasses
from explorer.truth.population import Population
from explorer.truth.shapes import NoisyShape


def unsampled(recipe: Recipe) -> Recipe:
    """Equal for two recipes that draw from the same population."""
    return replace(recipe, size=Recipe.size, seed=Recipe.seed)


def population_of(recipe: Recipe) -> Population:
    return _population(unsampled(recipe))


@lru_cache(maxsize=4)
def _population(recipe: Recipe) -> Population:
    return GaussianClasses(recipe) if recipe.gaussians else NoisyShape(recipe)
