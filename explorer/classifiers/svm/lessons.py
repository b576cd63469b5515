"""The live figures and the checks that the SVM offers to lessons."""

import math

import numpy as np

from explorer.core.progress import Progress
from explorer.core.wording import counted, figure
from explorer.lessons.attempt import Attempt, Outcome
from explorer.lessons.checks import check
from explorer.lessons.figures import live_figure
from explorer.scene.fit import Fit
from explorer.scene.guess import judge_guess
from explorer.scene.scene import Scene

from .margin import margin_of


@live_figure("support_vectors", "The number of support vectors of the margin shown")
def _support_count(scene: Scene, fit: Fit, progress: Progress) -> str:
    return f"{len(margin_of(fit, scene.margin_pair, progress).support):,}"


@live_figure("margin_width", "The width of the margin")
def _margin_width(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    width = margin_of(fit, scene.margin_pair, progress).width
    return figure(width, 3) if math.isfinite(width) else None


@live_figure("violators", "The number of points inside the margin or on the wrong side")
def _violators(scene: Scene, fit: Fit, progress: Progress) -> str:
    return f"{len(margin_of(fit, scene.margin_pair, progress).violators):,}"


@check("separate", "Draw a line that makes no mistakes. Target: the least width of its margin (0).")
def _separate(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_model(but="C")
    if attempt.scene.guess is None:
        return False, "Drag a line across the canvas."
    guess = judge_guess(attempt.fit, attempt.start.margin_pair, attempt.scene.guess)
    if len(guess.mistakes):
        return False, f"Your line makes {counted(len(guess.mistakes), 'mistake')}."
    if attempt.target and float(figure(guess.width, 3)) < attempt.target:
        return False, f"{guess.sentence} The goal is {attempt.target:g}."
    return True, guess.sentence


@check(
    "narrow-margin",
    "Add or move points to narrow the SVM's margin. Target: the greatest width (half of that "
    "at the start).",
)
def _narrow_margin(attempt: Attempt) -> Outcome:
    attempt.keep_model()
    pair = attempt.start.margin_pair
    width = margin_of(attempt.fit, pair, attempt.progress).width
    goal = attempt.target
    if goal is None:
        goal = margin_of(attempt.first_fit, pair, attempt.progress).width / 2
    if not np.isfinite(width):
        return False, "The margin has no width now. Undo that and try again."
    solved = float(figure(width, 3)) <= float(figure(goal, 3))
    missing = "" if solved else f"; the goal is {figure(goal, 3)} or less"
    return solved, f"The margin is {figure(width, 3)} wide{missing}."


@check(
    "support-vectors",
    "Change the model to need few support vectors. Target: the most (fewer than at the start).",
)
def _support_vectors(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    pair = attempt.start.margin_pair
    count = len(margin_of(attempt.fit, pair, attempt.progress).support)
    goal = attempt.target
    if goal is None:
        goal = len(margin_of(attempt.first_fit, pair, attempt.progress).support) - 1
    missing = "" if count <= goal else f"; the goal is {goal:g} or fewer"
    return count <= goal, f"The SVM has {counted(count, 'support vector')}{missing}."
