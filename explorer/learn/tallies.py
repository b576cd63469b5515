"""From votes or probabilities by class to the winning class."""

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints

# Tallies that differ by rounding alone (relative) are tied.
VOTE_TOLERANCE = 1e-12


def tally(codes: Ints, weights: Floats, class_count: int) -> Floats:
    """The sum of the weights by class, (queries, classes)."""
    count = len(codes)
    slots = codes + np.arange(count)[:, None] * class_count
    sums = np.bincount(slots.ravel(), weights.ravel(), count * class_count)
    return sums.astype(float, copy=False).reshape(count, class_count)


def top_class(tallies: Array) -> tuple[Ints, Bools]:
    """Per row the first class with the most votes, and whether another has as many."""
    # NumPy reduces far faster along the long axis.
    by_class = np.ascontiguousarray(tallies.T)
    leading = by_class >= by_class.max(axis=0) * (1 - VOTE_TOLERANCE)
    # As `argmax` and `sum` would give, in the narrowest integers and without a call for each row.
    count = len(leading)
    countdown = np.arange(count, dtype=np.min_scalar_type(count))[::-1]
    winners = count - 1 - (leading * countdown[:, None]).max(axis=0)
    return winners.astype(np.intp), leading.sum(axis=0, dtype=countdown.dtype) > 1


def lead(tallies: Floats) -> Floats:
    """Per row, how far the winner is ahead of the runner-up, as a share of all votes."""
    if tallies.shape[1] == 1:
        return np.ones(len(tallies))
    ranked = np.sort(tallies, axis=1)
    return np.asarray((ranked[:, -1] - ranked[:, -2]) / ranked.sum(axis=1))


def against_the_rest(by_class: Floats) -> Floats:
    """Each of two or more rows, less the mean of the others."""
    return np.asarray(by_class - (by_class.sum(axis=0) - by_class) / (len(by_class) - 1))
