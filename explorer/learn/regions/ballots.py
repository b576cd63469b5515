"""From bounds on distances to bounds on the vote.

Arrays are (candidates, parts, cells), or (classes, parts, cells) once added up.
"""

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints
from explorer.core.settings import Votes
from explorer.learn.regions.marks import OPEN, TIED, Marks, first_of

# Up to these sizes, comparing everything with everything beats sorting.
FEW_CANDIDATES = 32
FEW_CLASSES = 8


def count(flags: Bools, axis: int = 0) -> Array:
    small = flags.shape[axis] < 128
    return np.asarray(flags.view(np.int8).sum(axis, np.int8 if small else np.int32))


def seats(low: Floats, high: Floats, vacant: Ints) -> tuple[Bools, Bools]:
    """Which candidates are surely among the `vacant` (per cell) nearest, and which may be."""
    width = len(low)
    if width <= FEW_CANDIDATES:
        before = high[:, None] < low
        wanted = vacant.astype(np.int8)
        return count(before, 1) >= width - wanted, count(before, 0) < wanted
    cells = np.arange(len(vacant))
    lows, highs = (np.moveaxis(bound, 0, -1).copy() for bound in (low, high))
    lows.sort()
    highs.sort()
    first_out = np.where(vacant < width, lows[:, cells, np.minimum(vacant, width - 1)], np.inf)
    return high < first_out, low <= highs[:, cells, vacant - 1]


class Classes:
    """Adds up by class. `codes` is (candidates, cells)."""

    def __init__(self, codes: Ints, class_count: int) -> None:
        self.codes = codes[:, None]
        self.class_count = class_count
        if class_count <= FEW_CLASSES:
            self.members = self.codes == np.arange(class_count)[:, None, None, None]

    def count(self, flags: Bools) -> Ints:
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


def seat_range(contenders: Ints, vacant: Ints) -> tuple[Ints, Ints]:
    """The fewest and the most of the vacant seats that each class's contenders can take."""
    losers = contenders.sum(axis=0, dtype=np.int32) - vacant
    return np.maximum(contenders - losers, 0), np.minimum(contenders, vacant)


def by_count(seated: Ints, contenders: Ints, vacant: Ints) -> Marks:
    """The outcome of a uniform vote, or OPEN where it depends on the contenders."""
    fewest, most = seat_range(contenders, vacant)
    marks = first_of(seated + most >= (seated + fewest).max(axis=0))
    marks[(marks >= TIED) & (fewest != most).any(axis=0)] = OPEN
    return marks


def by_weight(
    classes: Classes,
    sure: Bools,
    unsure: Bools,
    distances: tuple[Floats, Floats],
    k: int,
    votes: Votes,
    margin: float,
) -> Marks:
    """The outcome of a weighted vote, or OPEN unless one class leads by the share `margin`."""
    # The floors stand for distance 0, which outweighs any number of other votes.
    near, far = np.clip(distances[0], 1e-140, 1e153), np.clip(distances[1], 1e-130, 1e153)
    vacant = k - count(sure).astype(np.int32)
    if votes == "gaussian":
        nearest_unsure = np.where(unsure, near, np.inf).min(axis=0)
        kth_least = np.maximum((near * sure).max(axis=0), np.where(vacant > 0, nearest_unsure, 0))
        kth_most = (far * (sure | unsure)).max(axis=0)
        heavy = np.exp(-0.5 * (np.minimum(near, kth_most) / kth_most) ** 2)
        light = np.exp(-0.5 * (np.minimum(far, kth_least) / kth_least) ** 2)
    else:
        heavy, light = np.reciprocal(near, out=near), np.reciprocal(far, out=far)
        if votes == "distance-squared":
            heavy *= heavy
            light *= light
    least, most = classes.add(light * sure), classes.add(heavy * sure)
    if vacant.any():
        fewest_seats, most_seats = seat_range(classes.count(unsure), vacant)
        least += fewest_seats * np.where(unsure, light, 1e280).min(axis=0)
        most += most_seats * (heavy * unsure).max(axis=0)
    marks = first_of(most >= least.max(axis=0) * (1 - margin))
    marks[marks >= TIED] = OPEN
    return marks
