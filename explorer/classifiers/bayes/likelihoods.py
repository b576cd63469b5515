"""Naive Bayes by hand: a class's share of the rows, times one likelihood per feature."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.wording import figure, percent
from explorer.scene.explanation import Explanation
from explorer.scene.formulas import MOST_TERMS, flat

from .learner import BayesModel


@dataclass(frozen=True, eq=False)
class Likelihoods:
    """Kept as logarithms, since a product over many features underflows."""

    explanation: Explanation
    model: BayesModel
    features: Ints  # those that have a factor: all of a point's, or the terms of a document
    values: Floats  # the probe's, normalized, per entry of `features`
    factors: Floats  # (classes, features)

    def figures(self, code: int) -> tuple[str, str, str]:
        """The prior, the likelihood and their product."""
        prior, likelihood = self.model.priors[code], self.factors[code].sum()
        return figure(prior, 3), _from_log(likelihood), _from_log(likelihood + math.log(prior))

    def formula(self, code: int) -> tuple[str, ...]:
        model, fit = self.model, self.explanation.fit
        prior, likelihood, product = self.figures(code)
        shown = range(min(len(self.features), MOST_TERMS))
        factors = [_from_log(self.factors[code, place]) for place in shown]
        if len(self.features) > MOST_TERMS:
            factors.append(f"… {len(self.features) - MOST_TERMS:,} more")
        total = np.logaddexp.reduce(self.factors.sum(axis=1) + np.log(model.priors))
        return (
            f"Prior of {fit.classes[code].name} = {np.sum(model.codes == code):,} / "
            f"{len(model.codes):,} rows = {prior}",
            *(self._factor(code, place) for place in shown),
            f"Likelihood = {' × '.join(factors)} = {likelihood}",
            f"Probability = {product} / {_from_log(total)} (the sum of all the products) = "
            f"{percent(self.explanation.tally[code])}",
        )

    def _factor(self, code: int, place: int) -> str:
        model, feature, value = self.model, self.features[place], self.values[place]
        name = self.explanation.fit.problem.names[feature]
        factor = _from_log(self.factors[code, place])
        if not model.gaussian:
            chance = _from_log(model.estimator.feature_log_prob_[code, feature])
            power = "" if value == 1 else f"{chance} to the power {figure(value, 3)} = "
            return f"P({name}) = {power}{factor}"
        scaled = "" if model.space.normalize == "none" else ", normalized"
        return (
            f"{name}{scaled}: the bell {figure(model.means[code, feature], 3)} ± "
            f"{figure(model.deviations[code, feature], 3)} is {factor} high at {figure(value)}"
        )


def likelihoods(explanation: Explanation) -> Likelihoods:
    model = explanation.fit.model
    assert isinstance(model, BayesModel)
    values = flat(model.space.transform(explanation.vector))
    if not model.gaussian:
        terms = np.flatnonzero(values)
        factors = model.estimator.feature_log_prob_[:, terms] * values[terms]
        return Likelihoods(explanation, model, terms, values[terms], factors)
    with np.errstate(over="ignore"):
        squares = np.minimum(((values - model.means) / model.deviations) ** 2, 1e290)
    factors = -squares / 2 - np.log(model.deviations * math.sqrt(2 * math.pi))
    return Likelihoods(explanation, model, np.arange(len(values)), values, factors)


def _from_log(logarithm: float) -> str:
    """Three digits, also beyond the range of a float."""
    if abs(logarithm) < 700:
        return figure(math.exp(logarithm), 3)
    if logarithm < -1e6:
        return "≈ 0"
    power, fraction = divmod(logarithm / math.log(10), 1)
    return f"{figure(10**fraction, 3)}e{power:+.0f}"
