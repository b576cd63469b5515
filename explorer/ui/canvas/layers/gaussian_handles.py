"""The Gaussian generator's classes, with the handles by which they are dragged."""

from typing import Literal, get_args

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.core.settings import Recipe
from explorer.scene.scene import Scene
from explorer.scene.stages.truth import true_classes
from explorer.tables.generators import axes_of, shares_of
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import PlotState, add_layers
from explorer.ui.canvas.layers.truth import TruthLayer, recipe_of
from explorer.ui.theme import Theme, faded, mix

Handle = Literal["mean", "along", "across", "share"]
HANDLES: tuple[Handle, ...] = get_args(Handle)
DEVIATIONS = 2  # from the mean to the ellipse
_DIAL = 24  # pixels from the mean to the ring that shows the share


def _clockwise(turns: Floats) -> Floats:
    """Unit steps in pixels, from twelve o'clock."""
    return np.stack([np.sin(2 * np.pi * turns), -np.cos(2 * np.pi * turns)], axis=-1)


def handle_pixels(recipe: Recipe, mapping: PlotMapping, theme: Theme) -> Floats:
    """(classes, HANDLES, 2)"""
    knobs = theme.pixels(_DIAL) * _clockwise(shares_of(recipe))
    handles = []
    for each, knob in zip(recipe.gaussians, knobs, strict=True):
        steps = np.vstack([[0, 0], DEVIATIONS * axes_of(each)])
        pixels = mapping.pixels(steps + np.array([each.x, each.y]))
        handles.append([*pixels, pixels[0] + knob])
    return np.array(handles)


class GaussianHandles(TruthLayer):
    name = "handles"
    title = "Handles of the Gaussians"
    tip = (
        "Drag a centre to move its class. Drag a square to stretch and tilt it (with Shift, every "
        "class). Drag the knob around its ring to change its share of the points."
    )
    order = 60
    rare = False

    def concerns(self, scene: Scene, side: int) -> bool:
        return scene.recipe is not None and bool(scene.recipe.gaussians)

    def key(self, state: PlotState) -> object:
        return None

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        recipe, theme, scale = recipe_of(state), plot.theme, plot.theme.scale
        for style, share, (mean, along, across, knob) in zip(
            true_classes(recipe, state.scene.data),
            shares_of(recipe),
            handle_pixels(recipe, plot.mapping, theme),
            strict=True,
        ):
            colour = mix(theme.solid(style.colour), theme.ink, 0.25).name()
            ellipse = mean + _clockwise(np.linspace(0, 1, 120)) @ [along - mean, across - mean]
            plot.curves([ellipse], theme.pen(colour, 2.5))
            spokes = np.array([[mean, along], [mean, across]])
            plot.segments(spokes, theme.pen(colour, 1.5, Qt.PenStyle.DashLine))
            ring, arc = (
                mean + theme.pixels(_DIAL) * _clockwise(np.linspace(0, part, 48))
                for part in (1, share)
            )
            plot.area([ring], faded(theme.paper, 0.75), theme.pen(colour, 1))
            plot.curves([arc], theme.pen(colour, 5))
            symbols = [
                Symbol(marker, radius * scale, fill, colour, 2.5 * scale, theme.paper)
                for marker, radius, fill in (
                    (style.marker, 8, colour),
                    ("square", 7, theme.paper),
                    ("circle", 6, theme.paper),
                )
            ]
            handles = np.array([mean, along, across, knob])
            plot.markers(handles, symbols, np.array([0, 1, 1, 2]))
            beside = mean + theme.pixels(_DIAL) * np.array([0.4, -0.75])
            plot.label(beside, f"{share:.0%}", bold=True, avoid=handles)


add_layers(GaussianHandles())
