"""Where a scene's points lie, and the part of the plane that shows them."""

from collections.abc import Sequence

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.dataset import LARGEST_VALUE, SMALLEST_RANGE
from explorer.core.viewport import Bounds
from explorer.scene.features import axis_categories, column_positions, plots_target
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit

EMPTY_VIEW: Bounds = (0.0, 10.0, 0.0, 10.0)
_PADDING = np.array([0.08, 0.11])  # more above and below, where messages and captions lie
_FINEST_SPAN = 1e-11  # of the distance from the origin; below it pixels would share a number


def positions_of(scene: Scene, fits: Sequence[Fit]) -> Floats | None:
    """A canvas position per row, NaN if left out. A projection's come with its fit."""
    for fit in fits:
        if fit.problem.data is scene.data and fit.problem.features == scene.features:
            return fit.problem.positions
    return column_positions(scene.data, scene.features) if scene.features.plots_columns else None


def fitted_view(scene: Scene, fits: Sequence[Fit]) -> Bounds | None:
    """A view of all the points and the pinned probe; None until their positions are known."""
    positions = positions_of(scene, fits)
    if positions is None:
        return None
    features, probe = scene.features, scene.probe
    if plots_target(scene.data, features) and (known := scene.data.labelled).any():
        # A row without a value is drawn on the curve, so its x counts.
        heights = np.where(known, scene.data.labels, scene.data.labels[known][0])
        positions = np.column_stack([positions[:, 0], heights])
    if features.kind.by_direction:
        positions = np.vstack([positions, [0, 0]])  # angles are seen from the origin
    elif probe and features.plots_columns:
        place = [probe.values.get(name, np.nan) for name in (features.x, features.y)]
        positions = np.vstack([positions, place])
    limits = np.reshape(bounds_around(positions), (2, 2))
    for axis, names in enumerate(axis_categories(scene.data, features)):
        if names:  # each category has a band of the same width
            limits[axis] = -0.5, len(names) - 0.5
    x0, x1, y0, y1 = limits.ravel().tolist()
    return x0, x1, y0, y1


def close_view(scene: Scene) -> Bounds | None:
    """A view that the points fill, with no room to spare; None for a projection."""
    if not scene.features.plots_columns:
        return None
    centre, span = centre_and_span(bounds_around(column_positions(scene.data, scene.features)))
    return from_centre(centre, span * 1.04 / (1 + 2 * _PADDING))


def bounds_around(positions: Floats) -> Bounds:
    points = positions[np.isfinite(positions).all(axis=1)]
    if not len(points):
        return EMPTY_VIEW
    low, high = points.min(axis=0), points.max(axis=0)
    centre, span = (low + high) / 2, high - low
    flat = span <= np.maximum(100 * _FINEST_SPAN * np.abs(centre), SMALLEST_RANGE)
    span = np.where(
        flat,
        np.maximum(span.max() if span.max() > SMALLEST_RANGE else 2, 1e-3 * np.abs(centre)),
        span,
    )
    return from_centre(centre, span * (1 + 2 * _PADDING))


def can_be_drawn(view: Bounds) -> bool:
    """Whether floating point tells its pixels apart. Panning and zooming stay well within this."""
    centre, span = centre_and_span(view)
    finest = np.maximum(_FINEST_SPAN * np.abs(centre), SMALLEST_RANGE) / 100
    return bool(np.all(span >= finest) and max(map(abs, view)) <= 1e4 * LARGEST_VALUE)


def centre_and_span(bounds: Bounds) -> tuple[Floats, Floats]:
    x0, x1, y0, y1 = bounds
    return np.array([x0 + x1, y0 + y1]) / 2, np.array([x1 - x0, y1 - y0], dtype=float)


def from_centre(centre: Floats, span: Floats) -> Bounds:
    (x0, y0), (x1, y1) = (centre - span / 2).tolist(), (centre + span / 2).tolist()
    return x0, x1, y0, y1


def panned(bounds: Bounds, shift: Floats) -> Bounds:
    centre, span = centre_and_span(bounds)
    return from_centre(centre + shift, span)


def zoomed(bounds: Bounds, factor: float, about: Floats | None = None) -> Bounds:
    """`factor` above 1 shows less. Zooming stops where floating point gives out."""
    centre, span = centre_and_span(bounds)
    about = centre if about is None else about
    centre, span = about + (centre - about) / factor, span / factor
    too_fine = np.any(span < np.maximum(_FINEST_SPAN * np.abs(centre), 1 / LARGEST_VALUE))
    if too_fine if factor > 1 else np.any(span > LARGEST_VALUE):
        return bounds
    return from_centre(centre, span)


def between(start: Bounds, end: Bounds, share: float) -> Bounds:
    """Part of the way from one view to another, zooming at an even rate."""
    (first_centre, first_span), (last_centre, last_span) = map(centre_and_span, (start, end))
    span = first_span * (last_span / first_span) ** share
    growth = last_span - first_span
    steady = np.abs(growth) < 1e-6 * first_span
    travelled = np.where(steady, share, (span - first_span) / np.where(steady, 1, growth))
    return from_centre(first_centre + (last_centre - first_centre) * travelled, span)
