"""The regions of a decision tree."""

from typing import TYPE_CHECKING

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import Progress
from explorer.core.viewport import Plane, Viewport
from explorer.learn.pixel_grid import AlignedGrid
from explorer.learn.pixel_labels import OPEN, PixelLabels

if TYPE_CHECKING:
    from .learner import TreeModel


def paint_tree(
    model: "TreeModel", plane: Plane, viewport: Viewport, axes: AlignedGrid, progress: Progress
) -> PixelLabels:
    """Between one threshold and the next nothing changes, so one pixel answers for all."""

    def runs(feature: int, coordinates: Floats) -> tuple[Ints, Ints]:
        firsts = np.flatnonzero(np.diff(model.thresholds_below(feature, coordinates), prepend=-1))
        return firsts, np.diff(firsts, append=len(coordinates))

    columns, widths = runs(axes.x_feature, axes.xs)
    lines, heights = runs(axes.y_feature, axes.ys)
    labels = np.full((len(lines), len(columns)), OPEN, np.uint8)
    model.settle(labels, plane, viewport.xs[columns], viewport.ys[lines], progress)
    return labels.repeat(widths, axis=1).repeat(heights, axis=0)
