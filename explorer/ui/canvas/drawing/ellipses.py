"""A Gaussian in feature space, drawn as its shadow on the canvas."""

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.learn.vectors.space import ModelSpace
from explorer.scene.stages.problem import Problem
from explorer.ui.canvas.drawing.painter import PlotPainter

_TURN = np.linspace(0, 2 * np.pi, 120)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def on_canvas(problem: Problem, vectors: Floats) -> Floats:
    """Linear but for a shift. An axis that is not a feature reads 0."""
    if problem.project is not None:
        return problem.project(vectors)
    picks = np.array([[n == axis for axis in problem.axis_names] for n in problem.names])
    return np.asarray(vectors @ picks)


def ellipse_of(
    problem: Problem, space: ModelSpace, mean: Floats, factor: Floats
) -> tuple[Floats, Floats]:
    """Its centre on the canvas, and the steps from there to one standard deviation.

    The mean and the covariance, `factor.T @ factor`, are in model space.
    """
    mean = mean * space.spread + space.offset
    centre = on_canvas(problem, mean[None])
    steps = on_canvas(problem, mean + factor * space.spread) - centre
    if not np.isfinite(steps).all():
        return centre[0], _CIRCLE[:0]
    units = np.maximum(abs(steps).max(axis=0), 1e-300)  # or rounding would lose a narrow axis
    variances, axes = np.linalg.eigh((steps / units).T @ (steps / units))
    return centre[0], _CIRCLE * np.sqrt(variances.clip(0)) @ axes.T * units


def paint_ellipse(plot: PlotPainter, centre: Floats, ring: Floats, colour: str) -> None:
    """Solid at one standard deviation, and dashed at two."""
    theme = plot.theme
    for size, line in ((1, Qt.PenStyle.SolidLine), (2, Qt.PenStyle.DashLine)) if len(ring) else ():
        pen = theme.pen(theme.solid(colour), 2, line)
        plot.curves([plot.mapping.pixels(centre + size * ring)], pen)
