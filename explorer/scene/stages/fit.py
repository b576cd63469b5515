"""The second stage: a model fitted to a problem, redone only when its own inputs change."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.core.arrays import Array, Ints
from explorer.core.classes import ClassStyle
from explorer.core.dataset import Column
from explorer.core.errors import InputError, Notice, Remedy, SingularError
from explorer.core.memo import Memo
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.row_kinds import serves
from explorer.core.targets import Quantity
from explorer.learn.learner import Learner
from explorer.learn.libraries import load_modules
from explorer.learn.model import Classifier, Model
from explorer.learn.regressor import Regressor
from explorer.scene.scene import Scene
from explorer.scene.stages.advice import (
    advice,
    chosen_pair,
    new_rows,
    unused_columns,
)
from explorer.scene.stages.preparing import prepare, unprepared
from explorer.scene.stages.problem import Problem

_FIRST_POINTS = 10


@dataclass(frozen=True, eq=False)
class Fit:
    """The model's labels index `problem.classes`. Without a model, `hint` says what to do."""

    problem: Problem
    settings: Learner
    seed: int
    model: Model | None
    hint: str = ""
    remedy: Remedy | None = None  # for what `hint` tells of

    @cached_property
    def memo(self) -> Memo:
        """For what is worked out from this fit, so that hovering or panning does not redo it."""
        return Memo()

    @property
    def classifier(self) -> Classifier | None:
        """The model, if it is one of classes."""
        return self.model if isinstance(self.model, Classifier) else None

    @property
    def regressor(self) -> Regressor | None:
        """The model, if it is one of a quantity."""
        return self.model if isinstance(self.model, Regressor) else None

    @property
    def classes(self) -> tuple[ClassStyle, ...]:
        """A style for each of `model.classes`."""
        labels = () if self.classifier is None else self.classifier.classes
        return tuple(self.problem.classes[label] for label in labels)

    @property
    def class_names(self) -> list[str]:
        return [style.name for style in self.classes]

    @property
    def trained_count(self) -> int:
        """How many rows the model learnt from."""
        return 0 if self.model is None else self.model.sample_size or len(self.problem.train)

    @property
    def title(self) -> str:
        """The settings, and the size of the sample if the model learnt from one."""
        if self.model is None:
            return model_title(self.settings, None)
        title, usual = model_title(self.settings, self.model.sample_size), self.settings.summary()
        return title.replace(usual, self.model.summary or usual, 1)

    @cached_property
    def scored(self) -> Ints:
        """The training rows that scores count: all, or of very many documents a sample."""
        problem = self.problem
        if problem.scored_sample is None:
            return problem.train
        return problem.train[self.settings.to_score(problem.examples).scored_rows]

    def predictions(self, progress: Progress = unwatched) -> Array:
        """Per row of the data, a label as in `problem.labels`, or unknown. Computed once.

        Training rows outside `scored` are passed over.
        """

        def predict() -> Array:
            predicted = self.problem.target.blank(len(self.problem.data))
            wanted = np.ones(len(predicted), bool)
            wanted[self.problem.train] = False
            wanted[self.scored] = True
            rows = np.flatnonzero(wanted)
            predicted[rows] = self._predicted(rows, progress)
            return predicted

        return self.memo.get_in_turn("predictions", predict, progress)

    def predicted_names(
        self, progress: Progress = unwatched, rows: Ints | None = None
    ) -> list[str]:
        """Of those rows, or all, as cells of a table. One that is left out gets ""."""
        labels = self._predicted(
            np.arange(len(self.problem.data)) if rows is None else rows, progress
        )
        if self.regressor is not None:
            return Column("", "number", labels).texts()
        names = [*self.problem.class_names, ""]
        return [names[label] if self.model else "" for label in labels]

    def _predicted(self, rows: Ints, progress: Progress) -> Array:
        usable, predicted = self.problem.usable[rows], self.problem.target.blank(len(rows))
        if self.model is not None and usable.any():
            predicted[usable] = self.model.predict(self.problem.vectors[rows[usable]], progress)
        return predicted

    @property
    def next_step(self) -> str:
        """What to do next where the picture has no boundary yet."""
        if self.model is None:
            return ""
        starting = len(self.problem.train) < _FIRST_POINTS and self.problem.features.plots_columns
        if len(self.classes) != 1:
            return self.model.next_step if starting else ""
        if starting:
            return "For a boundary, add a point of another class: a right-click does it."
        return "There is only one class. Add another to see a boundary."

    def notices(self, in_window: bool = False) -> tuple[Notice, ...]:
        """In the window, a next step on the canvas stands in for the model's warnings."""
        problem, model = self.problem, self.model
        notices = chosen_pair(problem) + problem.data.notices + problem.notices
        # A code that is used as a number spoils the picture, so the banner shows that first.
        notices = tuple(sorted(notices, key=lambda notice: notice.remedy != "missing-codes"))
        if in_window:  # a doubt about the target comes before all that follows from the target
            notices = tuple(sorted(notices, key=lambda notice: notice.remedy != "quantity"))
        if in_window and self.remedy:  # the canvas gives the cause
            notices = (Notice(f"{self.settings.summary()} was not fitted.", self.remedy), *notices)
        if model is not None and not (in_window and self.next_step):
            notices += model.notices + advice(problem, self.settings, model)
        if len(self.scored) < len(problem.train):
            sample = f"a stratified sample of {len(self.scored):,} of the {len(problem.train):,}"
            notices += (
                Notice(f"Scores and mistakes count {sample} training documents.", "score-all"),
            )
        return notices + new_rows(problem) + unused_columns(problem) if in_window else notices


