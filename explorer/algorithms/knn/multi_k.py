"""kNN's predictions at many values of k from one neighbour query."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints, Matrix
from explorer.core.progress import Progress, blocks, portion, unwatched
from explorer.learn.tallies import tally, top_class

from .neighbours import Neighbours
from .predictor import KnnPredictor, NeighbourModel
from .regressor import KnnRegressor
from .votes import vote_weights

_NEIGHBOURS_AT_ONCE = 500_000
_LEAST_WIDTH = 25  # a query with few neighbours still needs a tally for each class
_TALLIES_AT_ONCE = 1 << 15  # few enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class MultiKPrediction:
    labels: Array  # (values of k, queries)
    crowded: Bools  # per query: at the largest k, a row was passed over at the k-th distance
    tied: Bools  # per query: at the largest k, the vote was tied
    shares: Floats  # per query, for one k and two classes: the later's share of the vote; or NaN


def predict_each_k(
    model: NeighbourModel,
    queries: Matrix,
    ks: Sequence[int],
    progress: Progress = unwatched,
    leave_out_own_row: bool = False,
) -> MultiKPrediction:
    """`ks` ascend. With `leave_out_own_row`, query i is training row i and may not vote."""
    count, reach = queries.shape[0], ks[-1] + leave_out_own_row
    labels = _room_for(model, (len(ks), count))
    crowded, tied = np.zeros((2, count), dtype=bool)
    shares = np.full(count, np.nan)
    step = max(1, _NEIGHBOURS_AT_ONCE // max(reach, _LEAST_WIDTH))
    starts = range(0, count, step)
    for index, start in enumerate(starts):
        part = slice(start, start + step)
        found = model.neighbours(queries[part], reach, portion(progress, index, len(starts)))
        rows, distances = found.rows, found.distances
        if leave_out_own_row:
            others = rows != np.arange(count)[part, None]
            # Enough earlier rows at distance 0 push a row off its own list; the last goes instead.
            others[others.all(axis=1), -1] = False
            shape = (len(rows), -1)
            rows, distances = rows[others].reshape(shape), distances[others].reshape(shape)
        labels[:, part], tied[part] = _labels(model, queries[part], rows, distances, ks)
        crowded[part] = found.crowded
        if isinstance(model, KnnPredictor) and model.is_binary and len(ks) == 1:
            weights = vote_weights(distances, model.settings.votes)
            tallies = tally(model.codes[rows], weights, 2) * model.class_weights
            shares[part] = tallies[:, 1] / tallies.sum(axis=1)
    return MultiKPrediction(labels, crowded, tied, shares)


def predict_each_k_by_fold(
    model: NeighbourModel, ks: Sequence[int], folds: Ints, progress: Progress = unwatched
) -> tuple[Array, Array]:
    """Each training row's predictions, (values of k, rows): by all the rows, and by those outside
    its own fold. `folds` names each row's fold.

    One query serves both, so the model's space must not depend on which rows it was fitted to.
    """
    count, k = len(folds), ks[-1]
    # Enough for most rows to find k neighbours in other folds; the rest ask again.
    own_share = np.bincount(folds).max() / count
    reach = min(count, 1 + math.ceil((k + 2 * math.sqrt(k * own_share)) / (1 - own_share)))
    by_all, by_others = _room_for(model, (2, len(ks), count))
    step = max(1, _NEIGHBOURS_AT_ONCE // max(reach, _LEAST_WIDTH))
    starts = range(0, count, step)
    for index, start in enumerate(starts):
        asking = np.arange(start, min(start + step, count))
        part = portion(progress, index, len(starts))
        found = model.neighbours(model.vectors[asking], reach, portion(part, 0, 2))
        part(0.5)
        nearest = found.rows[:, :k], found.distances[:, :k]
        outside = _outside_own_fold(model, folds, asking, found, k, portion(part, 2, 4))
        part(0.75)
        for labels, (rows, distances) in ((by_all, nearest), (by_others, outside)):
            labels[:, start : start + step], _ = _labels(
                model, model.vectors[asking], rows, distances, ks
            )
    return by_all, by_others


def _outside_own_fold(
    model: NeighbourModel, folds: Ints, asking: Ints, found: Neighbours, k: int, progress: Progress
) -> tuple[Ints, Floats]:
    """The k nearest rows of other folds, and their distances, for the training rows `asking`."""
    outside = folds[found.rows] != folds[asking, None]
    places = np.cumsum(outside, axis=1, dtype=np.int32)
    enough = places[:, -1] >= k
    kept = outside & (places <= k)
    kept[~enough] = np.arange(kept.shape[1]) < k  # stand-ins until the wider query below
    picks = np.flatnonzero(kept).reshape(-1, k)
    rows, distances = found.rows.take(picks), found.distances.take(picks)
    if len(short := asking[~enough]):
        wider = model.neighbours(model.vectors[short], 2 * outside.shape[1], lambda _: progress(1))
        rows[~enough], distances[~enough] = _outside_own_fold(
            model, folds, short, wider, k, progress
        )
    return rows, distances


def _room_for(model: NeighbourModel, shape: tuple[int, ...]) -> Array:
    """An array for the model's predictions, of the narrowest type that holds them."""
    if isinstance(model, KnnPredictor):
        return np.empty(shape, dtype=np.min_scalar_type(int(model.classes[-1])))
    return np.empty(shape)


def _labels(
    model: NeighbourModel, queries: Matrix, rows: Ints, distances: Floats, ks: Sequence[int]
) -> tuple[Array, Bools]:
    """The predictions from these nearest rows, and whether the vote at the largest k was tied."""
    if isinstance(model, KnnRegressor):
        values = model.values_at_each_k(model.space.transform(queries), rows, distances, ks)
        return values, np.zeros(len(rows), bool)
    assert isinstance(model, KnnPredictor)
    winners, tied = _winners(model, rows, distances, ks)
    return model.classes[winners], tied


def _winners(
    model: KnnPredictor, rows: Ints, distances: Floats, ks: Sequence[int]
) -> tuple[Ints, Bools]:
    codes, votes, class_count = model.codes[rows], model.settings.votes, len(model.classes)
    winners = np.empty((len(ks), len(codes)), dtype=np.intp)
    if votes == "gaussian":  # every weight depends on the k-th distance, so no tally carries over
        for place, k in enumerate(ks):
            weights = vote_weights(distances[:, :k], votes)
            winners[place], tied = top_class(
                tally(codes[:, :k], weights, class_count) * model.class_weights
            )
        return winners, tied
    # For each neighbour in turn, the place in `ks` from which it votes.
    joins = np.searchsorted(ks, np.arange(ks[-1]), side="right")
    tied = np.empty(len(codes), dtype=bool)
    for part in blocks(len(codes), _TALLIES_AT_ONCE // (class_count * len(ks))):
        count = part.stop - part.start
        slots = codes[part] * (len(ks) * count)
        slots += joins * count
        slots += np.arange(count)[:, None]
        weighed = None if votes == "uniform" else vote_weights(distances[part], votes).ravel()
        sums = np.bincount(slots.ravel(), weighed, class_count * len(ks) * count)
        running = sums.astype(float, copy=False).reshape(class_count, len(ks), count)
        running.cumsum(axis=1, out=running)
        if model.balanced:
            running *= model.class_weights[:, None, None]
        elected, ties = top_class(running.reshape(class_count, -1).T)
        winners[:, part], tied[part] = elected.reshape(-1, count), ties[-count:]
    return winners, tied
