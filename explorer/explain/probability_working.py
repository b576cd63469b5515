"""From a score for each class to a probability, with the numbers filled in."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.rounding import Rounded, Rounder, with_enough_digits
from explorer.core.wording import percent
from explorer.explain.explanation import Explanation
from explorer.explain.formulas import flat, linear_working
from explorer.learn.estimator import EstimatorModel

NORMALIZED = "With the features normalized:"
_MOST_SCORES = 4  # of more classes, the likeliest are spelt out
_LARGEST_EXPONENT = 200  # a calculator overflows a little beyond it


def likeliest(why: Explanation, scores: Sequence[float]) -> Ints:
    """The classes whose scores are spelt out, in order."""
    return np.sort(np.lexsort((-np.array(scores), -why.tally))[:_MOST_SCORES])


def softmax_line(
    why: Explanation, code: int, scores: Sequence[Rounded], rounded: Rounder
) -> tuple[list[str], float]:
    """The lines that give one class's probability from all the scores, and that probability."""
    shown, lines = likeliest(why, scores), []
    if abs(top := max(scores)) > _LARGEST_EXPONENT:
        lines = [f"Subtracting {top} from every score does not change the probabilities:"]
        scores = [rounded(score - top) for score in scores]
    powers = [scores[at] for at in shown]
    terms = [f"exp({power})" for power in powers]
    if len(others := np.delete(scores, shown)):
        powers.append(rounded(np.logaddexp.reduce(others)))
        terms.append(f"exp({powers[-1]}) [{len(others):,} more]")
    name, chance = why.fit.class_names[code], percent(why.tally[code])
    lines.append(f"P({name}) = exp({scores[code]}) / ({' + '.join(terms)}) = {chance}")
    return lines, math.exp(scores[code] - np.logaddexp.reduce(powers))


def linear_lines(why: Explanation) -> tuple[str, ...]:
    """For an estimator with a score w · x + b for each class, or one for the later of two."""
    model = why.fit.model
    assert isinstance(model, EstimatorModel) and why.winner is not None
    w, b = model.estimator.coef_, model.estimator.intercept_
    opening, x = [NORMALIZED], flat(model.space.transform(why.vector))
    if model.space.normalize == "none":  # undo any recentring
        opening, b, x = [], b - w @ model.space.offset, flat(why.vector)
    code = why.winner
    if len(model.classes) == 2:  # the later class, as in textbooks, unless that would overflow
        code = int(why.tally[1] > math.exp(-_LARGEST_EXPONENT))
    work = partial(_linear_lines, why, code, w, b, x)
    return (*opening, *with_enough_digits(work, [why.tally[code]], percent))


def _linear_lines(
    why: Explanation, code: int, w: Floats, b: Floats, x: Floats, rounded: Rounder
) -> tuple[list[str], list[float]]:
    names, features = why.fit.class_names, why.fit.problem.names
    if len(names) == 2:
        working, z = linear_working("z", w[0], b[0], x, features, rounded)
        power, exponent = ("−z", rounded(-z)) if code else ("z", z)
        filled = f"1 / (1 + exp({exponent})) = {percent(why.tally[code])}"
        last = f"P({names[code]}) = 1 / (1 + exp({power})) = {filled}"
        return [*working, last], [math.exp(-np.logaddexp(0, exponent))]
    worked = [
        linear_working(f"z({name})", w[at], b[at], x, features, rounded)
        for at, name in enumerate(names)
    ]
    scores = [z for _, z in worked]
    ending, own = softmax_line(why, code, scores, rounded)
    return [*(line for at in likeliest(why, scores) for line in worked[at][0]), *ending], [own]
