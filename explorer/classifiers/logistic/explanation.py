"""Logistic regression's equation, with the probe's numbers filled in."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from explorer.core.progress import Progress
from explorer.core.rounding import Rounder, with_enough_digits
from explorer.core.wording import percent
from explorer.scene.explanation import EXPLANATIONS, Explanation
from explorer.scene.formulas import flat, linear_working

from .learner import Logistic, LogisticModel

_MOST_SCORES = 4  # of more classes, the likeliest are spelt out


@dataclass(frozen=True, eq=False)
class LogisticExplanation(Explanation):
    def worked_out(self, progress: Progress) -> Self:
        why = super().worked_out(progress)
        if why.winner is None or len(self.fit.classes) < 2:
            return why
        code = 1 if len(self.fit.classes) == 2 else why.winner
        lines = with_enough_digits(partial(why._working, code), [why.tally[code]], percent)
        return replace(why, working=tuple(lines))

    def _working(self, code: int, rounded: Rounder) -> tuple[list[str], list[float]]:
        """The lines that lead to one class's probability, and that probability."""
        model, names, features = self.fit.model, self.fit.class_names, self.fit.problem.names
        assert isinstance(model, LogisticModel)
        w, b, x = (
            model.estimator.coef_,
            model.estimator.intercept_,
            flat(model.space.transform(self.vector)),
        )
        lines = ["With the features normalized:"]
        if model.space.normalize == "none":  # undo any recentring
            lines, b, x = [], b - w @ model.space.offset, flat(self.vector)
        chance = percent(self.tally[code])
        if len(names) == 2:
            working, z = linear_working("z", w[0], b[0], x, features, rounded)
            last = f"P({names[1]}) = 1 / (1 + exp(−z)) = 1 / (1 + exp({rounded(-z)})) = {chance}"
            return [*lines, *working, last], [math.exp(-np.logaddexp(0, -z))]
        scores = [
            linear_working(f"z({name})", w[at], b[at], x, features, rounded)
            for at, name in enumerate(names)
        ]
        shown = np.sort(np.argsort(-self.tally, kind="stable")[:_MOST_SCORES])
        lines += [line for at in shown for line in scores[at][0]]
        zs = [z for _, z in scores]
        terms = [f"exp({zs[at]})" for at in shown]
        if len(others := np.delete(zs, shown)):
            terms.append(f"exp({rounded(np.logaddexp.reduce(others))}) [{len(others):,} more]")
        last = f"P({names[code]}) = exp({zs[code]}) / ({' + '.join(terms)}) = {chance}"
        return [*lines, last], [math.exp(zs[code] - np.logaddexp.reduce(zs))]


EXPLANATIONS.register(Logistic, LogisticExplanation)
