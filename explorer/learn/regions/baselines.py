"""The regions of the decision tree and of naive Bayes, in an affine space."""

from typing import TYPE_CHECKING

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import Progress
from explorer.core.viewport import Plane, Viewport
from explorer.learn.model import blocks
from explorer.learn.regions.marks import OPEN, TIED, Marks, first_of
from explorer.learn.regions.sheet import EPSILON, Axes, sheet_of

if TYPE_CHECKING:
    from explorer.learn.bayes import BayesModel
    from explorer.learn.tree import TreeModel


def paint_tree(
    model: "TreeModel", plane: Plane, viewport: Viewport, axes: Axes, progress: Progress
) -> Marks:
    """Between one threshold and the next nothing changes, so one pixel answers for all."""

    def runs(feature: int, coordinates: Floats) -> tuple[Ints, Ints]:
        firsts = np.flatnonzero(np.diff(model.thresholds_below(feature, coordinates), prepend=-1))
        return firsts, np.diff(firsts, append=len(coordinates))

    columns, widths = runs(axes.x_feature, axes.xs)
    lines, heights = runs(axes.y_feature, axes.ys)
    marks = np.full((len(lines), len(columns)), OPEN, np.uint8)
    model.settle(marks, plane, viewport.xs[columns], viewport.ys[lines], progress)
    return marks.repeat(widths, axis=1).repeat(heights, axis=0)


def paint_bayes(model: "BayesModel", plane: Plane, viewport: Viewport, progress: Progress) -> Marks:
    """Each class's log likelihood is a quadratic in x and y. Close calls are left OPEN."""
    sheet, deviations = sheet_of(model.space, plane, viewport), model.deviations
    marks = np.full((viewport.height, viewport.width), OPEN, np.uint8)
    with np.errstate(over="ignore"):
        centres = (sheet.centre - model.means) / deviations
        across, up, noise = (
            sheet.across / deviations,
            sheet.up / deviations,
            sheet.noise / deviations,
        )
        logs = np.log(deviations)
        sizes = abs(centres) + abs(across) + abs(up) + noise
        steps = 4 * (deviations.shape[1] + 10) * EPSILON
        doubts = (steps * (sizes * sizes + abs(logs) + 20) + sizes * noise).sum(axis=1)
    if not doubts.max() < 1e250:
        return marks

    def dot(first: Floats, second: Floats) -> Floats:
        return np.asarray((first * second).sum(axis=1, keepdims=True))

    levels = (np.log(model.priors) - logs.sum(axis=1))[:, None] - dot(centres, centres) / 2
    along_x = levels - (dot(centres, across) + dot(across, across) / 2 * sheet.xs) * sheet.xs
    along_y = -(dot(centres, up) + dot(up, up) / 2 * sheet.ys) * sheet.ys
    twists = -dot(across, up) * sheet.xs
    for lines in blocks(viewport.height, (1 << 17) // along_x.size, progress):
        least = (along_x - doubts[:, None])[:, None] + along_y[:, lines, None]
        if twists.any():
            least += twists[:, None] * sheet.ys[lines, None]
        best = least.max(axis=0)
        least += 2 * doubts[:, None, None]
        marks[lines] = first_of(least >= best)
    marks[marks >= TIED] = OPEN
    return marks
