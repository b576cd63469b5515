"""From each class's Gaussian to the probe's probability, with the numbers filled in."""

import math
from functools import partial

import numpy as np

from explorer.core.arrays import Bools, Floats
from explorer.core.rounding import (
    Rounded,
    Rounder,
    rounded_difference,
    rounded_sum,
    with_enough_digits,
)
from explorer.core.wording import figure, listed, percent
from explorer.explain.explanation import Explanation
from explorer.explain.formulas import MOST_TERMS, flat, joined_terms
from explorer.explain.probability_working import NORMALIZED, likeliest, softmax_line
from explorer.learn.gaussians import GaussianModel

_TOO_FAR = "The probe is so far from every class that the numbers are too small to show."


def covariance_lines(why: Explanation, shared: bool) -> tuple[str, ...]:
    """How the covariance is worked out, and which features take no part in it."""
    model, names = why.fit.classifier, why.fit.problem.names
    assert model is not None
    lines = ["A class's covariance divides by its number of rows n, and not by n − 1."]
    if shared:
        rows, classes = len(model.codes), len(model.classes)
        lines = [f"The covariance divides by the number of rows n = {rows:,}, not n − {classes}."]
    spans = np.ptp(model.space.transform(model.vectors), axis=0)
    if constant := [names[place] for place in np.flatnonzero(spans == 0)]:
        lines.append(f"Ignored, since all training rows have one value: {listed(constant, 8)}.")
    return tuple(lines)


def gaussian_lines(why: Explanation, shared: bool) -> tuple[str, ...]:
    """For covariances that are not singular. One that is `shared` is given once."""
    model = why.fit.classifier
    assert isinstance(model, GaussianModel) and why.winner is not None
    x, means, factors = (
        flat(model.space.transform(why.vector)),
        model.gaussians.means,
        model.gaussians.factors,
    )
    opening = [NORMALIZED]
    if model.space.normalize == "none":  # undo any recentring
        opening, x, means = [], flat(why.vector), means + model.space.offset
    with np.errstate(over="ignore", invalid="ignore"):
        squares = [
            _whitened(x - mean, factor) ** 2 for mean, factor in zip(means, factors, strict=True)
        ]
        totals = [each.sum() for each in squares]
    if not max(totals) < 1e100:
        return (_TOO_FAR,)
    work = partial(_lines, why, x, means, shared)
    # The distances must be right too, where the probability is 100% whatever they are.
    answers = [percent(why.tally[why.winner]), *(figure(total, 3) for total in totals)]
    return (*opening, *with_enough_digits(work, answers, str))


def _whitened(gap: Floats, factor: Floats) -> Floats:
    """In standard deviations along each of the factor's rows, as a rule the bell's axes."""
    square, spreads, varies = _standardized(factor)
    return np.asarray(np.linalg.solve(square.T, gap[varies] / spreads))


def _standardized(factor: Floats) -> tuple[Floats, Floats, Bools]:
    """The factor of the features that vary, each at spread 1; their spreads; and a mask."""
    varies = np.asarray(factor.any(axis=0))
    spreads = np.linalg.norm(factor[:, varies], axis=0)
    return factor[:, varies] / spreads, spreads, varies


def _lines(
    why: Explanation, x: Floats, means: Floats, shared: bool, rounded: Rounder
) -> tuple[list[str], list[str]]:
    model = why.fit.classifier
    assert isinstance(model, GaussianModel) and why.winner is not None
    gaussians, blocks, scores, squares = model.gaussians, [], [], []
    by_axes = [factor.shape != (2, 2) or not _is_moderate(factor) for factor in gaussians.factors]
    spread: list[str] = []
    for code, name in enumerate(why.fit.class_names):
        worked = _by_axes if by_axes[code] else _in_the_plane
        spread, distance, square, log_det = worked(x, means[code], gaussians.factors[code], rounded)
        prior = rounded(gaussians.priors[code])
        score = rounded(math.log(prior) - (square + (0 if shared else log_det)) / 2)
        filled = f"ln({prior}) − {square} / 2" + ("" if shared else f" − {log_det.operand} / 2")
        blocks.append(
            [
                f"{name}, with prior {prior}:",
                *([] if shared else spread),
                *distance,
                f"score = {filled} = {score}",
            ]
        )
        scores.append(score)
        squares.append(figure(square, 3))
    rule = "score = ln(prior) − d² / 2" + ("" if shared else " − ln(det) / 2")
    lines = [f"{rule}, where d is the Mahalanobis distance"]
    lines += [
        "Each term is the distance from the mean along one axis of the Gaussian, in standard "
        "deviations."
    ] * any(by_axes)
    lines += ["All classes share one covariance:", *spread[:-1]] if shared else []
    lines += [line for code in likeliest(why, scores) for line in blocks[code]]
    ending, chance = softmax_line(why, why.winner, scores, rounded)
    return [*lines, *ending], [percent(chance), *squares]


def _is_moderate(factor: Floats) -> bool:
    """Whether its determinant, a fourth power, stays well within the range of a number."""
    return bool((abs(np.log10(np.linalg.norm(factor, axis=1))) < 20).all())


def _in_the_plane(
    x: Floats, mean: Floats, factor: Floats, rounded: Rounder
) -> tuple[list[str], list[str], Rounded, Rounded]:
    """The lines about the covariance and those about the distance; d², and ln(det)."""
    (a, c), (_, b) = (map(rounded, line) for line in factor.T @ factor)
    det = rounded_sum([a * b, -c * c], rounded)
    if det <= 0:
        raise ArithmeticError  # too few digits for so thin an ellipse
    log_det = rounded(math.log(det))
    pairs = [(rounded(value), rounded(centre)) for value, centre in zip(x, mean, strict=True)]
    u, v = (rounded_difference(value, centre, rounded) for value, centre in pairs)
    square = rounded_sum([b * u * u / det, -2 * c * u * v / det, a * v * v / det], rounded)
    gaps = ", ".join(f"{value} − {centre.operand}" for value, centre in pairs)
    form = f"{b} × {u.operand}² − 2 × {c.operand} × {u.operand} × {v.operand} + {a} × {v.operand}²"
    spread = [
        f"variances {a} and {b}, covariance {c}",
        f"det = {a} × {b} − {c.operand}² = {det}",
        f"ln(det) = ln({det}) = {log_det}",
    ]
    return (
        spread,
        [f"probe − mean = ({gaps}) = ({u}, {v})", f"d² = ({form}) / {det} = {square}"],
        square,
        log_det,
    )


def _by_axes(
    x: Floats, mean: Floats, factor: Floats, rounded: Rounder
) -> tuple[list[str], list[str], Rounded, Rounded]:
    """As `_in_the_plane`, for any number of features."""
    steps = np.sort(abs(_whitened(x - mean, factor)))[::-1]
    shown, rest = list(map(rounded, steps[:MOST_TERMS])), rounded(np.sum(steps[MOST_TERMS:] ** 2))
    square = rounded(sum(step * step for step in shown) + rest)
    standard, spreads, _ = _standardized(factor)
    log_det = rounded(2 * (np.linalg.slogdet(standard)[1] + np.log(spreads).sum()))
    terms = joined_terms([f"{step}²" for step in shown], len(steps) - len(shown), rest)
    distance = [
        f"d² = {terms} = {square}",
    ]
    return [f"ln(det) = {log_det}"], distance, square, log_det
