"""Chooses how to find neighbours: by a kd-tree, by a matrix product, or from all distances."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.memo import Memo
from explorer.core.progress import Progress, blocks
from explorer.learn.libraries import spatial
from explorer.learn.vectors.dot_products import DotProducts
from explorer.learn.vectors.space import BLOCK, is_dense

from .neighbours import (
    MOST_TREE_FEATURES,
    Neighbours,
    distance_table,
    fill,
    first_of,
    is_zero,
    nearest,
    paired_distances,
    tie_reach,
    tied_with_next,
    unfilled,
)
from .settings import Metric
from .shortlist import Shortlist

_MOST_KEPT = 500_000  # coordinates, in an array that is kept for the next value of k
_MOST_KEPT_NEIGHBOURS = 1_000_000  # 16 MB
_KEPT_ANSWERS = 3  # such as for the mistakes, the shading and the contours
_MOST_PLACES = 24  # of moved rows; with more, most queries would be searched again anyway
_MINKOWSKI = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf, "cosine": 2}
_BY_SHARED_TERMS = ("euclidean", "manhattan", "cosine")  # of sparse rows, many at once


@dataclass(frozen=True, eq=False)
class Duplicates:
    """Dense rows that are at the very same place."""

    bases: Ints  # per row, the first row at its place
    ranks: Ints  # per row, how many earlier rows are at its place
    most_copies: int


def find_duplicates(points: Floats) -> Duplicates:
    places = np.arange(len(points))
    bases, ranks = places.copy(), np.zeros_like(places)
    first = np.sort(points[:, 0])
    if (first[1:] == first[:-1]).any():
        wide = points.shape[1] > MOST_TREE_FEATURES  # then each row is sorted as one value
        whole_rows = np.ascontiguousarray(points + 0.0).view(f"V{8 * points.shape[1]}")[:, 0]
        order = np.argsort(whole_rows, kind="stable") if wide else np.lexsort(points.T)
        ordered = points[order]
        fresh = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
        starts = np.maximum.accumulate(places * fresh)
        bases[order], ranks[order] = order[starts], places - starts
    return Duplicates(bases, ranks, int(ranks.max()) + 1)


@dataclass(frozen=True, eq=False)
class _Answer:
    """The nearest rows of some queries, kept for the next k or the next edit."""

    queries: Floats
    rows: Ints  # (queries, width)
    distances: Floats
    moved: tuple[Floats, ...] = ()  # the places where rows have come or gone since it was found

    def cut_to(self, k: int) -> "_Answer":
        return replace(self, rows=self.rows[:, :k].copy(), distances=self.distances[:, :k].copy())


class NeighbourSearch:
    """Finds the nearest of fixed points. Exact distances rank whatever a shortcut shortlists."""

    def __init__(self, points: Matrix, metric: Metric) -> None:
        self.points = points
        self.metric = metric
        self._last_tree: tuple[int, Ints, Any] | None = None
        self._kept: dict[int, _Answer] = {}  # by the number of queries; replaced, never changed

    @cached_property
    def duplicates(self) -> Duplicates:
        return find_duplicates(self.points)

    @property
    def table_block(self) -> int:
        """How many queries to measure against every point at once."""
        count, features = self.points.shape
        if not is_dense(self.points):
            return max(1, 4 * BLOCK // int(count))
        if isinstance(self.metric, float):
            return max(1, BLOCK // int(count * max(1, features // 16)))
        by_scipy = features > MOST_TREE_FEATURES and self.metric in ("manhattan", "chebyshev")
        return max(1, BLOCK // int(count * (1 if by_scipy else max(1, features // 4))))

    def nearest_rows(
        self, queries: Matrix, k: int, progress: Progress
    ) -> Iterator[tuple[slice, Ints, Floats]]:
        """As `blocks`, but as rows and distances.

        The answers for the largest sets of queries are kept. If a set comes again with a larger k,
        more than k neighbours are found, for the next k.
        """
        if k > (most := self._most_kept(queries)):
            for part, some in self.blocks(queries, k, progress):
                yield part, some.rows, some.distances
            return
        kept = self._kept_for(queries, progress)
        if kept is None or kept.rows.shape[1] < k:
            width = k if kept is None else min(most, k + max(12, k // 2))
            self._keep(kept := self._answer(queries, width, progress))
        yield slice(None), kept.rows[:, :k], kept.distances[:, :k]

    def prepare(self, queries: Matrix, progress: Progress) -> None:
        """Find and keep the neighbours of these queries, for as large a k as memory allows."""
        if width := self._most_kept(queries):
            kept = self._kept_for(queries, progress)
            if kept is None or kept.rows.shape[1] < width:
                self._keep(self._answer(queries, width, progress))

    def inherit(self, earlier: "NeighbourSearch", k: int) -> None:
        """Take over the earlier search's answers, if few points have moved.

        In any case, the earlier one gives up all but k neighbours of each query.
        """
        earlier._kept = answers = {count: old.cut_to(k) for count, old in earlier._kept.items()}
        if self._kept or not (answers and is_shared(self.points)):
            return
        if earlier.metric == self.metric and earlier.points.shape == self.points.shape:
            rows = np.flatnonzero((earlier.points != self.points).any(axis=1))
            places = (*earlier.points[rows], *self.points[rows])
            self._kept = {
                count: replace(old, moved=old.moved + places)
                for count, old in answers.items()
                if len(old.moved + places) <= _MOST_PLACES
            }

    def _most_kept(self, queries: Matrix) -> int:
        """How many neighbours may be kept for each of the queries."""
        count = queries.shape[0]
        if (
            is_shared(self.points)
            and is_dense(queries)
            and count > 32
            and queries.size <= _MOST_KEPT
        ):
            return int(min(len(self.points), _MOST_KEPT_NEIGHBOURS // count))
        return 0

    def _kept_for(self, queries: Floats, progress: Progress) -> _Answer | None:
        kept = self._kept.get(len(queries))
        if kept is not None and kept.moved:
            self._keep(kept := self._updated(kept, queries, progress))
        return kept if kept is not None and np.array_equal(kept.queries, queries) else None

    def _keep(self, answer: _Answer) -> None:
        kept = self._kept | {len(answer.queries): answer}
        self._kept = {count: kept[count] for count in sorted(kept)[-_KEPT_ANSWERS:]}

    def _answer(self, queries: Floats, width: int, progress: Progress) -> _Answer:
        found = unfilled(len(queries), width)
        for part, some in self.blocks(queries, width, progress):
            fill(found, part, some)
        return _Answer(queries.copy(), found.rows, found.distances)

    def _updated(self, old: _Answer, queries: Floats, progress: Progress) -> _Answer:
        """Search again only for the new queries, and for those that a moved point is near."""
        reach = old.distances[:, -1] * (1 + tie_reach(len(self.points)))
        touched = (distance_table(queries, np.array(old.moved), self.metric) <= reach).any(axis=0)
        again = np.flatnonzero(touched | (queries != old.queries).any(axis=1))
        new = self._answer(queries[again], old.rows.shape[1], progress)
        rows, distances = old.rows.copy(), old.distances.copy()
        rows[again], distances[again] = new.rows, new.distances
        return _Answer(queries.copy(), rows, distances)

    def blocks(
        self, queries: Matrix, k: int, progress: Progress
    ) -> Iterator[tuple[slice, Neighbours]]:
        """The neighbours of a few queries at a time."""
        (count, features), size = queries.shape, self.table_block
        many = count > 32 and count * self.points.shape[0] > BLOCK
        shortlists = is_dense(queries) and 6 * (k + 1) < len(self.points)
        # Preparing a product costs about as much as three queries, and a millisecond besides.
        product_pays = count > 4 and count * self.points.shape[0] * features > 4 * BLOCK
        wide = features > MOST_TREE_FEATURES
        dots = self._dots if many and not is_dense(queries) else None

        if shortlists and many and not wide:
            for part in blocks(count, BLOCK // (features * features * (k + 8)), progress):
                yield part, self._by_tree(queries[part], k, k + 1)
        elif shortlists and wide and product_pays and self.metric in ("euclidean", "cosine"):
            shortlist = Shortlist(self.points, self._held(k), self.metric)
            for part in blocks(count, shortlist.block, progress):
                yield part, shortlist.nearest(queries[part], k)
        else:
            for part in blocks(
                count, max(size, 24) if dots and self.metric in _BY_SHARED_TERMS else size, progress
            ):
                yield (
                    part,
                    nearest(distance_table(self.points, queries[part], self.metric, dots), k),
                )

    @cached_property
    def _dots(self) -> DotProducts:
        return DotProducts(self.points)

    def _held(self, k: int) -> Ints:
        """The rows to search. Of identical rows only the first k + 1 are needed, to see a tie."""
        return np.flatnonzero(self.duplicates.ranks <= k)

    def _tree(self, k: int) -> tuple[Ints, Any]:
        height = min(k + 1, self.duplicates.most_copies)
        known = self._last_tree
        if known is None or known[0] != height:
            rows = self._held(k)
            points = self.points[rows]
            if self.metric == "cosine":
                # A further axis puts zero vectors at right angles to every query.
                points = np.column_stack([points, is_zero(points)])
            known = self._last_tree = (height, rows, spatial().cKDTree(points, balanced_tree=False))
        return known[1:]

    def _by_tree(self, queries: Floats, k: int, width: int) -> Neighbours:
        if isinstance(self.metric, float):
            return self._by_lower_bound(queries, k, width, self.metric)
        held, tree = self._tree(k)
        width = min(width, len(held))
        asked = np.pad(queries, ((0, 0), (0, 1))) if self.metric == "cosine" else queries
        rows = held[tree.query(asked, width, p=_MINKOWSKI[self.metric])[1]]
        table = paired_distances(self.points.take(rows, axis=0), queries[:, None], self.metric)
        found = Neighbours(rows[:, :k], table[:, :k], np.zeros(len(rows), bool))
        # Where our own distances clearly ascend, there is nothing to sort.
        unsure = np.flatnonzero(tied_with_next(table).any(axis=1))
        if not len(unsure):
            return found
        by_row = unsure[:, None], np.argsort(rows[unsure], axis=1)
        settled, open_ended = first_of(rows[by_row], table[by_row], k)
        fill(found, unsure, settled)
        if width < len(held):
            again = unsure[open_ended]
            for part in blocks(len(again), BLOCK // (4 * width)):
                fill(found, again[part], self._by_tree(queries[again[part]], k, 4 * width))
        return found

    def _by_lower_bound(self, queries: Floats, k: int, width: int, p: float) -> Neighbours:
        """For Minkowski's distance, whose powers could overflow in the tree.

        The tree finds the nearest rows by a plain distance that is never the larger of the two.
        """
        held, tree = self._tree(k)
        width = min(2 * width, len(held))
        bounds, places = tree.query(queries, width, p=2 if p < 2 else np.inf)
        rows = np.sort(held[places], axis=1)
        table = paired_distances(self.points.take(rows, axis=0), queries[:, None], p)
        found = first_of(rows, table, k)[0]
        if width < len(held):
            reach = found.distances[:, -1] * (1 + tie_reach(len(self.points)))
            again = np.flatnonzero(bounds[:, -1] <= reach)
            for part in blocks(len(again), BLOCK // (4 * width)):
                wider = self._by_lower_bound(queries[again[part]], k, 2 * width, p)
                fill(found, again[part], wider)
        return found


def is_shared(points: Matrix) -> bool:
    """Whether `search_among` gives the same search again for equal points."""
    return is_dense(points) and points.size <= _MOST_KEPT // 10


def search_among(points: Matrix, metric: Metric, memo: Memo) -> NeighbourSearch:
    """Models that differ only in k or their votes share one, with what it has worked out."""
    if not is_shared(points):
        return NeighbourSearch(points, metric)
    # Enough for the whole model and its folds.
    recent = memo.get("neighbour searches", lambda: deque[NeighbourSearch](maxlen=8))
    for search in recent.copy():
        if search.metric == metric and np.array_equal(search.points, points):
            return search
    recent.append(search := NeighbourSearch(points.copy(), metric))
    return search
