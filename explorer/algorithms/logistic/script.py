"""Logistic regression in a script."""

from typing import Any

import numpy as np

from explorer.core.arrays import Matrix
from explorer.learn.estimator import fitted
from explorer.learn.model import Model, as_classifier
from explorer.learn.vectors.space import is_dense
from explorer.script.classifier import SCRIPTS, ClassifierScript

from .learner import Logistic, LogisticModel

_MOST_NEWTON_WEIGHTS = 500  # the cost of "newton-cholesky" grows with their cube


class LogisticScript(ClassifierScript):
    """`LogisticRegression` where that reaches the optimum too, and otherwise our own solver."""

    def steps(self) -> list[str]:
        if len(self.fit.classes) > 1 and all(self._agrees(*each) for each in self.every_fit()):
            return [self.source.estimator(self._plain())]
        return super().steps()

    def _plain(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        model = self.fit.classifier
        assert isinstance(model, LogisticModel)
        if is_dense(model.vectors) and model.estimator.coef_.size <= _MOST_NEWTON_WEIGHTS:
            plain = LogisticRegression(solver="newton-cholesky", tol=1e-10, max_iter=1000)
        else:
            plain = LogisticRegression(tol=1e-8, max_iter=3000)
        # From 1.10 on, scikit-learn takes alpha = 1 / C, and warns of C.
        C = model.estimator.C
        strength = {"alpha": 1 / C} if hasattr(plain, "alpha") else {"C": C}
        return plain.set_params(class_weight=model.estimator.class_weight, **strength)

    def _agrees(self, fitted_model: Model, queries: Matrix) -> bool:
        """Whether every query gets the same class, by more than the two solvers differ."""
        model = as_classifier(fitted_model)
        if len(model.classes) < 2:
            return True
        plain = fitted(self._plain(), model.space.transform(model.vectors), model.codes)
        ours = model.probabilities(queries)
        assert ours is not None
        errors = abs(plain.predict_proba(model.space.transform(queries)) - ours).max(axis=1)
        leads = np.diff(np.sort(ours)[:, -2:])[:, 0]
        if model.threshold is not None:
            leads = abs(ours[:, 1] - model.threshold)
        return bool(errors.max() < 1e-4 and (leads > 2 * errors + 1e-12).all())


SCRIPTS.register(Logistic, LogisticScript)
