"""Support vector machines: scikit-learn's SVC, bounded in time."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.errors import InputError, Notice
from explorer.core.progress import Progress, blocks, unwatched
from explorer.learn.model import Model
from explorer.learn.tallies import top_class
from explorer.learn.vectors.dot_products import DotProducts
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import (
    BLOCK,
    ModelSpace,
    dot_table,
    is_dense,
    lengths,
    recentred_space,
)

from .separability import inseparable_pair
from .settings import SvmSettings
from .solver import (
    LARGEST_KERNEL,
    MOST_ROWS,
    for_libsvm,
    iteration_limit,
    quiet_svc,
    resolved_gamma,
    solved,
    solver_tolerance,
    stratified_rows,
)

_MOST_UNWATCHED = 4_000_000  # kernel values worked out with no report of progress


class SvmPredictor(Model):
    """Classifies rows by one machine for each pair of classes."""

    settings: SvmSettings
    score_name, score_is_share = "decision value", False

    def __init__(self, rows: TrainingRows, settings: SvmSettings) -> None:
        vectors, labels, seed = rows.vectors, rows.labels, rows.seed
        super().__init__(rows, self._own_space(vectors, settings), settings.threshold)
        self.tolerance = solver_tolerance(len(labels))
        self.settings = settings
        self.pairs: list[tuple[int, int]] = list(combinations(range(len(self.classes)), 2))
        self.trained_rows: Ints = np.arange(len(labels))
        if len(labels) > MOST_ROWS and self.pairs:
            self.trained_rows = stratified_rows(self.codes, MOST_ROWS, seed)
            sample = f"a stratified sample of {MOST_ROWS:,} of the {len(labels):,} rows"
            self.notices += (Notice(f"The SVM was trained on {sample}."),)
        points = for_libsvm(self.space.transform(vectors[self.trained_rows]))
        self.gamma: float = resolved_gamma(settings, points)
        self.bounds: Floats = settings.C * self._class_weights()  # on the coefficients, by class
        if math.isinf(settings.C) and self.pairs:
            self._require_separable(points, rows.class_names)
        self.svc: Any = self._train(points, seed) if self.pairs else None
        chosen = self.svc.support_ if self.svc is not None else np.empty(0, np.intp)
        self.support: Ints = self.trained_rows[chosen]
        self.support_points: Matrix = points[chosen]  # in model space
        self.converged: bool = self.svc is None or self.svc.fit_status_ == 0
        if not self.converged and math.isinf(settings.C):
            raise InputError(
                "No hard margin was found: if there is one, it is too narrow for the solver. "
                "Normalize, or use a finite C."
            )
        if not self.converged:
            self.notices += (self._stopped_early(),)
        # Per pair, whether its decision value is 0 everywhere but for rounding.
        self.flat: Bools = np.zeros(len(self.pairs), bool)
        if self.pairs:
            some = self.support_points[:: 1 + len(self.support) // 20]
            self.flat = np.abs(self._values(some)).max(axis=0) <= self.noise
            self.notices += self._doubts()

    def _own_space(self, vectors: Matrix, settings: SvmSettings) -> ModelSpace:
        # A shift changes a polynomial kernel, and gamma's "scale" unless all features share it.
        if settings.kernel != "poly":
            evenly = settings.kernel == "rbf" and settings.gamma == "scale"
            self.recentring = "together" if evenly else "each"
        return recentred_space(vectors, settings.normalize, self.recentring)

    def _class_weights(self) -> Floats:
        return self.settings.weights_of(self.codes[self.trained_rows])

    @property
    def precision(self) -> float:
        """How far a decision value may be from the true optimum's."""
        return max(self.tolerance, 1e-5)

    @cached_property
    def _sum_size(self) -> float:
        """No sum of coefficients times kernel values is larger."""
        return self.dual_sum * float(self.kernel_ceiling(np.array([self.longest_support**2]))[0])

    @property
    def noise(self) -> float:
        """A decision value that is nowhere larger than this comes of rounding alone."""
        return 1e-6 * min(1.0, self._sum_size)

    def _doubts(self) -> tuple[Notice, ...]:
        kernel = self.settings.kernel
        if self.converged and self.settings.normalize == "none" and is_dense(self.vectors):
            reach = self.gamma * float(np.sum(np.ptp(self.vectors, axis=0) ** 2))
            if kernel == "rbf" and 0 < reach < 1e-5:
                text = "At this gamma the kernel can hardly tell these points apart."
                return (Notice(text, "zscore"),)
            if kernel == "poly" and recentred_space(self.vectors, "none", "each").is_moved:
                text = "These points lie so far from 0 that rounding can spoil a polynomial SVM."
                return (Notice(text, "zscore"),)
        if not self.flat.any():
            return ()
        which = "the classes" if len(self.pairs) == 1 else "some pair of classes"
        text = (
            f"With this kernel no boundary parts {which} better than none does: the decision "
            "value is 0 everywhere, and the later class wins by rule."
        )
        return (Notice(text),)

    def _train(self, points: Matrix, seed: int) -> Any:
        settings = self.settings
        sizes = self.kernel_ceiling(lengths(points) ** 2)
        if sizes.max() > LARGEST_KERNEL:
            raise self._overflow()
        # A linear machine does not depend on where the origin is.
        centred = settings.kernel == "linear" and is_dense(points)
        self.stiffness = (1 if math.isinf(settings.C) else max(settings.C, 1)) * float(
            points.var(axis=0).sum() if centred else sizes.mean()
        )
        svc = quiet_svc()(
            C=settings.C,
            kernel=settings.kernel,
            gamma=self.gamma,
            degree=settings.degree,
            coef0=settings.coef0,
            max_iter=iteration_limit(points.shape[0], self.stiffness),
            tol=self.tolerance,
            class_weight=dict(enumerate(self._class_weights())),
            decision_function_shape="ovo",
            random_state=seed,
        )
        try:
            return solved(svc, points, self.codes[self.trained_rows])
        except ValueError as error:
            if "not finite" not in str(error):
                raise
            raise self._overflow() from error

    def _require_separable(self, points: Matrix, names: Sequence[str]) -> None:
        if self.kernel_ceiling(lengths(points) ** 2).max() > LARGEST_KERNEL:
            raise self._overflow()
        pair = inseparable_pair(points, self.codes[self.trained_rows], self.settings, self.gamma)
        if pair is None:
            return
        which = " and ".join(names[self.classes[code]] for code in pair) if names else "the classes"
        cause = {
            "linear": f"no straight boundary separates {which}",
            "poly": f"no boundary of this kernel separates {which}",
            "rbf": f"points of {which} lie on top of one another, and nothing separates them",
        }[self.settings.kernel]
        raise InputError(f"There is no hard margin, since {cause}. Use a finite C.")

    def _overflow(self) -> InputError:
        if self.settings.kernel == "poly":
            return InputError(
                "The polynomial kernel overflows on these values; "
                "normalize them, or lower the degree or gamma."
            )
        return InputError("The SVM overflows on these values; normalize them, or lower C.")

    def _stopped_early(self) -> Notice:
        text = "The SVM stopped early, before it converged, so its boundary is approximate"
        if self.settings.normalize == "none" and is_dense(self.vectors):
            return Notice(f"{text}; normalizing usually helps.", "zscore")
        return Notice(f"{text}; a lower C usually helps.")

    @cached_property
    def _duals(self) -> Floats:
        """(classes - 1, support): row r holds each vector's weight against its r-th rival."""
        duals = self.svc.dual_coef_
        return np.asarray(self._sign * (duals if is_dense(duals) else duals.toarray()))

    @property
    def _sign(self) -> float:
        """scikit-learn's values favour the later of two classes, but the earlier of more."""
        return 1.0 if len(self.classes) == 2 else -1.0

    @cached_property
    def intercepts(self) -> Floats:
        """Per pair, signed as `pair_values`."""
        return np.asarray(self._sign * self.svc.intercept_) if self.pairs else np.empty(0)

    @cached_property
    def _class_starts(self) -> Ints:
        """libsvm lists the support vectors class by class."""
        return np.searchsorted(self.codes[self.support], np.arange(len(self.classes) + 1))

    def pair_terms(self, pair: int) -> tuple[Ints, Floats]:
        """As `pair_support`, but with indices into `support`."""
        first, second = self.pairs[pair]
        starts = self._class_starts
        earlier, later = (np.arange(starts[code], starts[code + 1]) for code in (first, second))
        weights = np.concatenate([self._duals[second - 1, earlier], self._duals[first, later]])
        return np.concatenate([earlier, later])[weights != 0], weights[weights != 0]

    def at_bound(self, pair: int) -> Bools:
        """Which of `pair_support` push as hard as C lets them."""
        rows, weights = self.pair_support(pair)
        return np.asarray(np.abs(weights) >= self.bounds[self.codes[rows]] * (1 - 1e-9))

    def pair_support(self, pair: int) -> tuple[Ints, Floats]:
        """The training rows that hold up a pair's margin, and their signed dual coefficients."""
        places, weights = self.pair_terms(pair)
        return self.support[places], weights

    def kernel_ceiling(self, products: Floats) -> Floats:
        """The largest size of the kernel between rows whose lengths multiply to `products`."""
        if self.settings.kernel != "poly":
            return products if self.settings.kernel == "linear" else np.ones_like(products)
        with np.errstate(over="ignore"):
            return (self.gamma * products + abs(self.settings.coef0)) ** self.settings.degree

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
        longest = self.longest_support
        steps = len(self.support) + (self.vectors.shape[1] + 4) * self.settings.degree + 100
        with np.errstate(over="ignore", invalid="ignore"):
            size = self.dual_sum * self.kernel_ceiling(query_lengths * longest)
            return np.asarray(steps * np.finfo(float).eps * (size + np.abs(self.intercepts).max()))

    def _rbf(self, points: Matrix, sizes: Floats) -> tuple[Floats, float]:
        """The kernel, and a bound on its error beyond that of `rounding`."""
        features = points.shape[1]
        spread = self.gamma * (sizes.max() + self.longest_support) ** 2
        error = float((features + 100) * np.finfo(float).eps * spread)
        if is_dense(points) and (features <= 4 or error > 1e-10):
            from scipy.spatial.distance import cdist

            table = cdist(points, self.support_points, "sqeuclidean")
            table *= -self.gamma
            return np.exp(table, out=table), 0.0
        # A matrix product is far faster, but loses digits on rows far from the origin.
        table = self._dots(points)
        table *= 2 * self.gamma
        table -= self.gamma * self._support_lengths**2
        table -= self.gamma * sizes[:, None] ** 2
        return np.exp(np.minimum(table, 0, out=table), out=table), error

    def _dots(self, points: Matrix) -> Floats:
        if is_dense(points) or points.shape[0] < 32:
            return dot_table(self.support_points, points)
        return self._sparse_dots(points)

    @cached_property
    def _sparse_dots(self) -> DotProducts:
        return DotProducts(self.support_points)

    def _polynomial(self, points: Matrix) -> Floats:
        table = self._dots(points)
        if self.settings.kernel == "linear":
            return table
        base = self.gamma * table + self.settings.coef0
        power = base.copy()
        for _ in range(self.settings.degree - 1):  # many times faster than pow()
            power *= base
        return power

    def _values(self, points: Matrix) -> Floats:
        """By matrix products; libsvm itself answers where rounding could change a sign."""
        starts = self._class_starts
        firsts, seconds = self._pair_classes
        with np.errstate(over="ignore", invalid="ignore"):
            sizes = lengths(points)
            rbf = self.settings.kernel == "rbf"
            kernel, error = self._rbf(points, sizes) if rbf else (self._polynomial(points), 0.0)
            spans = map(slice, starts, starts[1:])
            sums = np.stack([self._duals[:, span] @ kernel[:, span].T for span in spans])
            values = (sums[firsts, seconds - 1] + sums[seconds, firsts]).T + self.intercepts
        error_bound = self.rounding(sizes) + error * self.dual_sum
        doubtful = np.flatnonzero(
            ~(
                np.abs(values).min(
                    axis=1, where=~self.flat if self.flat.any() else True, initial=np.inf
                )
                > error_bound
            )
        )
        if len(doubtful):
            exact = self.svc.decision_function(for_libsvm(points[doubtful]))
            values[doubtful] = self._sign * exact.reshape(len(doubtful), -1)
        values[:, self.flat] = 0
        return np.asarray(values)

    @property
    def block(self) -> int:
        """How many queries to answer at once."""
        depth = max(1, self.vectors.shape[1] // 4) if is_dense(self.vectors) else 1
        usual = 2 * BLOCK // (len(self.support) * depth + 2 * len(self.pairs) + 1)
        return int(max(usual, 48))  # fewer would starve the matrix products

    def pair_values(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        """The one-against-one decision values (queries, pairs); positive means the later class."""
        if self._are_few_training_rows(queries):
            return self._training_values.copy()
        return self._pair_values(queries, progress)

    def _are_few_training_rows(self, queries: Matrix) -> bool:
        """The margin, the mistakes and the training score all ask about those."""
        few = len(self.codes) * (len(self.support) + len(self.pairs)) <= _MOST_UNWATCHED
        dense = is_dense(queries) and is_dense(self.vectors)
        return few and dense and np.array_equal(queries, self.vectors)

    @cached_property
    def _training_values(self) -> Floats:
        return self._pair_values(self.vectors, unwatched)

    def _pair_values(self, queries: Matrix, progress: Progress) -> Floats:
        values = np.empty((queries.shape[0], len(self.pairs)))
        if self.pairs:
            for part in blocks(len(values), self.block, progress):
                values[part] = self._values(self.space.transform(queries[part]))
        return values

    @cached_property
    def _pair_classes(self) -> Ints:
        """(2, pairs): each one's earlier class, and its later."""
        return np.array(self.pairs, dtype=np.intp).reshape(-1, 2).T

    def class_scores(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        return self.pair_values(queries, progress)[:, 0]

    def top_class(self, values: Floats) -> tuple[Ints, Bools]:
        """As libsvm votes: a value of exactly 0 goes to the later class."""
        count, earlier = len(self.classes), np.ascontiguousarray((values < 0).T)
        wins = np.repeat(np.arange(count, dtype=np.int16)[:, None], len(values), axis=1)
        start = 0
        for first in range(count - 1):  # each class starts with all its contests with earlier ones
            won = earlier[start : start + count - 1 - first].view(np.uint8)
            wins[first] += won.sum(axis=0, dtype=np.int16)
            wins[first + 1 :] -= won
            start += len(won)
        return top_class(wins.T)

    def classify(self, queries: Matrix, progress: Progress = unwatched) -> tuple[Ints, Bools]:
        if self._are_few_training_rows(queries):
            return self.top_class(self._training_values)
        winners, tied = np.empty(queries.shape[0], np.intp), np.empty(queries.shape[0], bool)
        for part in blocks(len(winners), self.block, progress):
            winners[part], tied[part] = self.top_class(self.pair_values(queries[part]))
        return winners, tied

    def confidence(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        """The winner's narrowest decision value against a rival; 1 from the margin outward."""
        narrowest = np.ones(queries.shape[0])
        firsts, seconds = self._pair_classes
        for part in blocks(len(narrowest), self.block, progress):
            values = self.pair_values(queries[part])
            winners = self.top_class(values)[0][:, None]
            leads = np.where(winners == seconds, values, np.where(winners == firsts, -values, 1))
            narrowest[part] = np.nan_to_num(leads.min(axis=1, initial=1)).clip(0, 1)
        return narrowest

    def fitted_value(self, name: str) -> float | None:
        return self.gamma if name == "gamma" else None
