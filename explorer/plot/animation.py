"""The frames of a sweep or of a kd-tree search."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from explorer.classifiers.knn.kdtree.steps import search_steps
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion
from explorer.plot.export import FinishedPicture, PictureLayout
from explorer.scene.axis_units import why_no_partitions
from explorer.scene.fit import Fit, fit_scene
from explorer.scene.scene import Scene

Frames: TypeAlias = Callable[
    [PictureLayout, Scene, tuple[Fit, ...], int, Progress], Iterator[FinishedPicture]
]
_MOST_SWEEP_FRAMES = 30
_MOST_SEARCH_FRAMES = 300


def _fitted(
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
    from explorer.learn.curves import sweep, sweepable, with_value

    settings = scene.models[side]
    if not sweepable(settings):
        raise InputError(f"{settings.summary()} has no setting to sweep.")
    parameter = sweepable(settings)[0]
    fits = _fitted(scene, earlier, side, portion(progress, 0, 20))
    examples = fits[side].problem.examples
    values = sweep(examples, settings, parameter, scene.validation, portion(progress, 1, 20)).values
    if len(values) > _MOST_SWEEP_FRAMES:
        places = np.geomspace(1, len(values), _MOST_SWEEP_FRAMES).round().astype(int)
        values = tuple(values[place - 1] for place in np.unique(places))
    for index, value in enumerate(values):
        swept = scene.with_model(side, with_value(settings, parameter, value))
        yield layout.picture(swept, fits, portion(progress, index + 2, len(values) + 2))


def search_frames(
    layout: PictureLayout, scene: Scene, earlier: tuple[Fit, ...], side: int, progress: Progress
) -> Iterator[FinishedPicture]:
    """A frame per step of the search for the pinned probe, with its sentence."""
    if reason := why_no_partitions(scene, side):
        raise InputError(reason)
    assert scene.probe is not None
    fits = _fitted(scene, earlier, side, portion(progress, 0, 3))
    walk = search_steps(fits[side], scene.probe, portion(progress, 1, 3))
    if len(walk) > _MOST_SEARCH_FRAMES:
        raise InputError(
            f"This search has {len(walk):,} steps, and a GIF holds {_MOST_SEARCH_FRAMES}. "
            "Use a smaller k or fewer points."
        )
    highlights = replace(layout.highlights, walk=walk, step=0, narrated=True, node=None)
    first = replace(layout, highlights=highlights).picture(
        scene.with_layer("kd-tree", True), fits, portion(progress, 2, 3)
    )
    for step in range(len(walk)):
        at_step = replace(highlights, step=step)
        halves = (replace(h, state=replace(h.state, highlights=at_step)) for h in first.halves)
        yield FinishedPicture(first.size, tuple(halves))
