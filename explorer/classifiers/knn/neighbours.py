"""Distances in model space, and the nearest rows under the tie rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.progress import Progress, blocks
from explorer.learn.space import BLOCK, dot_table, is_dense, lengths, row_sums

from .settings import Metric

# Distances that differ by no more than this share are equal, and the earlier row is the nearer.
TIE_TOLERANCE = 1e-12
# A cosine distance below this is 0.
COSINE_ZERO = 1e-12
# Past this many features a kd-tree visits most rows anyway.
MOST_TREE_FEATURES = 12
_MINKOWSKI = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf, "cosine": 2}


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Per query, its k nearest training rows, nearest first."""

    rows: Ints  # (queries, k)
    distances: Floats  # (queries, k)
    crowded: Bools  # (queries,) rows tied at the k-th distance were cut


def distances(points: Matrix, query: Matrix, metric: Metric) -> Floats:
    """From one query (1, features) to every point, both in model space."""
    return np.asarray(distance_table(points, query, metric)[0])


def distance_table(points: Matrix, queries: Matrix, metric: Metric) -> Floats:
    """From every query to every point, (queries, points)."""
    if is_dense(points):
        return paired_distances(points[None], queries[:, None], metric)
    return _sparse_table(points, queries, metric)


def paired_distances(points: Floats, queries: Floats, metric: Metric) -> Floats:
    """Between dense rows that broadcast against each other, with the features last."""
    combine = np.maximum if metric == "chebyshev" else np.add
    magnitude = np.abs if metric in ("manhattan", "chebyshev") else np.square
    total: Floats
    if points.shape[-1] > MOST_TREE_FEATURES:
        gaps = points - queries
        total = combine.reduce(magnitude(gaps, out=gaps), axis=-1)
    else:
        total = magnitude(points[..., 0] - queries[..., 0])
        for feature in range(1, points.shape[-1]):
            gaps = points[..., feature] - queries[..., feature]
            combine(total, magnitude(gaps, out=gaps), out=total)
    if metric == "euclidean":
        np.sqrt(total, out=total)
    elif metric == "cosine":
        # Half the squared chord equals 1 - cosine, and keeps its digits at small angles.
        total *= 0.5
        total[total < COSINE_ZERO] = 0
        total[_is_zero(points) | _is_zero(queries)] = 1
    return total


def _is_zero(units: Floats) -> Bools:
    return np.asarray(np.einsum("...i,...i", units, units) == 0)


