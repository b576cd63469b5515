"""Finds the nearest of wide rows: a matrix product shortlists, and exact distances decide."""

import numpy as np

from explorer.core.arrays import Array, Floats, Ints
from explorer.core.progress import blocks

from .neighbours import (
    COSINE_ZERO,
    TIE_TOLERANCE,
    Neighbours,
    at_least_kth,
    is_zero,
    nearest_listed,
    paired_distances,
    tie_reach,
)
from .settings import Metric

_TABLE_SIZE = 1 << 20  # entries of one product
_MOST_NARROW, _MOST_LEVELS = 200, 100
_CACHED_VALUES = 1 << 15  # so many stay in the processor's cache from one operation to the next


def _are_small_whole_numbers(rows: Floats, slots: int) -> bool:
    """Whether squared distances between such rows are exact, even with steps of 1 / `slots`."""
    if not np.array_equal(rows[:8], rows[:8].round()):  # settles most tables at once
        return False
    most = 4 * rows.shape[1] * float(np.abs(rows).max()) ** 2
    small = most * slots < 2**50 and most < 0.1 / TIE_TOLERANCE
    return small and np.array_equal(rows, rows.round())


class Shortlist:
    """A neighbour search under the Euclidean or the cosine metric, among the rows `held`.

    `held` are ascending indices into `points`. One matrix product gives all squared distances
    roughly. Only the rows within its rounding error of the k-th are then measured exactly.
    """

    def __init__(self, points: Floats, held: Ints, metric: Metric) -> None:
        self._points, self._held, self._metric = points, held, metric
        self._rows = rows = points if len(held) == len(points) else points[held]
        self._slots = 1 << len(held).bit_length()
        # Wide rows of many levels, such as images, seldom tie: single precision is quicker.
        ties_often = rows.shape[1] <= _MOST_NARROW or np.ptp(rows[:100]) <= _MOST_LEVELS
        self._whole = (
            metric == "euclidean" and ties_often and _are_small_whole_numbers(rows, self._slots)
        )
        self._precision: type[np.floating] = np.float32
        self._factors: dict[object, Array] = {}  # the rows' side of the product, by number type
        # Products lose least near the origin, and single precision needs a scale near 1.
        self._centre = rows.mean(axis=0) * (metric == "euclidean")
        spans = np.maximum(rows.max(axis=0) - self._centre, self._centre - rows.min(axis=0))
        self._scale = max(float(spans.max()), 1e-150)

    @property
    def block(self) -> int:
        """How many queries to take at once: more for wide rows, which each product reads whole."""
        count, features = self._rows.shape
        return max(64, _TABLE_SIZE // count, min(features // 2, 4 * _TABLE_SIZE // count))

    def nearest(self, queries: Floats, k: int) -> Neighbours:
        if self._whole and _are_small_whole_numbers(queries, self._slots):
            return self._of_whole_numbers(queries, k)
        within = self._candidates(queries, k, self._precision)
        if len(within) > len(queries) * (2 * k + 40) and self._precision is np.float32:
            self._precision = np.float64  # single precision cannot tell these rows apart
            within = self._candidates(queries, k, np.float64)
        asked, places = np.divmod(within, len(self._held))
        rows, distances = self._held[places], np.empty(len(within))
        for part in blocks(len(within), _CACHED_VALUES // queries.shape[1]):
            pair = self._points.take(rows[part], axis=0), queries.take(asked[part], axis=0)
            distances[part] = paired_distances(*pair, self._metric)
        return nearest_listed(asked, rows, distances, len(queries), k)

    def _scaled(self, rows: Floats, precision: type[np.floating]) -> tuple[Array, Floats]:
        """The rows centred and scaled, with a last column of ones; and their squared lengths."""
        count, features = rows.shape
        scaled, squares = np.empty((count, features + 1), precision), np.empty(count)
        for part in blocks(count, _CACHED_VALUES // features):
            some = rows[part] - self._centre
            some *= 1 / self._scale
            scaled[part, :-1], squares[part] = some, np.einsum("ij,ij->i", some, some)
        scaled[:, -1] = 1
        return scaled, squares

    def _candidates(self, queries: Floats, k: int, precision: type[np.floating]) -> Ints:
        """Flat indices into the table (queries, held rows), with all that may be neighbours."""
        if precision not in self._factors:
            factor, squares = self._scaled(self._rows, precision)
            if self._metric == "cosine":  # a zero vector lies at right angles to every query
                squares[is_zero(self._rows)] = self._scale**-2
            factor *= -2
            factor[:, -1] = squares
            self._factors[precision] = factor
        factor = self._factors[precision]
        with np.errstate(over="ignore", invalid="ignore"):
            scaled, squares = self._scaled(queries, precision)
            table = scaled @ factor.T  # squared distances, less each query's squared length
            reach = (np.sqrt(squares) + np.sqrt(float(factor[:, -1].max()))) ** 2
            rounding = 2 * (queries.shape[1] + 8) * float(np.finfo(precision).eps)
            slack = reach * (rounding + 4 * tie_reach(len(self._points)))
            slack += (self._metric == "cosine") * 4 * COSINE_ZERO / self._scale**2
            limits = np.where(reach < 1e30, at_least_kth(table, k) + slack, np.nan).astype(
                precision
            )
        beyond = table > limits[:, None]
        return np.flatnonzero(np.logical_not(beyond, out=beyond))

    def _of_whole_numbers(self, queries: Floats, k: int) -> Neighbours:
        """Here the product is exact. Each row adds its index as a fraction, which breaks ties."""
        if int not in self._factors:
            squares = np.einsum("ij,ij->i", self._rows, self._rows)
            keys = squares + np.arange(len(squares)) / self._slots
            self._factors[int] = np.column_stack([-2 * self._rows, keys])
        table = np.column_stack([queries, np.ones(len(queries))]) @ self._factors[int].T
        within = np.flatnonzero(table <= at_least_kth(table, k + 1)[:, None])
        asked, keys = within // table.shape[1], table.ravel()[within]
        starts = np.searchsorted(asked, np.arange(len(queries)))
        keys = keys[np.lexsort((keys, asked))][starts[:, None] + np.arange(k + 1)]
        squares = np.floor(keys)
        places = ((keys - squares) * self._slots).astype(np.intp)
        squares += np.einsum("ij,ij->i", queries, queries)[:, None]
        return Neighbours(
            self._held[places[:, :k]], np.sqrt(squares[:, :k]), squares[:, k] == squares[:, k - 1]
        )
