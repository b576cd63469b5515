"""A neighbour's distance and vote as formulas with the numbers filled in, a line a string."""

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.wording import figure
from explorer.scene.fit import Fit
from explorer.scene.formulas import (
    flat,
    joined_terms,
    largest_terms,
    length_formula,
    number,
    operand,
)

from .predictor import KnnPredictor
from .settings import Votes
from .votes import Vote

_RULES = {
    "euclidean": ("√({})", " + ", "({} − {})²", "sum of {}(probe − row)²"),
    "manhattan": ("{}", " + ", "|{} − {}|", "sum of {}|probe − row|"),
    "chebyshev": ("max({})", ", ", "|{} − {}|", "each {}|probe − row|"),
}


def _subtraction(first: float, second: float) -> tuple[str, str]:
    """With enough digits that subtracting them by hand comes within 1% of the true difference."""
    for digits in range(4, 10):
        by_hand = float(figure(first, digits)) - float(figure(second, digits))
        if abs(by_hand - (first - second)) <= abs(first - second) / 100:
            break
    return number(first, digits), operand(second, digits)


def _point(values: Floats, shown: Ints) -> str:
    return "(" + ", ".join(number(value) for value in values[shown]) + ")"


def distance_formula(fit: Fit, vector: Matrix, vote: Vote, place: int) -> tuple[str, ...]:
    """How far the neighbour at `place` in the vote is from the probe; 0 is the nearest."""
    assert isinstance(fit.model, KnnPredictor)
    settings, space = fit.model.settings, fit.model.space
    problem, row = fit.problem, int(vote.rows[place])
    raw = vector, problem.vectors[row : row + 1]
    probe, other = (flat(space.normalized(each)) for each in raw)
    distance = float(vote.distances[place])
    if settings.metric == "cosine":
        shown, lines = _cosine_lines(probe, other, space.weights, distance)
    else:
        shown, lines = _difference_lines(probe, other, space.weights, settings.metric, distance)
    if not len(shown):
        return tuple(lines)
    names = ", ".join(problem.names[index] for index in shown)
    abridged = " (those that count most)" if len(shown) < len(probe) else ""
    opening = [f"{'Terms' if problem.vocabulary else 'Features'}{abridged}: {names}"]
    titles = "probe", f"row {problem.data.row_numbers[row]}"
    for title, before, after in zip(titles, raw, (probe, other), strict=True):
        normalized = "" if space.normalize == "none" else f", normalized {_point(after, shown)}"
        opening.append(f"{title} = {_point(flat(before), shown)}{normalized}")
    return (*opening, *lines)


def _difference_lines(
    probe: Floats, other: Floats, weights: Floats, metric: str, distance: float
) -> tuple[Ints, list[str]]:
    outer, joint, inner, in_words = _RULES[metric]
    squared, weighted = metric == "euclidean", bool(np.any(weights != 1))
    gaps = np.abs(probe - other)
    sizes = weights * gaps**2 if squared else np.sqrt(weights) * gaps
    shown = largest_terms(sizes)
    factor = ("{} × " if squared else "√{} × ") if weighted else ""
    terms = [
        factor.format(number(weights[i])) + inner.format(*_subtraction(probe[i], other[i]))
        for i in shown
    ]
    return shown, [
        f"distance = {outer.format(in_words.format(factor.format('weight')))}",
        f"= {outer.format(joined_terms(terms, sizes, joint))}",
        f"= {outer.format(joined_terms([number(size) for size in sizes[shown]], sizes, joint))}",
        f"= {number(distance)}",
    ]


def _cosine_lines(
    probe: Floats, other: Floats, weights: Floats, distance: float
) -> tuple[Ints, list[str]]:
    factor = "{} × " if np.any(weights != 1) else ""
    products = weights * probe * other
    shown = largest_terms(products)
    terms = [
        f"{factor.format(number(weights[i]))}{operand(probe[i])} × {operand(other[i])}"
        for i in shown
    ]
    dot = number(products.sum())
    lines = [
        f"dot product = {joined_terms(terms, products)} = {dot}" if terms else "dot product = 0"
    ]
    sizes = []
    for title, values in (("probe", probe), ("row", other)):
        formula, size = length_formula(values, weights)
        lines.append(f"length of the {title} = {formula} = {number(size)}")
        sizes.append(size)
    similarity = 1 - distance
    if all(sizes):
        quotient = f"{dot} / ({number(sizes[0])} × {number(sizes[1])})"
        lines.append(f"similarity = {quotient} = {number(similarity)}")
    else:
        lines.append("similarity = 0, since a zero vector has no direction")
    return shown, [*lines, f"distance = 1 − {operand(similarity)} = {number(distance)}"]


def vote_formula(votes: Votes, vote: Vote, place: int) -> tuple[str, ...]:
    """The weight of the vote that the neighbour at `place` casts."""
    distance, weight = number(vote.distances[place]), number(vote.weights[place])
    if votes == "uniform":
        return (f"vote = {weight}, the same for every neighbour",)
    if votes == "gaussian":
        if vote.distances[-1] == 0:
            return (f"vote = {weight}: the k-th distance is 0, so all neighbours count alike",)
        return (
            "vote = exp(−(distance / k-th distance)² / 2)",
            f"= exp(−({distance} / {number(vote.distances[-1])})² / 2) = {weight}",
        )
    if vote.distances[0] == 0:
        return (f"vote = {weight}: rows at distance 0 take the whole vote",)
    power = "²" if votes == "distance-squared" else ""
    return (f"vote = 1 / distance{power} = 1 / {distance}{power} = {weight}",)
