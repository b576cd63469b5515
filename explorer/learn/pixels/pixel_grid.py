"""A viewport as it lies in model space."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.viewport import Plane, Viewport
from explorer.learn.vectors.space import ModelSpace

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class PixelGrid:
    """Pixel [j, i] is at `centre + xs[i] * across + ys[j] * up`, with xs and ys within ±1.

    In a radial space that is its direction, before scaling to unit length.
    """

    centre: Floats
    across: Floats
    up: Floats
    xs: Floats
    ys: Floats
    noise: Floats  # per feature, how far rounding may put the model's own pixel from this one

    @property
    def radius(self) -> float:
        """No pixel is further from the centre."""
        return float(np.linalg.norm(self.across) + np.linalg.norm(self.up))

    def at(self, xs: Floats, ys: Floats) -> Floats:
        """The points at `xs` and `ys` (which broadcast), with the features last."""
        return self.centre + xs[..., None] * self.across + ys[..., None] * self.up


def pixel_grid(space: ModelSpace, plane: Plane, viewport: Viewport) -> PixelGrid:
    x0, x1, y0, y1 = viewport.bounds
    half_x, half_y = (x1 - x0) / 2, (y1 - y0) / 2
    mid_x, mid_y = x0 + half_x, y0 + half_y
    origin, across, up = map(np.array, (plane.origin, plane.across, plane.up))
    stretch = space.direction_stretch
    sizes = abs(origin) + abs(space.offset)
    sizes = sizes + abs(across) * max(abs(x0), abs(x1)) + abs(up) * max(abs(y0), abs(y1))
    return PixelGrid(
        centre=(origin + mid_x * across + mid_y * up - space.offset) * stretch,
        across=across * half_x * stretch,
        up=up * half_y * stretch,
        xs=(viewport.xs - mid_x) / half_x,
        ys=(viewport.ys - mid_y) / half_y,
        noise=16 * EPSILON * sizes * stretch,
    )


@dataclass(frozen=True, eq=False)
class AlignedGrid:
    """A viewport along two features, with the very coordinates that the model would compute."""

    x_feature: int
    y_feature: int
    xs: Floats
    ys: Floats
    others: list[int]  # the remaining features
    through: Floats  # their values


def aligned_grid(space: ModelSpace, plane: Plane, viewport: Viewport) -> AlignedGrid | None:
    """None if the plane is oblique. A radial space gives directions, as in a PixelGrid."""
    across, up = np.flatnonzero(plane.across), np.flatnonzero(plane.up)
    if len(across) != 1 or len(up) != 1 or across[0] == up[0]:
        return None
    x_feature, y_feature, width = int(across[0]), int(up[0]), viewport.width
    positions = np.zeros((width + viewport.height, 2))
    positions[:width, 0], positions[width:, 1] = viewport.xs, viewport.ys
    lifted = plane.lift(positions)
    if space.radial:
        placed = (lifted - space.offset) * space.direction_stretch
    else:
        placed = space.transform(lifted)
    others = [feature for feature in range(len(plane.up)) if feature not in (x_feature, y_feature)]
    xs, ys = placed[:width, x_feature].copy(), placed[width:, y_feature].copy()
    return AlignedGrid(x_feature, y_feature, xs, ys, others, placed[0, others])
