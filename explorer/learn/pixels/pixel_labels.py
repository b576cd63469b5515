"""A picture in the making: a byte per pixel, for its class and whether the vote was tied."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import Array, Bools

PixelLabels: TypeAlias = NDArray[np.uint8]
TIED = 128  # added to the index of the class
OPEN = 255  # not known yet: the model will be asked about this very pixel


def pixel_labels(winners: Array, tied: Bools | None) -> PixelLabels:
    labels = winners.astype(np.uint8)
    if tied is not None:
        labels |= tied.view(np.uint8) * np.uint8(TIED)
    return labels


def first_of(leading: Bools) -> PixelLabels:
    """From (classes, ...) flags, the mark of the first class flagged, tied if there are more."""
    count, flags = len(leading), leading.view(np.uint8)
    countdown = np.arange(count, 0, -1, dtype=np.uint8).reshape(-1, *[1] * (leading.ndim - 1))
    return pixel_labels(
        count - (flags * countdown).max(axis=0), flags.sum(axis=0, dtype=np.uint8) > 1
    )
