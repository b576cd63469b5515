"""Animations that can be exported as GIFs, and the frames of a sweep."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion
from explorer.core.row_kinds import ANY_TARGET, Targets
from explorer.learn.evaluation.curves import sweep
from explorer.learn.stepwise import StepwiseLearner, StepwiseModel
from explorer.scene.edits.recipes import another_sample
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit, fit_scene
from explorer.scene.stages.framing import fitted_view
from explorer.ui.canvas.offscreen.export import FinishedPicture, PictureLayout

Frames: TypeAlias = Callable[
    [PictureLayout, Scene, tuple[Fit, ...], int, Progress], Iterator[FinishedPicture]
]
_MOST_SWEEP_FRAMES = 30
_SAMPLE_FRAMES = 12
_MOST_TRAINING_FRAMES = 60


@dataclass(frozen=True)
class Animation:
    name: str
    title: str
    frames: Frames
    milliseconds: int  # for each frame
    applies: Callable[[Scene, int], object]  # given the scene and the side
    needs: str  # what it `applies` to, to follow the words "It needs"
    missing: Callable[[Scene], str] = lambda scene: ""  # what the user must do first
    targets: Targets = ANY_TARGET


def fitted_or_refused(
    scene: Scene, earlier: tuple[Fit, ...], side: int, progress: Progress
) -> tuple[Fit, ...]:
    fits = fit_scene(scene, earlier, progress)
    if fits[side].model is None:
        raise InputError(fits[side].hint)
    return fits


def sweep_frames(
    layout: PictureLayout, scene: Scene, earlier: tuple[Fit, ...], side: int, progress: Progress
) -> Iterator[FinishedPicture]:
    """Through the values of the error curve, crowded where the picture changes fastest."""

    settings = scene.models[side]
    if not settings.sweeps():
        raise InputError(f"{settings.summary()} has no setting to sweep.")
    parameter = next(iter(settings.sweeps()))
    fits = fitted_or_refused(scene, earlier, side, portion(progress, 0, 20))
    examples = fits[side].problem.examples
    values = sweep(examples, settings, parameter, scene.validation, portion(progress, 1, 20)).values
    if len(values) > _MOST_SWEEP_FRAMES:
        places = np.geomspace(1, len(values), _MOST_SWEEP_FRAMES).round().astype(int)
        values = tuple(values[place - 1] for place in np.unique(places))
    for index, value in enumerate(values):
        swept = scene.with_model(side, settings.at(parameter, value))
        yield layout.picture(swept, fits, portion(progress, index + 2, len(values) + 2))


def sample_frames(
    layout: PictureLayout, scene: Scene, earlier: tuple[Fit, ...], side: int, progress: Progress
) -> Iterator[FinishedPicture]:
    """The present points, and then one fresh sample after another in the same view."""
    fits = fitted_or_refused(scene, earlier, side, lambda _: progress(0))
    scene = replace(scene, view=scene.view or fitted_view(scene, fits))
    for index in range(_SAMPLE_FRAMES):
        yield layout.picture(scene, fits, portion(progress, index, _SAMPLE_FRAMES))
        scene = another_sample(scene)


def training_frames(
    layout: PictureLayout, scene: Scene, earlier: tuple[Fit, ...], side: int, progress: Progress
) -> Iterator[FinishedPicture]:
    """Every step of a short run. Of a long one the first, and then ever fewer."""
    fits = fitted_or_refused(scene, earlier, side, lambda _: progress(0))
    model = fits[side].model
    assert isinstance(model, StepwiseModel)
    steps = np.arange(1, model.length + 1)
    if model.length > _MOST_TRAINING_FRAMES:
        steps = np.unique(np.geomspace(1, model.length, _MOST_TRAINING_FRAMES).round().astype(int))
    for index, step in enumerate(stops := [0, *steps.tolist(), None]):
        stopped = scene.with_model(side, scene.models[side].with_values(stop_after=step))
        yield layout.picture(stopped, fits, portion(progress, index, len(stops)))


ANIMATIONS = [
    Animation(
        "sweep",
        "Sweep",
        sweep_frames,
        400,
        lambda scene, side: scene.models[side].sweeps(),
        "a model with a setting to tune",
    ),
    Animation(
        "samples",
        "Samples",
        sample_frames,
        800,
        lambda scene, side: scene.recipe,
        "generated points",
    ),
    Animation(
        "training",
        "Training steps",
        training_frames,
        500,
        lambda scene, side: isinstance(scene.models[side], StepwiseLearner),
        "a model that learns step by step",
    ),
]
