"""Quadratic discriminant analysis, from scikit-learn."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.errors import InputError, SingularError
from explorer.core.glossary import definition
from explorer.core.settings import Normalize
from explorer.core.wording import counted
from explorer.learn.gaussians import WIDEST_RATIO, GaussianModel, Gaussians, is_flat, require_points
from explorer.learn.learner import Learner
from explorer.learn.parameters import normalization
from explorer.learn.registry import register
from explorer.learn.vectors.encoding import TrainingRows


class QdaModel(GaussianModel):
    """Each class has a covariance of its own."""

    def __init__(self, rows: TrainingRows, settings: Learner) -> None:
        from explorer.learn.solvers.discriminants import MaximumLikelihoodQda

        require_points(rows, "QDA")
        # Its own test of the rank depends on the units, and refuses any variance below 1e-4.
        super().__init__(rows, settings, MaximumLikelihoodQda(tol=0))

    def _fit(self, points: Matrix, rows: TrainingRows) -> None:
        varying = np.flatnonzero(np.ptp(points, axis=0))
        if not len(varying):
            raise InputError("QDA needs a feature that varies, to measure the spread. Add points.")
        for label in self.classes:
            _require_spread(points[rows.labels == label][:, varying], varying, rows, label)
        super()._fit(points, rows)

    @cached_property
    def gaussians(self) -> Gaussians:
        points, means = self.space.transform(self.vectors), self.estimator.means_
        varies, factors = np.ptp(points, axis=0) > 0, []
        for code, mean in enumerate(means):
            deviations = points[self.codes == code] - mean
            factor = np.linalg.qr(deviations[:, varies], mode="r") / np.sqrt(len(deviations))
            spreads = np.linalg.norm(factor, axis=0)
            if spreads.max() < WIDEST_RATIO * spreads.min():  # so the bell's axes can be found
                _, lengths, directions = np.linalg.svd(factor)
                factor = lengths[:, None] * directions
            factors.append(factor @ np.eye(len(mean))[varies])
        return Gaussians(self.estimator.priors_, means, factors)


def _require_spread(own: Floats, columns: Ints, rows: TrainingRows, label: int) -> None:
    """Refuse a class whose covariance has no inverse. `own` are its rows, in those `columns`."""
    name, (count, features), spans = rows.class_name(label), own.shape, np.ptp(own, axis=0)
    if count <= features:
        raise InputError(
            f"Class {name} has {counted(count, 'row')}, and with {counted(features, 'feature')} "
            f"QDA needs {features + 1:,} of each class. Add rows, or use LDA."
        )
    if not spans.all():
        feature = rows.feature_name(int(columns[spans.argmin()]))
        cause = f"Feature {feature} does not vary in class {name}"
    elif is_flat(own - own.mean(axis=0)):
        cause = f"The rows of class {name} lie on one line"
        if features > 2:
            cause = f"In class {name} one feature can be calculated from the others"
    else:
        return
    raise SingularError(f"{cause}, so its covariance is singular. Use LDA or naive Bayes.")


@register
@dataclass(frozen=True)
class Qda(Learner):
    """Quadratic discriminant analysis: a Gaussian for each class, each of its own shape."""

    title = "QDA"
    tip = definition("qda")
    order = 70
    imports = ("sklearn.discriminant_analysis",)
    default_layers = ("gaussians",)

    normalize: Normalize = normalization(rare=True)  # rescaling a feature changes nothing

    def fit(self, rows: TrainingRows) -> QdaModel:
        return QdaModel(rows, self)
