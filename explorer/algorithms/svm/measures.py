"""The live figures and the checks that the SVM brings."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.errors import InputError
from explorer.core.progress import Progress
from explorer.core.wording import counted, figure
from explorer.explain.losses import separations
from explorer.learn.losses import Objective
from explorer.measures.attempt import Attempt, Outcome, forbid
from explorer.measures.checks import check
from explorer.measures.figures import live_figure
from explorer.measures.lines import drawn_cost, near_optimum
from explorer.measures.searches import Challenge, other_models
from explorer.scene.edits.rows import add_points
from explorer.scene.options import Line
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit, fit_scene
from explorer.view.hiding import BOUNDARY, MARGIN

from .drawn_lines import best_candidate, chosen_pair, judge_candidates, judge_guess
from .learner import Svm
from .margin import margin_of
from .options import CANDIDATE_LETTERS, with_margins


@live_figure("support_vectors", "The number of support vectors of the margin shown", MARGIN)
def _support_count(scene: Scene, fit: Fit, progress: Progress) -> str:
    return f"{len(margin_of(fit, scene.chosen_classes, progress).support):,}"


@live_figure("margin_width", "The width of the margin", MARGIN)
def _margin_width(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    width = margin_of(fit, scene.chosen_classes, progress).width
    return figure(width, 3) if math.isfinite(width) else None


@live_figure("violators", "The number of points inside the margin or on the wrong side", MARGIN)
def _violators(scene: Scene, fit: Fit, progress: Progress) -> str:
    return f"{len(margin_of(fit, scene.chosen_classes, progress).violators):,}"


def _plane_part(place: int, scene: Scene, fit: Fit, progress: Progress) -> str | None:
    """Of w·x + b in data units, where the model has two features: 0 and 1 are w, and 2 is b."""
    plane = margin_of(fit, scene.chosen_classes, progress).plane()
    return str([*plane[0], plane[1]][place]) if plane and len(plane[0]) == 2 else None


for _place, (_name, _meaning) in enumerate(
    [
        ("w_x", "The weight of the first of two features in a linear SVM"),
        ("w_y", "The weight of the second of two features in a linear SVM"),
        ("intercept", "The b of a linear SVM's w·x + b, with two features"),
    ]
):
    live_figure(_name, _meaning, BOUNDARY)(partial(_plane_part, _place))


def _candidate_margin(letter: str, scene: Scene, fit: Fit, progress: Progress) -> str | None:
    guess = judge_candidates(scene, fit).get(letter)
    return None if guess is None or len(guess.mistakes) else figure(guess.width, 3)


for _letter in CANDIDATE_LETTERS:
    _meaning = f"The width of the margin of candidate separator {_letter}"
    live_figure(f"margin_{_letter}", _meaning, MARGIN)(partial(_candidate_margin, _letter))


@live_figure("best_candidate", "The letter of the candidate with the widest margin", MARGIN)
def _best_candidate(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    return best_candidate(judge_candidates(scene, fit)) or None


def _line_where_zero(w: Floats, b: float) -> Line:
    (x, y), (dx, dy) = -b * w / (w @ w), w / np.hypot(*w)
    return x, y, x - dy, y + dx


def _widest_line(challenge: Challenge, fit: Fit) -> Iterator[Scene]:
    """The line of a hard-margin SVM, fitted to the two classes and the two axes alone."""
    scene, features = challenge.scene, challenge.scene.features
    if not features.plots_columns or not features.y or fit.classifier is None:
        return
    pair = fit.classifier.classes[list(chosen_pair(fit, scene.chosen_classes))]
    data = scene.data.take(np.isin(scene.data.labels, pair))
    for normalize in dict.fromkeys((fit.settings.normalize, "zscore")):
        hard = Svm(C=math.inf).with_values(normalize=normalize)
        (plane,) = fit_scene(Scene(data, replace(features, use_all=False), (hard,)))
        if plane.model is None:
            raise InputError("No straight line separates the two classes.")
        margin = margin_of(plane)
        if margin.w is not None and margin.b is not None and margin.w.any():
            yield with_margins(scene, guess=_line_where_zero(margin.w, margin.b))


def _close_pairs(challenge: Challenge, fit: Fit) -> Iterator[Scene]:
    """A point of the first class, ever nearer to a support vector of the second."""
    scene, problem = challenge.scene, fit.problem
    if not scene.features.plots_columns or fit.classifier is None:
        return
    labels = [fit.classifier.classes[code] for code in chosen_pair(fit, scene.chosen_classes)]
    support = margin_of(fit, scene.chosen_classes).support
    first, second = (problem.positions[support[problem.labels[support] == n]] for n in labels)
    for share, copies, target in product((0.3, 0.1, 0.01), (1, 20), second[:3]):
        place = target + share * (first.mean(axis=0) - target)
        added = add_points(scene, np.tile(place, (copies, 1)), int(labels[0]))
        yield add_points(added, np.tile(target, (copies, 1)), int(labels[1]))


@check(
    "separate",
    "Draw a line that makes no mistakes. Target: the least width of its margin (0).",
    _widest_line,
)
def _separate(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_model(but="C")
    if attempt.scene.drawn_line is None:
        return False, "Drag a line across the canvas."
    guess = judge_guess(attempt.fit, attempt.start.chosen_classes, attempt.scene.drawn_line)
    if len(guess.mistakes):
        return False, f"Your line makes {counted(len(guess.mistakes), 'mistake')}."
    if attempt.target and float(figure(guess.width, 3)) < attempt.target:
        return False, f"{guess.sentence} The goal is {attempt.target:g}."
    return True, guess.sentence


def _best_line(challenge: Challenge, fit: Fit) -> Iterator[Scene]:
    """The optimum of the model's objective, where the model's features are the two axes."""
    scene, problem = challenge.scene, fit.problem
    if fit.model is None or fit.model.space.radial or len(problem.names) != 2:
        return
    separation = separations(fit, scene.chosen_classes)[0]
    best = separation.optimum(fit.settings.objective or Objective())
    score = fit.model.space.on_plane(*best, problem.plane(scene.probe))
    if score[:2].any():
        yield with_margins(scene, guess=_line_where_zero(score[:2], score[2]))


@check(
    "low-objective",
    "Draw a line whose objective is near the least. Target: the most by which it may exceed the "
    "least, in per cent (5).",
    _best_line,
    target_is_limit=True,
)
def _low_objective(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_model()
    return near_optimum(attempt, drawn_cost(attempt.scene, attempt.fit))


@check(
    "narrow-margin",
    "Add or move points to narrow the SVM's margin. Target: the greatest width (half of that "
    "at the start).",
    _close_pairs,
)
def _narrow_margin(attempt: Attempt) -> Outcome:
    attempt.keep_model()
    before, data = attempt.start.data, attempt.scene.data
    old = np.isin(data.row_numbers, before.row_numbers)
    kept = np.array_equal(data.labels[old], before.labels)
    forbid(
        not (kept and np.array_equal(data.held_out[old], before.held_out)),
        "removed or relabelled points",
    )
    pair = attempt.start.chosen_classes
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
    other_models,
)
def _support_vectors(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    pair = attempt.start.chosen_classes
    count = len(margin_of(attempt.fit, pair, attempt.progress).support)
    goal = attempt.target
    if goal is None:
        goal = len(margin_of(attempt.first_fit, pair, attempt.progress).support) - 1
    missing = "" if count <= goal else f"; the goal is {goal:g} or fewer"
    return count <= goal, f"The SVM has {counted(count, 'support vector')}{missing}."
