"""The comparison that shows overfitting."""

import math
from dataclasses import replace

from explorer.scene.edits.choices import choose_algorithm
from explorer.scene.scene import Scene

from .learner import Knn


def show_overfitting(scene: Scene) -> Scene:
    """k = 1 beside the usual rule of thumb, an odd k near the root of the number of rows."""
    known = [model for model in scene.models if isinstance(model, Knn)]
    base = known[0] if known else choose_algorithm(scene, 0, Knn.name, None).models[0]
    assert isinstance(base, Knn)
    calm = max(3, math.isqrt(int((~scene.data.held_out).sum())) | 1)
    models = tuple(
        replace(base, k=k, votes="uniform", condense=False, threshold=None) for k in (1, calm)
    )
    layers = (scene.layers | {"regions", "mistakes"}) - {"disagreement"}
    return replace(scene, models=models, layers=layers)
