"""The truth behind a scene's points. It belongs to the recipe, and outlasts edits by hand."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.classes import ClassStyle
from explorer.core.dataset import Dataset
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.settings import MOST_POINTS, Recipe
from explorer.core.viewport import Plane
from explorer.learn.evaluation.curves import Curve
from explorer.learn.learner import Learner
from explorer.learn.model import Model
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.problem import Problem
from explorer.tables.generators import AXES, class_styles, draw_points
from explorer.truth.bias_variance import (
    RESAMPLES,
    BiasVariance,
    FreshSamples,
    bias_and_variance,
)
from explorer.truth.recipes import answers_everywhere, judge_of, population_of
from explorer.truth.sine import NoisyCurve

NOT_GENERATED = "This needs generated points, because only their true distribution is known."
EDITED = "The points were edited by hand. The true distribution is still that of their generator."
_ROWS_FOR_REGIONS = 10_000  # with more, it is no quicker to paint regions than to ask everywhere


def why_no_truth(scene: Scene) -> str:
    """The reason that the scene's models have no true error, or ""."""
    features = scene.features
    if scene.recipe is None:
        return NOT_GENERATED
    if not features.plots_columns or not set(features.inputs) <= set(AXES):
        return "This needs a model that learns from the generated x and y."
    return ""


def known_recipe(scene: Scene) -> Recipe | None:
    """The recipe, unless there is a reason `why_no_truth`."""
    return None if why_no_truth(scene) else scene.recipe


def true_classes(recipe: Recipe, data: Dataset) -> tuple[ClassStyle, ...]:
    """The generator's classes as the data now styles them.

    They are known by their markers, which a new name or colour leaves alone.
    """
    present = {style.marker: style for style in reversed(data.classes)}
    return tuple(present.get(style.marker, style) for style in class_styles(recipe))


def true_codes(recipe: Recipe, problem: Problem) -> Ints:
    """For each of the problem's labels, the generator's; one more for a class that it lacks."""
    own = true_classes(recipe, problem.data)
    return np.array([own.index(each) if each in own else len(own) for each in problem.classes])


def _features(problem: Problem) -> Plane:
    across, up = (tuple(float(name == axis) for name in problem.names) for axis in AXES)
    return Plane((0.0,) * len(problem.names), across, up)


def is_edited(recipe: Recipe, data: Dataset) -> bool:
    """Whether the points or their labels differ from those that the recipe gives."""
    if len(data) != recipe.size:
        return True
    points, labels = draw_points(recipe)
    # Another platform's sine can round a last decimal the other way.
    in_place = all(
        np.allclose(column.values, points[:, axis], rtol=0, atol=1.5e-4)
        for axis, column in enumerate(
            data.select([name for name in AXES if name in data.names("number")])
        )
    )
    if not recipe.class_count:
        return not (in_place and np.allclose(data.labels, labels, rtol=0, atol=1.5e-4))
    names = np.array([style.name for style in true_classes(recipe, data)], dtype=object)
    return not (in_place and np.array_equal(data.class_names(), names[labels]))


@dataclass(frozen=True)
class TrueError:
    """How a fitted model does on all the points that its generator could give."""

    error: float
    bayes_error: float  # the least possible; for a quantity, the variance of the noise
    edited: bool  # it learnt from points that were edited by hand


def _error_of(model: Model, recipe: Recipe, problem: Problem, progress: Progress) -> float:
    labels = answers_everywhere(model, recipe, _features(problem), progress)
    if recipe.class_count:
        labels = true_codes(recipe, problem).take(labels)
    return judge_of(recipe).error(labels)


def bayes_error(recipe: Recipe) -> float:
    return judge_of(recipe).bayes_error


def true_error(recipe: Recipe | None, fit: Fit, progress: Progress = unwatched) -> TrueError | None:
    """`recipe` is the `known_recipe`. None without one, or without a model."""
    if recipe is None or (model := fit.model) is None:
        return None

    def measure() -> TrueError:
        problem = fit.problem
        edited = problem.memo.get("edited", partial(is_edited, recipe, problem.data), recipe)
        return TrueError(_error_of(model, recipe, problem, progress), bayes_error(recipe), edited)

    return fit.memo.get("true error", measure, recipe)


def with_true_errors(
    curve: Curve,
    recipe: Recipe,
    problem: Problem,
    settings: Learner,
    seed: int,
    progress: Progress = unwatched,
) -> Curve:
    """The curve with its floor, and if it is a sweep with the true score at each value."""
    curve = replace(curve, bayes_error=bayes_error(recipe))
    if not curve.is_sweep or not curve.values:
        return curve
    rows, label = problem.training_rows(problem.train, seed), curve.parameter
    if isinstance(truth := judge_of(recipe), NoisyCurve):
        points = truth.points(_features(problem))
        errors = list(
            map(truth.error, settings.predict_each(label, curve.values, rows, points, progress))
        )
    elif len(problem.train) > _ROWS_FOR_REGIONS:
        quadrature = population_of(recipe).quadrature
        points, codes = quadrature.points(_features(problem)), true_codes(recipe, problem)
        answers = settings.predict_each(label, curve.values, rows, points, progress)
        errors = [quadrature.regrets.error(codes.take(labels)) for labels in answers]
    else:
        errors = []
        for index, value in enumerate(curve.values):
            progress(index / len(curve.values))
            model = settings.at(label, value).fit(rows)
            part = portion(progress, index, len(curve.values))
            errors.append(_error_of(model, recipe, problem, part))
    return replace(curve, true=problem.target.error(np.array(errors)))


def fresh_samples(scene: Scene, fit: Fit) -> FreshSamples:
    """Training sets as large as the fit's. The scene's seed picks them, not the recipe's."""
    if reason := why_no_truth(scene):
        raise InputError(reason)
    assert scene.recipe is not None
    problem = fit.problem
    size = min(max(2, len(problem.train)), MOST_POINTS)
    recipe = replace(scene.recipe, size=size, seed=fit.seed)
    names = tuple(style.name for style in true_classes(recipe, problem.data))
    return FreshSamples(recipe, _features(problem), names, problem.names)


def resampled(
    scene: Scene, fit: Fit, count: int = RESAMPLES, progress: Progress = unwatched
) -> BiasVariance:
    """The bias and the variance of the fit's settings."""
    samples = fresh_samples(scene, fit)
    if fit.model is None:
        raise InputError(fit.hint)
    measure = partial(bias_and_variance, samples, fit.settings, count, progress)
    return fit.memo.get("bias and variance", measure, (samples, count))
