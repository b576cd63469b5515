"""Which pixels can differ between two kNN models that share most of their rows."""

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints

from ..neighbours import distances
from ..predictor import KnnPredictor
from . import vote_bounds
from .distance_bounds import DistanceBounds, Parts

# Past this many places to watch, painting afresh is as quick.
MOST_CHANGES = 12
BOUNDS_PER_CHANGE = 1 << 16


def changed_rows(old: KnnPredictor, new: KnnPredictor) -> tuple[Floats, Bools] | None:
    """The places where a row came or went, and which of the new rows stayed, in their order.

    None if much changed, or anything but the rows.
    """
    alike = (
        old.settings == new.settings
        and old.k == new.k
        and np.array_equal(old.class_weights, new.class_weights)
        and np.array_equal(old.classes, new.classes)
        and np.array_equal(old.space.offset, new.space.offset)
        and np.array_equal(old.space.spread, new.space.spread)
    )
    if not alike or abs(len(old.codes) - len(new.codes)) > MOST_CHANGES:
        return None
    before, after = (np.vstack([model.points.T, model.codes]) for model in (old, new))
    went, came = np.zeros(len(old.codes), bool), np.zeros(len(new.codes), bool)
    old_row = new_row = 0
    # Drop each first mismatch from the longer list, until what remains is equally long.
    while surplus := (len(went) - old_row) - (len(came) - new_row):
        common = min(len(went) - old_row, len(came) - new_row)
        differ = before[:, old_row : old_row + common] != after[:, new_row : new_row + common]
        same = int(np.append(differ.any(axis=0), True).argmax())
        if surplus > 0:
            went[old_row + same] = True
        else:
            came[new_row + same] = True
        old_row += same + (surplus > 0)
        new_row += same + (surplus < 0)
    went[old_row:] = came[new_row:] = (before[:, old_row:] != after[:, new_row:]).any(axis=0)
    places = np.concatenate([old.points[went], new.points[came]])
    return (places, ~came) if len(places) <= MOST_CHANGES else None


def _tiles(length: int, count: int) -> tuple[Ints, Ints]:
    firsts = np.arange(0, length, -(-length // count))[:, None]
    return firsts, np.append(firsts[1:], length)[:, None] - 1


def reach_of(
    model: KnnPredictor,
    places: Floats,
    stayed: Bools,
    bounds: DistanceBounds,
    width: int,
    height: int,
) -> tuple[slice, slice]:
    """Lines and columns of pixels, outside which k rows that stayed are nearer than any place.

    `bounds` measures the model's points followed by `places`.
    """
    rows, k = np.flatnonzero(stayed), model.k
    wanted = 4 * k + 12
    count = int((BOUNDS_PER_CHANGE / (2 * wanted * bounds.depth)) ** 0.5)
    if len(rows) <= k or count < 3:
        return slice(0, height), slice(0, width)
    columns, lines = _tiles(width, count), _tiles(height, count)
    touched = np.zeros((len(lines[0]), len(columns[0])), bool)
    for index, place in enumerate(places, len(stayed)):
        # Any rows would do. The nearest shield the surroundings, and a sample the distance.
        nearby = rows
        if len(rows) > 2 * wanted:
            gaps = distances(model.points, place[None], model.settings.distance)[rows]
            order = np.argpartition(gaps, wanted)
            nearby = rows[np.append(order[:wanted], order[wanted :: len(rows) // wanted])]
        listed = np.append(index, nearby)[:, None]
        low, high = bounds.keys(
            Parts(columns, lines, listed, np.zeros(listed.shape), anchored=True)
        )
        touched |= vote_bounds.count(high[1:] < low[0])[..., 0].astype(np.intp) < k
    if not touched.any():
        return slice(0, 0), slice(0, 0)
    down, across = np.nonzero(touched)
    return (
        slice(int(lines[0][down.min(), 0]), int(lines[1][down.max(), 0]) + 1),
        slice(int(columns[0][across.min(), 0]), int(columns[1][across.max(), 0]) + 1),
    )
