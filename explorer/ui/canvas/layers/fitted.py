"""What a model of a quantity predicts: a curve or a colour map, and how far each row is from it."""

import numpy as np

from explorer.core.arrays import Array, Floats
from explorer.core.glossary import definition
from explorer.core.row_kinds import ANY_ROWS
from explorer.core.targets import Quantity
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import plots_curve, plots_predictions
from explorer.scene.stages.fit import Fit
from explorer.ui.canvas.drawing.curves import Curve
from explorer.ui.canvas.drawing.images import PlotImage, packed
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.rasters import edges
from explorer.ui.canvas.drawing.symbols import MOST_MARKERS, Symbol, line_symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme, faded, mix
from explorer.ui.widgets.value_colours import ValueColours, value_colours
from explorer.view.hiding import EVERYTHING

# Once the exact map has taken so many seconds, one of so many pixels a side stands in.
_DRAFTS = ((0.02, 80), (0.8, 240))
_RING_SIZES = 8


class Fitted(Layer):
    name, shares = "fitted", "regions"
    title = "What it predicts"
    tip = "The model's value everywhere: a curve over one feature, or a colour map over two."
    order = 53  # a crowd of points would bury the curve; an image lies under them anyway
    category_axes = True
    targets = (Quantity,)

    def key(self, state: PlotState) -> object:
        return (state.picture_key, value_colours(state.scene, state.theme), state.theme)

    def compute(self, state: PlotState, task: Task) -> Curve | PlotImage:
        model, plane, viewport = state.regressor, state.plane, state.viewport
        if (scale := value_colours(state.scene, state.theme)) is None:
            return Curve.of(model, plane, viewport, task.progress)
        drafts = list(_DRAFTS)

        def progress(share: float) -> None:
            task.progress(share)
            if drafts and task.age > drafts[0][0] and share < 0.5:
                coarse = viewport.coarser(drafts.pop(0)[1])
                values = model.surface(plane, coarse, lambda _: task.progress(share))
                task.publish(
                    PlotImage(_coloured(values, scale, state.theme), viewport.bounds, False)
                )

        return _contoured(model.surface(plane, viewport, progress), scale, state)

    def paint(self, plot: PlotPainter, state: PlotState, result: Curve | PlotImage) -> None:
        if isinstance(result, Curve):
            plot.curves([result.pixels(plot.mapping)], plot.theme.pen(plot.theme.ink, 2))

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        if plots_curve(scene):
            return [(line_symbol(theme.ink, theme, 2), "prediction")]
        return [(line_symbol(_contour_colour(theme), theme, 1), "contour of the prediction")]


def _contour_colour(theme: Theme) -> str:
    return mix(theme.ink, theme.paper, 0.2).name()


def _coloured(values: Floats, scale: ValueColours, theme: Theme) -> Array:
    colours = np.array([packed(theme.solid(style.colour)) for style in scale.styles])
    return np.asarray(colours[scale.steps(values)])


def _contoured(values: Floats, scale: ValueColours, state: PlotState) -> PlotImage:
    """A contour runs wherever the value passes a level between two pixels, so it follows steps."""
    colours = _coloured(values, scale, state.theme)
    weight = max(1, int(state.ratio * state.theme.scale))
    # A value that lies on a level must not flicker across it by its rounding errors.
    bands = np.searchsorted(scale.levels - 1e-9 * (scale.high - scale.low), values)
    image, line = PlotImage(colours, state.viewport.bounds), edges(bands, False, weight)
    ink = np.array([packed(_contour_colour(state.theme))]).view(np.uint8)
    image.rgba[line] = image.rgba[line] // 2 + ink // 2 + np.array([0, 0, 0, 1], np.uint8)
    return image


class Residuals(Layer):
    name = "residuals"
    title = "Residuals"
    tip = definition("residual")
    order = 48
    row_kinds, targets, any_axes = ANY_ROWS, (Quantity,), True
    gives_away = EVERYTHING

    def key(self, state: PlotState) -> object:
        return state.fit

    def compute(self, state: PlotState, task: Task) -> Fit:
        state.fit.predictions(task.progress)
        return state.fit

    def paint(self, plot: PlotPainter, state: PlotState, result: Fit) -> None:
        places, predicted = _places_and_ends(state, result)
        pixels, theme = plot.mapping.point_pixels(places), plot.theme
        if _is_crowded(plot.mapping, places):
            return
        if value_colours(state.scene, theme) is None:
            ends = plot.mapping.pixels(np.column_stack([places[:, 0], predicted]))
            plot.segments(np.stack([pixels, ends], axis=1), theme.pen(faded(theme.alarm, 0.8)))
            return
        misses = np.nan_to_num(result.problem.labels - predicted)
        sizes = np.rint(abs(misses) / (abs(misses).max() or 1) * _RING_SIZES).astype(np.intp)
        radius = plot.marker_radius(len(places))
        symbols = [
            _arrowhead(above, radius * (1.2 + 0.35 * size), theme)
            for above in (False, True)
            for size in range(_RING_SIZES + 1)
        ]
        kinds = sizes + (_RING_SIZES + 1) * (misses > 0)
        plot.markers(pixels[sizes > 0], symbols, kinds[sizes > 0])

    def caption(self, state: PlotState, mapping: PlotMapping, result: Fit) -> str:
        crowded = _is_crowded(mapping, _places_and_ends(state, result)[0])
        return "There are too many residuals to draw. Zoom in to see them." * crowded

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        if value_colours(scene, theme) is None:
            return [(line_symbol(theme.alarm, theme, 1), "residual")]
        return [
            (_arrowhead(True, 5 * theme.scale, theme), "above its prediction"),
            (_arrowhead(False, 5 * theme.scale, theme), "below it; larger is further"),
        ]


def _places_and_ends(state: PlotState, fit: Fit) -> tuple[Floats, Floats]:
    """Where the rows lie, and the height that each would have with no residual."""
    if not plots_predictions(state.scene):
        return fit.problem.positions, fit.predictions()
    places = np.empty((0, 2)) if state.positions is None else state.positions
    return places, places[:, 0]


def _is_crowded(mapping: PlotMapping, places: Floats) -> bool:
    return bool(np.count_nonzero(mapping.holds(mapping.point_pixels(places))) > MOST_MARKERS)


def _arrowhead(upward: bool, radius: float, theme: Theme) -> Symbol:
    marker = "triangle" if upward else "wedge"
    return Symbol(marker, radius, "", theme.alarm, 1.2 * theme.scale, theme.paper)


add_layers(Fitted(), Residuals())
