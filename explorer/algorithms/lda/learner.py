"""Linear discriminant analysis, from scikit-learn."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.core.arrays import Floats, Matrix
from explorer.core.errors import InputError, Notice
from explorer.core.glossary import definition
from explorer.core.settings import Normalize
from explorer.learn.gaussians import (
    WIDEST_RATIO,
    GaussianModel,
    Gaussians,
    require_points,
    unvarying,
)
from explorer.learn.learner import Learner
from explorer.learn.parameters import normalization
from explorer.learn.registry import register
from explorer.learn.vectors.encoding import TrainingRows


class LdaModel(GaussianModel):
    """All classes share one covariance, so the scores are linear."""

    def __init__(self, rows: TrainingRows, settings: Learner) -> None:
        from explorer.learn.solvers.discriminants import MaximumLikelihoodLda

        require_points(rows, "LDA")
        super().__init__(rows, settings, MaximumLikelihoodLda())

    def _fit(self, points: Matrix, rows: TrainingRows) -> None:
        if len(unvarying(points, self.codes)) == points.shape[1]:
            raise InputError(
                "To measure the spread, LDA needs a class with at least two different points. Add "
                "points."
            )
        super()._fit(points, rows)
        if self._misses_a_difference():
            text = (
                "The covariance is singular: the classes differ in a direction in which none of "
                "them spreads, and LDA ignores that direction."
            )
            self.notices += (Notice(text),)

    def _plane(self) -> tuple[Floats, float]:
        return self.estimator.coef_[0], float(self.estimator.intercept_[0])

    def linear_weights(self) -> Floats:
        w = self.estimator.coef_
        return np.vstack([-w, w]) if len(w) == 1 else np.asarray(w)

    def _deviations(self) -> Floats:
        return np.asarray(self.space.transform(self.vectors) - self.estimator.means_[self.codes])

    @cached_property
    def _spanned(self) -> tuple[Floats, Floats]:
        """Each feature's spread, and in those units the directions that the estimator keeps."""
        deviations = self._deviations()
        spreads = deviations.std(axis=0)
        spreads[spreads == 0] = 1
        _, lengths, directions = np.linalg.svd(deviations / spreads, full_matrices=False)
        return spreads, directions[lengths > self.estimator.tol * np.sqrt(len(deviations))]

    @property
    def is_invertible(self) -> bool:
        """Whether the covariance has an inverse that rounding would not spoil."""
        spreads, directions = self._spanned
        full = len(directions) == len(spreads)
        return full and bool(spreads.max() < WIDEST_RATIO * spreads.min())

    def _misses_a_difference(self) -> bool:
        spreads, directions = self._spanned
        gaps = (self.estimator.means_ - self.estimator.means_[0]) / spreads
        return bool(abs(gaps - gaps @ directions.T @ directions).max() > 1e-3 * abs(gaps).max())

    @cached_property
    def gaussians(self) -> Gaussians:
        deviations = self._deviations()
        _, lengths, directions = np.linalg.svd(deviations, full_matrices=False)
        factor = lengths[:, None] * directions / np.sqrt(len(deviations))
        return Gaussians(
            self.estimator.priors_, self.estimator.means_, [factor] * len(self.classes)
        )


@register
@dataclass(frozen=True)
class Lda(Learner):
    """Linear discriminant analysis: a Gaussian for each class, all of one shape."""

    title = "LDA"
    tip = definition("lda")
    order = 60
    imports = ("sklearn.discriminant_analysis",)
    default_layers = ("gaussians",)

    normalize: Normalize = normalization(rare=True)  # rescaling a feature changes nothing

    def fit(self, rows: TrainingRows) -> LdaModel:
        return LdaModel(rows, self)

    @property
    def is_linear(self) -> bool:
        return True
