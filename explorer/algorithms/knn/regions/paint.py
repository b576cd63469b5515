"""The regions of kNN: which method serves which plane and space."""

from collections import deque
from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import Progress, portion
from explorer.core.viewport import Plane, Viewport
from explorer.learn.model import Raster
from explorer.learn.pixels.pixel_grid import AlignedGrid, aligned_grid, pixel_grid
from explorer.learn.pixels.pixel_labels import OPEN, PixelLabels, pixel_labels
from explorer.learn.pixels.wedges import TURN_NOISE, Wedges

from ..predictor import KnnPredictor
from .changes import changed_rows, reach_of
from .distance_bounds import AlignedBounds, BallBounds, DistanceBounds, LinearBounds
from .quadtree import Quadtree
from .sweep import Sweep

MOST_WEDGES = 1 << 18
FEWEST_CROWDED_ROWS = 20_000
PREPARED_ROWS = range(500, 4001)  # fewer are quick anyway; more would take too much memory
TALL_STACK = 50  # so many rows at one place are left to the plain quadtree, which drops most


def paint_knn(
    model: KnnPredictor,
    plane: Plane,
    viewport: Viewport,
    progress: Progress,
    previous: Raster | None,
) -> PixelLabels:
    axes = aligned_grid(model.space, plane, viewport)
    if axes is not None and model.space.radial and not axes.others:
        return _by_angle(model, axes, progress)
    picture = _RegionPainter(model, plane, viewport, axes)
    whole = (slice(0, viewport.height), slice(0, viewport.width))
    if (
        previous is None
        or (previous.plane, previous.viewport) != (plane, viewport)
        or not isinstance(previous.model, type(model))
        or (changes := changed_rows(previous.model, model)) is None
    ):
        return picture.paint(*whole, progress)
    places, stayed = changes
    bounds = picture.bounds(np.concatenate([model.points, places]), *whole)
    lines, columns = reach_of(model, places, stayed, bounds, viewport.width, viewport.height)
    labels = pixel_labels(previous.winners, previous.tied)
    if labels[lines, columns].size:
        labels[lines, columns] = picture.paint(lines, columns, progress)
    return labels


def prepare_regions(
    model: KnnPredictor, plane: Plane, viewport: Viewport, progress: Progress
) -> None:
    """Keep what makes `paint_knn` quicker for any k, if there is such a thing."""
    axes = aligned_grid(model.space, plane, viewport)
    _RegionPainter(model, plane, viewport, axes).prepare(progress)


def kept_sweeps(model: KnnPredictor) -> deque[tuple[object, Sweep]]:
    """Those of the model's training rows, each with its key: one for each canvas."""
    return model.memo.get("sweeps", lambda: deque(maxlen=2))


class _RegionPainter:
    """Paints any rectangle of a viewport's pixels."""

    def __init__(
        self, model: KnnPredictor, plane: Plane, viewport: Viewport, axes: AlignedGrid | None
    ) -> None:
        self.model, self.plane, self.viewport, self.axes = model, plane, viewport, axes

    def bounds(self, points: Floats, lines: slice, columns: slice) -> DistanceBounds:
        space, metric, axes = self.model.space, self.model.settings.distance, self.axes
        if axes is not None and not space.radial:
            return AlignedBounds(
                points, metric, replace(axes, xs=axes.xs[columns], ys=axes.ys[lines])
            )
        pixels = pixel_grid(space, self.plane, self.viewport)
        xs, ys = pixels.xs[columns], pixels.ys[lines]
        if space.cosine or (metric == "euclidean" and not space.radial):
            return LinearBounds(points, metric, space, replace(pixels, xs=xs, ys=ys))
        return BallBounds(points, metric, space, pixels.at, (xs, xs), (ys, ys), pixels.noise)

    def _is_crowded(self, pixels: int) -> bool:
        """Whether asking at each pixel is quicker. A row costs the proof 100, a query 7 + k."""
        rows, features = self.model.points.shape
        plain = (
            features == 2
            and not self.model.space.radial
            and self.model.search.duplicates.most_copies < TALL_STACK
        )
        return plain and rows >= FEWEST_CROWDED_ROWS and 100 * rows > pixels * (7 + self.model.k)

    def paint(self, lines: slice, columns: slice, progress: Progress) -> PixelLabels:
        xs, ys = self.viewport.xs[columns], self.viewport.ys[lines]
        if self._is_crowded(len(xs) * len(ys)):
            return np.full((len(ys), len(xs)), OPEN, np.uint8)
        tree = self._tree(lines, columns, progress)
        whole = (len(xs), len(ys)) == (self.viewport.width, self.viewport.height)
        sweep = self._sweep(self._sweep_key()) if whole else None
        return tree.paint() if sweep is None else sweep.paint(tree)

    def prepare(self, progress: Progress) -> None:
        if (key := self._sweep_key()) is not None and self._sweep(key) is None:
            sweep = Sweep(self._tree(slice(None), slice(None), progress))
            kept_sweeps(self.model).append((key, sweep))

    def _tree(self, lines: slice, columns: slice, progress: Progress) -> Quadtree:
        xs, ys = self.viewport.xs[columns], self.viewport.ys[lines]

        def locate(across: Ints, down: Ints) -> Floats:
            positions = np.column_stack([xs[across], ys[down]])
            return np.asarray(self.model.space.transform(self.plane.lift(positions)))

        bounds = self.bounds(self.model.points, lines, columns)
        return Quadtree(self.model, bounds, (len(xs), len(ys)), locate, progress)

    def _sweep(self, key: object) -> Sweep | None:
        kept = kept_sweeps(self.model).copy()
        return next((sweep for other, sweep in kept if other == key), None)

    def _sweep_key(self) -> object:
        """All that a sweep depends on, or None where there can be none."""
        model, axes = self.model, self.axes
        if axes is None or model.space.radial or model.settings.votes != "uniform":
            return None
        stacked = model.search.duplicates.most_copies >= TALL_STACK
        if stacked or len(model.codes) not in PREPARED_ROWS:
            return None
        arrays = (model.codes, axes.xs, axes.ys, axes.through)
        return (model.search, axes.x_feature, axes.y_feature, *(each.tobytes() for each in arrays))


def _by_angle(model: KnnPredictor, axes: AlignedGrid, progress: Progress) -> PixelLabels:
    """Prove thin wedges as if they were one row of pixels."""
    wedges = Wedges(axes, min(MOST_WEDGES, len(axes.xs) * len(axes.ys)))
    edges, line = wedges.edges, np.zeros(1)
    bounds = BallBounds(
        model.points,
        model.settings.distance,
        model.space,
        lambda turns, _: wedges.directions(turns),
        (edges[:-1], edges[1:]),
        (line, line),
        np.array([TURN_NOISE]),
    )
    wedge_labels = Quadtree(model, bounds, (wedges.count, 1), None, portion(progress, 0, 2)).paint()
    return wedges.spread(wedge_labels[0], portion(progress, 1, 2))
