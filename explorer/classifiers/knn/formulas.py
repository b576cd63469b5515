"""Distances, votes and normalization as formulas with the numbers filled in, a line a string."""

from collections.abc import Sequence

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.settings import Knn, Normalize
from explorer.core.wording import counted, figure
from explorer.learn.space import Space, is_dense, lengths, unit_rows
from explorer.scene.explanation import Explanation, Vote
from explorer.scene.fit import Fit

MOST_TERMS = 4
_RULES = {
    "euclidean": ("√({})", " + ", "({} − {})²", "sum of {}(probe − row)²"),
    "manhattan": ("{}", " + ", "|{} − {}|", "sum of {}|probe − row|"),
    "chebyshev": ("max({})", ", ", "|{} − {}|", "each {}|probe − row|"),
}


def flat(vector: Matrix) -> Floats:
    """A one-row matrix as a dense (features,) array."""
    return np.asarray(vector if is_dense(vector) else vector.toarray(), dtype=float).ravel()


def _number(value: float, digits: int = 4) -> str:
    return figure(value, digits).replace("-", "−")


def _operand(value: float, digits: int = 4) -> str:
    return f"({_number(value, digits)})" if value < 0 else _number(value, digits)


def _subtraction(first: float, second: float) -> tuple[str, str]:
    """With enough digits that subtracting them by hand comes within 1% of the true difference."""
    for digits in range(4, 10):
        by_hand = float(figure(first, digits)) - float(figure(second, digits))
        if abs(by_hand - (first - second)) <= abs(first - second) / 100:
            break
    return _number(first, digits), _operand(second, digits)


def _shown(sizes: Floats) -> Ints:
    """All features if they are few, else those with the largest non-zero terms, in order."""
    if len(sizes) <= MOST_TERMS:
        return np.arange(len(sizes))
    present = np.flatnonzero(sizes)
    largest = present[np.argsort(-np.abs(sizes[present]), kind="stable")[:MOST_TERMS]]
    return np.sort(largest)


def _joined(terms: Sequence[str], sizes: Floats, joint: str = " + ") -> str:
    left_out = int(np.count_nonzero(sizes)) - len(terms)
    return joint.join([*terms, f"… {left_out:,} more"] if left_out > 0 else terms) or "0"


def _point(values: Floats, shown: Ints) -> str:
    return "(" + ", ".join(_number(value) for value in values[shown]) + ")"


def _vote_of(explanation: Explanation) -> tuple[Vote, Knn, Space]:
    fit = explanation.fit
    if explanation.vote is None or fit.model is None or not isinstance(fit.settings, Knn):
        raise ValueError("Only a kNN vote has neighbours.")
    return explanation.vote, fit.settings, fit.model.space


def distance_formula(explanation: Explanation, place: int) -> tuple[str, ...]:
    """How far the neighbour at `place` in the vote is from the probe; 0 is the nearest."""
    vote, settings, space = _vote_of(explanation)
    problem, row = explanation.fit.problem, int(vote.rows[place])
    raw = explanation.vector, problem.vectors[row : row + 1]
    probe, other = (flat(space.normalized(vector)) for vector in raw)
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
    shown = _shown(sizes)
    factor = ("{} × " if squared else "√{} × ") if weighted else ""
    terms = [
        factor.format(_number(weights[i])) + inner.format(*_subtraction(probe[i], other[i]))
        for i in shown
    ]
    return shown, [
        f"distance = {outer.format(in_words.format(factor.format('weight')))}",
        f"= {outer.format(_joined(terms, sizes, joint))}",
        f"= {outer.format(_joined([_number(size) for size in sizes[shown]], sizes, joint))}",
        f"= {_number(distance)}",
    ]


