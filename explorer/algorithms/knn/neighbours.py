"""Distances in model space, and the nearest rows under the tie rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints, Matrix
from explorer.core.progress import blocks
from explorer.learn.libraries import spatial
from explorer.learn.vectors.dot_products import DotProducts
from explorer.learn.vectors.space import BLOCK, dot_table, is_dense, lengths, row_sums

from .settings import Metric

# Distances that differ by no more than this share are equal, and the earlier row is the nearer.
TIE_TOLERANCE = 1e-12
# A cosine distance below this is 0.
COSINE_ZERO = 1e-12
# Past this many features a kd-tree visits most rows anyway.
MOST_TREE_FEATURES = 12
_SCIPY_NAMES = {"manhattan": "cityblock", "chebyshev": "chebyshev"}


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Per query, its k nearest training rows, nearest first."""

    rows: Ints  # (queries, k)
    distances: Floats  # (queries, k)
    crowded: Bools  # (queries,) rows tied at the k-th distance were cut


def distances(points: Matrix, query: Matrix, metric: Metric) -> Floats:
    """From one query (1, features) to every point, both in model space."""
    return np.asarray(distance_table(points, query, metric)[0])


def distance_table(
    points: Matrix, queries: Matrix, metric: Metric, dots: DotProducts | None = None
) -> Floats:
    """From every query to every point, (queries, points). `dots` is for many sparse queries."""
    if is_dense(points) and points.shape[1] > MOST_TREE_FEATURES and metric in _SCIPY_NAMES:
        return np.asarray(spatial().distance.cdist(queries, points, _SCIPY_NAMES[metric]))
    if is_dense(points) and points.size > 8 * BLOCK and not isinstance(metric, float):
        # The differences from a few rows at a time stay in the processor's cache.
        parts = blocks(len(points), max(1, BLOCK // (2 * points.shape[1])))
        return np.hstack(
            [paired_distances(points[None, at], queries[:, None], metric) for at in parts]
        )
    if is_dense(points):
        return paired_distances(points[None], queries[:, None], metric)
    return _sparse_table(points, queries, metric, dots or partial(dot_table, points))


def paired_distances(points: Floats, queries: Floats, metric: Metric) -> Floats:
    """Between dense rows that broadcast against each other, with the features last."""
    if isinstance(metric, float):
        features = range(points.shape[-1])
        return p_norm([abs(points[..., at] - queries[..., at]) for at in features], metric)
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
        total[is_zero(points) | is_zero(queries)] = 1
    return total


def p_norm(gaps: Sequence[Floats], p: float) -> Floats:
    """(Σ gap^p)^(1/p) of arrays of gaps from 0 up, which broadcast against each other.

    The largest gap is the unit, so that no power overflows or underflows.
    """
    largest = reduce(np.maximum, gaps)
    unit = np.where(largest > 0, largest, 1)
    return np.asarray(largest * sum((gap / unit) ** p for gap in gaps) ** (1 / p))


def is_zero(units: Floats) -> Bools:
    return np.asarray(np.einsum("...i,...i", units, units) == 0)


def _sparse_table(
    points: Matrix, queries: Matrix, metric: Metric, dots: Callable[[Matrix], Floats]
) -> Floats:
    if metric == "cosine":
        table = dots(queries)
        np.subtract(1, table, out=table)
        table[table < COSINE_ZERO] = 0
        return table
    # From the sizes of both rows and the terms they share.
    if metric == "euclidean":
        sizes = lengths(queries)[:, None] ** 2 + lengths(points) ** 2
        table = sizes - 2 * dots(queries)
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
        if isinstance(metric, float):
            largest = gaps.max(axis=1).toarray().ravel()
            shares = gaps.data / largest.repeat(np.diff(gaps.indptr))
            table[asked, rows] = largest * row_sums(gaps, shares**metric) ** (1 / metric)
        elif metric == "chebyshev":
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


def tied_with_next(table: Floats) -> Bools:
    """Per row, whether each distance fails to be clearly less than the next."""
    return table[:, :-1] >= table[:, 1:] * (1 - TIE_TOLERANCE)


def _picked(table: Array, columns: Ints) -> Array:
    """As `take_along_axis`, three times sooner."""
    if len(table) and table.strides[0] == 0:  # one row stands for all
        return np.asarray(table[0].take(columns))
    return np.asarray(table.take(columns + table.shape[1] * np.arange(len(table))[:, None]))


def ranked(table: Floats) -> tuple[Ints, Bools]:
    """Per row `in_order`, and whether each place is tied with the next."""
    order = np.argsort(table, axis=1)
    tied = tied_with_next(_picked(table, order))
    if tied.any():
        affected = np.flatnonzero(tied.any(axis=1))
        width = table.shape[1]
        keys = order[affected]
        keys[:, 1:] += np.cumsum(~tied[affected], axis=1) * width
        keys.sort(axis=1)
        order[affected] = keys % width
    return order, tied


def first_of(rows: Ints, table: Floats, k: int) -> tuple[Neighbours, Bools]:
    """The nearest k of ascending `rows`, and whether the k-th is tied with all after it."""
    order, tied = ranked(table)
    order = order[:, :k]
    found = Neighbours(
        _picked(rows, order),
        _picked(table, order),
        np.asarray(tied[:, k - 1 : k].any(axis=1)),
    )
    return found, np.asarray(tied[:, k - 1 :].all(axis=1))


def nearest(table: Floats, k: int) -> Neighbours:
    """The k nearest columns in each row of a table of distances."""
    count, width = table.shape
    if width <= 2 * k + 16:
        return first_of(np.broadcast_to(np.arange(width), table.shape), table, k)[0]
    within = np.flatnonzero(table <= (at_least_kth(table, k) * (1 + tie_reach(width)))[:, None])
    asked, rows = np.divmod(within, width)
    return nearest_listed(asked, rows, table[asked, rows], count, k)


def at_least_kth(table: Array, k: int) -> Array:
    """Per row a value that k entries do not exceed, and few more: the k-th of groups' minima."""
    count, width = table.shape
    depth = max(1, min(32, width // (16 * k)))
    groups = width // depth
    least = table[:, : depth * groups].reshape(count, depth, groups).min(axis=1)
    least.partition(k - 1, axis=1)
    return np.asarray(least[:, k - 1])


def nearest_listed(asked: Ints, rows: Ints, distances: Floats, count: int, k: int) -> Neighbours:
    """From k or more candidates for each of `count` queries, listed by query and then by row."""
    sizes, found = np.bincount(asked, minlength=count), unfilled(count, k)
    # Apart, so that one query with many ties does not widen the sort for all the others.
    for chosen in (sizes <= 2 * k + 4, sizes > 2 * k + 4):
        if len(group := np.flatnonzero(chosen)):
            used, listed = np.arange(sizes[group].max()) < sizes[group, None], chosen[asked]
            padded, table = np.zeros(used.shape, dtype=np.intp), np.full(used.shape, np.inf)
            padded[used], table[used] = rows[listed], distances[listed]
            fill(found, group, first_of(padded, table, k)[0])
    return found


def unfilled(count: int, k: int) -> Neighbours:
    return Neighbours(np.empty((count, k), np.intp), np.empty((count, k)), np.empty(count, bool))


def fill(whole: Neighbours, queries: Ints | slice, part: Neighbours) -> None:
    whole.rows[queries] = part.rows
    whole.distances[queries] = part.distances
    whole.crowded[queries] = part.crowded
