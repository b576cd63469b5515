"""A judge for each check. An attempt that does not count is refused with an InputError."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np

from explorer.classifiers.knn.kdtree.steps import distances_computed
from explorer.classifiers.svm.margin import margin_of
from explorer.core.errors import InputError
from explorer.core.progress import Progress
from explorer.core.settings import Knn
from explorer.core.wording import counted, figure, percent
from explorer.lessons.data_change import same_rows
from explorer.lessons.results import accuracy, k_curve, probe_class
from explorer.scene.explanation import explain
from explorer.scene.fit import Fit, fit_scene
from explorer.scene.guess import judge_guess
from explorer.scene.scene import Probe, Scene

Outcome: TypeAlias = tuple[bool, str]
_SETTING_NAMES = {
    "votes": "the votes",
    "metric": "the metric",
    "feature_weights": "the feature weights",
    "normalize": "the normalization",
    "kernel": "the kernel",
    "degree": "the degree",
    "max_depth": "the depth",
    "min_leaf": "the leaf size",
}


def _forbid(done: bool, deed: str) -> None:
    if done:
        raise InputError(f"You {deed}, which does not count here. Undo that and try again.")


@dataclass(frozen=True, eq=False)
class Attempt:
    target: float | None
    start: Scene
    scene: Scene
    fits: tuple[Fit, ...]
    progress: Progress

    @property
    def fit(self) -> Fit:
        if self.fits[0].model is None:
            raise InputError(self.fits[0].hint)
        return self.fits[0]

    @cached_property
    def first_fit(self) -> Fit:
        """The fit with which the step began."""
        return fit_scene(self.start, self.fits, self.progress)[0]

    @property
    def probe(self) -> Probe:
        if self.scene.probe is None:
            documents = self.scene.features.text is not None
            raise InputError("Type a sentence first." if documents else "Pin the probe first.")
        return self.scene.probe

    def class_now(self, side: int = 0) -> str:
        explanation = explain(self.fits[side], self.probe, self.progress)
        if explanation.winner is None:
            raise InputError(explanation.hint)
        return explanation.fit.classes[explanation.winner].name

    def class_at_start(self) -> str:
        before, after = ([s.name for s in scene.data.classes] for scene in (self.start, self.scene))
        _forbid(after[: len(before)] != before, "renamed or removed a class")
        name = probe_class(self.start, self.first_fit, self.progress)
        if name is None:
            raise InputError("This question needs a step that starts with a classified probe.")
        return name

    def keep_points(self) -> None:
        _forbid(not same_rows(self.start.data, self.scene.data), "changed the data")

    def keep_probe(self) -> None:
        if self.start.probe is not None:
            _forbid(self.scene.probe is None, "removed the probe")
            _forbid(self.scene.probe != self.start.probe, "moved the probe")

    def keep_folds(self) -> None:
        _forbid(self.scene.validation != self.start.validation, "changed the folds or the seed")

    def keep_model(self, but: str = "") -> None:
        before, after = self.start.features, self.scene.features
        same = (before.inputs, before.terms) == (after.inputs, after.terms)
        _forbid(not same or before.projection != after.projection, "changed the features")
        for old, new in zip(self.start.models, self.scene.models, strict=False):
            _forbid(type(old) is not type(new), "changed the algorithm")
            for name in (field.name for field in fields(old) if field.name != but):
                changed = getattr(old, name) != getattr(new, name)
                _forbid(changed, f"changed {_SETTING_NAMES.get(name, name)}")


def _flip_by_point(attempt: Attempt) -> Outcome:
    attempt.keep_model()
    attempt.keep_probe()
    before, data = attempt.start.data, attempt.scene.data
    old = np.isin(data.row_numbers, before.row_numbers)
    _forbid(not same_rows(before, data.take(old)), "changed the points that were there")
    was, now = attempt.class_at_start(), attempt.class_now()
    added, most = int((~old).sum()), max(1, int(attempt.target or 1))
    _forbid(added > most, f"added {added:,} points instead of {most:,}")
    if not added:
        return False, f"The probe is {was}, and no point has been added yet."
    if now == was:
        return False, f"The probe is still {was}. Try another place or another class."
    return True, f"With {counted(added, 'new point')} the probe went from {was} to {now}."


def _flip_by_settings(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_probe()
    was, now = attempt.class_at_start(), attempt.class_now()
    if now == was:
        return False, f"The probe is still {was}."
    return True, f"The probe went from {was} to {now}."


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


def _probe_tie(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_model()
    explanation = explain(attempt.fit, attempt.probe, attempt.progress)
    if explanation.tied:
        return True, explanation.verdict
    return False, explanation.hint or f"No tie here: {explanation.verdict}"


def _probe_disagreement(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_model()
    if len(attempt.fits) < 2:
        return False, "This question needs two models side by side."
    left, right = attempt.class_now(0), attempt.class_now(1)
    if left == right:
        return False, f"Both models say {left} here."
    return True, f"The left model says {left} and the right one says {right}."


def _search_cost(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_model()
    count = distances_computed(attempt.fit, attempt.probe, attempt.progress)
    goal = attempt.target
    if goal is None:
        first = attempt.start.probe or Probe()
        goal = distances_computed(attempt.first_fit, first, attempt.progress) + 1
    cost = f"The search computes {counted(count, 'distance')} here"
    return count >= goal, f"{cost}." if count >= goal else f"{cost}; the goal is {goal:g}."


def _accuracy(kind: str, title: str, attempt: Attempt) -> Outcome:
    attempt.keep_points()
    if kind == "cv_accuracy":
        attempt.keep_folds()
    share = accuracy(kind, attempt.scene, attempt.fit, attempt.progress)
    if share is None:
        return False, f"{title} cannot be measured on these rows."
    if attempt.target is None and kind != "train_accuracy":
        first = accuracy(kind, attempt.start, attempt.first_fit, attempt.progress) or 0.0
        solved, goal = share > first, f"more than {percent(first)}"
    else:
        least = 100 if attempt.target is None else attempt.target
        # As it is shown, so that "90%; the goal is 90%" is never a failure.
        solved, goal = float(percent(share)[:-1]) >= least, f"{least:g}%"
    return solved, f"{title} is {percent(share)}{'' if solved else f'; the goal is {goal}'}."


def _best_k(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_model(but="k")
    attempt.keep_folds()
    settings = attempt.fit.settings
    if not isinstance(settings, Knn):
        return False, "This question needs kNN."
    curve = k_curve(attempt.scene, attempt.fit, attempt.progress)
    share = accuracy("cv_accuracy", attempt.scene, attempt.fit, attempt.progress)
    if curve.validation is None or share is None:
        return False, curve.hint
    solved = bool(share >= curve.validation.max() - 1e-12)
    rivals = "no k on the curve does better" if solved else "another k does better"
    return solved, f"k = {settings.k} scores {percent(share)}, and {rivals}."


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


def _support_vectors(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    pair = attempt.start.margin_pair
    count = len(margin_of(attempt.fit, pair, attempt.progress).support)
    goal = attempt.target
    if goal is None:
        goal = len(margin_of(attempt.first_fit, pair, attempt.progress).support) - 1
    missing = "" if count <= goal else f"; the goal is {goal:g} or fewer"
    return count <= goal, f"The SVM has {counted(count, 'support vector')}{missing}."


JUDGES: dict[str, Callable[[Attempt], Outcome]] = {
    "flip-by-point": _flip_by_point,
    "flip-by-settings": _flip_by_settings,
    "probe-class": _probe_class,
    "probe-tie": _probe_tie,
    "probe-disagreement": _probe_disagreement,
    "search-cost": _search_cost,
    "train-accuracy": partial(_accuracy, "train_accuracy", "Training accuracy"),
    "cv-accuracy": partial(_accuracy, "cv_accuracy", "Cross-validated accuracy"),
    "test-accuracy": partial(_accuracy, "test_accuracy", "Accuracy on the held-out points"),
    "best-k": _best_k,
    "separate": _separate,
    "narrow-margin": _narrow_margin,
    "support-vectors": _support_vectors,
}
