"""Linear regression in a script."""

from typing import Any

from explorer.core.arrays import Floats
from explorer.core.wording import exact
from explorer.script.classifier import SCRIPTS, ClassifierScript

from .learner import Linear


class LinearScript(ClassifierScript):
    """scikit-learn's estimators where they reach the optimum in every fold, and otherwise ours."""

    def steps(self) -> list[str]:
        settings, source = self.fit.settings, self.source
        assert isinstance(settings, Linear)
        if not self.matches(self._plain, 1e-7):
            from explorer.learn.solvers.exact_polynomial import ExactPolynomial

            return [source.estimator(ExactPolynomial(settings.degree, settings.ridge))]
        if settings.ridge:
            last = f"{source.use('sklearn.linear_model.Ridge')}(alpha={exact(settings.ridge)})"
        else:
            last = f"{source.use('sklearn.linear_model.LinearRegression')}()"
        if settings.degree == 1:
            return [last]
        powers = source.use("sklearn.preprocessing.PolynomialFeatures")
        return [f"{powers}({settings.degree}, include_bias=False)", last]

    def _plain(self, points: Floats, values: Floats) -> Any:
        from sklearn.linear_model import LinearRegression, Ridge
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import PolynomialFeatures

        settings = self.fit.settings
        assert isinstance(settings, Linear)
        last = Ridge(settings.ridge) if settings.ridge else LinearRegression()
        return make_pipeline(PolynomialFeatures(settings.degree, include_bias=False), last).fit(
            points, values
        )


SCRIPTS.register(Linear, LinearScript)
