"""What naive Bayes believes: a bell for each class, and points drawn from the bells."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtWidgets import QWidget

from explorer.core.arrays import Floats, Ints
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.ellipses import ellipse_of, on_canvas, paint_ellipse
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.state.store import Store
from explorer.ui.theme import Theme
from explorer.ui.widgets.controls import button
from explorer.ui.widgets.panel import Panel

from ..learner import BayesModel, NaiveBayes

_SAMPLE_SIZE = 200


class _OfBells(Layer):
    models = (NaiveBayes,)

    def unavailable(self, scene: Scene, side: int) -> str:
        bent = (
            "The Gaussians are not drawn, because the rows are scaled to unit length."
            if scene.models[side].radial
            else ""
        )
        return super().unavailable(scene, side) or bent


class Densities(_OfBells):
    name = "densities"
    title = "Fitted Gaussians"
    tip = "The Gaussian fitted to each class, at one and two standard deviations."
    order = 26

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        model, problem = state.model, state.fit.problem
        assert isinstance(model, BayesModel)
        for code, style in enumerate(state.fit.classes):
            ellipse = ellipse_of(
                problem, model.space, model.means[code], np.diag(model.deviations[code])
            )
            paint_ellipse(plot, *ellipse, style.colour)


@dataclass(frozen=True)
class _Draws:
    count: int = 0  # how often "Draw again" was pressed


class _DrawAgain(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.add(button("Sample again", "Takes a new sample from the same Gaussians.", self._draw))

    def refresh(self) -> None:
        pass

    def _draw(self) -> None:
        self.store.highlight_other(_Draws(self.store.highlights.others[_Draws].count + 1))


class Samples(_OfBells):
    name = "samples"
    title = "Sample from the model"
    tip = (
        "Makes new points from the fitted Gaussians. A model that can do this is called generative."
    )
    order = 27

    def key(self, state: PlotState) -> object:
        return (state.fit, state.highlights.others[_Draws].count)

    def highlight_key(self, state: PlotState) -> object:
        return state.highlights.others[_Draws]

    def compute(self, state: PlotState, task: object) -> tuple[Floats, Ints, PlotState]:
        assert isinstance(state.model, BayesModel)
        seed = (state.fit.seed + state.highlights.others[_Draws].count) % 2**32
        vectors, codes = state.model.sample(_SAMPLE_SIZE, seed)
        return on_canvas(state.fit.problem, vectors), codes, state

    def paint(
        self, plot: PlotPainter, state: PlotState, result: tuple[Floats, Ints, PlotState]
    ) -> None:
        positions, codes, drawn_from = result
        symbols = [_invented(style.colour, plot.theme) for style in drawn_from.fit.classes]
        plot.markers(plot.mapping.point_pixels(positions), symbols, codes)

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return [(_invented(theme.quiet, theme), "invented by the model")]

    def options(self, store: Store) -> QWidget:
        return _DrawAgain(store)


def _invented(colour: str, theme: Theme) -> Symbol:
    return Symbol("star", 3.5 * theme.scale, theme.paper, theme.solid(colour), theme.scale)


add_layers(Densities(), Samples())
