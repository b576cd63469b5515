"""kNN regions by a quadtree that proves cells uniform, a whole level at a time.

A cell lists the rows that may or may not be neighbours of its pixels. Its parts inherit the
list and shorten it, so near the leaves the work no longer depends on k or the number of rows.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.progress import Progress
from explorer.learn.pixels.pixel_labels import OPEN, PixelLabels, pixel_labels
from explorer.learn.tallies import tally, top_class

from ..neighbours import paired_distances, ranked, tie_reach
from ..predictor import KnnPredictor
from ..votes import vote_weights
from . import vote_bounds
from .cells import Batch, Cells, joined
from .distance_bounds import DistanceBounds, Parts
from .vote_bounds import RankedBounds

Size = tuple[int, int]  # width and height, both powers of two
Shape = tuple[int, int, int]  # candidates, parts and cells
BATCH = 1 << 16  # bounds computed at once: about a millisecond, and within the cache
SMALL_LEVEL = 1 << 15  # a level with fewer bounds than this is cut finer, to save a level
MOST_WAITING = 1 << 20  # candidates held for the next level before it is begun
COARSE_CELLS = 600  # at most, in the grid whose bounds are kept for other values of k


class Proof(NamedTuple):
    """What the bounds show of each part of some cells. The last two axes are (parts, cells)."""

    labels: PixelLabels
    listed: Bools  # the candidates that the part keeps
    certain: Ints  # as in a Batch
    needed: Ints


def _corners(batch: Batch, size: Size, across: int, down: int) -> tuple[Ints, Ints]:
    """The first column and the first line of each part."""
    xs = batch.xs + size[0] * np.arange(across)[:, None]
    return xs, batch.ys + size[1] * np.arange(down)[:, None]


class Quadtree:
    def __init__(
        self,
        model: KnnPredictor,
        bounds: DistanceBounds,
        size: Size,
        locate: Callable[[Ints, Ints], Floats] | None,
        progress: Progress,
    ) -> None:
        """`locate` gives pixels in model space. Without it, unproved pixels are left OPEN."""
        self.model, self.bounds, self.locate, self.progress = model, bounds, locate, progress
        self.k = model.k
        self.width, self.height = size
        self.root = (1 << (self.width - 1).bit_length(), 1 << (self.height - 1).bit_length())
        self.labels: PixelLabels = np.empty(self.root[::-1], np.uint8)
        self.class_count = len(model.classes)
        self.uniform = model.settings.votes == "uniform"
        self.duplicates = model.search.duplicates
        self.class_weights = model.class_weights if model.balanced else None
        self.done = 0.0

    def paint(self, ranked: RankedBounds | None = None) -> PixelLabels:
        """With what `rank` gave, for any k, the levels above that grid are skipped."""
        self.progress(0)
        if ranked is None:
            # Uncut at first, which cheaply drops the rows that are far outside the picture.
            rows, grid = np.flatnonzero(self.duplicates.ranks < self.k), (self.root, 1, 1)
        else:
            rows, grid = np.arange(len(self.model.codes)), self._coarse_grid()
        rest = self._split(self._whole(rows), *grid, ranked)
        if len(rest.xs):
            self._descend(rest, grid[0], 1.0)
        return self.labels[: self.height, : self.width]

    def rank(self) -> RankedBounds:
        """Of every row, in every cell of a coarse grid."""
        rows = np.arange(len(self.model.codes))
        low, high = self.bounds.keys(self._parts(self._whole(rows), *self._coarse_grid()))
        return RankedBounds(low.reshape(len(rows), -1, 1), high.reshape(len(rows), -1, 1))

    def _coarse_grid(self) -> tuple[Size, int, int]:
        side = 1
        while -(-self.width // side) * -(-self.height // side) > COARSE_CELLS:
            side *= 2
        size = (min(side, self.root[0]), min(side, self.root[1]))
        return size, -(-self.width // size[0]), -(-self.height // size[1])

    def _whole(self, rows: Ints) -> Batch:
        corner, certain = np.zeros(1, np.intp), np.zeros((self.class_count, 1), np.int32)
        needed, real = np.array([self.k], np.int32), np.ones((len(rows), 1), bool)
        return Batch(corner, corner, certain, needed, rows[:, None], real)

    def _refine(self, cells: Cells, size: Size, share: float) -> None:
        """Paint cells of one size; `share` is their part of all the work."""
        across, down = self._cuts(len(cells.rows), size)
        smaller = (size[0] // across, size[1] // down)
        own_share = 1 / max(smaller).bit_length()
        waiting: list[Cells] = []
        held, passed_on = 0, 0.0
        for batch in cells.batches(across * down * self.bounds.depth, self.class_count, BATCH):
            self.progress(min(self.done, 1.0))
            rest = self._split(batch, smaller, across, down)
            batch_share = share * len(batch.xs) / len(cells.xs)
            self.done += batch_share * own_share
            passed_on += batch_share * (1 - own_share)
            if len(rest.xs):
                waiting.append(rest)
                held += len(rest.rows) + rest.certain.size
            if held > MOST_WAITING:
                self._descend(joined(waiting), smaller, passed_on)
                waiting, held, passed_on = [], 0, 0.0
        if waiting:
            self._descend(joined(waiting), smaller, passed_on)

    def _descend(self, cells: Cells, size: Size, share: float) -> None:
        if size != (1, 1):
            self._refine(cells, size, share)
        elif self.locate is not None:
            for batch in cells.batches(self.bounds.depth, self.class_count, BATCH // 2):
                self.progress(min(self.done, 1.0))
                self._vote(batch, self.locate(batch.xs, batch.ys))

    def _cuts(self, candidates: int, size: Size) -> Size:
        """Into how many parts to cut each way, keeping them square."""
        side = max(size) // 2
        while True:
            across, down = (max(1, length // max(1, side)) for length in size)
            finer = max(1, 2 * size[0] // max(1, side)) * max(1, 2 * size[1] // max(1, side))
            if side <= 1 or candidates * finer * self.bounds.depth > SMALL_LEVEL:
                return across, down
            side //= 2

    def _parts(self, batch: Batch, size: Size, across: int, down: int) -> Parts:
        xs, ys = _corners(batch, size, across, down)
        return Parts(
            (np.minimum(xs, self.width - 1), np.minimum(xs + size[0], self.width) - 1),
            (np.minimum(ys, self.height - 1), np.minimum(ys + size[1], self.height) - 1),
            batch.rows,
            np.where(batch.real, 0.0, np.inf),
        )

    def _split(
        self, batch: Batch, size: Size, across: int, down: int, ranked: RankedBounds | None = None
    ) -> Cells:
        """Cut cells into parts of `size`, paint them, and return those still OPEN."""
        parts = self._parts(batch, size, across, down)
        shape = (len(batch.rows), across * down, len(batch.xs))
        labels, listed, certain, needed = self._prove(batch, parts, shape, ranked)
        self._fill(batch, size, labels.reshape(down, across, -1))

        xs, ys = _corners(batch, size, across, down)
        inside = (xs < self.width) & (ys < self.height)[:, None]
        unproved = np.flatnonzero((labels == OPEN).ravel() & inside.ravel())
        part, cell = np.divmod(unproved, shape[2])
        kept = listed.reshape(shape[0], -1).take(unproved, axis=1)
        return Cells(
            batch.xs[cell] + part % across * size[0],
            batch.ys[cell] + part // across * size[1],
            certain.reshape(self.class_count, -1).take(unproved, axis=1),
            needed.take(unproved),
            vote_bounds.count(kept).astype(np.intp),
            batch.rows.T.take(cell, axis=0).compress(kept.T.ravel()),
        )

    def _prove(
        self, batch: Batch, parts: Parts, shape: Shape, ranked: RankedBounds | None
    ) -> Proof:
        if ranked is None:
            low, high = (bound.reshape(shape) for bound in self.bounds.keys(parts))
            sure, listed = vote_bounds.certain_and_possible(low, high, batch.needed)
        else:
            sure, listed = ranked.certain_and_possible(batch.needed)
        unsure = listed & ~sure
        classes = vote_bounds.ClassSums(self.model.codes[batch.rows], self.class_count)
        if self.uniform:
            if self.duplicates.most_copies > 1:
                self._settle_duplicates(batch, sure, unsure)
            gained = classes.count(sure)
            certain = batch.certain[:, None] + gained
            needed = batch.needed - gained.sum(axis=0, dtype=np.int32)
            labels = vote_bounds.by_count(
                certain, classes.count(unsure), needed, self.class_weights
            )
            return Proof(labels, unsure, certain, needed)
        near, far = self.bounds.distances(parts)
        distances = (near.reshape(shape), far.reshape(shape))
        votes, margin = self.model.settings.votes, tie_reach(len(self.model.codes))
        labels = vote_bounds.by_weight(
            classes, sure, unsure, distances, self.k, votes, margin, self.class_weights
        )
        return self._with_all_listed(labels, listed)

    def _with_all_listed(self, labels: PixelLabels, listed: Bools) -> Proof:
        """Where the count of the certain neighbours is not enough, so they stay in the lists."""
        certain = np.zeros((self.class_count, *labels.shape), np.int32)
        return Proof(labels, listed, certain, np.full(labels.shape, self.k, np.int32))

    def _settle_duplicates(self, batch: Batch, sure: Bools, unsure: Bools) -> None:
        """Where all the contenders are at one place, the earlier rows take the remaining places."""
        bases = self.duplicates.bases[batch.rows][:, None].astype(np.int32)
        one_place = ~(unsure & (bases != (bases * unsure).max(axis=0))).any(axis=0)
        needed = batch.needed - vote_bounds.count(sure)
        # Rows of a stack are kept or dropped together, so their ranks start from 0.
        sure |= unsure & one_place & (self.duplicates.ranks[batch.rows][:, None] < needed)
        unsure &= ~one_place

    def _fill(self, batch: Batch, size: Size, labels: PixelLabels) -> None:
        """Paint parts from their marks, (down, across, cells)."""
        down, across, _ = labels.shape
        width, height = size[0] * across, size[1] * down
        strips = labels.transpose(2, 0, 1).repeat(size[0], axis=2)
        if len(strips) == 1:  # the coarse grid is no tile of the root
            (x,), (y,) = batch.xs, batch.ys
            self.labels[y : y + height, x : x + width] = strips[0].repeat(size[1], axis=0)
            return
        tiles = self.labels.reshape(-1, down, size[1], self.root[0] // width, width)
        tiles[batch.ys // height, :, :, batch.xs // width] = strips[:, :, None]

    def _vote(self, pixels: Batch, queries: Floats) -> None:
        """Single pixels where something is tied or nearly so, by the model's own arithmetic."""
        model, rows = self.model, pixels.rows.T
        points = model.points.take(rows, axis=0)
        table = paired_distances(points, queries[:, None], model.settings.distance)
        table[~pixels.real.T] = np.inf
        order = ranked(table)[0][:, : pixels.needed.max()]
        weights = vote_weights(np.take_along_axis(table, order, axis=1), model.settings.votes)
        weights *= np.arange(order.shape[1]) < pixels.needed[:, None]
        codes = model.codes[np.take_along_axis(rows, order, axis=1)]
        tallies = tally(codes, weights, self.class_count) + pixels.certain.T
        self.labels[pixels.ys, pixels.xs] = pixel_labels(*top_class(tallies * model.class_weights))
