"""The working that exercises on SVMs ask for: each row's part, the objective and the kernel sum."""

import math

import numpy as np

from explorer.core.arrays import Matrix
from explorer.core.rounding import Rounded, Rounder, with_enough_digits
from explorer.core.wording import counted, figure
from explorer.explain.formulas import flat, linear_working

from .learner import SvmModel
from .margin import Margin
from .separator import separator_of

ROW_HEADERS = ("Row", "Role", "α", "f(x)", "Slack")
_MOST_KERNEL_TERMS = 8


def _model_of(margin: Margin) -> SvmModel:
    assert isinstance(margin.fit.model, SvmModel)
    return margin.fit.model


def row_line(margin: Margin, place: int, digits: int = 4) -> tuple[str, ...]:
    """The cells under ROW_HEADERS for `margin.rows[place]`, with that many significant digits."""
    model, row = _model_of(margin), margin.rows[place]
    later = margin.fit.problem.labels[row] == model.classes[margin.classes[1]]
    side, decision = 1 if later else -1, float(margin.decisions[place])
    alpha = abs(float(margin.coefficients[margin.support == row].sum()))
    if abs(side * decision - 1) <= model.precision:
        role, decision = "on the margin", side
    elif side * decision > 1:
        role = "outside"
    else:
        role = "wrong side" if (decision < 0) == later else "inside"
    decision = Rounded(0 if abs(decision) <= model.noise else decision, digits)
    slack = figure(max(0, round(1 - side * decision, 12)), digits + 2)
    number = margin.fit.problem.data.row_numbers[row]
    return str(number), role, figure(alpha, digits), str(decision), slack


def objective(margin: Margin) -> tuple[str, ...]:
    """What the SVM makes as small as it can, as its two terms; and the sum of the coefficients."""
    model = _model_of(margin)
    if math.isnan(margin.width):
        return ()
    half = 2 / margin.width**2
    alphas = f"Σα = {figure(np.abs(margin.coefficients).sum())}"
    if math.isinf(model.settings.C):
        return (f"objective = ½‖w‖² = {figure(half)}", alphas)
    codes = np.searchsorted(model.classes, margin.fit.problem.labels[margin.violators])
    slack = float(margin.slacks @ model.bounds[codes]) / model.settings.C
    total = half + model.settings.C * slack
    weighed = "weighted slack" if model.settings.class_weights == "balanced" else "slack"

    def work(rounded: Rounder) -> tuple[list[str], list[float]]:
        first, price, second = rounded(half), rounded(model.settings.C), rounded(slack)
        return [
            f"objective = ½‖w‖² + C × Σ {weighed}",
            f"= {first} + {price} × {second} = {Rounded(total)}",
        ], [first + price * second]

    return (*with_enough_digits(work, [total]), alphas)


def probe_sum(margin: Margin, vector: Matrix) -> tuple[str, ...]:
    """The probe's decision value: w · x + b, or for a kernel the sum over the support vectors."""
    model, problem = _model_of(margin), margin.fit.problem

    def shown(value: float) -> str:
        return figure(0 if abs(value) <= model.noise else value)

    if (w := margin.w) is not None and (b := margin.b) is not None:

        def linear(rounded: Rounder) -> tuple[list[str], list[float]]:
            lines, total = linear_working("", w, b, flat(vector), problem.names, rounded)
            return [f"f(probe) {lines[1]}", lines[2]], [total]

        return tuple(with_enough_digits(linear, [float(w @ flat(vector) + b)], shown))
    decision = float(model.pair_values(vector)[0, margin.pair])
    separator = separator_of(model, margin.pair)
    kernels = separator.kernel(model.space.transform(vector), separator.points)[0]
    numbers = problem.data.row_numbers[problem.train[model.pair_support(margin.pair)[0]]]
    terms = separator.coefficients * kernels
    largest = np.argsort(-np.abs(terms), kind="stable")[:_MOST_KERNEL_TERMS]
    largest = largest[np.argsort(numbers[largest])]
    others = np.delete(terms, largest)

    def summed(rounded: Rounder) -> tuple[list[str], list[float]]:
        lines, total = ["f(probe) = Σ ±α × kernel(row, probe) + b"], 0.0
        for place in largest:
            alpha, kernel = rounded(separator.coefficients[place]), rounded(kernels[place])
            total += (term := rounded(alpha * kernel))
            lines.append(f"row {numbers[place]}: {alpha} × {kernel.operand} = {term}")
        rest, offset = rounded(others.sum()), rounded(separator.offset)
        lines += [f"{counted(len(others), 'more row')}: {rest}"] * bool(len(others))
        return [*lines, f"b: {offset}", f"sum: {Rounded(float(shown(decision)))}"], [
            total + rest + offset
        ]

    return tuple(with_enough_digits(summed, [decision], shown))
