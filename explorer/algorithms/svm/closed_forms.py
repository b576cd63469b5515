"""An SVM's decision values over a whole viewport, in closed form."""

from abc import ABC, abstractmethod
from math import comb, sqrt

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress, blocks
from explorer.core.viewport import Plane, Viewport
from explorer.learn.pixels.pixel_grid import (
    EPSILON,
    AlignedGrid,
    PixelGrid,
    aligned_grid,
    pixel_grid,
)

from .machines import Machines
from .predictor import SvmPredictor

# The product of two smaller factors would be subnormal, which processors are slow at.
LEAST_EXPONENT = -340.0
# Three factors with exponents that add up to less than this cannot overflow.
LARGEST_EXPONENT = 600.0
PRODUCTS_AT_ONCE = 1 << 28  # about ten milliseconds
INTERPOLATION_ERROR = 1e-14  # at most, in one kernel value
MOST_NODES = 160


class ClosedForm(ABC):
    error_bound: float  # the model's own value is at most this far away

    @abstractmethod
    def values(self, pair: int, lines: slice, progress: Progress) -> Floats:
        """One pair's decision values on some lines of pixels."""


def closed_form(model: SvmPredictor, plane: Plane, viewport: Viewport) -> ClosedForm | None:
    """None in a radial space, and where the form would overflow."""
    if model.space.radial:
        return None
    machines, pixels = model.machines, pixel_grid(model.space, plane, viewport)
    with np.errstate(over="ignore", invalid="ignore"):
        form: ClosedForm
        if machines.normals is not None:
            form = _Planes(machines, machines.normals, pixels)
        elif model.settings.kernel != "rbf":
            form = _Polynomial(machines, pixels)
        elif (axes := aligned_grid(model.space, plane, viewport)) is not None:
            nodes = _nodes_needed(machines, axes.xs)
            form = _RbfFromNodes(machines, axes, nodes) if nodes else _RbfAlongAxes(machines, axes)
        else:
            form = _RbfSlanted(machines, pixels)
    form.error_bound += machines.largest_tie
    return form if form.error_bound < 1e250 else None


class _Planes(ClosedForm):
    """w · x + b, for machines that keep their w."""

    def __init__(self, machines: Machines, normals: Floats, pixels: PixelGrid) -> None:
        self.levels = normals @ pixels.centre + machines.intercepts
        self.x_slopes, self.y_slopes = normals @ pixels.across, normals @ pixels.up
        self.xs, self.ys = pixels.xs, pixels.ys
        # Feature by feature, since a small weight often goes with large values.
        reaches = abs(pixels.centre) + abs(pixels.across) + abs(pixels.up)
        sizes = abs(normals) @ reaches + abs(machines.intercepts)
        errors = 2 * (len(reaches) + 4) * EPSILON * sizes + abs(normals) @ pixels.noise
        self.error_bound = float(errors.max())

    def values(self, pair: int, lines: slice, progress: Progress) -> Floats:
        down = self.y_slopes[pair] * self.ys[lines, None] + self.levels[pair]
        return np.asarray(down + self.x_slopes[pair] * self.xs)


class _Polynomial(ClosedForm):
    """The sum over the support vectors is itself a polynomial in x and y; linear is degree 1."""

    def __init__(self, machines: Machines, pixels: PixelGrid) -> None:
        self.machines = machines
        kernel, points = machines.kernel, machines.support_points
        linear = kernel.name == "linear"
        gamma, coef0 = (1.0, 0.0) if linear else (kernel.gamma, kernel.coef0)
        self.degree = 1 if linear else kernel.degree

        def powers(values: Floats) -> Floats:
            return np.vander(values, self.degree + 1, increasing=True).astype(float, copy=False)

        self.levels = powers(gamma * (points @ pixels.centre) + coef0)
        self.x_slopes = powers(gamma * (points @ pixels.across))
        self.y_slopes = powers(gamma * (points @ pixels.up))
        self.xs, self.ys = powers(pixels.xs), powers(pixels.ys)
        length = np.linalg.norm(pixels.centre) + pixels.radius
        reaches = np.array([length, length + pixels.noise.sum()])
        ceilings = machines.kernel_ceiling(reaches * machines.longest_support)
        drift = np.ptp(ceilings) * machines.dual_sum
        self.error_bound = float(2 * machines.rounding(reaches)[1] + drift)

    def values(self, pair: int, lines: slice, progress: Progress) -> Floats:
        places, weights = self.machines.pair_terms(pair)
        levels, x_slopes = self.levels[places], self.x_slopes[places]
        terms = np.zeros((self.degree + 1, self.degree + 1))
        for y_power in range(self.degree + 1):
            rest = self.degree - y_power
            ways = [comb(self.degree, y_power) * comb(rest, power) for power in range(rest + 1)]
            products = x_slopes[:, : rest + 1] * levels[:, rest::-1]
            terms[y_power, : rest + 1] = (
                (weights * self.y_slopes[places, y_power]) @ products * ways
            )
        terms[0, 0] += self.machines.intercepts[pair]
        return np.asarray(self.ys[lines] @ (terms @ self.xs.T))