def _sparse_table(points: Matrix, queries: Matrix, metric: Metric) -> Floats:
    if metric == "cosine":
        table = dot_table(points, queries)
        np.subtract(1, table, out=table)
        table[table < COSINE_ZERO] = 0
        return table
    # From the sizes of both rows and the terms they share.
    if metric == "euclidean":
        sizes = lengths(queries)[:, None] ** 2 + lengths(points) ** 2
        table = sizes - 2 * dot_table(points, queries)
        direct = table < 1e-2 * sizes  # the subtraction loses digits between close rows
        np.sqrt(np.abs(table, out=table), out=table)
    elif metric == "manhattan":
        sizes = row_sums(queries, abs(queries.data))[:, None] + row_sums(points, abs(points.data))
        table = sizes - _overlaps(points, queries)
        direct = table < 1e-2 * sizes
    else:
        table = np.empty((queries.shape[0], points.shape[0]))
        direct = np.ones(table.shape, bool)
    pairs = np.flatnonzero(direct)
    for part in blocks(len(pairs), 8 * BLOCK // (int(np.diff(queries.indptr).max()) + 1)):
        asked, rows = np.divmod(pairs[part], points.shape[0])
        gaps = abs(points[rows] - queries[asked])
        if metric == "chebyshev":
            table[asked, rows] = gaps.max(axis=1).toarray().ravel()
        else:
            table[asked, rows] = (
                lengths(gaps) if metric == "euclidean" else row_sums(gaps, gaps.data)
            )
    return table


def _overlaps(points: Matrix, queries: Matrix) -> Floats:
    """By how much shared terms shorten each Manhattan distance."""
    terms, places = np.unique(queries.indices, return_inverse=True)
    postings = points[:, terms].tocsc()
    table = np.empty((queries.shape[0], points.shape[0]))
    for query, own in enumerate(map(slice, queries.indptr, queries.indptr[1:])):
        shared = postings[:, places[own]]
        theirs, ours = shared.data, queries.data[own].repeat(np.diff(shared.indptr))
        saved = abs(theirs) + abs(ours) - abs(theirs - ours)
        table[query] = np.bincount(shared.indices, saved, points.shape[0])
    return table


def tie_reach(row_count: int) -> float:
    """The share by which a chain of ties among so many rows, and rounding, can span."""
    return (row_count + 100) * 2 * TIE_TOLERANCE


def in_order(distances: Floats) -> Ints:
    """The indices, nearest first; of equal distances the earlier comes first."""
    return np.asarray(ranked(distances[None])[0][0])


def _tied_with_next(table: Floats) -> Bools:
    """Per row, whether each distance fails to be clearly less than the next."""
    return table[:, :-1] >= table[:, 1:] * (1 - TIE_TOLERANCE)


def ranked(table: Floats) -> tuple[Ints, Bools]:
    """Per row `in_order`, and whether each place is tied with the next."""
    order = np.argsort(table, axis=1)
    tied = _tied_with_next(np.take_along_axis(table, order, axis=1))
    if tied.any():
        affected = np.flatnonzero(tied.any(axis=1))
        width = table.shape[1]
        keys = order[affected]
        keys[:, 1:] += np.cumsum(~tied[affected], axis=1) * width
        keys.sort(axis=1)
        order[affected] = keys % width
    return order, tied


def _first(rows: Ints, table: Floats, k: int) -> tuple[Neighbours, Bools]:
    """The nearest k of ascending `rows`, and whether the k-th is tied with all after it."""
    order, tied = ranked(table)
    order = order[:, :k]
    found = Neighbours(
        np.take_along_axis(rows, order, axis=1),
        np.take_along_axis(table, order, axis=1),
        np.asarray(tied[:, k - 1 : k].any(axis=1)),
    )
    return found, np.asarray(tied[:, k - 1 :].all(axis=1))


def nearest(table: Floats, k: int) -> Neighbours:
    """The k nearest columns in each row of a table of distances."""
    count, width = table.shape
    if width <= 2 * k + 16:
        return _first(np.broadcast_to(np.arange(width), table.shape), table, k)[0]
    kth = np.partition(table, k - 1, axis=1)[:, k - 1 : k]
    within = table <= kth * (1 + tie_reach(width))
    sizes = np.count_nonzero(within, axis=1)
    found = unfilled(count, k)
    # Apart, so that one query with many ties does not widen the sort for all the others.
    for group in (np.flatnonzero(sizes <= 2 * k), np.flatnonzero(sizes > 2 * k)):
        if len(group):
            used = np.arange(sizes[group].max()) < sizes[group, None]
            rows = np.zeros(used.shape, dtype=np.intp)
            rows[used] = np.flatnonzero(within[group]) % width
            short = np.where(used, table[group[:, None], rows], np.inf)
            fill(found, group, _first(rows, short, k)[0])
    return found


def unfilled(count: int, k: int) -> Neighbours:
    return Neighbours(np.empty((count, k), np.intp), np.empty((count, k)), np.empty(count, bool))


def fill(whole: Neighbours, queries: Ints | slice, part: Neighbours) -> None:
    whole.rows[queries] = part.rows
    whole.distances[queries] = part.distances
    whole.crowded[queries] = part.crowded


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
        order = np.lexsort(points.T)
        ordered = points[order]
        fresh = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
        starts = np.maximum.accumulate(places * fresh)
        bases[order], ranks[order] = order[starts], places - starts
    return Duplicates(bases, ranks, int(ranks.max()) + 1)


class NeighbourSearch:
    """Finds the nearest of fixed points. A kd-tree may shortlist rows, but never ranks them."""

    def __init__(self, points: Matrix, metric: Metric) -> None:
        self.points = points
        self.metric = metric
        self._last_tree: tuple[int, Ints, Any] | None = None

    @cached_property
    def duplicates(self) -> Duplicates:
        return find_duplicates(self.points)

    @property
    def table_block(self) -> int:
        """How many queries to measure against every point at once."""
        count, features = self.points.shape
        if not is_dense(self.points):
            return max(1, 4 * BLOCK // int(count))
        return max(1, BLOCK // int(count * max(1, features // 4)))

    def blocks(
        self, queries: Matrix, k: int, progress: Progress
    ) -> Iterator[tuple[slice, Neighbours]]:
        """The neighbours of a few queries at a time."""
        count, features = queries.shape
        by_tree = (
            is_dense(queries)
            and features <= MOST_TREE_FEATURES
            and 6 * (k + 1) < len(self.points)
            and count > 32
            and count * len(self.points) > BLOCK
        )
        size = BLOCK // (features * features * (k + 8)) if by_tree else self.table_block
        for part in blocks(count, size, progress):
            if by_tree:
                yield part, self._by_tree(queries[part], k, k + 1)
            else:
                yield part, nearest(distance_table(self.points, queries[part], self.metric), k)

    def _tree(self, k: int) -> tuple[Ints, Any]:
        """Over the rows that can matter: of a stack, the first k and one to show the crowding."""
        from scipy.spatial import cKDTree

        height = min(k + 1, self.duplicates.most_copies)
        known = self._last_tree
        if known is None or known[0] != height:
            rows = np.flatnonzero(self.duplicates.ranks < height)
            points = self.points[rows]
            if self.metric == "cosine":
                # A further axis puts zero vectors at right angles to every query.
                points = np.column_stack([points, _is_zero(points)])
            known = self._last_tree = (height, rows, cKDTree(points, balanced_tree=False))
        return known[1:]

    def _by_tree(self, queries: Floats, k: int, width: int) -> Neighbours:
        held, tree = self._tree(k)
        width = min(width, len(held))
        asked = np.pad(queries, ((0, 0), (0, 1))) if self.metric == "cosine" else queries
        rows = held[tree.query(asked, width, p=_MINKOWSKI[self.metric])[1]]
        table = paired_distances(self.points.take(rows, axis=0), queries[:, None], self.metric)
        found = Neighbours(rows[:, :k], table[:, :k], np.zeros(len(rows), bool))
        # Where our own distances clearly ascend, there is nothing to sort.
        unsure = np.flatnonzero(_tied_with_next(table).any(axis=1))
        if not len(unsure):
            return found
        by_row = unsure[:, None], np.argsort(rows[unsure], axis=1)
        settled, open_ended = _first(rows[by_row], table[by_row], k)
        fill(found, unsure, settled)
        if width < len(held):
            again = unsure[open_ended]
            for part in blocks(len(again), BLOCK // (4 * width)):
                fill(found, again[part], self._by_tree(queries[again[part]], k, 4 * width))
        return found
