"""A Gaussian for each class, as discriminant analysis fits them."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.errors import InputError
from explorer.learn.estimator import EstimatorModel
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import is_dense

MOST_FEATURES = 2000  # a covariance has their square in entries, and costs their cube
WIDEST_RATIO = 1e9  # of two features' spreads; beyond it rounding spoils the smaller variance
# A cloud of standardized points that is thinner than this, against its length, is flat.
_FLAT = 1e-7


@dataclass(frozen=True, eq=False)
class Gaussians:
    """In model space. A class's covariance is `factor.T @ factor`."""

    priors: Floats
    means: Floats  # (classes, features)
    factors: list[Floats]  # per class, (any, features)


def require_points(rows: TrainingRows, title: str) -> None:
    if not is_dense(rows.vectors):
        raise InputError(
            f"{title} cannot learn from documents, which have too many terms for a covariance "
            "matrix. Use naive Bayes or nearest centroid."
        )
    if (count := rows.vectors.shape[1]) > MOST_FEATURES:
        raise InputError(f"{title} takes up to {MOST_FEATURES:,} features, not {count:,}.")


def unvarying(points: Floats, codes: Ints) -> Ints:
    """The features that have a single value within each class."""
    firsts = np.unique(codes, return_index=True)[1]
    return np.flatnonzero((points == points[firsts[codes]]).all(axis=0))


def is_flat(deviations: Floats) -> bool:
    """Whether these rows, each less its mean, have a singular covariance in any units."""
    sizes = abs(deviations).max(axis=0)
    if len(deviations) <= len(sizes) or not sizes.all():
        return True
    lengths = np.linalg.svd(deviations / sizes, compute_uv=False)
    return bool(lengths[-1] <= _FLAT * lengths[0])


class GaussianModel(EstimatorModel):
    """Picks the class under whose Gaussian, times its prior, a query is most likely."""

    recentring = "each"

    @property
    @abstractmethod
    def gaussians(self) -> Gaussians:
        """For two classes or more."""

    def _predict(self, points: Matrix) -> Ints:
        with np.errstate(over="ignore", invalid="ignore"):
            return super()._predict(points)

    def _predict_proba(self, points: Matrix) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            shares = super()._predict_proba(points)
        if len(
            lost := np.flatnonzero(np.isnan(shares).any(axis=1))
        ):  # so far out that it overflows
            shares[lost] = np.eye(len(self.classes))[self._predict(points[lost])]
        return shares
