"""The regions of Gaussian naive Bayes, in an affine space."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress, blocks
from explorer.core.viewport import Plane, Viewport
from explorer.learn.pixels.pixel_grid import EPSILON, pixel_grid
from explorer.learn.pixels.pixel_labels import OPEN, TIED, PixelLabels, first_of
from explorer.learn.vectors.space import ModelSpace


def paint_bayes(
    priors: Floats,
    means: Floats,
    deviations: Floats,
    space: ModelSpace,
    plane: Plane,
    viewport: Viewport,
    progress: Progress,
) -> PixelLabels:
    """Each class's log likelihood is a quadratic in x and y. Close calls are left OPEN."""
    pixels = pixel_grid(space, plane, viewport)
    labels = np.full((viewport.height, viewport.width), OPEN, np.uint8)
    with np.errstate(over="ignore"):
        centres = (pixels.centre - means) / deviations
        across, up, noise = (
            pixels.across / deviations,
            pixels.up / deviations,
            pixels.noise / deviations,
        )
        logs = np.log(deviations)
        sizes = abs(centres) + abs(across) + abs(up) + noise
        steps = 4 * (deviations.shape[1] + 10) * EPSILON
        error_bounds = (steps * (sizes * sizes + abs(logs) + 20) + sizes * noise).sum(axis=1)
    if not error_bounds.max() < 1e250:
        return labels

    def dot(first: Floats, second: Floats) -> Floats:
        return np.asarray((first * second).sum(axis=1, keepdims=True))

    levels = (np.log(priors) - logs.sum(axis=1))[:, None] - dot(centres, centres) / 2
    along_x = levels - (dot(centres, across) + dot(across, across) / 2 * pixels.xs) * pixels.xs
    along_y = -(dot(centres, up) + dot(up, up) / 2 * pixels.ys) * pixels.ys
    twists = -dot(across, up) * pixels.xs
    for lines in blocks(viewport.height, (1 << 17) // along_x.size, progress):
        least = (along_x - error_bounds[:, None])[:, None] + along_y[:, lines, None]
        if twists.any():
            least += twists[:, None] * pixels.ys[lines, None]
        best = least.max(axis=0)
        least += 2 * error_bounds[:, None, None]
        labels[lines] = first_of(least >= best)
    labels[labels >= TIED] = OPEN
    return labels
