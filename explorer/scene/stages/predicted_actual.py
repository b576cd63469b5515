"""Where the rows lie when their predicted values are plotted against their actual ones."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import plots_predictions
from explorer.scene.stages.scores import Scores

CROSS_VALIDATED = "cv-predictions"  # the name of the switch that plots those predictions instead


def row_positions(scene: Scene, usual: Floats | None, scores: Scores | None) -> Floats | None:
    """Each row's place on the canvas: the `usual` one, unless the scene `plots_predictions`.

    Then it is None until there are `scores` of the scene's rows.
    """
    if not plots_predictions(scene):
        return usual
    if scores is None or scores.fit.problem.data is not scene.data:
        return None
    problem, predicted = scores.fit.problem, scores.predictions
    left_out = scores.cv_predictions if CROSS_VALIDATED in scene.layers else None
    if CROSS_VALIDATED in scene.layers and left_out is None:
        return None

    def paired() -> Floats:
        heights = (
            predicted if left_out is None else np.where(scene.data.held_out, predicted, left_out)
        )
        places = np.column_stack([problem.labels, heights])
        return np.where(np.isnan(places).any(axis=1, keepdims=True), np.nan, places)

    return scores.fit.memo.get("predicted against actual", paired, (scores, left_out is None))
