"""Naive Bayes from scikit-learn: Gaussian on points, multinomial on documents."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.errors import InputError
from explorer.core.glossary import definition
from explorer.core.progress import Progress, blocks, unwatched
from explorer.core.row_kinds import RowKind
from explorer.core.settings import Normalize
from explorer.core.viewport import Plane, Viewport
from explorer.learn.learner import Learner
from explorer.learn.model import Classifier, Raster
from explorer.learn.parameters import normalization
from explorer.learn.pixels.pixel_labels import PixelLabels
from explorer.learn.registry import register
from explorer.learn.tallies import against_the_rest
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import is_dense, learn_space

from .regions import paint_bayes


class BayesModel(Classifier):
    """Fitted naive Bayes."""

    # On points only: (classes, features), in normalized units.
    means: Floats
    deviations: Floats

    def __init__(self, rows: TrainingRows, settings: Learner) -> None:
        from sklearn.naive_bayes import GaussianNB, MultinomialNB

        vectors, labels = rows.vectors, rows.labels
        super().__init__(rows, learn_space(vectors, settings.normalize), settings.threshold)
        self.gaussian: bool = is_dense(vectors)
        self.balanced = settings.class_weights == "balanced"
        weights = settings.weights_of(labels)[self.codes] if self.balanced else None
        self.priors: Floats = np.bincount(self.codes, weights) / len(labels)
        points = self.space.transform(vectors)
        self.estimator: Any = (GaussianNB if self.gaussian else MultinomialNB)()
        self.estimator.fit(points, self.codes, weights)
        # With all rows at one place scikit-learn would divide by 0, so the priors decide.
        self._flat = self.gaussian and bool(np.ptp(points, axis=0).max() < 1e-140)
        if self._flat:
            self.estimator.theta_[:] = points[0]
            self.estimator.var_[:] = self.estimator.var_smoothing
        if self.gaussian:
            self.means = self.estimator.theta_
            self.deviations = np.sqrt(self.estimator.var_)

    def _scores(self, queries: Matrix, progress: Progress) -> Iterator[tuple[slice, Floats]]:
        """The joint log likelihoods, a few queries at a time."""
        work = len(self.classes) * (queries.shape[1] if self.gaussian else 16)
        for part in blocks(queries.shape[0], (1 << 18) // work, progress):
            points = self.space.transform(queries[part])
            if self._flat:
                points = np.broadcast_to(self.means[0], points.shape)
            with np.errstate(over="ignore"):
                scores = self.estimator.predict_joint_log_proba(points)
            yield part, np.maximum(scores, np.finfo(float).min)

    def classify(self, queries: Matrix, progress: Progress = unwatched) -> tuple[Ints, Bools]:
        winners, tied = np.empty(queries.shape[0], np.intp), np.empty(queries.shape[0], bool)
        for part, scores in self._scores(queries, progress):
            winners[part] = scores.argmax(axis=1)
            tied[part] = (scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1
        return winners, tied

    def probabilities(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        """Each class's probability, (queries, classes)."""
        shares = np.empty((queries.shape[0], len(self.classes)))
        for part, scores in self._scores(queries, progress):
            odds = np.exp(scores - scores.max(axis=1, keepdims=True))
            shares[part] = odds / odds.sum(axis=1, keepdims=True)
        return shares

    def term_weights(self) -> tuple[str, Floats] | None:
        if self.gaussian:
            return None
        meaning = (
            "the logarithm of how many times more likely it is in this class than in the others"
        )
        return meaning, against_the_rest(self.estimator.feature_log_prob_)

    def _paint(
        self, plane: Plane, viewport: Viewport, progress: Progress, previous: Raster | None
    ) -> PixelLabels:
        if self.space.radial or self._flat:
            return super()._paint(plane, viewport, progress, previous)
        return paint_bayes(
            self.priors, self.means, self.deviations, self.space, plane, viewport, progress
        )

    def sample(self, count: int, seed: int) -> tuple[Floats, Ints]:
        """New rows in data units as the model imagines them, and their indices into `classes`."""
        if not self.gaussian:
            raise InputError("Only a model of points can be sampled, not one of documents.")
        random = np.random.default_rng(seed)
        codes = random.choice(len(self.classes), count, p=self.priors)
        points = random.normal(self.means[codes], self.deviations[codes])
        if self.space.radial:
            # The model knows directions only, so the lengths are borrowed from the training rows.
            return points * random.choice(np.linalg.norm(self.vectors, axis=1), (count, 1)), codes
        return points * self.space.spread + self.space.offset, codes


@register
@dataclass(frozen=True)
class NaiveBayes(Learner):
    """Naive Bayes: the class under which a point is most likely."""

    name = "nb"
    title = "Naive Bayes"
    tip = definition("naive-bayes")
    order = 40
    imports = ("sklearn.naive_bayes",)
    default_layers = ("densities",)

    normalize: Normalize = normalization()

    def fit(self, rows: TrainingRows) -> BayesModel:
        return BayesModel(rows, self)

    def for_rows(self, kind: RowKind) -> Self:
        """It is never normalized by default, since it needs the raw counts of terms."""
        return self
