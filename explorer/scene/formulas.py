"""Formulas with the numbers filled in, a line a string: the shared parts, and normalization."""

from collections.abc import Sequence

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.settings import Normalize
from explorer.core.wording import counted, figure
from explorer.learn.space import Space, is_dense, lengths, unit_rows
from explorer.scene.fit import Fit

MOST_TERMS = 4


def flat(vector: Matrix) -> Floats:
    """A one-row matrix as a dense (features,) array."""
    return np.asarray(vector if is_dense(vector) else vector.toarray(), dtype=float).ravel()


def number(value: float, digits: int = 4) -> str:
    return figure(value, digits).replace("-", "−")


def operand(value: float, digits: int = 4) -> str:
    return f"({number(value, digits)})" if value < 0 else number(value, digits)


def largest_terms(sizes: Floats) -> Ints:
    """All features if they are few, else those with the largest non-zero terms, in order."""
    if len(sizes) <= MOST_TERMS:
        return np.arange(len(sizes))
    present = np.flatnonzero(sizes)
    largest = present[np.argsort(-np.abs(sizes[present]), kind="stable")[:MOST_TERMS]]
    return np.sort(largest)


def joined_terms(terms: Sequence[str], sizes: Floats, joint: str = " + ") -> str:
    left_out = int(np.count_nonzero(sizes)) - len(terms)
    return joint.join([*terms, f"… {left_out:,} more"] if left_out > 0 else terms) or "0"


def length_formula(values: Floats, weights: Floats) -> tuple[str, float]:
    factor = "{} × " if np.any(weights != 1) else ""
    squares = weights * values**2
    terms = [
        f"{factor.format(number(weights[i]))}{operand(values[i])}²" for i in largest_terms(squares)
    ]
    return f"√({joined_terms(terms, squares)})", float(np.sqrt(squares.sum()))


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
    value, result = number(values[feature]), number(flat(scaled(space, vector))[feature])
    if scaling_of(space) == "none":
        return (f"{value} is used as it is: normalization is off",)
    if scaling_of(space) == "length":
        if not lengths(vector)[0]:
            return ("A row of zeros has no length to divide by, so it stays at 0",)
        formula, size = length_formula(values, np.ones(len(values)))
        return (
            "value / length of the row",
            f"= {value} / {formula}",
            f"= {value} / {number(size)} = {result}",
        )
    column, offset = fit.model.vectors[:, feature], operand(space.offset[feature])
    if np.ptp(column) == 0:
        return (
            f"The feature is constant over the {counted(len(column), 'training row')}, so it is "
            "shifted but not scaled",
            f"{value} − {offset} = {result}",
        )
    if space.normalize == "minmax":
        return (
            "(value − minimum) / (maximum − minimum)",
            f"= ({value} − {offset}) / ({number(column.max())} − {offset}) = {result}",
        )
    return (
        "(value − mean) / standard deviation",
        f"= ({value} − {offset}) / {number(space.spread[feature])} = {result}",
    )
