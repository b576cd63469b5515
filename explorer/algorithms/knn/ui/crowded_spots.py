"""Says why a pie chart can lie in the region of a class that is not its largest slice."""

import numpy as np

from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.stacks import SMALL_STACK, least_spots
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task

from ..learner import Knn
from ..predictor import KnnPredictor

_MOST_SORTED = 5000  # rows, on the GUI thread


class CrowdedSpots(Layer):
    name = "crowded-spots"
    title = "Rows on one spot"
    order = 51
    models = (Knn,)
    category_axes = True

    def key(self, state: PlotState) -> object:
        """None if too few rows repeat a place, which spares most scenes a job for each fit."""
        places = state.fit.problem.positions
        apart = len(places) <= _MOST_SORTED and len(places) - least_spots(places) < SMALL_STACK
        return None if apart else state.fit

    def compute(self, state: PlotState, task: Task) -> str:
        model = state.model
        assert isinstance(model, KnnPredictor)
        if not _first_rows_outvote_the_rest(model):
            return ""
        return (
            f"Rows on one spot are equally near, so kNN takes the first {model.k:,} of them in the "
            "table. These may not agree with most of the rows there."
        )

    def caption(self, state: PlotState, mapping: PlotMapping, result: str | None) -> str:
        return result or ""


def _first_rows_outvote_the_rest(model: KnnPredictor) -> bool:
    """Whether on some spot the first k rows favour a class that all its rows would not."""
    duplicates, classes = model.search.duplicates, len(model.classes)
    if duplicates.most_copies <= model.k:
        return False
    bases = duplicates.bases
    rows = np.flatnonzero(np.bincount(bases)[bases] > SMALL_STACK)
    spots, spot_of = np.unique(bases[rows], return_inverse=True)
    cells, weights = spot_of * classes + model.codes[rows], model.class_weights[model.codes[rows]]
    everyone, first = (
        np.bincount(cells, votes, len(spots) * classes).reshape(-1, classes)
        for votes in (weights, weights * (duplicates.ranks[rows] < model.k))
    )
    chosen = everyone[np.arange(len(spots)), first.argmax(axis=1)]
    return bool((chosen < everyone.max(axis=1)).any())


add_layers(CrowdedSpots())
