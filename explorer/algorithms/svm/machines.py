"""The decision values of all of an SVM's pairs at once, for rows in model space."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.learn.solvers.kernels import KernelFunction
from explorer.learn.solvers.one_against_one import PairMachine
from explorer.learn.vectors.dot_products import DotProducts
from explorer.learn.vectors.space import BLOCK, dot_table, is_dense, lengths


def kernel_ceiling(kernel: KernelFunction, products: Floats) -> Floats:
    """The largest size of the kernel between rows whose lengths multiply to `products`."""
    if kernel.name != "poly":
        return products if kernel.name == "linear" else np.ones_like(products)
    with np.errstate(over="ignore"):
        return (kernel.gamma * products + abs(kernel.coef0)) ** kernel.degree


def for_libsvm(points: Matrix) -> Matrix:
    """libsvm wants sparse rows with sorted 32-bit indices, and sorts them in place."""
    if is_dense(points):
        return points
    own = points.astype(float).sorted_indices()
    own.indices, own.indptr = own.indices.astype(np.int32), own.indptr.astype(np.int32)
    return own


class Machines:
    """The solved pairs, which share their support vectors so that each kernel value serves all.

    `svc` is the fitted `SVC` if the machines are its own, and otherwise None.
    """

    def __init__(
        self,
        kernel: KernelFunction,
        points: Matrix,
        codes: Ints,
        solved: Sequence[PairMachine],
        svc: Any,
    ) -> None:
        self.kernel, self.svc, count = kernel, svc, int(codes.max()) + 1
        pairs = np.array(list(combinations(range(count), 2)), np.intp).reshape(-1, 2)
        self.pair_classes: Ints = pairs.T  # (2, pairs): each one's earlier class, and its later
        used = np.zeros(len(codes), bool)
        for machine in solved:
            used[machine.support] = True
        # Class by class, as libsvm lists them.
        self.support: Ints = np.flatnonzero(used)[np.argsort(codes[used], kind="stable")]
        self.support_points: Matrix = points[self.support]
        self._class_starts = np.searchsorted(codes[self.support], np.arange(count + 1))
        places = np.zeros(len(codes), np.intp)
        places[self.support] = np.arange(len(self.support))
        # Row r holds each vector's weight against its r-th rival.
        self._duals = np.zeros((count - 1, len(self.support)))
        for (first, second), machine in zip(pairs, solved, strict=True):
            rivals = np.where(machine.weights > 0, first, second - 1)
            self._duals[rivals, places[machine.support]] = machine.weights
        self.intercepts: Floats = np.array([machine.intercept for machine in solved])
        self.precision = max((machine.precision for machine in solved), default=0.0)
        self.ties: Floats = np.array([machine.tie for machine in solved])
        self.flat: Bools = np.isinf(self.ties)  # per pair, whether its value is 0 everywhere
        normals = [machine.normal for machine in solved if machine.normal is not None]
        self.normals: Floats | None = np.array(normals) if normals else None  # (pairs, features)

    def pair_terms(self, pair: int) -> tuple[Ints, Floats]:
        """A pair's support vectors, as indices into `support`, and their signed coefficients."""
        first, second = self.pair_classes[:, pair]
        starts = self._class_starts
        earlier, later = (np.arange(starts[code], starts[code + 1]) for code in (first, second))
        weights = np.concatenate([self._duals[second - 1, earlier], self._duals[first, later]])
        return np.concatenate([earlier, later])[weights != 0], weights[weights != 0]

    @property
    def largest_tie(self) -> float:
        """A value may be put at 0 up to this size, but for a flat pair's."""
        return float(self.ties.max(initial=0, where=~self.flat))

    def kernel_ceiling(self, products: Floats) -> Floats:
        """The largest size of the kernel between rows whose lengths multiply to `products`."""
        return kernel_ceiling(self.kernel, products)

    @cached_property
    def _support_lengths(self) -> Floats:
        return lengths(self.support_points)

    @property
    def longest_support(self) -> float:
        return float(self._support_lengths.max(initial=0))

    @cached_property
    def dual_sum(self) -> float:
        """No pair's dual coefficients add up to more, in size."""
        return float(np.abs(self._duals).sum())

    def rounding(self, query_lengths: Floats) -> Floats:
        """A bound on how far two ways of summing a decision value can differ, per query."""
        if self.normals is not None:
            size = query_lengths * lengths(self.normals).max() + np.abs(self.intercepts).max()
            return np.asarray((self.normals.shape[1] + 4) * np.finfo(float).eps * size)
        longest = self.longest_support
        steps = len(self.support) + (self.support_points.shape[1] + 4) * self.kernel.degree + 100
        with np.errstate(over="ignore", invalid="ignore"):
            size = self.dual_sum * self.kernel_ceiling(query_lengths * longest)
            return np.asarray(steps * np.finfo(float).eps * (size + np.abs(self.intercepts).max()))

    def _rbf(self, points: Matrix, sizes: Floats) -> tuple[Floats, float]:
        """The kernel, and a bound on its error beyond that of `rounding`."""
        features = points.shape[1]
        spread = self.kernel.gamma * (sizes.max() + self.longest_support) ** 2
        error = float((features + 100) * np.finfo(float).eps * spread)
        if is_dense(points) and (features <= 4 or error > 1e-10):
            from scipy.spatial.distance import cdist

            table = cdist(points, self.support_points, "sqeuclidean")
            table *= -self.kernel.gamma
            return np.exp(table, out=table), 0.0
        # A matrix product is far faster, but loses digits on rows far from the origin.
        table = self._dots(points)
        table *= 2 * self.kernel.gamma
        table -= self.kernel.gamma * self._support_lengths**2
        table -= self.kernel.gamma * sizes[:, None] ** 2
        return np.exp(np.minimum(table, 0, out=table), out=table), error

    def _dots(self, points: Matrix) -> Floats:
        if is_dense(points) or points.shape[0] < 32:
            return dot_table(self.support_points, points)
        return self._sparse_dots(points)

    @cached_property
    def _sparse_dots(self) -> DotProducts:
        return DotProducts(self.support_points)

    def values(self, points: Matrix) -> Floats:
        """(points, pairs). Where rounding could change a sign, `svc` answers if there is one."""
        with np.errstate(over="ignore", invalid="ignore"):
            if self.normals is not None:
                values = points @ self.normals.T + self.intercepts
            else:
                values = self._kernel_sums(points)
        return np.asarray(np.where((abs(values) <= self.ties) | self.flat, 0.0, values))

    def _kernel_sums(self, points: Matrix) -> Floats:
        starts, (firsts, seconds), sizes = self._class_starts, self.pair_classes, lengths(points)
        if self.kernel.name == "rbf":
            kernel, error = self._rbf(points, sizes)
        else:
            kernel, error = self.kernel.of_products(self._dots(points)), 0.0
        spans = map(slice, starts, starts[1:])
        sums = np.stack([self._duals[:, span] @ kernel[:, span].T for span in spans])
        values = (sums[firsts, seconds - 1] + sums[seconds, firsts]).T + self.intercepts
        clear = abs(values).min(axis=1) > self.rounding(sizes) + error * self.dual_sum
        if self.svc is not None and len(doubtful := np.flatnonzero(~clear)):
            theirs = self.svc.decision_function(for_libsvm(points[doubtful]))
            # scikit-learn's values favour the later of two classes, but the earlier of more.
            values[doubtful] = theirs[:, None] if theirs.ndim == 1 else -theirs
        return np.asarray(values)

    @property
    def block(self) -> int:
        """How many queries to answer at once."""
        points = self.support_points
        depth = max(1, points.shape[1] // 4) if is_dense(points) else 1
        terms = len(self.support) if self.normals is None else 4
        usual = 2 * BLOCK // (terms * depth + 2 * len(self.intercepts) + 1)
        return int(max(usual, 48))  # fewer would starve the matrix products
