"""Cuts shapes to size. Zoomed far in, their corners lie where Qt's rasterizer gives up."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.viewport import Bounds


def corners(bounds: Bounds) -> Floats:
    x0, x1, y0, y1 = bounds
    return np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]], dtype=float)


def cut_polygon(polygon: Floats, heights: Floats) -> Floats:
    """The part where a linear function, with `heights` at the corners, is at most 0."""
    keep = heights <= 0
    if keep.all() or not keep.any():
        return polygon[keep]
    following, next_heights = np.roll(polygon, -1, axis=0), np.roll(heights, -1)
    crosses = keep != np.roll(keep, -1)
    share = heights / np.where(crosses, heights - next_heights, 1)
    crossings = polygon + (following - polygon) * share[:, None]
    return np.asarray(np.stack([polygon, crossings], axis=1)[np.column_stack([keep, crosses])])


def polygon_within(polygon: Floats, bounds: Bounds) -> Floats:
    x0, x1, y0, y1 = bounds
    if ((x0, y0) <= polygon).all() and (polygon <= (x1, y1)).all():
        return polygon
    for axis, sign, limit in ((0, -1, x0), (0, 1, x1), (1, -1, y0), (1, 1, y1)):
        polygon = cut_polygon(polygon, sign * (polygon[:, axis] - limit))
    return polygon


def segments_within(segments: Floats, bounds: Bounds) -> Floats:
    """Segments (n, 2, 2), shortened to the bounds; those outside or not finite are dropped."""
    x0, x1, y0, y1 = bounds
    segments = segments[np.isfinite(segments).all(axis=(1, 2))]
    starts, steps = segments[:, 0], segments[:, 1] - segments[:, 0]
    divisors = np.where(np.abs(steps) < 1e-100, 1e-100, steps)
    low, high = ((x0, y0) - starts) / divisors, ((x1, y1) - starts) / divisors
    enters = np.maximum(np.minimum(low, high).max(axis=1), 0)
    leaves = np.minimum(np.maximum(low, high).min(axis=1), 1)
    seen = enters <= leaves
    shares = np.column_stack([enters, leaves])[seen]
    return np.asarray(starts[seen, None] + steps[seen, None] * shares[:, :, None])