def _cosine_lines(
    probe: Floats, other: Floats, weights: Floats, distance: float
) -> tuple[Ints, list[str]]:
    factor = "{} × " if np.any(weights != 1) else ""
    products = weights * probe * other
    shown = _shown(products)
    terms = [
        f"{factor.format(_number(weights[i]))}{_operand(probe[i])} × {_operand(other[i])}"
        for i in shown
    ]
    dot = _number(products.sum())
    lines = [f"dot product = {_joined(terms, products)} = {dot}" if terms else "dot product = 0"]
    sizes = []
    for title, values in (("probe", probe), ("row", other)):
        formula, size = _length_formula(values, weights)
        lines.append(f"length of the {title} = {formula} = {_number(size)}")
        sizes.append(size)
    similarity = 1 - distance
    if all(sizes):
        quotient = f"{dot} / ({_number(sizes[0])} × {_number(sizes[1])})"
        lines.append(f"similarity = {quotient} = {_number(similarity)}")
    else:
        lines.append("similarity = 0, since a zero vector has no direction")
    return shown, [*lines, f"distance = 1 − {_operand(similarity)} = {_number(distance)}"]


def _length_formula(values: Floats, weights: Floats) -> tuple[str, float]:
    factor = "{} × " if np.any(weights != 1) else ""
    squares = weights * values**2
    terms = [f"{factor.format(_number(weights[i]))}{_operand(values[i])}²" for i in _shown(squares)]
    return f"√({_joined(terms, squares)})", float(np.sqrt(squares.sum()))


def vote_formula(explanation: Explanation, place: int) -> tuple[str, ...]:
    """The weight of the vote that the neighbour at `place` casts."""
    vote, settings, _ = _vote_of(explanation)
    distance, weight = _number(vote.distances[place]), _number(vote.weights[place])
    if settings.votes == "uniform":
        return (f"vote = {weight}, the same for every neighbour",)
    if settings.votes == "gaussian":
        if vote.distances[-1] == 0:
            return (f"vote = {weight}: the k-th distance is 0, so all neighbours count alike",)
        return (
            "vote = exp(−(distance / k-th distance)² / 2)",
            f"= exp(−({distance} / {_number(vote.distances[-1])})² / 2) = {weight}",
        )
    if vote.distances[0] == 0:
        return (f"vote = {weight}: rows at distance 0 take the whole vote",)
    power = "²" if settings.votes == "distance-squared" else ""
    return (f"vote = 1 / distance{power} = 1 / {distance}{power} = {weight}",)


def scaling_of(space: Space) -> Normalize:
    """The cosine of raw values compares the rows at unit length."""
    return "length" if space.cosine and space.normalize == "none" else space.normalize


def scaled(space: Space, vectors: Matrix) -> Matrix:
    return unit_rows(vectors) if scaling_of(space) == "length" else space.normalized(vectors)


def normalization_formula(fit: Fit, row: int, feature: int) -> tuple[str, ...]:
    """How a cell is normalized. `row` indexes the data set, `feature` the problem's names."""
    if fit.model is None or not fit.problem.usable[row]:
        return ()
    space, vector = fit.model.space, fit.problem.vectors[row : row + 1]
    values = flat(vector)
    value, result = _number(values[feature]), _number(flat(scaled(space, vector))[feature])
    if scaling_of(space) == "none":
        return (f"{value} is used as it is: normalization is off",)
    if scaling_of(space) == "length":
        if not lengths(vector)[0]:
            return ("A row of zeros has no length to divide by, so it stays at 0",)
        formula, size = _length_formula(values, np.ones(len(values)))
        return (
            "value / length of the row",
            f"= {value} / {formula}",
            f"= {value} / {_number(size)} = {result}",
        )
    column, offset = fit.model.vectors[:, feature], _operand(space.offset[feature])
    if np.ptp(column) == 0:
        return (
            f"The feature is constant over the {counted(len(column), 'training row')}, so it is "
            "shifted but not scaled",
            f"{value} − {offset} = {result}",
        )
    if space.normalize == "minmax":
        return (
            "(value − minimum) / (maximum − minimum)",
            f"= ({value} − {offset}) / ({_number(column.max())} − {offset}) = {result}",
        )
    return (
        "(value − mean) / standard deviation",
        f"= ({value} − {offset}) / {_number(space.spread[feature])} = {result}",
    )
