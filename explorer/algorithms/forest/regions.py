"""The regions of trees whose leaves are upright boxes on the canvas."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import Progress
from explorer.learn.pixels.pixel_grid import AlignedGrid
from explorer.learn.pixels.pixel_labels import OPEN, PixelLabels
from explorer.learn.trees import LEAF, single_precision

_CLEAR_LEAD = 1e-6  # in trees; the rounding of a sum over a picture is far less


def _leaf_boxes(trees: Sequence[Any], axes: AlignedGrid) -> tuple[Ints, Floats]:
    """The leaves in view: their boxes, (leaves, 2 axes, start and stop), and their class shares.

    Pixels are counted in the order of their coordinates.
    """
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    features, thresholds, lefts, rights = (
        np.concatenate([getattr(tree, name) for tree in trees])
        for name in ("feature", "threshold", "children_left", "children_right")
    )
    starts = roots.repeat(sizes)
    # Each test cuts one axis at a pixel. That of a hidden feature sends all pixels one way.
    hidden = np.zeros(2 + len(axes.others))
    hidden[axes.others] = single_precision(axes.through)
    cuts = np.where(hidden[features.clip(0)] <= thresholds, len(axes.xs), 0)
    for feature, values in ((axes.x_feature, axes.xs), (axes.y_feature, axes.ys)):
        ascending, own = np.sort(single_precision(values)).astype(float), features == feature
        cuts[own] = np.searchsorted(ascending, thresholds[own], side="right")

    nodes, boxes = roots, np.tile([[0, len(axes.xs)], [0, len(axes.ys)]], (len(roots), 1, 1))
    leaves, leaf_boxes = [], []
    while len(nodes):
        ended = lefts[nodes] == LEAF
        leaves.append(nodes[ended])
        leaf_boxes.append(boxes[ended])
        nodes, low, high = nodes[~ended], boxes[~ended], boxes[~ended]
        each, axis = np.arange(len(nodes)), (features[nodes] == axes.y_feature).astype(int)
        low[each, axis, 1] = high[each, axis, 0] = cuts[nodes].clip(*low[each, axis].T)
        nodes = np.append(lefts[nodes], rights[nodes]) + np.tile(starts[nodes], 2)
        boxes = np.concatenate([low, high])
        seen = (boxes[..., 0] < boxes[..., 1]).all(axis=1)
        nodes, boxes = nodes[seen], boxes[seen]
    shares = np.concatenate([tree.value[:, 0] for tree in trees])
    return np.concatenate(leaf_boxes), shares[np.concatenate(leaves)]


def _in_view_order(labels: PixelLabels, axes: AlignedGrid) -> PixelLabels:
    return labels[
        :: -1 if axes.ys[0] > axes.ys[-1] else 1, :: -1 if axes.xs[0] > axes.xs[-1] else 1
    ]


def paint_tree(tree: Any, axes: AlignedGrid) -> PixelLabels:
    labels = np.empty((len(axes.ys), len(axes.xs)), np.uint8)
    boxes, shares = _leaf_boxes([tree], axes)
    for (columns, lines), winner in zip(boxes.tolist(), shares.argmax(axis=1), strict=True):
        labels[slice(*lines), slice(*columns)] = winner
    return _in_view_order(labels, axes)


def paint_forest(trees: Sequence[Any], axes: AlignedGrid, progress: Progress) -> PixelLabels:
    """Each leaf adds its shares to its box, by marks at the corners and two running sums.

    Close calls are left OPEN.
    """
    boxes, shares = _leaf_boxes(trees, axes)
    height, width = len(axes.ys), len(axes.xs)
    corners = (boxes[:, 1, :, None] * (width + 1) + boxes[:, 0, None, :]).ravel()
    labels, best = np.zeros((height, width), np.uint8), np.zeros((height, width))
    close = np.ones((height, width), bool)
    for code, own in enumerate(shares.T):
        progress(code / shares.shape[1])
        marks = np.outer(own, [1.0, -1.0, -1.0, 1.0]).ravel()
        sums = np.bincount(corners, marks, (height + 1) * (width + 1)).reshape(height + 1, -1)
        votes = sums.cumsum(axis=0, out=sums).cumsum(axis=1, out=sums)[:-1, :-1]
        ahead = votes > best + _CLEAR_LEAD
        close = ~ahead & (close | (votes > best - _CLEAR_LEAD))
        labels[ahead] = code
        np.maximum(best, votes, out=best)
    labels[close] = OPEN
    return _in_view_order(labels, axes)
