"""Edits that hide the SVM while its separator is guessed or voted on, and reveal it."""

from dataclasses import replace

import numpy as np

from explorer.scene.scene import Scene
from explorer.scene.stages.framing import EMPTY_VIEW, centre_and_span

from .drawn_lines import with_candidate
from .options import margins, with_margins

_SVM_ANSWER = frozenset({"regions", "margin", "support-vectors", "mistakes"})
_CANDIDATE_DEGREES = (90, 55, 125, 20, 160)  # across the view, so that no two start alike


def start_guess(scene: Scene) -> Scene:
    """Hide the SVM's answer, and lay a line across the view to be dragged."""
    x0, x1, y0, y1 = scene.view or (0.0, 1.0, 0.0, 1.0)
    across, y = (x1 - x0) / 4, (y0 + y1) / 2
    scene = replace(scene, layers=scene.layers - _SVM_ANSWER)
    return with_margins(scene, guess=(x0 + across, y, x1 - across, y))


def add_candidate(scene: Scene) -> Scene:
    """The line that has been drawn becomes the next candidate; without one, a new line does."""
    place, line = len(margins(scene).candidates), scene.drawn_line
    if line is None or line[:2] == line[2:]:
        centre, span = centre_and_span(scene.view or EMPTY_VIEW)
        turn = np.radians(_CANDIDATE_DEGREES[place % len(_CANDIDATE_DEGREES)])
        half = 0.42 * span * (np.cos(turn), np.sin(turn))
        line = tuple(np.concatenate([centre - half, centre + half]).tolist())
    layers = scene.layers if place else scene.layers - _SVM_ANSWER | {"candidate-margins"}
    return with_candidate(with_margins(replace(scene, layers=layers), guess=None), place, line)


def finish_guessing(scene: Scene) -> Scene:
    return with_margins(reveal_answer(scene), guess=None, candidates=())


def reveal_answer(scene: Scene) -> Scene:
    return replace(scene, layers=scene.layers | _SVM_ANSWER)
