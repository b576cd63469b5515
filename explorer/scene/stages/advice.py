"""Troubles in the data that a setting would remedy."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.errors import Notice
from explorer.core.wording import counted, exact, figure, listed
from explorer.learn.learner import Learner
from explorer.learn.model import Classifier, Model
from explorer.scene.stages.problem import Problem

SWAMPING_RATIO = 20
_RARE_RATIO = 4  # of the largest class to the smallest
_FEWEST_TO_BE_RARE = 30
MOST_ROWS_OF_AN_EXERCISE = 30


def advice(problem: Problem, settings: Learner, model: Model) -> tuple[Notice, ...]:
    """What the user should know about these settings on these rows."""
    swamped = swamping(problem, settings, model)
    if not isinstance(model, Classifier):
        return swamped
    given = (problem, settings, model)
    return threshold_notice(*given) + swamped + rare_class(*given)


def swamping(problem: Problem, settings: Learner, model: Model) -> tuple[Notice, ...]:
    """Say so when one feature's range decides nearly all of every distance."""
    raw = settings.measures_distances and settings.normalize == "none"
    remedied = any(notice.remedy for notice in model.notices)
    if not raw or remedied or problem.kind.own_columns or model.space.cosine:
        return ()
    ranges: Floats = np.ptp(problem.vectors[problem.train], axis=0)
    spans = ranges * model.space.stretch
    varying = np.flatnonzero(spans)
    if len(varying) < 2 or len(problem.train) < 5:
        return ()
    wide, narrow = varying[spans[varying].argmax()], varying[spans[varying].argmin()]
    if min(spans[wide] / spans[narrow], ranges[wide] / ranges[narrow]) < SWAMPING_RATIO:
        return ()
    names = problem.names
    text = (
        f"{names[wide]} spans {figure(ranges[wide], 3)} and {names[narrow]} only "
        f"{figure(ranges[narrow], 3)}, so {names[wide]} dominates the distances."
    )
    return (Notice(text, "minmax"),)


def rare_class(problem: Problem, settings: Learner, model: Classifier) -> tuple[Notice, ...]:
    if not settings.heeds_class_sizes:
        return ()
    sizes = np.bincount(problem.labels[problem.train])[model.classes]
    few = sizes.sum() < _FEWEST_TO_BE_RARE
    if few or settings.class_weights != "none" or sizes.max() < _RARE_RATIO * sizes.min():
        return ()
    rare, common = (
        problem.classes[model.classes[at]].name for at in (sizes.argmin(), sizes.argmax())
    )
    text = (
        f"Class {rare!r} has {counted(int(sizes.min()), 'row')} against {sizes.max():,} of "
        f"{common!r}, so a model can ignore it and still score well."
    )
    return (Notice(text, "balanced"),)


def threshold_notice(problem: Problem, settings: Learner, model: Classifier) -> tuple[Notice, ...]:
    if settings.threshold is None:
        return ()
    text = "The threshold has no effect, since it needs exactly two classes."
    if model.threshold is not None:
        text = (
            f"A threshold is set: {problem.class_names[1]!r} is predicted where its "
            f"{model.score_name} is at least {exact(model.threshold)}."
        )
    return (Notice(text, "no-threshold"),)


def chosen_pair(problem: Problem) -> tuple[Notice, ...]:
    features = problem.features
    if not features.chooses_pair:
        return ()
    text = (
        f"The program chose {features.x} and {features.y} as the most useful pair of "
        f"{len(features.chosen_from):,} columns."
    )
    return (Notice(text, "pairs"),)


def new_rows(problem: Problem) -> tuple[Notice, ...]:
    if not (len(problem.unlabelled) and len(problem.train)):
        return ()
    rows = counted(len(problem.unlabelled), "row")
    return (
        Notice(
            f"Predictions for {rows} without a {problem.target.noun} are drawn in pale colours.",
            "predictions",
        ),
    )


def unused_columns(problem: Problem) -> tuple[Notice, ...]:
    """A third column, or any in a small table, which an exercise would mean to be used."""
    features = problem.features
    unused = [name for name in features.columns if name not in features.inputs]
    small = len(problem.data) <= MOST_ROWS_OF_AN_EXERCISE
    if features.kind.own_columns or not unused or not (small or len(unused) == 1):
        return ()
    text = f"The model uses {listed(features.inputs)} alone, and not {listed(unused, 3)}."
    return (Notice(text, "use-all"),)
