"""Goals that a student can reach by changing a scene, and whether a scene meets one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import Progress, unwatched
from explorer.core.targets import Classes, Quantity
from explorer.core.wording import counted, figure, percent
from explorer.explain.explanation import explain
from explorer.measures.attempt import Attempt, Forbidden, Outcome, forbid
from explorer.measures.results import score_of
from explorer.measures.searches import Search, other_models, other_probes, points_on_probe
from explorer.scene.data_change import same_rows
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.scores import ScoredRows

Judge: TypeAlias = Callable[[Attempt], Outcome]


@dataclass(frozen=True)
class Check:
    """A kind of goal. The parameters of `check` describe its fields."""

    meaning: str
    judge: Judge
    search: Search
    target_is_limit: bool = False


CHECKS: dict[str, Check] = {}


def check(
    name: str, meaning: str, search: Search, target_is_limit: bool = False
) -> Callable[[Judge], Judge]:
    """A decorator that registers a kind of goal.

    The function takes an `Attempt`, and returns whether the goal is met and one sentence that says
    how things stand. It first calls the attempt's `keep_…` methods for what must not change. An
    `InputError` that it raises becomes the sentence of an attempt that failed.

    Args:
        name: The id by which files name the goal. It must never change.
        meaning: What the student must do, and what the target stands for.
        search: Yields scenes that might meet the goal, to find out whether it can be met.
        target_is_limit: The target is a rule to keep rather than an answer, so it is no secret.
    """

    def registered(judge: Judge) -> Judge:
        CHECKS[name] = Check(meaning, judge, search, target_is_limit)
        return judge

    return registered


@dataclass(frozen=True)
class Judgement:
    solved: bool
    sentence: str
    fault: str = ""  # a rule that was broken, as in "moved the probe"; it gives no answer away


def judge(
    name: str,
    target: float | None,
    start: Scene,
    scene: Scene,
    fits: tuple[Fit, ...],
    progress: Progress = unwatched,
) -> Judgement:
    """Whether `scene`, which was made from `start`, meets the goal. `fits` are `scene`'s."""
    if name not in CHECKS:
        raise InputError(f"There is no check {name!r}; the checks are {', '.join(CHECKS)}.")
    attempt = Attempt(target, start, scene, fits, progress)
    try:
        solved, sentence = CHECKS[name].judge(attempt)
    except Forbidden as error:
        return Judgement(False, str(error), error.deed)
    except InputError as error:
        return Judgement(False, str(error))
    return Judgement(solved, sentence)


@check(
    "flip-by-point",
    "Add points that flip the probe's class. Target: the most points (1).",
    points_on_probe,
    target_is_limit=True,
)
def _flip_by_point(attempt: Attempt) -> Outcome:
    attempt.keep_model()
    attempt.keep_probe()
    before, data = attempt.start.data, attempt.scene.data
    old = np.isin(data.row_numbers, before.row_numbers)
    forbid(not same_rows(before, data.take(old)), "changed the points that were there")
    was, now = attempt.class_at_start(), attempt.class_now()
    added, most = int((~old).sum()), max(1, int(attempt.target or 1))
    forbid(added > most, f"added {added:,} points instead of {most:,}")
    if not added:
        return False, f"The probe is {was}, and no point has been added yet."
    if now == was:
        return False, f"The probe is still {was}. Try another place or another class."
    return True, f"With {counted(added, 'new point')} the probe went from {was} to {now}."


