"""A fitted support vector machine: its training, its decision values and its votes."""

from functools import cached_property
from itertools import combinations

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.errors import Notice
from explorer.core.progress import Progress, blocks, unwatched
from explorer.learn.model import Classifier, LinearScore
from explorer.learn.solvers.one_against_one import rows_to_learn
from explorer.learn.tallies import top_class
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import ModelSpace, is_dense, recentred_space

from .settings import SvmSettings
from .training import trained_machines

_MOST_UNWATCHED = 4_000_000  # kernel values worked out with no report of progress


class SvmPredictor(Classifier):
    """Classifies rows by one machine for each pair of classes."""

    settings: SvmSettings
    score_name, score_is_share = "decision value", False

    def __init__(self, rows: TrainingRows, settings: SvmSettings) -> None:
        super().__init__(rows, self._own_space(rows.vectors, settings), settings.threshold)
        self.settings = settings
        self.pairs: list[tuple[int, int]] = list(combinations(range(len(self.classes)), 2))
        self.trained_rows = rows_to_learn(settings.kernel, self.vectors, self.codes, rows.seed)
        if len(self.trained_rows) < len(self.codes):
            self.sample_size = len(self.trained_rows)
            sample = f"a stratified sample of {self.sample_size:,} of the {len(self.codes):,} rows"
            self.notices += (Notice(f"The SVM was trained on {sample}."),)
        weights = self._class_weights()
        self.bounds: Floats = settings.C * weights  # on the coefficients, by class
        self.machines = trained_machines(
            self.space.transform(self.vectors[self.trained_rows]),
            self.codes[self.trained_rows],
            settings,
            weights,
            [rows.class_names[label] for label in self.classes] if rows.class_names else [],
            rows.progress,
        )
        self.gamma = self.machines.kernel.gamma
        self.support: Ints = self.trained_rows[self.machines.support]
        if self.pairs:
            self.notices += self._advice()

    def _own_space(self, vectors: Matrix, settings: SvmSettings) -> ModelSpace:
        self.recentring = settings.recentring
        return recentred_space(vectors, settings.normalize, self.recentring)

    def _class_weights(self) -> Floats:
        return self.settings.weights_of(self.codes[self.trained_rows])

    @property
    def precision(self) -> float:
        """How far a decision value may be from the true optimum's."""
        return self.machines.precision

    @cached_property
    def noise(self) -> float:
        """The working prints a decision value that is no larger than this as 0."""
        some = self.machines.support_points[:: 1 + len(self.support) // 20]
        return 1e-6 * min(1.0, float(abs(self.machines.values(some)).max()))

    def _advice(self) -> tuple[Notice, ...]:
        """Why the optimum may be a poor classifier."""
        raw = self.settings.normalize == "none" and is_dense(self.vectors)
        if raw and self.settings.kernel == "rbf":
            reach = self.gamma * float(np.sum(np.ptp(self.vectors, axis=0) ** 2))
            if 0 < reach < 1e-5:
                text = "At this gamma the kernel can hardly tell these points apart."
                return (Notice(text, "zscore"),)
        if not self.machines.flat.any():
            return ()
        which = "the classes" if len(self.pairs) == 1 else "some pair of classes"
        text = (
            f"With this kernel the SVM finds no useful boundary between {which}. The decision "
            "value is 0 everywhere, so the second class always wins."
        )
        return (Notice(text),)

    def at_bound(self, pair: int) -> Bools:
        """Which of `pair_support` push as hard as C lets them."""
        rows, weights = self.pair_support(pair)
        return np.asarray(np.abs(weights) >= self.bounds[self.codes[rows]] * (1 - 1e-9))

    def pair_support(self, pair: int) -> tuple[Ints, Floats]:
        """The training rows that hold up a pair's margin, and their signed dual coefficients."""
        places, weights = self.machines.pair_terms(pair)
        return self.support[places], weights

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
            for part in blocks(len(values), self.machines.block, progress):
                values[part] = self.machines.values(self.space.transform(queries[part]))
        return values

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
        for part in blocks(len(winners), self.machines.block, progress):
            winners[part], tied[part] = self.top_class(self.pair_values(queries[part]))
        return winners, tied

    def confidence(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        """The winner's narrowest decision value against a rival; 1 from the margin outward."""
        narrowest = np.ones(queries.shape[0])
        firsts, seconds = self.machines.pair_classes
        for part in blocks(len(narrowest), self.machines.block, progress):
            values = self.pair_values(queries[part])
            winners = self.top_class(values)[0][:, None]
            leads = np.where(winners == seconds, values, np.where(winners == firsts, -values, 1))
            narrowest[part] = np.nan_to_num(leads.min(axis=1, initial=1)).clip(0, 1)
        return narrowest

    def linear_scores(self) -> list[LinearScore]:
        if (normals := self.machines.normals) is None:
            return []
        planes = zip(self.pairs, normals, self.machines.intercepts.tolist(), strict=True)
        return [LinearScore(*pair, w, b) for pair, w, b in planes]

    def _plane(self) -> tuple[Floats, float] | None:
        normals = self.machines.normals
        return None if normals is None else (normals[0], float(self.machines.intercepts[0]))

    def fitted_value(self, name: str) -> float | None:
        return self.gamma if name == "gamma" else None
