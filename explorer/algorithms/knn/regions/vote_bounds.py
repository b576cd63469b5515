"""From bounds on distances to bounds on the vote.

Arrays are (candidates, parts, cells), or (classes, parts, cells) once added up.
"""

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints
from explorer.learn.pixels.pixel_labels import OPEN, TIED, PixelLabels, first_of
from explorer.learn.tallies import VOTE_TOLERANCE

from ..settings import Votes

# Up to these sizes, comparing everything with everything beats sorting.
FEW_CANDIDATES = 32
FEW_CLASSES = 8


def count(flags: Bools, axis: int = 0) -> Array:
    small = flags.shape[axis] < 128
    return np.asarray(flags.view(np.int8).sum(axis, np.int8 if small else np.int32))


def ascending(bounds: Floats) -> Floats:
    """Sorted, with the candidates moved from the first axis to the last."""
    ordered = np.moveaxis(bounds, 0, -1).copy()
    ordered.sort()
    return ordered


def certain_and_possible(low: Floats, high: Floats, needed: Ints) -> tuple[Bools, Bools]:
    """Which candidates are surely among the `needed` (per cell) nearest, and which may be."""
    width = len(low)
    if width <= FEW_CANDIDATES:
        before = high[:, None] < low
        wanted = needed.astype(np.int8)
        return count(before, 1) >= width - wanted, count(before, 0) < wanted
    return RankedBounds(low, high).certain_and_possible(needed)


class RankedBounds:
    """Bounds with their order, which does not depend on k."""

    def __init__(self, low: Floats, high: Floats) -> None:
        self.low, self.high = low, high
        self._lows, self._highs = ascending(low), ascending(high)

    def certain_and_possible(self, needed: Ints) -> tuple[Bools, Bools]:
        width, cells = len(self.low), np.arange(len(needed))
        after = self._lows[:, cells, np.minimum(needed, width - 1)]
        first_out = np.where(needed < width, after, np.inf)
        return self.high < first_out, self.low <= self._highs[:, cells, needed - 1]


class ClassSums:
    """Adds up by class. `codes` is (candidates, cells)."""

    def __init__(self, codes: Ints, class_count: int) -> None:
        self.codes = codes[:, None]
        self.class_count = class_count
        if class_count <= FEW_CLASSES:
            self.members = self.codes == np.arange(class_count)[:, None, None, None]

    def count(self, flags: Bools) -> Ints:
        candidates, parts, cells = flags.shape
        if self.class_count <= FEW_CLASSES and cells == 1 and parts > 64 and candidates < 1 << 24:
            members, ones = (each.astype(np.float32) for each in (self.members[:, :, 0, 0], flags))
            with np.errstate(invalid="ignore"):  # BLAS can raise the flag on these 0s and 1s
                return np.asarray((members @ ones[:, :, 0])[:, :, None].astype(np.int32))
        if self.class_count <= FEW_CLASSES:
            return count(self.members & flags, 1).astype(np.int32)
        return self.add(flags).astype(np.int32)

    def add(self, weights: Array) -> Floats:
        if self.class_count <= FEW_CLASSES:
            return np.asarray(np.einsum("cwm,wpm->cpm", 1.0 * self.members[:, :, 0], weights))
        size = weights[0].size
        slots = self.codes * size + np.arange(size).reshape(weights.shape[1:])
        sums = np.bincount(slots.ravel(), weights.ravel(), self.class_count * size)
        return sums.astype(float, copy=False).reshape(-1, *weights.shape[1:])


def count_range(contenders: Ints, needed: Ints) -> tuple[Ints, Ints]:
    """The fewest and the most of the remaining places that each class's contenders can take."""
    losers = contenders.sum(axis=0, dtype=np.int32) - needed
    return np.maximum(contenders - losers, 0), np.minimum(contenders, needed)


def by_count(
    certain: Ints, contenders: Ints, needed: Ints, class_weights: Floats | None
) -> PixelLabels:
    """The outcome of a uniform vote, or OPEN where it depends on the contenders."""
    fewest, most = count_range(contenders, needed)
    if class_weights is None:
        labels = first_of(certain + most >= (certain + fewest).max(axis=0))
    else:
        weights = class_weights[:, None, None]
        bar = ((certain + fewest) * weights).max(axis=0) * (1 - VOTE_TOLERANCE)
        labels = first_of((certain + most) * weights >= bar)
    labels[(labels >= TIED) & (fewest != most).any(axis=0)] = OPEN
    return labels


def by_weight(
    classes: ClassSums,
    sure: Bools,
    unsure: Bools,
    distances: tuple[Floats, Floats],
    k: int,
    votes: Votes,
    margin: float,
    class_weights: Floats | None,
) -> PixelLabels:
    """The outcome of a weighted vote, or OPEN unless one class leads by the share `margin`."""
    # The floors stand for distance 0, which outweighs any number of other votes.
    near, far = np.clip(distances[0], 1e-140, 1e153), np.clip(distances[1], 1e-130, 1e153)
    needed = k - count(sure).astype(np.int32)
    if votes == "gaussian":
        nearest_unsure = np.where(unsure, near, np.inf).min(axis=0)
        kth_least = np.maximum((near * sure).max(axis=0), np.where(needed > 0, nearest_unsure, 0))
        kth_most = (far * (sure | unsure)).max(axis=0)
        heavy = np.exp(-0.5 * (np.minimum(near, kth_most) / kth_most) ** 2)
        light = np.exp(-0.5 * (np.minimum(far, kth_least) / kth_least) ** 2)
    else:
        heavy, light = np.reciprocal(near, out=near), np.reciprocal(far, out=far)
        if votes == "distance-squared":
            heavy *= heavy
            light *= light
    least, most = classes.add(light * sure), classes.add(heavy * sure)
    if needed.any():
        fewest_votes, most_votes = count_range(classes.count(unsure), needed)
        least += fewest_votes * np.where(unsure, light, 1e280).min(axis=0)
        most += most_votes * (heavy * unsure).max(axis=0)
    if class_weights is not None:
        least, most = (each * class_weights[:, None, None] for each in (least, most))
    labels = first_of(most >= least.max(axis=0) * (1 - margin))
    labels[labels >= TIED] = OPEN
    return labels