class _Rbf(ClosedForm):
    """The kernel is a factor in x times a factor in y, so the sum is a matrix product."""

    machines: Machines
    xs: Floats
    ys: Floats

    @abstractmethod
    def _exponents(self, places: np.ndarray, ys: Floats) -> tuple[Floats, Floats]:
        """For some support vectors, (vectors, columns) and (vectors, lines)."""

    def _sums(self, pair: int, lines: slice, progress: Progress) -> Floats:
        places, weights = self.machines.pair_terms(pair)
        ys = self.ys[lines]
        sums = np.zeros((len(ys), len(self.xs)))
        for part in blocks(len(places), min(1024, PRODUCTS_AT_ONCE // sums.size), progress):
            along_x, along_y = self._exponents(places[part], ys)
            np.exp(along_x, out=along_x)
            np.exp(along_y, out=along_y)
            along_y *= weights[part, None]
            if part.start:
                sums += along_y.T @ along_x
            else:
                np.matmul(along_y.T, along_x, out=sums)
        return sums


class _RbfAlongAxes(_Rbf):
    def __init__(self, machines: Machines, axes: AlignedGrid) -> None:
        self.machines, self.xs, self.ys = machines, axes.xs, axes.ys
        points = machines.support_points
        self.at_x, self.at_y = points[:, axes.x_feature, None], points[:, axes.y_feature, None]
        self.rest = ((points[:, axes.others] - axes.through) ** 2).sum(axis=1, keepdims=True)
        self.error_bound = float(2 * machines.rounding(np.zeros(1))[0])

    def _exponents(self, places: np.ndarray, ys: Floats) -> tuple[Floats, Floats]:
        along_x, along_y = self.xs - self.at_x[places], ys - self.at_y[places]
        along_x *= along_x
        along_y *= along_y
        along_y += self.rest[places]
        for squares in (along_x, along_y):
            with np.errstate(over="ignore"):
                squares *= -self.machines.kernel.gamma
            if squares.min() < LEAST_EXPONENT:
                np.maximum(squares, LEAST_EXPONENT, out=squares)
        return along_x, along_y

    def values(self, pair: int, lines: slice, progress: Progress) -> Floats:
        sums = self._sums(pair, lines, progress)
        sums += self.machines.intercepts[pair]
        return sums


def _nodes_needed(machines: Machines, xs: Floats) -> int:
    """How many Chebyshev nodes pin down a bell along `xs`; 0 if too many to save work.

    By Cramér's bound on Hermite functions, n nodes err by less than 2.2 * reach**n / sqrt(n!).
    """
    reach, error = float(np.ptp(xs)) / 2 * sqrt(machines.kernel.gamma / 2), 2.2
    for count in range(1, min(MOST_NODES, len(xs) // 3, len(machines.support) // 2) + 1):
        error *= reach / sqrt(count)
        if 0 < error < INTERPOLATION_ERROR:
            return count
    return 0


class _RbfFromNodes(_RbfAlongAxes):
    """Wide bells are summed at a few columns only, and a polynomial gives the others."""

    def __init__(self, machines: Machines, axes: AlignedGrid, count: int) -> None:
        super().__init__(machines, axes)
        half = np.ptp(axes.xs) / 2
        left, degrees = axes.xs.min(), np.arange(count)
        node_angles = (degrees + 0.5) * np.pi / count
        pixel_angles = np.arccos(((axes.xs - left) / half - 1).clip(-1, 1))
        to_series = np.cos(np.outer(node_angles, degrees)) * np.where(degrees, 2, 1) / count
        self.to_pixels = to_series @ np.cos(np.outer(degrees, pixel_angles))
        # Counted from the edge of the view, the nodes keep their digits far from the origin.
        self.xs, self.at_x = half * (np.cos(node_angles) + 1), self.at_x - left
        # Interpolating from MOST_NODES magnifies an error less than fivefold, and rounds in turn.
        own_error = INTERPOLATION_ERROR + 16 * count**2 * EPSILON
        self.error_bound = 5 * self.error_bound + machines.dual_sum * own_error

    def _sums(self, pair: int, lines: slice, progress: Progress) -> Floats:
        return np.asarray(super()._sums(pair, lines, progress) @ self.to_pixels)


class _RbfSlanted(_Rbf):
    """Axes that are not at right angles add a factor in xy, the same for every vector."""

    def __init__(self, machines: Machines, pixels: PixelGrid) -> None:
        self.machines, self.xs, self.ys = machines, pixels.xs, pixels.ys
        gamma, offsets = machines.kernel.gamma, machines.support_points - pixels.centre
        self.levels = -gamma * (offsets * offsets).sum(axis=1, keepdims=True)
        self.x_slopes = 2 * gamma * (offsets @ pixels.across)[:, None]
        self.y_slopes = 2 * gamma * (offsets @ pixels.up)[:, None]
        self.x_bend, self.y_bend = (
            gamma * pixels.across @ pixels.across,
            gamma * pixels.up @ pixels.up,
        )
        self.twist = -2 * gamma * pixels.across @ pixels.up
        slopes = (abs(self.x_slopes) + abs(self.y_slopes)).max(initial=0)
        swing = slopes + self.x_bend + self.y_bend + abs(self.twist)
        drift = np.sqrt(2 * gamma) * pixels.noise.sum() + 8 * len(pixels.up) * EPSILON * (swing + 1)
        error_bound = 2 * machines.rounding(np.zeros(1))[0] + machines.dual_sum * drift
        self.error_bound = float(error_bound) if swing < LARGEST_EXPONENT else np.inf

    def _exponents(self, places: np.ndarray, ys: Floats) -> tuple[Floats, Floats]:
        along_x = (self.x_slopes[places] - self.x_bend * self.xs) * self.xs
        return along_x, (self.y_slopes[places] - self.y_bend * ys) * ys + self.levels[places]

    def values(self, pair: int, lines: slice, progress: Progress) -> Floats:
        twists = np.exp(self.twist * self.ys[lines, None] * self.xs)
        return np.asarray(
            self._sums(pair, lines, progress) * twists + self.machines.intercepts[pair]
        )
