"""Formulas with the numbers filled in, a line a string: the shared parts, and normalization."""

import math
from collections.abc import Sequence

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.rounding import Rounded, Rounder, datum, rounded_sum, with_enough_digits
from explorer.core.settings import Normalize
from explorer.core.wording import counted
from explorer.learn.vectors.space import ModelSpace, is_dense, lengths, unit_rows
from explorer.scene.stages.fit import Fit

MOST_TERMS = 4
_MOST_AVERAGED = 9


def flat(vector: Matrix) -> Floats:
    """A one-row matrix as a dense (features,) array."""
    return np.asarray(vector if is_dense(vector) else vector.toarray(), dtype=float).ravel()


def largest_terms(sizes: Floats) -> Ints:
    """All features if they are few, else those with the largest non-zero terms, in order."""
    if len(sizes) <= MOST_TERMS:
        return np.arange(len(sizes))
    present = np.flatnonzero(sizes)
    largest = present[np.argsort(-np.abs(sizes[present]), kind="stable")[:MOST_TERMS]]
    return np.sort(largest)


def scaling_of(space: ModelSpace) -> Normalize:
    """The cosine of raw values compares the rows at unit length."""
    return "length" if space.cosine and space.normalize == "none" else space.normalize


def scaled(space: ModelSpace, vectors: Matrix) -> Matrix:
    return unit_rows(vectors) if scaling_of(space) == "length" else space.normalized(vectors)


def joined_terms(terms: Sequence[str], others: int, rest: Rounded, joint: str = " + ") -> str:
    """The terms that are spelt out, and as one number the `others` that are not."""
    return joint.join([*terms, *[f"{rest.operand} [{others:,} more]"] * bool(others)]) or "0"


def left_out(sizes: Floats, shown: Ints) -> Floats:
    """The terms that `largest_terms` does not show, apart from zeros."""
    others = np.delete(sizes, shown)
    return np.asarray(others[others != 0])


def length_formula(values: Floats, weights: Floats, rounded: Rounder) -> tuple[str, Rounded]:
    """'√(3² + 4²)' and 5."""
    squares, weighted = weights * values**2, bool(np.any(weights != 1))
    shown = largest_terms(squares)
    pairs = [(rounded(weights[i]), rounded(values[i])) for i in shown]
    others = left_out(squares, shown)
    rest = rounded(others.sum())
    terms = [f"{weight} × " * weighted + f"{value.operand}²" for weight, value in pairs]
    total = sum(weight * value * value for weight, value in pairs) + rest
    return f"√({joined_terms(terms, len(others), rest)})", rounded(math.sqrt(total))


def linear_equation(w: Sequence[Rounded], b: Rounded, names: Sequence[str]) -> str:
    """'0.5 × x − 2 × y + 1'."""
    terms = [f"{each} × {_factor(name)}" for each, name in zip(w[:MOST_TERMS], names, strict=False)]
    if len(w) > MOST_TERMS:
        terms.append(f"… {len(w) - MOST_TERMS:,} more")
    return _signed_sum([*terms, str(b)])


def _factor(name: str) -> str:
    """In brackets if it would read as part of the sum, as the one-hot 'Sex = male' would."""
    return f"({name})" if any(f" {sign} " in name for sign in "=+-−") else name


def _signed_sum(terms: Sequence[str]) -> str:
    return terms[0] + "".join(f" − {t[1:]}" if t[0] == "−" else f" + {t}" for t in terms[1:])


def linear_working(
    title: str, w: Floats, b: float, x: Floats, names: Sequence[str], rounded: Rounder
) -> tuple[list[str], Rounded]:
    """w · x + b with the names, and then with the numbers; and its value."""
    shown = largest_terms(w * x)
    others = left_out(w * x, shown)
    pairs, rest, offset = (
        [(rounded(w[i]), rounded(x[i])) for i in shown],
        rounded(others.sum()),
        rounded(b),
    )
    more = [f"{rest} [{len(others):,} more]"] * bool(len(others))
    named = [f"{weight} × {_factor(names[i])}" for (weight, _), i in zip(pairs, shown, strict=True)]
    filled = [f"{weight} × {value.operand}" for weight, value in pairs]
    total = rounded_sum([*(weight * value for weight, value in pairs), rest, offset], rounded)
    return [
        f"{title} = {_signed_sum([*named, *['…'] * len(more), str(offset)])}",
        f"= {_signed_sum([*filled, *more, str(offset)])}",
        f"= {total}",
    ], total


