"""The regions of a model in which the class with the highest linear score wins."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress
from explorer.core.viewport import Viewport
from explorer.learn.pixels.pixel_labels import OPEN, PixelLabels


def linear_regions(
    scores: Floats, noise: float, viewport: Viewport, progress: Progress
) -> PixelLabels:
    """In each row of pixels a class wins on one interval, whose ends have a closed form.

    Args:
        scores: (classes, 3): a class scores `[0] × x + [1] × y + [2]` at a place on the canvas.
        noise: A pixel is left open unless one class leads by more than this.
    """
    xs, ys = viewport.xs, viewport.ys
    labels = np.full((len(ys), len(xs)), OPEN, np.uint8)
    columns = np.arange(len(xs), dtype=np.min_scalar_type(len(xs)))  # small types compare sooner
    for code, own in enumerate(scores):
        progress(code / len(scores))
        slopes, rises, starts = (own - np.delete(scores, code, axis=0)).T
        leads = ys[:, None] * rises + starts - noise  # over each rival, at x = 0
        with np.errstate(all="ignore"):
            crossings = -leads / slopes
        low = crossings[:, slopes > 0].max(axis=1, initial=-np.inf)
        high = crossings[:, slopes < 0].min(axis=1, initial=np.inf)
        high[(leads[:, slopes == 0] <= 0).any(axis=1)] = -np.inf
        first, stop = np.searchsorted(xs, low, "right"), np.searchsorted(xs, np.fmax(high, -np.inf))
        ends = np.array([first, stop], columns.dtype)[:, :, None]
        np.copyto(labels, code, where=(columns >= ends[0]) & (columns < ends[1]))
    return labels
