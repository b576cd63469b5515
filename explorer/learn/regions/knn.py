"""The regions of kNN: which method serves which plane and space."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import Progress, portion
from explorer.core.viewport import Plane, Viewport
from explorer.learn.model import Raster
from explorer.learn.regions.angles import TURN_NOISE, Fan
from explorer.learn.regions.changes import changed_rows, reach_of
from explorer.learn.regions.gauges import AlongAxes, Balls, Gauge, Slanted
from explorer.learn.regions.marks import OPEN, Marks, marked
from explorer.learn.regions.quadtree import Quadtree
from explorer.learn.regions.sheet import Axes, axes_of, sheet_of

if TYPE_CHECKING:
    from explorer.learn.knn import KnnModel

MOST_WEDGES = 1 << 18
FEWEST_CROWDED_ROWS = 20_000


def paint_knn(
    model: "KnnModel", plane: Plane, viewport: Viewport, progress: Progress, previous: Raster | None
) -> Marks:
    axes = axes_of(model.space, plane, viewport)
    if axes is not None and model.space.radial and not axes.others:
        return _by_angle(model, axes, progress)
    picture = _Picture(model, plane, viewport, axes)
    whole = (slice(0, viewport.height), slice(0, viewport.width))
    if (
        previous is None
        or (previous.plane, previous.viewport) != (plane, viewport)
        or not isinstance(previous.model, type(model))
        or (changes := changed_rows(previous.model, model)) is None
    ):
        return picture.paint(*whole, progress)
    places, stayed = changes
    gauge = picture.gauge(np.concatenate([model.points, places]), *whole)
    lines, columns = reach_of(model, places, stayed, gauge, viewport.width, viewport.height)
    marks = marked(previous.winners, previous.tied)
    if marks[lines, columns].size:
        marks[lines, columns] = picture.paint(lines, columns, progress)
    return marks


class _Picture:
    """Paints any rectangle of a viewport's pixels."""

    def __init__(
        self, model: "KnnModel", plane: Plane, viewport: Viewport, axes: Axes | None
    ) -> None:
        self.model, self.plane, self.viewport, self.axes = model, plane, viewport, axes

    def gauge(self, points: Floats, lines: slice, columns: slice) -> Gauge:
        space, metric, axes = self.model.space, self.model.settings.metric, self.axes
        if axes is not None and not space.radial:
            return AlongAxes(points, metric, replace(axes, xs=axes.xs[columns], ys=axes.ys[lines]))
        sheet = sheet_of(space, self.plane, self.viewport)
        xs, ys = sheet.xs[columns], sheet.ys[lines]
        if space.cosine or (metric == "euclidean" and not space.radial):
            return Slanted(points, metric, space, replace(sheet, xs=xs, ys=ys))
        return Balls(points, metric, space, sheet.at, (xs, xs), (ys, ys), sheet.noise)

    def _is_crowded(self, pixels: int) -> bool:
        """Whether asking at each pixel is quicker. A row costs the proof 100, a query 7 + k."""
        rows, features = self.model.points.shape
        plain = (
            features == 2 and not self.model.space.radial and self.model.search.stacks.tallest < 50
        )
        return plain and rows >= FEWEST_CROWDED_ROWS and 100 * rows > pixels * (7 + self.model.k)

    def paint(self, lines: slice, columns: slice, progress: Progress) -> Marks:
        xs, ys = self.viewport.xs[columns], self.viewport.ys[lines]
        if self._is_crowded(len(xs) * len(ys)):
            return np.full((len(ys), len(xs)), OPEN, np.uint8)

        def locate(across: Ints, down: Ints) -> Floats:
            positions = np.column_stack([xs[across], ys[down]])
            return np.asarray(self.model.space.transform(self.plane.lift(positions)))

        gauge = self.gauge(self.model.points, lines, columns)
        return Quadtree(self.model, gauge, (len(xs), len(ys)), locate, progress).paint()


def _by_angle(model: "KnnModel", axes: Axes, progress: Progress) -> Marks:
    """Prove thin wedges as if they were one row of pixels."""
    fan = Fan(axes, min(MOST_WEDGES, len(axes.xs) * len(axes.ys)))
    edges, line = fan.edges, np.zeros(1)
    gauge = Balls(
        model.points,
        model.settings.metric,
        model.space,
        lambda turns, _: fan.directions(turns),
        (edges[:-1], edges[1:]),
        (line, line),
        np.array([TURN_NOISE]),
    )
    wedges = Quadtree(model, gauge, (fan.count, 1), None, portion(progress, 0, 2)).paint()
    return fan.spread(wedges[0], portion(progress, 1, 2))
