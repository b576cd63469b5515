"""How neighbours vote, and who wins."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, Ints

from .settings import Votes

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


@dataclass(frozen=True, eq=False)
class Vote:
    """The k neighbours, nearest first."""

    rows: Ints  # indices into the data set
    codes: Ints  # indices into `fit.classes`; empty for a quantity
    distances: Floats
    weights: Floats
    crowded: bool  # a row as near as the k-th was left out
    # Under cosine or length normalization; otherwise None.
    similarities: Floats | None
    unit_distances: Floats | None  # Euclidean, between unit vectors; NaN for a zero vector
