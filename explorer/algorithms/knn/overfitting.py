"""The comparison that shows overfitting."""

import math
from dataclasses import replace

from explorer.scene.edits.choices import choose_algorithm
from explorer.scene.scene import Scene
from explorer.scene.stages.framing import close_view
from explorer.scene.stages.truth import why_no_truth

from .learner import Knn

_DISTRACTIONS = {"disagreement", "resample", "voronoi", "kd-tree", "true-densities"}


def show_overfitting(scene: Scene) -> Scene:
    """k = 1 beside the usual rule of thumb, an odd k near the root of the number of rows.

    Both are held against the truth, where that is known.
    """
    known = [model for model in scene.models if isinstance(model, Knn)]
    base = known[0] if known else choose_algorithm(scene, 0, Knn.name, None).models[0]
    assert isinstance(base, Knn)
    calm = max(3, math.isqrt(int((~scene.data.held_out).sum())) | 1)
    models = tuple(
        replace(base, k=k, votes="uniform", local="mean", condense=False, threshold=None)
        for k in (1, calm)
    )
    layers = (scene.layers | {"regions", "mistakes", "large-errors"}) - _DISTRACTIONS
    if not why_no_truth(scene):
        layers |= {"bayes-boundary", "against-truth"}
    return replace(scene, models=models, layers=layers, view=close_view(scene) or scene.view)
