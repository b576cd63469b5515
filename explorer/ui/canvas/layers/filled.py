"""Tells the points that lie where a missing value was filled in from those that were measured."""

from explorer.core.row_kinds import ANY_TARGET
from explorer.scene.features import filled_coordinates
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.theme import Theme

_MARKERS = ("whisker across", "whisker upward")  # by axis


def _whisker(axis: int, radius: float, theme: Theme) -> Symbol:
    return Symbol(_MARKERS[axis], 2.4 * radius, line=theme.ink, line_width=theme.scale)


class FilledValues(Layer):
    """A whisker through the point, along each axis on which its true place is not known."""

    name = "filled"
    category_axes = True
    title = "Filled-in values"
    order = 49
    targets = ANY_TARGET
    needs_model = False

    def draws(self, state: PlotState) -> bool:
        scene = state.scene
        return super().draws(state) and bool(filled_coordinates(scene.data, scene.features).any())

    def paint_key(self, state: PlotState) -> object:
        scene = state.scene
        if not scene.features.plots_columns or state.fold is not None:
            return None
        return (scene.data, scene.features)

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        data, positions = state.scene.data, state.positions
        if positions is None:
            return
        for axis, filled in enumerate(filled_coordinates(data, state.scene.features).T):
            pixels = plot.mapping.point_pixels(positions[filled])
            plot.markers(pixels, [_whisker(axis, plot.marker_radius(len(data)), plot.theme)])

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        features = scene.features
        filled = [each.any() for each in filled_coordinates(scene.data, features).T]
        if features.projection:
            return [(_whisker(0, 3 * theme.scale, theme), "a value filled in")] if filled[0] else []
        return [
            (_whisker(axis, 3 * theme.scale, theme), f"{name} filled in")
            for axis, name in enumerate((features.x, features.y))
            if filled[axis]
        ]


add_layers(FilledValues())
