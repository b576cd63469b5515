"""Each class's centroid, and the lines from the probe to them."""

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.core.glossary import definition
from explorer.core.row_kinds import ANY_ROWS
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol, mean_symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.canvas.layers.probe import ProbeLayer
from explorer.ui.theme import Theme

from ..learner import NearestCentroid


def _centroid_positions(fit: Fit) -> Floats:
    """The axes are linear in what the model sees, so a centroid lies at its rows' mean position."""

    def means() -> Floats:
        assert fit.classifier is not None
        codes, positions = fit.classifier.codes, fit.problem.positions[fit.problem.train]
        sums = np.column_stack([np.bincount(codes, axis) for axis in positions.T])
        return np.asarray(sums / np.bincount(codes)[:, None])

    return fit.memo.get("centroid positions", means)


class CentroidMarks(Layer):
    name = "centroids"
    title = "Centroids"
    tip = definition("centroid")
    order = 58
    models = (NearestCentroid,)
    row_kinds = ANY_ROWS

    def unavailable(self, scene: Scene, side: int) -> str:
        latent = scene.features.kind.by_direction and scene.features.projection
        if scene.models[side].radial == latent:
            return ""
        if latent:
            return (
                "The centroids are not drawn: these axes scale the documents to unit length, and "
                "the model does not."
            )
        return (
            "The centroids are not drawn: the model scales the rows to unit length, and these "
            "axes do not."
        )

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        symbols = [mean_symbol(each.marker, each.colour, plot.theme) for each in state.fit.classes]
        pixels = plot.mapping.point_pixels(_centroid_positions(state.fit))
        plot.markers(pixels, symbols, np.arange(len(symbols)))

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return [(mean_symbol("circle", theme.rule, theme, 5), "centroid")]


class CentroidLines(ProbeLayer):
    name = "centroid-lines"
    title = "Lines to the centroids"
    order = 57
    models = (NearestCentroid,)

    def is_on(self, scene: Scene, side: int) -> bool:
        return CentroidMarks().is_on(scene, side)

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        why, theme = state.explanation, plot.theme
        if why is None or why.winner is None:
            return
        start = plot.mapping.point_pixels(why.position[None])[0]
        for code, end in enumerate(plot.mapping.point_pixels(_centroid_positions(why.fit))):
            pen = theme.pen(theme.quiet, 1, Qt.PenStyle.DashLine)
            plot.segments(
                np.array([[start, end]]),
                theme.pen(theme.ink, 2) if code == why.tally.argmin() else pen,
            )


add_layers(CentroidMarks(), CentroidLines())
