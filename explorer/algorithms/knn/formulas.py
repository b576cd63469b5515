"""A neighbour's distance and vote as formulas with the numbers filled in, a line a string."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from explorer.core.arrays import Floats, Matrix
from explorer.core.rounding import Rounded, Rounder, datum, with_enough_digits
from explorer.core.wording import exact
from explorer.explain.formulas import flat, joined_terms, largest_terms, left_out, length_formula
from explorer.scene.stages.fit import Fit

from .neighbours import COSINE_ZERO, p_norm
from .predictor import NeighbourModel
from .settings import Votes
from .votes import Vote

_RULES = {
    "euclidean": ("√({})", " + ", "({} − {})²", "sum of {}(probe − row)²"),
    "manhattan": ("{}", " + ", "|{} − {}|", "sum of {}|probe − row|"),
    "chebyshev": ("max({})", ", ", "|{} − {}|", "each {}|probe − row|"),
}


_Working: TypeAlias = tuple[list[str], list[float]]  # the lines, and the answers that they lead to


def distance_formula(fit: Fit, vector: Matrix, vote: Vote, place: int) -> tuple[str, ...]:
    """How far the neighbour at `place` in the vote is from the probe; 0 is the nearest."""
    assert isinstance(fit.model, NeighbourModel)
    metric, space = fit.model.settings.distance, fit.model.space
    problem, row = fit.problem, int(vote.rows[place])
    raw = vector, problem.vectors[row : row + 1]
    probe, other = (flat(space.normalized(each)) for each in raw)
    distance, weights = float(vote.distances[place]), space.weights
    if metric == "cosine":
        sizes = weights * probe * other
    else:
        sizes = (np.sqrt(weights) * abs(probe - other)) ** (2 if metric == "euclidean" else 1)
    shown = largest_terms(sizes)

    def work(rounded: Rounder) -> _Working:
        if isinstance(metric, float):
            lines, own = _minkowski_lines(probe, other, weights, sizes, metric, distance, rounded)
        elif metric == "cosine":
            lines, own = _cosine_lines(probe, other, weights, sizes, distance, rounded)
        else:
            lines, own = _difference_lines(probe, other, weights, sizes, metric, distance, rounded)
        if not len(shown):
            return lines, own
        names = ", ".join(problem.names[index] for index in shown)
        abridged = " (those that count most)" if len(shown) < len(probe) else ""
        opening = [f"{problem.kind.feature_noun.capitalize()}s{abridged}: {names}"]
        titles = "probe", f"row {problem.data.row_numbers[row]}"
        for title, before, after in zip(titles, raw, (probe, other), strict=True):
            point = f"({', '.join(str(rounded(value)) for value in after[shown])})"
            if space.normalize != "none":
                point = f"({', '.join(map(datum, flat(before)[shown]))}), normalized {point}"
            opening.append(f"{title} = {point}")
        return [*opening, *lines], own

    # Values that differ must read so, even where that adds nothing to the distance's digits.
    differ = [i for i in shown if not math.isclose(probe[i], other[i], rel_tol=1e-12)]

    def checked(rounded: Rounder) -> _Working:
        lines, own = work(rounded)
        return lines, [*own, sum(rounded(probe[i]) == rounded(other[i]) for i in differ)]

    return tuple(with_enough_digits(checked, [distance, 0]))


def _difference_lines(
    probe: Floats,
    other: Floats,
    weights: Floats,
    sizes: Floats,
    metric: str,
    distance: float,
    rounded: Rounder,
) -> _Working:
    outer, joint, inner, in_words = _RULES[metric]
    squared, shown = metric == "euclidean", largest_terms(sizes)
    factor = ("{} × " if squared else "√{} × ") if np.any(weights != 1) else ""
    terms, values = [], []
    for i in shown:
        weight, first, second = rounded(weights[i]), rounded(probe[i]), rounded(other[i])
        terms.append(factor.format(weight) + inner.format(first, second.operand))
        gap = abs(first - second)
        values.append(rounded(weight * gap * gap if squared else math.sqrt(weight) * gap))
    others = left_out(sizes, shown)
    rest = rounded(others.max(initial=0) if metric == "chebyshev" else others.sum())
    total = float(max([*values, rest]) if metric == "chebyshev" else np.sum([*values, rest]))
    return [
        f"distance = {outer.format(in_words.format(factor.format('weight')))}",
        f"= {outer.format(joined_terms(terms, len(others), rest, joint))}",
        f"= {outer.format(joined_terms(list(map(str, values)), len(others), rest, joint))}",
        f"= {Rounded(distance)}",
    ], [math.sqrt(total) if squared else total]


def _minkowski_lines(
    probe: Floats,
    other: Floats,
    weights: Floats,
    gaps: Floats,
    p: float,
    distance: float,
    rounded: Rounder,
) -> _Working:
    """The powers themselves are not written out, since with a large p they overflow."""
    shown, power, weighted = largest_terms(gaps), exact(p), bool(np.any(weights != 1))
    term = "(√{} × |{} − {}|)" if weighted else "|{1} − {2}|"
    terms, values = [], []
    for i in shown:
        weight, first, second = rounded(weights[i]), rounded(probe[i]), rounded(other[i])
        terms.append(term.format(weight, first, second.operand))
        values.append(rounded(math.sqrt(weight) * abs(first - second)))
    if len(others := left_out(gaps, shown)):  # they stand as one gap, which counts as much
        values.append(rest := rounded(float(p_norm(list(others), p))))
        terms.append(f"{rest}")
    more = f" [the last is for {len(others):,} more]" if len(others) else ""

    def total(parts: Sequence[object]) -> str:
        return f"({' + '.join(f'{part}^{power}' for part in parts) or 0})^(1/{power})"

    return [
        f"distance = (sum of {term.format('weight', 'probe', 'row')}^p)^(1/p)",
        f"= {total(terms)}{more}",
        f"= {total(values)}",
        f"= {Rounded(distance)}",
    ], [float(p_norm(list(np.array([0.0, *values])), p))]


def _cosine_lines(
    probe: Floats,
    other: Floats,
    weights: Floats,
    products: Floats,
    distance: float,
    rounded: Rounder,
) -> _Working:
    shown, weighted = largest_terms(products), bool(np.any(weights != 1))
    triples = [(rounded(weights[i]), rounded(probe[i]), rounded(other[i])) for i in shown]
    terms = [f"{w} × " * weighted + f"{a.operand} × {b.operand}" for w, a, b in triples]
    others = left_out(products, shown)
    rest = rounded(others.sum())
    dot = rounded(sum(map(math.prod, triples)) + rest)
    lines = [f"dot product = {joined_terms(terms, len(others), rest)}" + f" = {dot}" * bool(terms)]
    sizes = []
    for title, values in (("probe", probe), ("row", other)):
        formula, size = length_formula(values, weights, rounded)
        lines.append(f"length of the {title} = {formula} = {size}")
        sizes.append(size)
    similarity = Rounded(0)
    if all(sizes):
        similarity = rounded(dot / (sizes[0] * sizes[1]))
        lines.append(f"similarity = {dot} / ({sizes[0]} × {sizes[1]}) = {similarity}")
    else:
        lines.append("similarity = 0, since a zero vector has no direction")
    own = 1 - similarity if abs(1 - similarity) >= COSINE_ZERO else 0.0
    return [*lines, f"distance = 1 − {similarity.operand} = {Rounded(distance)}"], [own]


def vote_formula(
    votes: Votes, vote: Vote, place: int, class_weight: float = 1, noun: str = "vote"
) -> tuple[str, ...]:
    """How much the neighbour at `place` counts. `noun` is what that number is called."""
    if class_weight != 1:
        plain, weighed = replace(vote, weights=vote.weights / class_weight), vote.weights[place]

        def product(rounded: Rounder) -> _Working:
            first, second = rounded(plain.weights[place]), rounded(class_weight)
            return [f"times its class's weight: {first} × {second} = {Rounded(weighed)}"], [
                first * second
            ]

        return (
            *vote_formula(votes, plain, place, noun=noun),
            *with_enough_digits(product, [weighed]),
        )
    weight = Rounded(vote.weights[place])
    if votes == "uniform":
        return (f"{noun} = {weight}, the same for every neighbour",)
    if votes == "gaussian" and vote.distances[-1] == 0:
        return (f"{noun} = {weight}: the k-th distance is 0, so all neighbours count the same",)
    if votes != "gaussian" and vote.distances[0] == 0:
        return (f"{noun} = {weight}: only the rows at distance 0 count",)

    def work(rounded: Rounder) -> _Working:
        distance, last = rounded(vote.distances[place]), rounded(vote.distances[-1])
        if votes == "gaussian":
            return [
                f"{noun} = exp(−(distance / k-th distance)² / 2)",
                f"= exp(−({distance} / {last})² / 2) = {weight}",
            ], [math.exp(-((distance / last) ** 2) / 2)]
        sign, power = ("²", 2) if votes == "distance-squared" else ("", 1)
        return [f"{noun} = 1 / distance{sign} = 1 / {distance}{sign} = {weight}"], [
            distance**-power
        ]

    return tuple(with_enough_digits(work, [vote.weights[place]]))
