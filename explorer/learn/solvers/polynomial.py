"""Least squares on polynomial features, at its optimum at any degree and in any units.

Powers of raw values are so alike that a solver loses every digit in them. So the polynomial is
fitted and evaluated in products of Chebyshev polynomials of the features, each mapped onto −1 to 1.
They span the same functions, and a ridge penalty still falls on the weights of the plain powers.
"""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement, product
from typing import TypeAlias

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from explorer.core.arrays import Floats, Ints
from explorer.core.errors import InputError, UnsolvedError
from explorer.core.progress import Progress, blocks, unwatched

MOST_TERMS = 2000
_CELLS_AT_ONCE = 1 << 20
_LEAST_SINGULAR = 1e-12  # a share of the largest singular value

Term: TypeAlias = tuple[tuple[int, int], ...]  # each of its features, with its power


@dataclass(frozen=True, eq=False)
class Polynomial:
    """A function of rows, as weights on the Chebyshev form of each term."""

    degree: int
    terms: tuple[Term, ...]  # the constant, and then in the order of `PolynomialFeatures`
    centre: Floats  # per feature, the middle of the training rows' range
    reach: Floats  # and half of that range
    weights: Floats
    rank: int = 0  # how many of the terms the training rows can tell apart

    @cached_property
    def _factors(self) -> Ints:
        """Per term, its factors' places in a row of Chebyshev values. Place 0 always holds 1."""
        places = np.zeros((len(self.terms), max(map(len, self.terms))), np.intp)
        for own, term in zip(places, self.terms, strict=True):
            own[: len(term)] = [feature * (self.degree + 1) + power for feature, power in term]
        return places

    def features(self, points: Floats) -> Floats:
        """(rows, terms)"""
        furthest = 10.0 ** (140 / self.degree)  # beyond it a power could overflow
        with np.errstate(over="ignore"):
            mapped = ((points - self.centre) / self.reach).clip(-furthest, furthest)
        values = chebvander(mapped, self.degree).reshape(len(points), -1)
        return np.asarray(math.prod(values[:, places] for places in self._factors.T))

    def values(self, points: Floats, progress: Progress = unwatched) -> Floats:
        values = np.empty(len(points))
        for part in blocks(len(points), _CELLS_AT_ONCE // len(self.terms), progress):
            values[part] = self.features(points[part]) @ self.weights
        return values

    @np.errstate(over="ignore", invalid="ignore")
    def to_powers(self, centre: Floats, reach: Floats) -> Floats:
        """The matrix that takes `weights` to those of plain powers, (terms, terms).

        The powers are of variables in which the training rows have this `centre` and `reach`.
        """
        tables = np.zeros((len(centre), self.degree + 1, self.degree + 1))  # feature, order, power
        tables[:, 0, 0] = 1
        for order in range(self.degree):
            last = tables[:, order]
            times_x = (np.roll(last, 1, axis=1) - centre[:, None] * last) / reach[:, None]
            tables[:, order + 1] = 2 * times_x - tables[:, order - 1] if order else times_x
        places = {term: place for place, term in enumerate(self.terms)}
        matrix = np.zeros((len(places), len(places)))
        for term, column in places.items():
            for powers in product(*(range(order + 1) for _, order in term)):
                parts = [(f, order, power) for (f, order), power in zip(term, powers, strict=True)]
                row = places[tuple((f, power) for f, _, power in parts if power)]
                matrix[row, column] = math.prod(tables[part] for part in parts)
        return matrix


def _terms(features: int, degree: int) -> tuple[Term, ...]:
    if (count := math.comb(features + degree, degree) - 1) > MOST_TERMS:
        raise InputError(
            f"Degree {degree} on {features:,} features makes {count:,} terms, and the limit is "
            f"{MOST_TERMS:,}. Use fewer features" + (" or a lower degree." if degree > 1 else ".")
        )
    return tuple(
        tuple(Counter(factors).items())
        for size in range(degree + 1)
        for factors in combinations_with_replacement(range(features), size)
    )


def fit_polynomial(
    points: Floats, values: Floats, degree: int, ridge: float, progress: Progress = unwatched
) -> Polynomial:
    """Minimizes Σ residual² + ridge × Σ weight², over the weights of all powers but the constant.

    Of several polynomials that fit equally well it takes that with the smallest weights.

    Raises:
        InputError: There are too many terms, or the powers overflow.
    """
    terms, low, high = _terms(points.shape[1], degree), points.min(axis=0), points.max(axis=0)
    reach, mean = np.where(high > low, (high - low) / 2, 1.0), values.mean()
    shape = Polynomial(degree, terms, (low + high) / 2, reach, np.zeros(len(terms)))
    # A QR factor of all the rows, a block at a time. Its first row takes up the means.
    triangle = np.zeros((1, len(terms) + 1))
    for part in blocks(len(points), max(len(terms), _CELLS_AT_ONCE // len(terms)), progress):
        block = np.column_stack([shape.features(points[part]), values[part] - mean])
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block]), mode="r"))
    left, sizes, right = np.linalg.svd(triangle[1:, 1:-1], full_matrices=False)
    kept = sizes > _LEAST_SINGULAR * max(sizes[0], abs(triangle[0, 0]))
    sizes, right, wanted = sizes[kept], right[kept], left.T[kept] @ triangle[1:, -1]
    if not len(sizes) or (len(sizes) == len(terms) - 1 and not ridge):
        weights = wanted / sizes @ right
    else:
        penalty = shape.to_powers(shape.centre, shape.reach)[1:, 1:]
        # Without a ridge, one that is far too faint to change the fit picks the smallest weights.
        strength = math.sqrt(ridge) or 1e-9 * sizes[-1] / abs(penalty).max()
        weights = _graded_least_squares(
            np.vstack([sizes[:, None] * right, strength * penalty]), wanted
        )
    constant = mean + (triangle[0, -1] - triangle[0, 1:-1] @ weights) / triangle[0, 0]
    return replace(shape, weights=np.append(constant, weights), rank=len(sizes) + 1)


def _graded_least_squares(system: Floats, wanted: Floats) -> Floats:
    """For rows of wildly different sizes. The rows after those of `wanted` should come to 0.

    With the largest rows first and pivoted columns, QR keeps each row's own digits (Cox and
    Higham, 1998).
    """
    from scipy.linalg import qr, solve_triangular

    overflow = UnsolvedError(
        "The powers of these values overflow. Normalize the features.", "zscore"
    )
    if not np.isfinite(system).all():
        raise overflow
    rows = np.argsort(-abs(system).max(axis=1), kind="stable")
    q, r, columns = qr(system[rows], mode="economic", pivoting=True)
    if not r.diagonal().all():
        raise overflow
    wanted = np.pad(wanted, (0, len(system) - len(wanted)))
    return np.asarray(solve_triangular(r, q.T @ wanted[rows])[np.argsort(columns)])