def mean_working(values: Floats, mean: float, weights: Floats | None = None) -> tuple[str, ...]:
    """A mean or a weighted mean with the numbers filled in. Of many values, the first are shown."""
    count = len(values)
    shown = count if count <= _MOST_AVERAGED else _MOST_AVERAGED - 1

    def work(rounded: Rounder) -> tuple[tuple[str, ...], list[float]]:
        first = list(map(rounded, values[:shown]))
        if weights is None:
            rest = rounded(values[shown:].sum())
            terms = joined_terms([each.operand for each in first], count - shown, rest)
            return (f"mean = ({terms}) / {count} = {Rounded(mean)}",), [(sum(first) + rest) / count]
        pairs = list(zip(map(rounded, weights[:shown]), first, strict=True))
        rest, light = (
            rounded(float(weights[shown:] @ values[shown:])),
            rounded(weights[shown:].sum()),
        )
        above = joined_terms([f"{w} × {value.operand}" for w, value in pairs], count - shown, rest)
        below = joined_terms([str(w) for w, _ in pairs], count - shown, light)
        top = rounded(sum(w * value for w, value in pairs) + rest)
        bottom = rounded(sum(w for w, _ in pairs) + light)
        return (
            "mean = sum of weight × value / sum of weights",
            f"= ({above}) / ({below})",
            f"= {top} / {bottom} = {Rounded(mean)}",
        ), [top / bottom]

    return with_enough_digits(work, [mean])


def equation_working(
    title: str, w: Floats, b: float, x: Floats, names: Sequence[str], value: float
) -> tuple[str, ...]:
    """`linear_working`, with the fewest digits that lead to `value`."""

    def work(rounded: Rounder) -> tuple[tuple[str, ...], list[float]]:
        lines, total = linear_working(title, w, b, x, names, rounded)
        return (*lines[:-1], f"= {Rounded(value)}"), [total]

    return with_enough_digits(work, [value])


def normalization_formula(fit: Fit, row: int, feature: int) -> tuple[str, ...]:
    """How a cell is normalized. `row` indexes the data set, `feature` the problem's names."""
    if fit.model is None or not fit.problem.usable[row]:
        return ()
    space, vector = fit.model.space, fit.problem.vectors[row : row + 1]
    values, scaling = flat(vector), scaling_of(space)
    if scaling == "none":
        return (f"{datum(values[feature])} is used as it is: normalization is off",)
    if scaling == "length" and not lengths(vector)[0]:
        return ("A row of zeros has no length to divide by, so it stays at 0",)
    answer, fitted = flat(scaled(space, vector))[feature], fit.problem.vectors[fit.problem.train]

    def work(rounded: Rounder) -> tuple[tuple[str, ...], list[float]]:
        value, offset = rounded(values[feature]), rounded(space.offset[feature])
        lines: tuple[str, ...]
        if scaling == "length":
            formula, size = length_formula(values, np.ones(len(values)), rounded)
            lines, own = (
                ("value / length of the row", f"= {value} / {formula}", f"= {value} / {size}"),
                value / size,
            )
        elif np.ptp(fitted[:, feature]) == 0:
            rows = counted(len(fitted), "training row")
            opening = f"The feature is constant over the {rows}, so it is shifted but not scaled"
            return (opening, f"{value} − {offset.operand} = {Rounded(answer)}"), [value - offset]
        elif scaling == "minmax":
            most = rounded(fitted[:, feature].max())
            filled = f"= ({value} − {offset.operand}) / ({most} − {offset.operand})"
            lines, own = (
                ("(value − minimum) / (maximum − minimum)", filled),
                (value - offset) / (most - offset),
            )
        else:
            spread = rounded(space.spread[feature])
            filled = f"= ({value} − {offset.operand}) / {spread}"
            lines, own = ("(value − mean) / standard deviation", filled), (value - offset) / spread
        return (*lines[:-1], f"{lines[-1]} = {Rounded(answer)}"), [own]

    return with_enough_digits(work, [answer])
