"""The live figures of any linear model: its line, and its objective."""

from functools import partial

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import Progress
from explorer.core.rounding import Rounded
from explorer.core.wording import figure
from explorer.explain.linear_scores import without_dust
from explorer.explain.losses import LineCost, against_optimum, separations
from explorer.learn.losses import Objective
from explorer.measures.attempt import Attempt, Outcome
from explorer.measures.figures import live_figure
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.view.hiding import BOUNDARY, MARGIN

_USUAL_EXCESS = 5  # per cent


def own_cost(scene: Scene, fit: Fit) -> LineCost:
    """Of the model's first line, by the model's own objective."""
    separation, objective = separations(fit, scene.chosen_classes)[0], fit.settings.objective
    if (line := separation.own_line) is None or objective is None:
        raise InputError("This model has no line with an objective.")
    return LineCost.of(separation, objective, line.w, line.b)


def drawn_cost(scene: Scene, fit: Fit) -> LineCost:
    """Of the line that was drawn by hand; by the hinge loss, if the model has no objective."""
    if scene.drawn_line is None:
        raise InputError("Drag a line across the canvas.")
    separation = separations(fit, scene.chosen_classes)[0]
    objective = fit.settings.objective or Objective()
    return LineCost.of(
        separation, objective, *separation.drawn_weights(scene.drawn_line, objective)
    )


def near_optimum(attempt: Attempt, cost: LineCost) -> Outcome:
    """Whether the objective is within the attempt's target, in per cent, of the least."""
    excess = _USUAL_EXCESS if attempt.target is None else attempt.target
    least = cost.separation.least(cost.objective, attempt.progress)
    goal, sentence = least * (1 + excess / 100), against_optimum(cost.value, least)
    solved = float(figure(cost.value)) <= float(figure(goal))
    return solved, sentence if solved else f"{sentence} The goal is {figure(goal)} or less."


@live_figure("objective", "The objective of a linear model's line")
def _objective(scene: Scene, fit: Fit, progress: Progress) -> str:
    return figure(own_cost(scene, fit).value)


@live_figure("drawn_objective", "The objective of the line that is drawn by hand", MARGIN)
def _drawn_objective(scene: Scene, fit: Fit, progress: Progress) -> str:
    return figure(drawn_cost(scene, fit).value).replace("inf", "∞")


@live_figure("least_objective", "The least objective that any line has", MARGIN)
def _least_objective(scene: Scene, fit: Fit, progress: Progress) -> str:
    objective = fit.settings.objective or Objective()
    return figure(separations(fit, scene.chosen_classes)[0].least(objective, progress))


def _line_part(place: int, scene: Scene, fit: Fit, progress: Progress) -> str | None:
    """0 and 1 are w, and 2 is b, which undoes any recentring."""
    line = separations(fit, scene.chosen_classes)[0].own_line
    if line is None or fit.model is None or len(line.w) != 2:
        return None
    shift = line.w @ fit.model.space.offset if fit.settings.normalize == "none" else 0
    parts = np.append(line.w, line.b - shift)
    return str(Rounded(without_dust(parts, abs(parts).max())[place]))


for _place, _name in enumerate(["w_x", "w_y", "b"]):
    _meaning = f"The {_name} of any linear model of two features, after any normalization"
    live_figure(f"line_{_name}", _meaning, BOUNDARY)(partial(_line_part, _place))
