"""How neighbours vote, and who wins."""

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints
from explorer.core.settings import Votes

# Tallies that differ by rounding alone (relative) are tied.
VOTE_TOLERANCE = 1e-12
# A heavier vote could overflow the tally, so its row counts as being at distance 0.
HEAVIEST_VOTE = 1e300


def vote_weights(distances: Floats, votes: Votes) -> Floats:
    """The weight of each of the k neighbours of each query; both are (queries, k)."""
    if votes == "uniform":
        return np.ones(distances.shape)
    if votes == "gaussian":
        reach = distances.max(axis=1, keepdims=True)
        return np.asarray(np.exp(-0.5 * (distances / np.where(reach > 0, reach, 1.0)) ** 2))
    with np.errstate(divide="ignore", over="ignore"):
        weights = 1 / (distances if votes == "distance" else distances * distances)
    touching = weights > HEAVIEST_VOTE
    if touching.any():
        exact = touching.any(axis=1)
        weights[exact] = touching[exact]
    return weights


def tally(codes: Ints, weights: Floats, class_count: int) -> Floats:
    """The sum of the weights by class, (queries, classes)."""
    count = len(codes)
    slots = codes + np.arange(count)[:, None] * class_count
    sums = np.bincount(slots.ravel(), weights.ravel(), count * class_count)
    return sums.astype(float, copy=False).reshape(count, class_count)


def elect(tallies: Array) -> tuple[Ints, Bools]:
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
