"""For k = 1: the territory of each training point."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.glossary import definition
from explorer.core.progress import portion
from explorer.learn.libraries import spatial
from explorer.scene.scene import Scene
from explorer.scene.stages.framing import bounds_around, centre_and_span
from explorer.ui.canvas.drawing.clipping import corners
from explorer.ui.canvas.drawing.images import PlotImage, packed
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.rasters import edges
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import faded

from ..learner import Knn, KnnModel
from .shapes import is_whole_space

_MOST_FOR_LINES = 5000
_PIXELS_AT_ONCE = 50_000


class Voronoi(Layer):
    name = "voronoi"
    title = "Voronoi cells"
    tip = definition("voronoi")
    order = 22
    models = (Knn,)

    def unavailable(self, scene: Scene, side: int) -> str:
        settings = scene.models[side]
        single = isinstance(settings, Knn) and settings.k == 1
        return super().unavailable(scene, side) or ("" if single else "These are for k = 1.")

    def key(self, state: PlotState) -> object:
        return (state.picture_key, state.theme)

    def compute(self, state: PlotState, task: Task) -> Floats | PlotImage:
        model = state.model
        assert isinstance(model, KnnModel)
        straight = (
            model.settings.distance == "euclidean"
            and not model.space.radial
            and model.space.weights.all()
            and is_whole_space(state.plane)
            and len(model.codes) <= _MOST_FOR_LINES
        )
        ridges = _ridges(model, state) if straight else None
        return _outlined(model, state, task) if ridges is None else ridges

    def paint(self, plot: PlotPainter, state: PlotState, result: Floats | PlotImage) -> None:
        if not isinstance(result, PlotImage):
            plot.segments(plot.mapping.pixels(result), plot.theme.pen(faded(plot.theme.ink, 0.4)))


def _ridges(model: KnnModel, state: PlotState) -> Floats | None:
    """Four far points close every cell. None if Qhull had to merge points that differ."""
    spatial()
    from scipy.spatial import QhullError, Voronoi

    space = model.space
    points = np.unique(model.points, axis=0)
    in_view = space.transform(corners(state.viewport.bounds))
    centre, span = centre_and_span(bounds_around(np.vstack([points, in_view])))
    far = corners((-9, 9, -9, 9))
    try:
        diagram = Voronoi(np.vstack([(points - centre) / span.max(), far]))
    except QhullError:
        return None
    if len(np.unique(diagram.ridge_points)) < len(points) + len(far):
        return None
    between_rows = (diagram.ridge_points < len(points)).all(axis=1)
    ends = diagram.vertices[np.array(diagram.ridge_vertices)[between_rows]]
    return np.asarray((ends * span.max() + centre) / space.stretch + space.offset)


def _outlined(model: KnnModel, state: PlotState, task: Task) -> PlotImage:
    """Under any other metric the cells bend, so each pixel is asked for its nearest row."""
    viewport = state.viewport
    positions = viewport.positions
    step = max(1, 2 * _PIXELS_AT_ONCE // len(state.plane.origin))
    blocks = np.array_split(positions, -(-len(positions) // step))
    rows = np.concatenate(
        [
            model.neighbours(
                state.plane.lift(block), 1, portion(task.progress, n, len(blocks))
            ).rows
            for n, block in enumerate(blocks)
        ]
    )
    line = edges(rows.reshape(viewport.height, -1), False, max(1, int(state.ratio)))
    return PlotImage(line * packed(state.theme.quiet), viewport.bounds)


add_layers(Voronoi())
