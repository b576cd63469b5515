"""Works out what the error curve shows. These run on a worker."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.core.progress import portion
from explorer.core.settings import Recipe, Validation
from explorer.learn.evaluation.curves import (
    TRAINING_ROWS,
    Curve,
    GridScores,
    grid_scores,
    learning_curve,
    sweep,
)
from explorer.learn.evaluation.nested import nested_grid, nested_sweep
from explorer.learn.learner import Learner
from explorer.scene.stages.problem import Problem
from explorer.scene.stages.truth import bayes_error, with_true_errors
from explorer.ui.jobs.task import Task
from explorer.ui.panels.scores.score_table import SIDES

MAP = "map"


def compared_curve(
    problem: Problem, pair: Sequence[Learner], validation: Validation, task: Task
) -> Curve:
    """The learning curves of two models."""
    curves = [
        learning_curve(problem.examples, each, validation, portion(task.progress, side, 2))
        for side, each in enumerate(pair)
    ]
    return on_one_chart(curves, pair)


def on_one_chart(curves: Sequence[Curve], pair: Sequence[Learner]) -> Curve:
    """The curves of two models, at the values where both can be scored."""
    values = tuple(value for value in curves[0].values if value in curves[1].values)
    names = [each.title for each in pair] if pair[0].title != pair[1].title else SIDES
    compared = []
    for name, curve in zip(names, curves, strict=True):
        if curve.validation is None:
            return curve  # whose hint says why
        compared.append((name, curve.validation[np.isin(curve.values, values)]))
    return replace(
        curves[0],
        values=values,
        train=curves[0].train[np.isin(curves[0].values, values)],
        validation=compared[0][1],
        spread=None,
        compared=tuple(compared),
    )


def curve_with_truth(
    recipe: Recipe | None,
    patience: float,
    problem: Problem,
    settings: Learner,
    against: Any,
    validation: Validation,
    values: Sequence[float] | None,
    task: Task,
) -> Curve | GridScores:
    """The true errors take longer than the others, which are shown once `patience` has run out."""
    curve = _curve(problem, settings, against, validation, values, task)
    if recipe is None or not isinstance(curve, Curve) or not curve.values:
        return curve
    drafts = [replace(curve, bayes_error=bayes_error(recipe))]

    def progress(share: float) -> None:
        task.progress(share)
        if drafts and task.age >= patience:
            task.publish(drafts.pop())

    return with_true_errors(curve, recipe, problem, settings, validation.seed, progress)


def expected_error(
    problem: Problem,
    settings: Learner,
    against: str,
    validation: Validation,
    values: Sequence[float],
    task: Task,
) -> str:
    """The sentence on the nested score of a sweep over `values`, or of the map; "" without one."""
    if against == MAP:
        score = nested_grid(problem.examples, settings, validation, task.progress)
        against = " and ".join(settings.sweep_grid() or ())
    else:
        score = nested_sweep(problem.examples, settings, against, values, validation, task.progress)
    return "" if score is None else score.sentence(against)


def _curve(
    problem: Problem,
    settings: Learner,
    against: Any,
    validation: Validation,
    values: Sequence[float] | None,
    task: Task,
) -> Curve | GridScores:
    if against == MAP:
        return grid_scores(problem.examples, settings, validation, task.progress)
    if against == TRAINING_ROWS:
        return learning_curve(problem.examples, settings, validation, task.progress)
    return sweep(
        problem.examples,
        settings,
        against,
        validation,
        task.progress,
        values,
        problem.test_examples,
    )
