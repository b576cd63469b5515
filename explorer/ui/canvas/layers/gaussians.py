"""The Gaussians that discriminant analysis has fitted."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.classes import ClassStyle
from explorer.learn.gaussians import GaussianModel
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.ellipses import ellipse_of, paint_ellipse
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol, mean_symbol
from explorer.ui.canvas.layer import OfferedLayer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme

_Ellipses = list[tuple[ClassStyle, Floats, Floats]]


class FittedGaussians(OfferedLayer):
    name = "gaussians"
    title = "Fitted Gaussians"
    tip = "Each class's mean, and its Gaussian at one and two standard deviations."
    order = 53

    def unavailable(self, scene: Scene, side: int) -> str:
        bent = (
            "The Gaussians are not drawn, because the rows are scaled to unit length."
            * scene.models[side].radial
        )
        return super().unavailable(scene, side) or bent

    def draws(self, state: PlotState) -> bool:
        return super().draws(state) and not state.model.space.radial

    def key(self, state: PlotState) -> object:
        return state.fit

    def compute(self, state: PlotState, task: Task) -> _Ellipses:
        model, fit = state.model, state.fit
        assert isinstance(model, GaussianModel)
        classes = zip(fit.classes, model.gaussians.means, model.gaussians.factors, strict=True)
        return [(style, *ellipse_of(fit.problem, model.space, *own)) for style, *own in classes]

    def paint(self, plot: PlotPainter, state: PlotState, result: _Ellipses) -> None:
        for style, centre, ring in result:
            paint_ellipse(plot, centre, ring, style.colour)
        symbols = [mean_symbol(style.marker, style.colour, plot.theme, 7) for style, _, _ in result]
        centres = np.array([centre for _, centre, _ in result])
        plot.markers(plot.mapping.pixels(centres), symbols, np.arange(len(result)))

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return [(mean_symbol("circle", theme.rule, theme, 5), "class mean")]


add_layers(FittedGaussians())
