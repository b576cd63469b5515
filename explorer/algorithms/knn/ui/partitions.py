"""A kd-tree's splits and cells as they fall on the canvas, in data units."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.viewport import Plane
from explorer.learn.vectors.space import ModelSpace
from explorer.ui.canvas.drawing.clipping import corners, cut_polygon
from explorer.ui.canvas.drawing.mapping import PlotMapping

from ..kdtree.tree import KdTree
from .shapes import is_whole_space, wedges


@dataclass(frozen=True, eq=False)
class Partitions:
    """Under cosine or unit length, splits are straight only once the points lie on the circle.

    In data units each is a ray from the origin, through where the split meets the circle.
    """

    tree: KdTree
    space: ModelSpace
    plane: Plane
    mapping: PlotMapping

    @property
    def drawable(self) -> bool:
        """The scene may allow partitions while the fit on show is still an earlier one."""
        return not self.space.radial or is_whole_space(self.plane)

    @property
    def _as_rays(self) -> bool:
        return self.space.radial and self.mapping.units.circle is None

    def _in_model_space(self, positions: Floats) -> Floats:
        if self.space.radial:
            return np.asarray((positions - self.space.offset) * self.space.stretch)
        return np.asarray(self.space.transform(self.plane.lift(positions)))

    def splits(self, nodes: Ints) -> tuple[Floats, Ints]:
        """Segments (n, 2, 2), and the node of each."""
        if not len(nodes) or not self.drawable:
            return np.empty((0, 2, 2)), nodes[:0]
        return self._rays(nodes) if self._as_rays else self._lines(nodes)

    def _lines(self, nodes: Ints) -> tuple[Floats, Ints]:
        """In view coordinates from 0 to 1, each split is a line, cut down to its cell."""
        x0, x1, y0, y1 = self.mapping.bounds
        corner, across, _, up = self._in_model_space(corners(self.mapping.bounds))
        slopes = np.column_stack([across - corner, up - corner])  # (features, 2)
        normals = slopes[self.tree.axis[nodes]]
        sizes = np.linalg.norm(normals, axis=1)
        nodes, normals, sizes = nodes[sizes > 0], normals[sizes > 0], sizes[sizes > 0, None]
        gaps = self.tree.split[nodes] - corner[self.tree.axis[nodes]]
        feet = normals / sizes * (gaps[:, None] / sizes)
        along = normals[:, ::-1] * (1, -1) / sizes
        start, rate = corner + feet @ slopes.T, along @ slopes.T
        low, high = self.tree.cells(nodes)
        own = np.arange(len(nodes)), self.tree.axis[nodes]
        low[own], high[own] = -np.inf, np.inf
        level = rate == 0
        missed = (level & ((start < low) | (start > high))).any(axis=1)
        first, second = ((limit - start) / np.where(level, 1, rate) for limit in (low, high))
        enters = np.where(level, -2, np.minimum(first, second)).max(axis=1, initial=-2)
        leaves = np.where(level, 2, np.maximum(first, second)).min(axis=1, initial=2)
        seen = ~missed & (enters < leaves)
        reach = np.column_stack([enters, leaves])[seen]
        ends = feet[seen, None] + along[seen, None] * reach[:, :, None]
        return (x0, y0) + ends * (x1 - x0, y1 - y0), nodes[seen]

    def _rays(self, nodes: Ints) -> tuple[Floats, Ints]:
        space, axes = self.space, np.tile(self.tree.axis[nodes], 2)
        radii = np.ones(2) if space.cosine else np.sqrt(space.weights)
        nodes, places = np.tile(nodes, 2), np.arange(2 * len(nodes))
        units = np.empty((len(nodes), 2))
        units[places, axes] = self.tree.split[nodes] / np.where(radii, radii, 1)[axes]
        signs = np.repeat([1, -1], len(nodes) // 2)
        units[places, 1 - axes] = signs * np.sqrt(np.clip(1 - units[places, axes] ** 2, 0, 1))
        low, high = self.tree.cells(nodes)
        meets = ((units * radii >= low - 1e-9) & (units * radii <= high + 1e-9)).all(axis=1)
        meets &= space.weights[axes] > 0
        scale = 1 / np.where(space.weights, space.stretch, 1) if space.cosine else np.ones(2)
        reach = np.linalg.norm((corners(self.mapping.bounds) - space.offset) / scale, axis=1).max()
        tips = space.offset + units[meets] * scale * reach
        return np.stack([np.broadcast_to(space.offset, tips.shape), tips], axis=1), nodes[meets]

    def cell(self, node: int, member: Floats) -> list[Floats]:
        """Outlines of what a node divides. `member` is the position of its point."""
        if not self.drawable:
            return []
        low, high = self.tree.cell(node)
        if self._as_rays:

            def inside(positions: Floats) -> Bools:
                points = self.space.transform(positions)
                return np.asarray(((points >= low) & (points <= high)).all(axis=1))

            return wedges(self.space, self.mapping.viewport, inside, member[None])
        polygon = corners(self.mapping.bounds)
        for limits, sign in ((low, -1), (high, 1)):
            for axis in np.flatnonzero(np.isfinite(limits)):
                heights = sign * (self._in_model_space(polygon)[:, axis] - limits[axis])
                polygon = cut_polygon(polygon, heights)
        return [polygon]
