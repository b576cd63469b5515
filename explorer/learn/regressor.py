"""What every fitted model of a quantity offers."""

from abc import abstractmethod

import numpy as np

from explorer.core.arrays import Floats, Matrix
from explorer.core.progress import Progress, blocks, portion, unwatched
from explorer.core.viewport import Plane, Viewport
from explorer.learn.model import Model
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import ModelSpace

_COORDINATES_AT_ONCE = 1 << 16


class Regressor(Model):
    """A model of a quantity.

    A subclass calls `__init__` and writes `predict`. The curve, the colour map, the working and the
    scores all come from that one method, so they cannot disagree.

    Args:
        rows: The training rows.
        space: The normalization and feature weights, learnt from those rows.
    """

    labels: Floats  # the training rows' values
    has_steps = False  # whether its value can jump, so that a drawing must not join the two sides

    def __init__(self, rows: TrainingRows, space: ModelSpace) -> None:
        self.vectors, self.labels, self.space = rows.vectors, rows.labels, space

    @abstractmethod
    def predict(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        """The predicted value of each query, with shape (queries,)."""

    def surface(self, plane: Plane, viewport: Viewport, progress: Progress = unwatched) -> Floats:
        """The value at the centre of every pixel, (height, width); read-only. Row 0 lies at y0.

        Along an axis that the model does not use, one pixel answers for all. So where the vertical
        axis is the target itself, any row is the model's curve.
        """
        (xs, across), (ys, down) = plane.distinct(0, viewport.xs), plane.distinct(1, viewport.ys)
        if any(plane.one_hot):  # a quicker `_on_grid` may count on a flat plane
            bands = Regressor._on_grid(self, plane, xs, ys, progress)
            return np.asarray(bands[np.ix_(down, across)])
        values = self._on_grid(plane, xs, ys, progress)
        return np.asarray(np.broadcast_to(values, (viewport.height, viewport.width)))

    def _on_grid(self, plane: Plane, xs: Floats, ys: Floats, progress: Progress) -> Floats:
        """The value at each pair of canvas coordinates, (ys, xs). Override it to be quicker."""
        values = np.empty(len(ys) * len(xs))
        parts = list(blocks(len(values), _COORDINATES_AT_ONCE // len(plane.origin)))
        for index, part in enumerate(parts):
            down, across = np.divmod(np.arange(part.start, part.stop), len(xs))
            queries = plane.lift(np.column_stack([xs[across], ys[down]]))
            values[part] = self.predict(queries, portion(progress, index, len(parts)))
        return values.reshape(len(ys), len(xs))