def model_title(settings: Learner, sample_size: int | None) -> str:
    """The sample comes first, since the end of a long title may be cut off."""
    return (f"Sample of {sample_size:,}: " if sample_size else "") + settings.full_title()


def fit_problem(
    problem: Problem, settings: Learner, seed: int = 0, progress: Progress = unwatched
) -> Fit:
    rows = problem.train
    if not len(rows):
        return Fit(problem, settings, seed, None, _nothing_to_learn(problem))
    if not serves(settings, problem.kind, problem.target):
        wanted = f"the {problem.target.noun} of {problem.kind.noun}s"
        return Fit(problem, settings, seed, None, f"{settings.title} cannot predict {wanted}.")
    load_modules(settings.imports)
    try:
        model = settings.fit(replace(problem.training_rows(rows, seed), progress=progress))
    except SingularError as error:
        kinds = {column.kind for column in problem.data.select(problem.features.inputs)}
        if kinds == {"number", "category"}:
            hint = f"{settings.title} cannot use categories: they make its covariance singular."
            return Fit(problem, settings, seed, None, hint, "numeric")
        return Fit(problem, settings, seed, None, str(error))
    except InputError as error:
        return Fit(problem, settings, seed, None, str(error), error.remedy)
    return Fit(problem, settings, seed, model)


def _nothing_to_learn(problem: Problem) -> str:
    if not len(problem.data):
        return "There are no rows to learn from."
    if not problem.usable.any():
        return "Every row has a missing value in a column in use; choose other columns."
    if len(problem.test):
        return "Every labelled row is held out, so there is nothing to learn from."
    if isinstance(problem.target, Quantity):
        return "No row has a value to predict yet: type some, or choose another target column."
    return "No row has a class yet: label some, or choose a class column."


def _of_same_problem(scene: Scene, fits: Iterable[Fit]) -> list[Fit]:
    return [
        fit
        for fit in fits
        if fit.problem.data is scene.data and fit.problem.features == scene.features
    ]


def unfitted(scene: Scene, earlier: tuple[Fit, ...], reason: str) -> tuple[Fit, ...]:
    """A fit without a model for each of the scene's, unless it is among the `earlier` ones."""
    usable, seed = _of_same_problem(scene, earlier), scene.validation.seed
    problem = usable[0].problem if usable else unprepared(scene.data, scene.features)
    known = {fit.settings: fit for fit in usable if fit.seed == seed}
    return tuple(known.get(each) or Fit(problem, each, seed, None, reason) for each in scene.models)


def fit_scene(
    scene: Scene, earlier: tuple[Fit, ...] = (), progress: Progress = unwatched
) -> tuple[Fit, ...]:
    """A fit per model of the scene, reusing what still holds of the `earlier` ones."""
    seed = scene.validation.seed
    usable = _of_same_problem(scene, earlier)
    if usable and usable[0].problem.names:
        problem = usable[0].problem
    else:
        try:
            problem = prepare(scene.data, scene.features, portion(progress, 0, 2))
        except InputError as error:
            return unfitted(scene, (), str(error))
    known = {(fit.settings, fit.seed): fit for fit in usable if fit.problem is problem}
    fitting = portion(progress, 1, 2)
    fits = tuple(
        known.get((settings, seed))
        or _without_refit(known.values(), settings, seed, portion(fitting, side, len(scene.models)))
        or fit_problem(problem, settings, seed, portion(fitting, side, len(scene.models)))
        for side, settings in enumerate(scene.models)
    )
    for new, old in zip(fits, () if usable else earlier, strict=False):
        if new.model is not None and old.model is not None:
            new.model.inherit(old.model)
    return fits


def _without_refit(
    fits: Iterable[Fit], settings: Learner, seed: int, progress: Progress
) -> Fit | None:
    for fit in fits:
        model = fit.model if fit.seed == seed else None
        if model and (model := settings.without_refit(fit.settings, model, progress)):
            return Fit(fit.problem, settings, seed, model)
    return None
