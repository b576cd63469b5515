"""Finds the nearest of wide rows: a matrix product shortlists, and exact distances decide."""

import numpy as np

from explorer.core.arrays import Array, Floats, Ints
from explorer.core.progress import blocks
from explorer.learn.vectors.space import lengths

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
_PAIR_VALUES = 1 << 16


def _are_small_whole_numbers(rows: Floats, slots: int) -> bool:
    """Whether sums of their products, and a share of `slots` besides, are exact."""
    most = 4 * rows.shape[1] * float(np.abs(rows).max()) ** 2
    small = most * slots < 2**50 and most < 0.1 / TIE_TOLERANCE
    return (
        small and np.array_equal(rows[:8], rows[:8].round()) and np.array_equal(rows, rows.round())
    )


class Shortlist:
    """For the Euclidean and cosine metrics. `held` are the rows that can matter, ascending."""

    def __init__(self, points: Floats, held: Ints, metric: Metric) -> None:
        self._points, self._held, self._metric = points, held, metric
        self._rows = points if len(held) == len(points) else points[held]
        self._slots = 1 << len(held).bit_length()
        self._whole = metric == "euclidean" and _are_small_whole_numbers(self._rows, self._slots)
        self._precision: type[np.floating] = np.float32
        self._factors: dict[object, Array] = {}
        # Products lose least near the origin, and single precision needs a scale near 1.
        self._centre = self._rows.mean(axis=0) * (metric == "euclidean")
        self._scale = max(float(np.abs(self._rows - self._centre).max()), 1e-150)

    @property
    def block(self) -> int:
        """How many queries to take at once."""
        return max(64, _TABLE_SIZE // len(self._held))

    def nearest(self, queries: Floats, k: int) -> Neighbours:
        if self._whole and _are_small_whole_numbers(queries, self._slots):
            return self._of_whole_numbers(queries, k)
        within = self._candidates(queries, k, self._precision)
        if len(within) > len(queries) * (2 * k + 40) and self._precision is np.float32:
            self._precision = np.float64  # single precision cannot tell these rows apart
            within = self._candidates(queries, k, np.float64)
        asked, places = np.divmod(within, len(self._held))
        rows, distances = self._held[places], np.empty(len(within))
        for part in blocks(len(within), _PAIR_VALUES // queries.shape[1]):
            pair = self._points.take(rows[part], axis=0), queries.take(asked[part], axis=0)
            distances[part] = paired_distances(*pair, self._metric)
        return nearest_listed(asked, rows, distances, len(queries), k)

    def _table(self, queries: Floats, factor: Array) -> Array:
        """Squared distances, less each query's own squared length."""
        padded = np.ones((len(queries), queries.shape[1] + 1), factor.dtype)
        padded[:, :-1] = queries
        return np.asarray(padded @ factor.T)

    def _candidates(self, queries: Floats, k: int, precision: type[np.floating]) -> Ints:
        """Places in the table of queries by held rows. No row that is near enough is missed."""
        if precision not in self._factors:
            rows = (self._rows - self._centre) / self._scale
            squares = np.einsum("ij,ij->i", rows, rows)
            if self._metric == "cosine":  # a zero vector lies at right angles to every query
                squares[is_zero(rows)] = self._scale**-2
            self._factors[precision] = np.column_stack([-2 * rows, squares]).astype(precision)
        factor = self._factors[precision]
        with np.errstate(over="ignore", invalid="ignore"):
            placed = (queries - self._centre) / self._scale
            table = self._table(placed, factor)
            reach = (lengths(placed) + np.sqrt(float(factor[:, -1].max()))) ** 2
            rounding = 2 * (queries.shape[1] + 8) * float(np.finfo(precision).eps)
            slack = reach * (rounding + 4 * tie_reach(len(self._points)))
            slack += (self._metric == "cosine") * 4 * COSINE_ZERO / self._scale**2
            limits = np.where(reach < 1e30, at_least_kth(table, k) + slack, np.nan).astype(
                precision
            )
        beyond = table > limits[:, None]
        return np.flatnonzero(np.logical_not(beyond, out=beyond))

    def _of_whole_numbers(self, queries: Floats, k: int) -> Neighbours:
        """The product is exact, so each row's place can ride in its fraction and settle ties."""
        if int not in self._factors:
            squares = np.einsum("ij,ij->i", self._rows, self._rows)
            keys = squares + np.arange(len(squares)) / self._slots
            self._factors[int] = np.column_stack([-2 * self._rows, keys])
        table = self._table(queries, self._factors[int])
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
