"""A student's attempt at a goal, and the rules that it must keep."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import Progress
from explorer.explain.explanation import explain
from explorer.measures.results import probe_prediction
from explorer.scene.data_change import same_rows
from explorer.scene.features import usable_rows
from explorer.scene.scene import Probe, Scene
from explorer.scene.stages.fit import Fit, fit_scene

Outcome: TypeAlias = tuple[bool, str]  # whether the goal is met, and a sentence that says so


class Forbidden(InputError):
    """The attempt changed something that must stay."""

    def __init__(self, deed: str) -> None:
        super().__init__(f"You {deed}, which does not count here. Undo that and try again.")
        self.deed = deed


def forbid(done: bool, deed: str) -> None:
    """Raise `Forbidden` if `done`. `deed` completes "You …", as in "moved the probe"."""
    if done:
        raise Forbidden(deed)


@dataclass(frozen=True, eq=False)
class Attempt:
    """What a check is given. Each `keep_…` method raises `Forbidden` if that thing was changed.

    Attributes:
        target: The number that the goal was given, if any. The check says what it means.
        start: The scene that the student was given.
        scene: The scene as the student has it now.
        fits: Those of `scene`, one for each model.
        progress: To be passed to any long computation, which it can cancel.
    """

    target: float | None
    start: Scene
    scene: Scene
    fits: tuple[Fit, ...]
    progress: Progress

    @property
    def fit(self) -> Fit:
        """The left model's. Raises an InputError if it could not be fitted."""
        if self.fits[0].model is None:
            raise InputError(self.fits[0].hint)
        return self.fits[0]

    @cached_property
    def first_fit(self) -> Fit:
        """The fit of `start`."""
        return fit_scene(self.start, self.fits, self.progress)[0]

    @property
    def probe(self) -> Probe:
        if self.scene.probe is None:
            raise InputError(self.scene.features.kind.probe_request)
        return self.scene.probe

    def class_now(self, side: int = 0) -> str:
        explanation = explain(self.fits[side], self.probe, self.progress)
        if explanation.winner is None:
            raise InputError(explanation.hint or "This question needs classes, not a quantity.")
        return explanation.fit.classes[explanation.winner].name

    def class_at_start(self) -> str:
        before, after = ([s.name for s in scene.data.classes] for scene in (self.start, self.scene))
        forbid(after[: len(before)] != before, "renamed or removed a class")
        name = probe_prediction(self.start, self.first_fit, self.progress)
        if name is None or not before:
            raise InputError("This question needs a step that starts with a classified probe.")
        return name

    def keep_points(self) -> None:
        forbid(not same_rows(self.start.data, self.scene.data), "changed the data")

    def keep_rows_in_use(self) -> None:
        """A feature with missing values would take the rows that lack it out of the score."""
        before, after = (usable_rows(s.data, s.features) for s in (self.start, self.scene))
        forbid(bool(np.any(before & ~after)), "chose features that leave rows out")

    def keep_probe(self) -> None:
        if self.start.probe is not None:
            forbid(self.scene.probe is None, "removed the probe")
            forbid(self.scene.probe != self.start.probe, "moved the probe")

    def keep_folds(self) -> None:
        forbid(self.scene.validation != self.start.validation, "changed the folds or the seed")

    def keep_model(self, but: str = "") -> None:
        before, after = self.start.features, self.scene.features
        same = all(getattr(before, n) == getattr(after, n) for n in ("inputs", "terms", "missing"))
        forbid(not same or before.projection != after.projection, "changed the features")
        for old, new in zip(self.start.models, self.scene.models, strict=False):
            forbid(type(old) is not type(new), "changed the algorithm")
            for each in old.parameters():
                changed = getattr(old, each.name) != getattr(new, each.name)
                forbid(changed and each.name != but, f"changed {each.phrase}")
