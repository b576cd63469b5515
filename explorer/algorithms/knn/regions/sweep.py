"""The work that the regions of every k share, while the points and the view stay as they are."""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints
from explorer.learn.pixels.pixel_labels import OPEN, TIED, PixelLabels, first_of

from .cells import Batch, Cells
from .distance_bounds import Parts
from .quadtree import BATCH, Proof, Quadtree, Shape, Size
from .vote_bounds import FEW_CLASSES, ClassSums, RankedBounds, ascending, count

MOST_K = 120  # in the table; a class's votes must fit a byte
ROWS_PER_K = 8  # at least: where more of the rows vote, few cells are proved for every k
_MOST_ENTRIES = 48_000_000  # bytes, were the winner at every pixel to depend on k
MOST_ASKED = 0.005  # up to this share of the pixels, asking the model beats the quadtree
_LEAF_SIDE = 4  # in a cell this small, the neighbours are ranked pixel by pixel
_CODE_BITS = FEW_CLASSES - 1  # the last bits of a bound, which carry its class through a sort


class Sweep:
    """For uniform votes: ranked bounds on a coarse grid, and a table of each pixel's vote by k.

    The table goes from k = 1 as far as memory allows. A sweep never changes, so threads may share
    it.
    """

    def __init__(self, tree: Quadtree) -> None:
        self._ranked = tree.rank()
        pixels, rows = tree.width * tree.height, len(tree.model.codes)
        most = min(MOST_K, _MOST_ENTRIES // pixels, rows // ROWS_PER_K)
        self._most_k = most - most % 2 if tree.class_count <= FEW_CLASSES else 0
        if self._most_k:
            maker = _TableMaker(tree, self._most_k)
            self._fixed = maker.paint(self._ranked).copy()
            self._pixels, self._tables = np.concatenate(maker.pixels), maker.tables

    def paint(self, tree: Quadtree) -> PixelLabels:
        """As `tree.paint()`, for a tree of the same points, classes and view."""
        if tree.k <= self._most_k and tree.class_weights is None:
            labels = self._fixed.copy()
            own = np.concatenate([table[tree.k - 1] for table in self._tables])
            labels.ravel()[self._pixels] = own
            if np.count_nonzero(own == OPEN) <= MOST_ASKED * labels.size:
                return labels
        return tree.paint(self._ranked)


class _TableMaker(Quadtree):
    """Paints the cells in which one class wins all the way up to an even k, and lists the rest."""

    def __init__(self, tree: Quadtree, k: int) -> None:
        super().__init__(tree.model, tree.bounds, (tree.width, tree.height), None, tree.progress)
        self.k = k
        self.pixels: list[Ints] = [np.empty(0, np.intp)]  # as flat indices
        self.tables: list[PixelLabels] = [np.empty((k, 0), np.uint8)]  # (values of k, pixels)

    def _prove(
        self, batch: Batch, parts: Parts, shape: Shape, ranked: RankedBounds | None
    ) -> Proof:
        codes = self.model.codes[batch.rows]
        if ranked is None:
            low, high = (bound.reshape(shape) for bound in self.bounds.keys(parts))
            listed = low <= ascending(high)[..., self.k - 1]
            labels = _by_lasting_majority(low, high, codes, self.k)
        else:  # too many rows to sort, and the next level will do that for the few that are left
            listed = ranked.certain_and_possible(batch.needed)[1]
            labels = first_of(ClassSums(codes, self.class_count).count(listed) > 0)
            labels[labels >= TIED] = OPEN
        return self._with_all_listed(labels, listed)

    def _descend(self, cells: Cells, size: Size, share: float) -> None:
        if max(size) > _LEAF_SIDE:
            self._refine(cells, size, share)
            return
        for batch in cells.batches(size[0] * size[1], 0, 4 * BATCH):
            self.progress(min(self.done, 1.0))
            parts = self._parts(batch, (1, 1), *size)
            low, high = self.bounds.keys(replace(parts, padding=np.zeros((1, 1))))
            slack = (high - low).max(axis=0)
            # The padding goes last. Infinity would not do, since it has no bits to spare.
            np.copyto(low, np.finfo(low.dtype).max / 2, where=~batch.real[:, None, None])
            codes = self.model.codes[batch.rows][:, None, None]
            self.tables.append(
                _votes(*_ranked_classes(low, slack, codes, self.k), self.class_count)
            )
            # A cell may reach past the picture's edge. There it repeats the last pixel.
            self.pixels.append((parts.lines[0][:, None] * self.width + parts.columns[0]).ravel())


def _by_lasting_majority(low: Floats, high: Floats, codes: Ints, k: int) -> PixelLabels:
    """The class that has more than half of the votes at every number up to k, or OPEN.

    It has them if, for each j, its (j + 1)-th row is nearer than the j-th row of all the others.
    """
    favourite = np.take_along_axis(codes, high.argmin(axis=0), axis=0)
    own = codes[:, None] == favourite
    ours, theirs = ascending(np.where(own, high, np.inf)), ascending(np.where(own, np.inf, low))
    wins = (ours[..., 1 : k // 2 + 1] < theirs[..., : k // 2]).all(axis=-1)
    return np.where(wins, favourite, OPEN).astype(np.uint8)


def _ranked_classes(low: Floats, slack: Floats, codes: Ints, k: int) -> tuple[Array, Bools]:
    """The classes of each pixel's nearest rows, and where the next row may be just as near.

    Both are (k, pixels). A row's key is at most `slack` above its `low` bound.
    """
    # Sorting values is much quicker than sorting indices, so each bound carries its own class.
    bits = low.view(f"i{low.itemsize}") & ~_CODE_BITS
    bits |= codes.astype(bits.dtype)
    lows = ascending(bits.view(low.dtype)).reshape(-1, len(low))[:, : k + 1].T.copy()
    number, close = np.finfo(low.dtype), np.zeros((k, slack.size), bool)
    error = 4 * _CODE_BITS * number.eps  # from those bits, and from rounding
    highs = lows[:-1] + abs(lows[:-1]) * error + (slack.ravel() * (1 + error) + number.tiny)
    close[: len(highs)] = highs >= lows[1:]
    return lows[:k].view(bits.dtype).astype(np.uint8) & _CODE_BITS, close


def _votes(codes: Array, close: Bools, class_count: int) -> PixelLabels:
    """Each pixel's label at each k, from what `_ranked_classes` gave."""
    votes = (codes[:, None] == np.arange(class_count, dtype=np.uint8)[:, None]).view(np.uint8)
    for place in range(1, len(votes)):  # `cumsum` takes much longer
        votes[place] += votes[place - 1]
    by_class = votes.swapaxes(0, 1)
    most = by_class.max(axis=0)
    # After a lead of two votes, it does not matter which row comes next.
    decided = ~close & (count(by_class + 1 >= most) == 1)
    labels = first_of(by_class == most)
    labels[close & ~np.vstack([np.zeros_like(close[0]), decided[:-1]])] = OPEN
    return labels
