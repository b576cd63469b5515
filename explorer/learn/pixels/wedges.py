"""Two features in a radial space: the class depends on the angle alone.

Angles are measured along the diamond |x| + |y| = 1, which costs a division where an arctangent
would cost ten. A turn runs from -1 (down) through 0 (right), 1 (up) and 2 (left) to 3.
"""

from collections.abc import Iterator

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress, blocks
from explorer.learn.pixels.pixel_grid import AlignedGrid
from explorer.learn.pixels.pixel_labels import OPEN, PixelLabels

# Rounding moves a pixel's turn by less than this.
TURN_NOISE = 1e-14


class Wedges:
    """Equal wedges that cover the angles in a viewport."""

    def __init__(self, axes: AlignedGrid, count: int) -> None:
        self.axes = axes
        self.count = count
        # The angle is monotonic along each edge, so the extremes lie on the border.
        xs, ys = axes.xs, axes.ys
        border = np.concatenate([_turns(xs, ys[[0, -1]]), _turns(xs[[0, -1]], ys)], axis=None)
        surrounds = xs.min() <= 0 <= xs.max() and ys.min() <= 0
        low, high = (-1.0, 3.0) if surrounds else (border.min(), border.max())
        self.start = float(low) - TURN_NOISE
        self.step = (float(high) + TURN_NOISE - self.start) / count

    @property
    def edges(self) -> Floats:
        return self.start + self.step * np.arange(self.count + 1.0)

    def directions(self, turns: Floats) -> Floats:
        """A vector for each turn, with the features last."""
        around = (turns + 1) % 4 - 1
        left = around > 1
        ys = np.where(left, 2 - around, around)
        xs = np.where(left, abs(ys) - 1, 1 - abs(ys))
        return np.stack((xs, ys) if self.axes.x_feature == 0 else (ys, xs), axis=-1)

    def strips(self, progress: Progress) -> Iterator[tuple[slice, Floats]]:
        """A few rows of pixels at a time, with each pixel's place among the wedges."""
        xs, ys = self.axes.xs, self.axes.ys
        for part in blocks(len(ys), (1 << 16) // len(xs), progress):
            places = _turns(xs, ys[part])
            places -= self.start
            places *= 1 / self.step
            yield part, places

    @property
    def hub(self) -> tuple[np.ndarray, ...]:
        """An index of the pixels so near the origin that they have no direction."""
        return np.ix_(abs(self.axes.ys) < 1e-140, abs(self.axes.xs) < 1e-140)

    def spread(self, wedge_labels: PixelLabels, progress: Progress) -> PixelLabels:
        """Each pixel gets the mark of its wedge."""
        labels = np.empty((len(self.axes.ys), len(self.axes.xs)), np.uint8)
        for part, places in self.strips(progress):
            wedge_labels.take(places.astype(np.intp), out=labels[part], mode="clip")
        labels[self.hub] = OPEN
        return labels


def _turns(xs: Floats, ys: Floats) -> Floats:
    turns = np.maximum(abs(xs), 1e-300) + abs(ys)[:, None]
    np.divide(ys[:, None], turns, out=turns)
    turns *= np.where(xs < 0, -1.0, 1.0)
    turns += np.where(xs < 0, 2.0, 0.0)
    return turns
