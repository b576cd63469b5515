"""Why a model that was learnt in steps gives the probe its class: w · x + b for each line."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import Progress
from explorer.core.rounding import Rounded, Rounder, apart, with_enough_digits
from explorer.core.wording import listed
from explorer.explain.explanation import Explanation, class_in_sentence
from explorer.explain.formulas import MOST_TERMS, flat, linear_working
from explorer.explain.probability_working import NORMALIZED
from explorer.learn.stepwise import StepwiseModel


def without_dust(values: Floats, size: float) -> Floats:
    """With 0 in place of what binary fractions leave of it, among numbers of that size."""
    return np.where(abs(values) <= 1e-13 * size, 0.0, values)


def vector_text(values: Floats, shown: Ints, rounded: Rounder = Rounded) -> str:
    """'(3, −1.5)', with dots for the entries that are not `shown`."""
    parts = [*(str(rounded(values[at])) for at in shown), *["…"] * (len(shown) < len(values))]
    return f"({', '.join(parts)})"


def score_lines(title: str, w: Floats, b: float, x: Floats, names: tuple[str, ...]) -> list[str]:
    """w · x + b with the features' names, then with the numbers, and then its value."""
    value = float(w @ x + b)
    if not without_dust(np.array(value), float(abs(w) @ abs(x) + abs(b))):
        return [*linear_working(title, w, b, x, names, partial(Rounded, digits=10))[0][:2], "= 0"]

    def work(rounded: Rounder) -> tuple[list[str], list[float]]:
        lines, total = linear_working(title, w, b, x, names, rounded)
        return lines, [total]

    return with_enough_digits(work, [value])


@dataclass(frozen=True, eq=False)
class StepwiseExplanation(Explanation):
    tally_key, tally_title, tally_is_shares = "scores", "", False

    @property
    def shows_tally(self) -> bool:
        """Scores may be negative, which bars cannot show."""
        return False

    def worked_out(self, progress: Progress) -> Self:
        fit, model = self.fit, self.fit.model
        assert isinstance(model, StepwiseModel)
        winners, tied = model.classify(self.vector)
        why = replace(
            self, winner=int(winners[0]), tied=bool(tied[0]), tally=model.scores(self.vector)[0] + 0
        )
        x, lines = flat(model.space.transform(self.vector)), model.linear_scores()
        working = [NORMALIZED] * (model.space.normalize != "none" and bool(lines))
        for line in sorted(lines, key=lambda line: -why.tally[line.later])[:MOST_TERMS]:
            title = "f(x)" if len(lines) == 1 else f"f({fit.class_names[line.later]})"
            working += score_lines(title, line.w, line.b, x, fit.problem.names)
        return replace(why, verdict=why._verdict(), working=tuple(working))

    def _verdict(self) -> str:
        assert self.winner is not None
        names, scores = self.fit.class_names, self.tally
        name, own = class_in_sentence(self.fit, self.winner), scores[self.winner]
        if len(names) == 1:
            return f"{name} is the only class."
        if self.tied:
            level = [names[code] for code in np.flatnonzero(scores == own)]
            return (
                f"A tie between {listed(level)}, with a score of {Rounded(own)} each. A tie goes "
                f"to the class that comes first in order: {names[self.winner]}."
            )
        if len(names) == 2:
            side = "above" if self.winner else "below"
            return f"{name} wins: f(x) is {Rounded(scores[1])}, which is {side} 0."
        second = np.argsort(-scores, kind="stable")[1]
        best, rival = apart(own, scores[second])
        return f"{name} wins: its score is {best}, against {rival} for {names[second]}."
