"""One fold of the cross-validation, as fits that the canvas can show in place of the scene's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.settings import Validation
from explorer.core.targets import Quantity
from explorer.core.wording import counted, listed, percent
from explorer.learn.evaluation.folds import stratified_sample
from explorer.scene.features import Features
from explorer.scene.scene import Probe, Scene
from explorer.scene.stages.axis_units import plots_predictions
from explorer.scene.stages.fit import Fit, fit_problem
from explorer.scene.stages.predicted_actual import CROSS_VALIDATED
from explorer.scene.stages.preparing import prepare
from explorer.scene.stages.problem import Problem
from explorer.scene.stages.scores import Scores, training_scores


@dataclass(frozen=True, eq=False)
class ShownFold:
    """Its fits hold the fold's own rows alone, with those that it tests as held out."""

    whole: Problem  # which it is a fold of
    index: int
    count: int
    fits: tuple[Fit, ...]
    scores: tuple[Scores, ...]
    probe: Probe | None = None  # on one of its test rows, where it is shown to explain that row

    def is_of(self, scene: Scene) -> bool:
        same = scene.data is self.whole.data and scene.features == self.whole.features
        return same and len(scene.models) == len(self.fits)

    def scene(self, whole: Scene) -> Scene:
        """Folds within a fold would only confuse, so their mistakes are not drawn."""
        scene = replace(whole, data=self.fits[0].problem.data, probe=self.probe or whole.probe)
        scene = scene.with_layer(CROSS_VALIDATED, False) if plots_predictions(scene) else scene
        return scene.with_layer("cv-mistakes", False)

    def sentence(self, side: int) -> str:
        scores, opening = self.scores[side], f"Fold {self.index + 1:,} of {self.count:,}"
        if scores.test_score is None:
            return f"{opening} cannot be fitted."
        solid = counted(len(scores.fit.problem.train), "solid point")
        if (own := scores.fit.problem.features.inputs) != self.whole.features.inputs:
            opening += f" chooses {listed(own)}"
        if isinstance(scores.target, Quantity):
            error = scores.target.score_text(scores.test_score)
            return f"{opening}: it learns from {solid}, and its MSE on the hollow ones is {error}."
        return (
            f"{opening}: it learns from {solid}, and of the hollow ones gets "
            f"{scores.right('test')} right ({percent(scores.test_score)})."
        )


def shown_fold(
    fits: Sequence[Fit],
    validation: Validation,
    folds: Ints,
    index: int,
    progress: Progress = unwatched,
) -> ShownFold:
    """`folds` is from `fold_of_each_row`. The encoding is learnt anew, as in cross-validation."""
    whole, data = fits[0].problem, fits[0].problem.data
    others = np.flatnonzero(folds != index)
    train = whole.train[
        stratified_sample(
            others, whole.labels[whole.train], validation.max_train_size, validation.seed
        )
    ]
    held_out = np.ones(len(data), bool)
    held_out[train] = False
    problem = prepare(
        replace(data, held_out=held_out), _features_of_fold(whole, train), portion(progress, 0, 3)
    )
    problem = problem.take(np.union1d(train, whole.train[folds == index]))
    own = tuple(
        fit_problem(problem, fit.settings, fit.seed, portion(progress, 1, 3)) for fit in fits
    )
    scores = tuple(training_scores(fit, portion(progress, 2, 3)) for fit in own)
    return ShownFold(whole, index, int(folds.max()) + 1, own, scores)


def _features_of_fold(whole: Problem, train: Ints) -> Features:
    """A fold that chooses another pair keeps the axes, on which its model is then a slice."""
    if not whole.features.chooses_pair:
        return whole.features
    pair, features = whole.pair_chooser.best(train), replace(whole.features, chosen_from=())
    if set(pair) == set(features.inputs):
        return features
    return replace(features, columns=pair, use_all=True, missing="fill-all")
