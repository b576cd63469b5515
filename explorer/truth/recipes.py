"""The population of each recipe, worked out once."""

from dataclasses import replace
from functools import lru_cache

from explorer.core.arrays import Array
from explorer.core.progress import Progress
from explorer.core.settings import Recipe
from explorer.core.viewport import Plane
from explorer.learn.model import Model, as_classifier
from explorer.truth.gaussians import GaussianClasses
from explorer.truth.population import Population
from explorer.truth.quadrature import Regrets
from explorer.truth.shapes import NoisyShape
from explorer.truth.sine import NoisyCurve


def unsampled(recipe: Recipe) -> Recipe:
    """Equal for two recipes that draw from the same population."""
    return replace(recipe, size=Recipe.size, seed=Recipe.seed)


def population_of(recipe: Recipe) -> Population:
    """For a recipe of classes."""
    return _population(unsampled(recipe))


@lru_cache(maxsize=4)
def _population(recipe: Recipe) -> Population:
    return GaussianClasses(recipe) if recipe.gaussians else NoisyShape(recipe)


def judge_of(recipe: Recipe) -> Regrets | NoisyCurve:
    """What gives the least possible error, and the true error of `answers_everywhere`."""
    return (
        population_of(recipe).quadrature.regrets if recipe.class_count else NoisyCurve(recipe.noise)
    )


def answers_everywhere(model: Model, recipe: Recipe, features: Plane, progress: Progress) -> Array:
    """The model's labels at the places from which a true error is summed.

    `features` takes the generator's x and y to the model's features.
    """
    if not recipe.class_count:
        return model.predict(NoisyCurve(recipe.noise).points(features), progress)
    return population_of(recipe).quadrature.labels(as_classifier(model), features, progress)
