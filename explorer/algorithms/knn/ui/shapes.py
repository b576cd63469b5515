"""Shapes of the model's space as they fall on the canvas, in data units."""

from collections.abc import Callable

import numpy as np

from explorer.core.arrays import Bools, Floats
from explorer.core.viewport import Plane, Viewport
from explorer.learn.vectors.space import ModelSpace
from explorer.scene.stages.fit import Fit
from explorer.ui.canvas.drawing.clipping import corners
from explorer.ui.canvas.drawing.contours import Contours, contour_grid

from ..neighbours import distances
from ..predictor import NeighbourModel
from ..settings import Metric

_TURN = np.linspace(0, 2 * np.pi, 720, endpoint=False)  # holds the corners of boxes and diamonds


def _directions(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def is_whole_space(plane: Plane) -> bool:
    return plane == Plane()


def ball(fit: Fit, viewport: Viewport, position: Floats, radius: float) -> list[Floats]:
    """Outlines of where the canvas is within `radius` of `position`, as a fitted kNN measures.

    There are none unless the canvas shows all of the model's features as numbers. Otherwise a
    point that is drawn inside the outline could be far away.
    """
    problem, model = fit.problem, fit.model
    shown = problem.kind.fills_plane and set(problem.names) <= set(problem.axis_names)
    if not (isinstance(model, NeighbourModel) and shown and 0 < radius < np.inf):
        return []
    space, metric, plane = model.space, model.settings.distance, problem.plane(None)
    if not space.radial:
        return [_affine_ball(space, metric, plane, viewport, position, radius)]
    centre = space.transform(plane.lift(position[None]))

    def away(positions: Floats) -> Floats:
        return distances(space.transform(plane.lift(positions)), centre, metric)

    if is_whole_space(plane):
        return wedges(space, viewport, lambda places: away(places) <= radius, position[None])
    grid = contour_grid(viewport, 160)
    return Contours(grid, away(grid.positions)).band(-1, radius)


def _affine_ball(
    space: ModelSpace,
    metric: Metric,
    plane: Plane,
    viewport: Viewport,
    position: Floats,
    radius: float,
) -> Floats:
    steps = np.array([plane.across, plane.up]) * space.stretch
    lengths = np.linalg.norm(steps, axis=1)
    # Along an axis that counts for nothing the ball never ends: make it far longer than the view.
    endless = 1e4 * np.abs(corners(viewport.bounds) - position).max(axis=0)
    directions = _directions(_TURN) * np.where(
        lengths > 0, radius / np.where(lengths, lengths, 1), endless
    )
    reach = distances(directions @ steps, np.zeros((1, steps.shape[1])), metric) / radius
    return np.asarray(position + directions / np.maximum(reach, 1e-3)[:, None])


def wedges(
    space: ModelSpace, viewport: Viewport, inside: Callable[[Floats], Bools], members: Floats
) -> list[Floats]:
    """A region that goes by direction alone. `members` lie in it, so no thin wedge is missed."""
    apex = space.offset
    scale = np.where(space.weights > 0, 1 / np.where(space.weights, space.stretch, 1), space.spread)
    reach = 2 * np.linalg.norm((corners(viewport.bounds) - apex) / scale, axis=1).max()

    def rim(angles: Floats) -> Floats:
        return np.asarray(apex + reach * scale * _directions(angles))

    towards = (members - apex) / scale
    angles = np.sort(np.append(_TURN, np.arctan2(towards[:, 1], towards[:, 0]) % (2 * np.pi)))
    within = inside(rim(angles))
    if within.all() or not within.any():
        return [rim(_TURN)] if within.all() else []
    changes = np.flatnonzero(within != np.roll(within, -1))
    low, high = angles[changes], np.append(angles, angles[0] + 2 * np.pi)[changes + 1]
    for _ in range(30):
        middle = (low + high) / 2
        same = inside(rim(middle)) == within[changes]
        low, high = np.where(same, middle, low), np.where(same, high, middle)
    if within[changes[0]]:  # the first change ends a wedge that began a turn earlier
        low = np.append(low[1:], low[0] + 2 * np.pi)
    return [
        np.vstack([apex, rim(np.linspace(start, end, 24))]) for start, end in low.reshape(-1, 2)
    ]
