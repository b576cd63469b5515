"""The geometry of one two-class SVM: its width, and how far violators are from their margin."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Floats, Matrix
from explorer.core.progress import Progress, unwatched
from explorer.learn.solvers.kernels import KernelFunction
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import ModelSpace, learn_space, lengths, unit_rows

from .learner import SvmModel
from .settings import SvmSettings

_KERNEL_CELLS = 2_000_000  # at a time
_NEWTON_STEPS = 40
_ARRIVED = 1e-6


@dataclass(frozen=True, eq=False)
class Separator:
    """decision(x) = sum of coefficient × kernel(point, x) + offset, all in the model's space.

    It is positive for the later class of the pair.
    """

    kernel: KernelFunction
    points: Matrix  # the support vectors
    coefficients: Floats  # signed
    offset: float
    known_normal: Floats | None = None

    @property
    def normal(self) -> Floats:
        """w, for the linear kernel."""
        if self.known_normal is not None:
            return self.known_normal
        return np.asarray(self.points.T @ self.coefficients).ravel()

    def width(self, progress: Progress = unwatched) -> float:
        """2 / |w|, in the kernel's feature space; inf if w is 0, NaN if there is no such space."""
        if self.kernel.name == "linear":
            squared = float(np.sum(self.normal**2))
        else:
            sums = self.kernel.sums(self.points, self.points, self.coefficients, progress)
            squared = float(self.coefficients @ sums)
        if self.kernel.name == "poly" and self.kernel.coef0 < 0 and squared < 0:
            return np.nan
        return float(2 / np.sqrt(squared)) if squared > 0 else np.inf

    def values_and_gradients(self, queries: Floats) -> tuple[Floats, Floats]:
        """For dense points only."""
        if self.kernel.name == "linear":
            normal = self.normal
            return queries @ normal + self.offset, np.tile(normal, (len(queries), 1))
        if self.kernel.name == "rbf":
            terms = self.kernel(queries, self.points) * self.coefficients
            sums = terms.sum(axis=1)
            gradients = 2 * self.kernel.gamma * (terms @ self.points - sums[:, None] * queries)
            return sums + self.offset, gradients
        inner = self.kernel.gamma * queries @ self.points.T + self.kernel.coef0
        slopes = np.tile(self.coefficients, (len(queries), 1))
        for _ in range(self.kernel.degree - 1):  # many times faster than pow()
            slopes *= inner
        values = np.einsum("ij,ij->i", slopes, inner) + self.offset
        return values, self.kernel.degree * self.kernel.gamma * (slopes @ self.points)


def separator_of(model: SvmModel, pair: int) -> Separator:
    """`pair` indexes `model.pairs`."""
    machines = model.machines
    places, coefficients = machines.pair_terms(pair)
    return Separator(
        machines.kernel,
        machines.support_points[places],
        0 * coefficients if machines.flat[pair] else coefficients,
        float(machines.intercepts[pair]),
        None if machines.normals is None else machines.normals[pair],
    )


class SupportOnly(SvmModel):
    """An SVM trained on another's support vectors, in the other's space and with its gamma."""

    def __init__(self, whole: SvmModel, seed: int = 0) -> None:
        rows = np.sort(whole.support)
        settings = replace(whole.settings, gamma=whole.gamma)
        points, labels = (
            whole.space.transform(whole.vectors[rows]),
            whole.classes[whole.codes[rows]],
        )
        self._whole = whole
        super().__init__(TrainingRows(points, labels, seed), replace(settings, normalize="none"))
        # It was trained on rows normalized beforehand, but is asked in data units.
        self.settings, self.space, self.vectors = settings, whole.space, whole.vectors[rows]

    def _own_space(self, vectors: Matrix, settings: SvmSettings) -> ModelSpace:
        return learn_space(vectors, "none")

    def _class_weights(self) -> Floats:
        return self._whole._class_weights()


def plane_in_data_units(separator: Separator, space: ModelSpace) -> tuple[Floats, float] | None:
    """w and b such that the decision is w · x + b for x in data units, where there are such."""
    if separator.kernel.name != "linear" or space.radial:
        return None
    w = separator.normal * space.stretch
    return w, float(separator.offset - w @ space.offset)


def margin_feet(
    separator: Separator,
    space: ModelSpace,
    vectors: Floats,
    sides: Floats,
    progress: Progress = unwatched,
) -> Floats:
    """Where each row, following the gradient, reaches the decision value in `sides` (±1).

    Rows and feet are in data units. NaN where the row does not arrive, and for the rows past
    what a curved kernel can follow in about a second.
    """
    feet = np.array(space.transform(vectors))
    straight = separator.kernel.name == "linear" and not space.radial
    most = len(feet) if straight else max(1, _KERNEL_CELLS // len(separator.coefficients))
    longest = np.inf if straight else _longest_step(separator)
    arrived = np.zeros(len(feet), dtype=bool)
    moving = np.arange(min(most, len(feet)))
    for step in range(_NEWTON_STEPS):
        if not len(moving):
            break
        progress(step / _NEWTON_STEPS)
        here = feet[moving]
        values, gradients = separator.values_and_gradients(here)
        if space.radial:  # stay on the unit sphere, the only place where rows can be
            gradients = gradients - here * np.sum(gradients * here, axis=1, keepdims=True)
        short, slopes = sides[moving] - values, lengths(gradients)
        arrived[moving] = np.abs(short) <= _ARRIVED
        going = ~arrived[moving] & (slopes > 1e-150)
        moving, short, slopes = moving[going], short[going], slopes[going]
        steps = np.clip(short / slopes, -longest, longest) / slopes
        there = here[going] + steps[:, None] * gradients[going]
        feet[moving] = unit_rows(there) if space.radial else there
    feet[~arrived] = np.nan
    if space.radial:
        return np.asarray(feet * lengths(vectors)[:, None])
    return np.asarray(feet / space.stretch + space.offset)


def _longest_step(separator: Separator) -> float:
    """Short enough that Newton's method does not leap over a bend of the decision surface."""
    longest = float(np.linalg.norm(np.ptp(separator.points, axis=0))) / 8
    if separator.kernel.name == "rbf":
        return min(longest, 0.25 / float(np.sqrt(separator.kernel.gamma)))
    return longest