@check(
    "flip-by-settings", "Change the model so that the probe's class flips. No target.", other_models
)
def _flip_by_settings(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_probe()
    was, now = attempt.class_at_start(), attempt.class_now()
    if now == was:
        return False, f"The probe is still {was}."
    return True, f"The probe went from {was} to {now}."


@check(
    "probe-class",
    "Move or type the probe into a class. Target: the class's place in the list of classes, "
    "from 1 (any class but the one it starts in).",
    other_probes,
)
def _probe_class(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_model()
    now, classes = attempt.class_now(), attempt.scene.data.classes
    if attempt.target is None:
        moved = now != attempt.class_at_start()
        return moved, f"The probe is {'now' if moved else 'still'} {now}."
    if attempt.target not in range(1, len(classes) + 1):
        raise InputError(f"This question's target must be a class from 1 to {len(classes)}.")
    wanted = classes[int(attempt.target) - 1].name
    return now == wanted, f"The probe is {now}{'' if now == wanted else f', not {wanted}'}."


@check("probe-tie", "Move the probe to where the vote is tied. No target.", other_probes)
def _probe_tie(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_model()
    explanation = explain(attempt.fit, attempt.probe, attempt.progress)
    if explanation.tied:
        return True, explanation.verdict
    return False, explanation.hint or f"No tie here: {explanation.verdict}"


@check(
    "probe-disagreement",
    "Move the probe to where the two models disagree. No target.",
    other_probes,
)
def _probe_disagreement(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_model()
    if len(attempt.fits) < 2:
        return False, "This question needs two models side by side."
    left, right = attempt.class_now(0), attempt.class_now(1)
    if left == right:
        return False, f"Both models say {left} here."
    return True, f"The left model says {left} and the right one says {right}."


def _score(rows: ScoredRows, attempt: Attempt) -> float | None:
    attempt.keep_points()
    attempt.keep_rows_in_use()
    if rows == "cross-validated":
        attempt.keep_folds()
    return score_of(rows, attempt.scene, attempt.fit, attempt.progress)


def _accuracy(rows: ScoredRows, title: str, attempt: Attempt) -> Outcome:
    share = _score(rows, attempt)
    if share is None or not isinstance(attempt.scene.data.target, Classes):
        return False, f"{title} cannot be measured on these rows."
    if attempt.target is None and rows != "training":
        first = score_of(rows, attempt.start, attempt.first_fit, attempt.progress) or 0.0
        solved, goal = share > first, f"more than {percent(first)}"
    else:
        least = 100 if attempt.target is None else attempt.target
        # As it is shown, so that "90%; the goal is 90%" is never a failure.
        solved, goal = float(percent(share)[:-1]) >= least, f"{least:g}%"
    return solved, f"{title} is {percent(share)}{'' if solved else f'; the goal is {goal}'}."


@check(
    "train-accuracy",
    "Change the model to fit the training rows. Target: percent (100).",
    other_models,
)
def _train_accuracy(attempt: Attempt) -> Outcome:
    return _accuracy("training", "Training accuracy", attempt)


@check(
    "cv-accuracy",
    "Change the model to raise cross-validated accuracy. Target: percent (more than at the start).",
    other_models,
)
def _cv_accuracy(attempt: Attempt) -> Outcome:
    return _accuracy("cross-validated", "Cross-validated accuracy", attempt)


@check(
    "test-accuracy",
    "Change the model to raise accuracy on held-out rows. Target: percent (more than at the "
    "start).",
    other_models,
)
def _test_accuracy(attempt: Attempt) -> Outcome:
    return _accuracy("test", "Accuracy on the held-out points", attempt)


def _error(rows: ScoredRows, attempt: Attempt) -> Outcome:
    error, target, title = _score(rows, attempt), attempt.scene.data.target, f"The {rows} MSE"
    if error is None or not isinstance(target, Quantity):
        return False, f"{title} cannot be measured on these rows."
    if attempt.target is None:
        first = score_of(rows, attempt.start, attempt.first_fit, attempt.progress)
        solved = first is None or target.is_better(error, first)
        goal = f"less than {figure(first or 0)}"
    else:
        # As it is shown, so that "0.2; the goal is 0.2" is never a failure.
        solved = float(figure(error)) <= attempt.target
        goal = f"{attempt.target:g} or less" if attempt.target else "0"
    return solved, f"{title} is {figure(error)}{'' if solved else f'; the goal is {goal}'}."


_ERRORS: dict[str, ScoredRows] = {
    "train-mse": "training",
    "cv-mse": "cross-validated",
    "test-mse": "test",
}
for _name, _rows in _ERRORS.items():
    _meaning = (
        f"Change the model to lower the {_rows} MSE. Target: the most (less than at the start)."
    )
    check(_name, _meaning, other_models)(partial(_error, _rows))


@check(
    "probe-above",
    "Move the probe to where the predicted value is high. Target: the least value (more than at "
    "the start).",
    other_probes,
)
def _probe_above(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_model()
    why = explain(attempt.fit, attempt.probe, attempt.progress)
    if why.value is None:
        return False, why.hint or "This question needs a quantity, not classes."
    if attempt.target is not None:
        solved, goal = float(figure(why.value)) >= attempt.target, f"{attempt.target:g} or more"
    else:
        first = explain(attempt.first_fit, attempt.start.probe or attempt.probe, attempt.progress)
        solved, goal = (
            first.value is not None and why.value > first.value,
            f"more than {first.prediction_text}",
        )
    return (
        solved,
        f"The prediction is {why.prediction_text}{'' if solved else f'; the goal is {goal}'}.",
    )
