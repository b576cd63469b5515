"""Grids of small cells that stand for all the points that a generator could ever give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import Progress, portion
from explorer.core.viewport import Plane, Viewport
from explorer.learn.model import Classifier

# Cells less likely than this are left out. Together they hold about a ten-thousandth.
_NEGLIGIBLE = 3e-8
_DECIMALS = 4  # of an error; the next digit would be wrong


@dataclass(frozen=True, eq=False)
class CellGrid:
    """The pixels of a viewport on a plane whose space is the generator's x and y."""

    plane: Plane
    viewport: Viewport
    cells: Ints  # those that count, as flat indices
    masses: Floats  # (classes, cells): the chance that a new point lies there and has that label

    @classmethod
    def of(cls, plane: Plane, viewport: Viewport, masses: Floats) -> "CellGrid":
        """From masses of shape (classes, height, width)."""
        flat = masses.reshape(len(masses), -1)
        cells = np.flatnonzero(flat.sum(axis=0) > _NEGLIGIBLE)
        return cls(plane, viewport, cells, flat.take(cells, axis=1))

    def seen_through(self, features: Plane) -> Plane:
        """The grid's plane in a model's feature space."""
        own = np.array([self.plane.origin, self.plane.across, self.plane.up])
        return Plane(*map(tuple, features.lift(own).tolist()))

    def points(self, features: Plane) -> Floats:
        lines, columns = np.divmod(self.cells, self.viewport.width)
        centres = np.column_stack([self.viewport.xs[columns], self.viewport.ys[lines]])
        return self.seen_through(features).lift(centres)

    def z_order(self) -> Ints:
        """An order of the cells in which those that follow each other lie close together."""
        lines, columns = np.divmod(self.cells, self.viewport.width)
        codes = sum(
            (lines >> bit & 1) << 2 * bit + 1 | (columns >> bit & 1) << 2 * bit for bit in range(12)
        )
        return np.argsort(codes)


@dataclass(frozen=True, eq=False)
class Regrets:
    """What each answer at each of some points adds to the Bayes error."""

    bayes_error: float
    table: Floats  # (classes + 1, points); the last class stands for any that is never right

    def error(self, answers: Ints) -> float:
        """The true error of a model that gives these classes to the points."""
        count = self.table.shape[1]
        excess = self.table.take(answers.astype(np.intp) * count + np.arange(count)).sum()
        return min(1.0, round(self.bayes_error + float(excess), _DECIMALS))


class Quadrature:
    """A model's true error is a sum over the cells, each classified at its centre.

    `features`, below, takes the generator's x and y to a model's features.
    """

    def __init__(self, grids: Sequence[CellGrid]) -> None:
        self._grids = grids
        masses = np.hstack([grid.masses for grid in grids])
        masses /= masses.sum()
        self.chances: Floats = masses.sum(axis=0)  # of each cell
        best = masses.max(axis=0)
        self.bayes_error = round(max(0.0, 1 - float(best.sum())), _DECIMALS)
        self.regrets = Regrets(self.bayes_error, np.vstack([best - masses, best]))

    def points(self, features: Plane) -> Floats:
        return np.vstack([grid.points(features) for grid in self._grids])

    def labels(self, model: Classifier, features: Plane, progress: Progress) -> Ints:
        """What `model.predict` gives for the `points`, by way of its quicker regions."""
        winners = [
            model.raster(
                grid.seen_through(features), grid.viewport, portion(progress, at, len(self._grids))
            ).winners.take(grid.cells)
            for at, grid in enumerate(self._grids)
        ]
        return np.asarray(model.classes.take(np.concatenate(winners)))

    @cached_property
    def _order(self) -> Ints:
        starts = np.cumsum([0, *(len(grid.cells) for grid in self._grids)])
        return np.concatenate(
            [g.z_order() + at for g, at in zip(self._grids, starts, strict=False)]
        )

    def thinned(self, count: int, features: Plane) -> tuple[Floats, Regrets]:
        """`count` of the points, weighted, for sums that are done very often.

        They are spread evenly by their chances, but lie closer where the classes overlap.
        """
        doubt = 1 - self.regrets.table[-1] / self.chances
        importance = self.chances * (0.2 + np.sqrt(doubt.clip(0)))
        step = importance.sum() / count
        marks = (np.arange(count) + 0.5) * step
        picks = self._order[np.searchsorted(importance[self._order].cumsum(), marks)]
        table = self.regrets.table[:, picks] * (step / importance[picks])
        return self.points(features)[picks], Regrets(self.bayes_error, table)
