"""The search of the kd-tree as a GIF."""

from collections.abc import Iterator
from dataclasses import replace

from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion
from explorer.core.targets import Classes
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.ui.canvas.offscreen.animation import ANIMATIONS, Animation, fitted_or_refused
from explorer.ui.canvas.offscreen.export import FinishedPicture, PictureLayout

from ..kdtree.options import KdOptions, why_no_partitions
from ..kdtree.steps import search_steps
from .kd_highlight import KdHighlight

_MOST_SEARCH_FRAMES = 300


def search_frames(
    layout: PictureLayout, scene: Scene, earlier: tuple[Fit, ...], side: int, progress: Progress
) -> Iterator[FinishedPicture]:
    """A frame per step of the search for the pinned probe, with its sentence."""
    if reason := why_no_partitions(scene, side):
        raise InputError(reason)
    assert scene.probe is not None
    fits = fitted_or_refused(scene, earlier, side, portion(progress, 0, 3))
    walk = search_steps(fits[side], scene.probe, portion(progress, 1, 3), scene.options[KdOptions])
    if len(walk) > _MOST_SEARCH_FRAMES:
        raise InputError(
            f"This search has {len(walk):,} steps, and a GIF holds {_MOST_SEARCH_FRAMES}. "
            "Use a smaller k or fewer points."
        )
    highlights = replace(layout.highlights, stepping=True).with_other(KdHighlight(walk, 0, True))
    first = replace(layout, highlights=highlights).picture(
        scene.with_layer("kd-tree", True), fits, portion(progress, 2, 3)
    )
    for step in range(len(walk)):
        at_step = highlights.with_other(KdHighlight(walk, step, True))
        halves = (replace(h, state=replace(h.state, highlights=at_step)) for h in first.halves)
        yield FinishedPicture(first.size, tuple(halves))


def _missing(scene: Scene) -> str:
    return "" if scene.probe else "Pin the probe first: the search is for its neighbours."


ANIMATIONS.append(
    Animation(
        "search",
        "kd-tree search",
        search_frames,
        1200,
        lambda scene, side: not why_no_partitions(scene, side),
        "a kNN model whose kd-tree can be drawn",
        _missing,
        (Classes,),
    )
)
