"""Naive Bayes by hand: a class's share of the rows, times one likelihood per feature."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.rounding import Rounded
from explorer.core.wording import figure, percent
from explorer.explain.explanation import Explanation
from explorer.explain.formulas import MOST_TERMS, flat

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
        return self._worked(code)[1]

    def formula(self, code: int) -> tuple[str, ...]:
        return self._worked(code)[0]

    def _worked(self, code: int) -> tuple[tuple[str, ...], tuple[str, str, str]]:
        """With the fewest digits from which the probability follows."""
        chance = percent(self.explanation.tally[code])
        for digits in range(3, 16):
            lines, figures, own = self._lines(code, digits)
            if percent(own[0]) == chance and abs(own[1] - self.factors[code].sum()) < 2e-3:
                break
        return (*lines[:-1], f"{lines[-1]} = {chance}"), figures

    def _lines(
        self, code: int, digits: int
    ) -> tuple[list[str], tuple[str, str, str], tuple[float, float]]:
        """Each number is worked out from those printed before it.

        The last entry has the probability and the log likelihood that they lead to.
        """
        model, fit = self.model, self.explanation.fit
        prior = Rounded(model.priors[code], digits)
        shown = [
            self._factor(code, place, digits) for place in range(len(self.features))[:MOST_TERMS]
        ]
        factors = [text for _, text, _ in shown]
        logarithm = sum(each for _, _, each in shown)
        if others := len(self.features) - len(shown):
            rest, rest_log = _from_log(self.factors[code, MOST_TERMS:].sum(), digits)
            factors.append(f"{rest} [{others:,} more]")
            logarithm += rest_log
        likelihood, own = _from_log(logarithm, digits)
        product, logarithm = _from_log(own + math.log(prior), digits)
        total, total_log = _from_log(
            np.logaddexp.reduce(self.factors.sum(axis=1) + np.log(model.priors)), digits
        )
        share = f"{np.sum(model.codes == code):,} / {len(model.codes):,} rows"
        share = f"1 / {len(model.classes)} classes" if model.balanced else share
        lines = [
            f"Prior of {fit.classes[code].name} = {share} = {prior}",
            *(line for line, _, _ in shown),
            f"Likelihood = {' × '.join(factors)} = {likelihood}",
            f"Product = {prior} × {likelihood} = {product}",
            f"Probability = {product} / {total} (the sum of all the products)",
        ]
        return (
            lines,
            (str(prior), likelihood, product),
            (math.exp(min(logarithm - total_log, 1)), own),
        )

    def _factor(self, code: int, place: int, digits: int) -> tuple[str, str, float]:
        """One feature's line, and its factor as text and as a logarithm."""
        model, feature = self.model, self.features[place]
        name = self.explanation.fit.problem.names[feature]
        if not model.gaussian:
            chance, logarithm = _from_log(model.estimator.feature_log_prob_[code, feature], digits)
            count = Rounded(self.values[place], digits)
            factor, logarithm = _from_log(count * logarithm, digits)
            power = "" if count == 1.0 else f"{chance} to the power {count} = "
            return f"P({name}) = {power}{factor}", factor, logarithm
        deviation = Rounded(model.deviations[code, feature], digits)
        more = int(math.log10(max(1, abs(model.means[code, feature]) / deviation)))
        mean, value = (
            Rounded(v, digits + more) for v in (model.means[code, feature], self.values[place])
        )
        square = min(abs(value - mean) / deviation, 1e145) ** 2
        factor, logarithm = _from_log(
            -square / 2 - math.log(deviation * math.sqrt(2 * math.pi)), digits
        )
        scaled = "" if model.space.normalize == "none" else ", normalized"
        return (
            f"{name}{scaled}: the Gaussian {mean} ± {deviation} has a density of {factor} at "
            f"{value}",
            factor,
            logarithm,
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


def _from_log(logarithm: float, digits: int) -> tuple[str, float]:
    """A number as text, also beyond the range of a float; and the logarithm of what is printed."""
    if abs(logarithm) < 700:
        text = figure(math.exp(logarithm), digits)
        return text, math.log(float(text))
    if logarithm < -1e6:
        return "≈ 0", logarithm
    power, fraction = divmod(logarithm / math.log(10), 1)
    leading = Rounded(10**fraction, digits)
    return f"{leading}e{power:+.0f}", math.log(leading) + power * math.log(10)
