"""What every fitted classifier offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints, Matrix
from explorer.core.errors import Notice
from explorer.core.progress import Progress, unwatched
from explorer.core.settings import Settings
from explorer.core.viewport import Plane, Viewport
from explorer.learn.space import Space


@dataclass(frozen=True, eq=False)
class Raster:
    """The class at every pixel of a viewport."""

    model: "Model"
    plane: Plane
    viewport: Viewport
    winners: Array  # uint8 (height, width), indices into `model.classes`
    tied: Bools | None  # (height, width) where the vote was tied; None if nowhere


class Model(ABC):
    """A fitted classifier. It never changes, so threads may share it. Queries are in data units."""

    settings: Settings
    space: Space
    classes: Ints  # the distinct training labels, ascending
    codes: Ints  # per training row, an index into `classes`
    vectors: Matrix  # the training rows in data units
    notices: tuple[Notice, ...] = ()

    @abstractmethod
    def winners(self, queries: Matrix, progress: Progress = unwatched) -> Ints:
        """Per query, an index into `classes`."""

    @abstractmethod
    def confidence(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        """Per query, from 0 on a boundary to 1 where the winner is unopposed; for shading."""

    def predict(self, queries: Matrix, progress: Progress = unwatched) -> Ints:
        return self.classes[self.winners(queries, progress)]

    def raster(
        self,
        plane: Plane,
        viewport: Viewport,
        progress: Progress = unwatched,
        previous: Raster | None = None,
    ) -> Raster:
        """The exact regions. `previous` is any earlier raster; it may save work, nothing more."""
        xs = viewport.xs
        winners = np.empty((viewport.height, viewport.width), dtype=np.uint8)
        for row, y in enumerate(viewport.ys):
            progress(row / viewport.height)
            winners[row] = self.winners(plane.lift(np.column_stack([xs, np.full_like(xs, y)])))
        return Raster(self, plane, viewport, winners, None)
