"""LDA and QDA with one divisor in every release of scikit-learn. Importing this loads that."""

from typing import Self

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from explorer.core.arrays import Floats, Ints


class MaximumLikelihoodLda(LinearDiscriminantAnalysis):  # type: ignore[misc]
    """Divides the covariance by n, and ignores the features that vary within no class."""

    def fit(self, X: Floats, y: Ints) -> Self:
        _, firsts, codes = np.unique(y, return_index=True, return_inverse=True)
        # At 0 a constant has an exact mean. One that is off by rounding would pass for a spread.
        varies = (X[firsts[codes]] != X).any(axis=0)
        super().fit(X * varies, y)
        # Some releases divide by n − classes; then the whitened rows have a variance below 1.
        whitened = (X * varies - self.means_[codes]) @ self.scalings_
        variance = np.mean(whitened**2) if whitened.size else 1.0
        logs = np.log(self.priors_)
        prior_part = logs if len(logs) > 2 else np.diff(logs)
        self.coef_: Floats = self.coef_ * varies / variance
        self.intercept_: Floats = (self.intercept_ - prior_part) / variance + prior_part
        self.means_: Floats = np.where(varies, self.means_, X[firsts])
        return self


class MaximumLikelihoodQda(QuadraticDiscriminantAnalysis):  # type: ignore[misc]
    """Divides each class's covariance by its n, and ignores the features that never vary."""

    def fit(self, X: Floats, y: Ints) -> Self:
        varies = np.ptp(X, axis=0) > 0
        # Its answer does not depend on the units, but its rounding does.
        spreads = X[:, varies].std(axis=0)
        super().fit(X[:, varies] / spreads, y)
        self.n_features_in_ = X.shape[1]
        self.means_ = np.array([X[y == label].mean(axis=0) for label in self.classes_])
        for code, label in enumerate(self.classes_):
            rotation = np.zeros((X.shape[1], varies.sum()))
            rotation[varies] = self.rotations_[code] / spreads[:, None]
            self.rotations_[code] = rotation
            self.scalings_[code] = ((X[y == label] - self.means_[code]) @ rotation).var(axis=0)
        return self
