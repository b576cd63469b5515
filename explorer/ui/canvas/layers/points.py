"""The rows themselves, their mistakes and the selection."""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.classes import PLAIN, ClassStyle
from explorer.core.dataset import UNLABELLED, Dataset
from explorer.core.row_kinds import ANY_ROWS, ANY_TARGET
from explorer.core.targets import Classes
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import plots_height, plots_predictions
from explorer.scene.stages.fit import Fit
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.stacks import find_stacks, paint_stacks, write_counts
from explorer.ui.canvas.drawing.symbols import MOST_MARKERS, Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme, faded
from explorer.ui.widgets.value_colours import value_colours
from explorer.view.hiding import EVERYTHING

_MOST_ARROWS = 400


def _training(style: ClassStyle, radius: float, theme: Theme) -> Symbol:
    return Symbol(style.marker, radius, theme.solid(style.colour), line_width=0, halo=theme.paper)


def _held_out(style: ClassStyle, radius: float, theme: Theme) -> Symbol:
    return Symbol(style.marker, radius, theme.paper, theme.solid(style.colour), 0.4 * radius)


def _unlabelled(style: ClassStyle, radius: float, theme: Theme) -> Symbol:
    fill = theme.tint(style.colour, 0.5).name()
    return Symbol(style.marker, 0.8 * radius, fill, theme.quiet, 0.8 * theme.scale)


def _neutral(theme: Theme) -> ClassStyle:
    return ClassStyle("", theme.quiet, "circle")


def _on_colour_map(style: ClassStyle, radius: float, theme: Theme) -> Symbol:
    """It has an outline, since a point that the model fits is the colour of its ground."""
    return Symbol(style.marker, radius, theme.solid(style.colour), theme.ink, 0.2 * radius)


def _held_out_on_colour_map(style: ClassStyle, radius: float, theme: Theme) -> Symbol:
    return replace(_held_out(style, radius, theme), line_width=0.6 * radius, halo=theme.ink)


def row_styles(scene: Scene, data: Dataset, theme: Theme) -> tuple[tuple[ClassStyle, ...], Ints]:
    """The styles of the rows on this canvas, and each one's index. The last is for no label."""
    if scale := value_colours(scene, theme):
        styles, kinds = scale.styles, scale.steps(data.labels)
    elif plots_height(scene):
        styles, kinds = (PLAIN,), data.labelled - 1
    else:
        styles, kinds = data.classes, data.labels
    return (*styles, _neutral(theme)), kinds % (len(styles) + 1)


class _OfRows(Layer):
    row_kinds, targets, any_axes = ANY_ROWS, ANY_TARGET, True
    needs_model = False


class Points(_OfRows):
    name = "points"
    title = "Points"
    order = 50

    def paint_key(self, state: PlotState) -> object:
        scene = state.scene
        if not scene.features.plots_columns or state.fold is not None or plots_predictions(scene):
            return None
        return (scene.data, scene.features, state.has_model, _dropped(state))

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        data, positions, theme = state.scene.data, state.positions, plot.theme
        paired = plots_predictions(state.scene)
        if positions is None and state.fits and not paired:  # a projection is being redone
            data, positions = state.fits[0].problem.data, state.fits[0].problem.positions
        if positions is None:
            return
        pixels, radius = plot.mapping.point_pixels(positions), plot.marker_radius(len(data))
        styles, classes = row_styles(state.scene, data, theme)
        mapped = value_colours(state.scene, theme) is not None
        looks = (_on_colour_map, _held_out_on_colour_map) if mapped else (_training, _held_out)
        symbols = [look(style, radius, theme) for look in looks for style in styles]
        # Where a prediction will cover it, the grey dot must not show from under a triangle.
        bare = radius / 2 if state.has_model else radius
        symbols[len(styles) - 1] = _unlabelled(styles[-1], bare, theme)
        kinds = classes + len(styles) * data.held_out
        on_terms = state.scene.features.kind.by_direction and not state.scene.features.projection
        if on_terms and not paired:
            _paint_arrows(plot, pixels, classes, styles)
        if dropped := _dropped(state):
            plot.markers(pixels[dropped], [Symbol("circle", radius / 3, theme.rule)])
            pixels[dropped] = np.nan
        stacks = find_stacks(plot, pixels, radius)
        paint_stacks(plot, stacks, classes, data.held_out, styles)
        pixels[stacks.stacked] = np.nan
        plot.markers(pixels, symbols, kinds)
        write_counts(plot, stacks, 0 * classes if mapped else classes, styles)

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        entries, radius = [], 4.5 * theme.scale
        if scene.data.held_out.any():
            entries.append((_held_out(_neutral(theme), radius, theme), "test point"))
        if not (scene.data.labelled.all() or plots_predictions(scene)):
            words = f"no {'label' if scene.data.classes else 'value'} (as predicted)"
            entries.append((_unlabelled(_neutral(theme), radius, theme), words))
        return entries


def _dropped(state: PlotState) -> list[int]:
    """The rows that some layer takes off the picture."""
    if not state.has_model or state.fit.problem.data is not state.scene.data:
        return []
    hidden = (layer.hidden_rows(state) for layer in state.layers)
    return [row for rows in hidden if rows is not None for row in rows.tolist()]


def _paint_arrows(
    plot: PlotPainter, pixels: Floats, kinds: Ints, styles: tuple[ClassStyle, ...]
) -> None:
    """Documents as arrows from the origin, so that their angles can be seen."""
    origin, theme = plot.mapping.pixels(np.zeros(2)), plot.theme
    tips = np.unique(np.column_stack([pixels, kinds])[np.isfinite(pixels[:, 0])], axis=0)
    tips = tips[:: 1 + len(tips) // _MOST_ARROWS]
    for kind in np.unique(tips[:, 2]):
        colour = faded(theme.solid(styles[int(kind)].colour), 0.75 if len(tips) < 30 else 0.35)
        plot.arrows(origin, tips[tips[:, 2] == kind, :2], theme.pen(colour, 1.3))


class _OfPredictions(_OfRows):
    needs_model, any_axes = True, False

    def key(self, state: PlotState) -> object:
        return state.fit

    def compute(self, state: PlotState, task: Task) -> Fit:
        state.fit.predictions(task.progress)
        return state.fit


class Predicted(_OfPredictions):
    """Rows without a label, in pale tones of the class or the value that they would get."""

    name = "predicted"
    title = "Predictions"
    order = 51

    def draws(self, state: PlotState) -> bool:
        return super().draws(state) and len(state.fit.problem.unlabelled) > 0

    def paint(self, plot: PlotPainter, state: PlotState, result: Fit) -> None:
        problem, rows = result.problem, result.problem.unlabelled
        radius = plot.marker_radius(len(problem.data))
        places, predicted = problem.positions[rows], result.predictions()[rows]
        if scale := value_colours(state.scene, plot.theme):
            styles, kinds = scale.styles, scale.steps(predicted)
        elif problem.plots_target:
            styles, kinds, places[:, 1] = (PLAIN,), 0 * rows, predicted
        else:
            styles, kinds = problem.classes, predicted
        symbols = [_unlabelled(style, radius, plot.theme) for style in styles]
        plot.markers(plot.mapping.point_pixels(places), symbols, kinds)


class Mistakes(_OfPredictions):
    name = "mistakes"
    title = "Mistakes"
    tip = "Puts a cross on each point that gets the wrong class."
    order = 56
    targets = (Classes,)
    gives_away = EVERYTHING

    def paint(self, plot: PlotPainter, state: PlotState, result: Fit) -> None:
        problem, theme, wrong = result.problem, plot.theme, _wrong(result)
        if not _too_many(plot.mapping, result):
            radius = 0.95 * plot.marker_radius(len(problem.data))
            symbols = [_cross(radius, theme.ink, theme), _cross(1.2 * radius, theme.alarm, theme)]
            pixels = plot.mapping.point_pixels(problem.positions[wrong])
            plot.markers(pixels, symbols, problem.data.held_out[wrong].astype(np.intp))

    def caption(self, state: PlotState, mapping: PlotMapping, result: Fit) -> str:
        crowded = _too_many(mapping, result)
        return f"{len(_wrong(result)):,} mistakes; zoom in to see them crossed." if crowded else ""

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        entries = [(_cross(4 * theme.scale, theme.ink, theme), "mistake")]
        if scene.data.held_out.any():
            entries.append((_cross(4.5 * theme.scale, theme.alarm, theme), "test mistake"))
        return entries


def _wrong(fit: Fit) -> Ints:
    labels, predicted = fit.problem.labels, fit.predictions()
    return np.flatnonzero(
        (labels != UNLABELLED) & (predicted != UNLABELLED) & (predicted != labels)
    )


def _too_many(mapping: PlotMapping, fit: Fit) -> bool:
    pixels = mapping.point_pixels(fit.problem.positions[_wrong(fit)])
    return bool(np.count_nonzero(mapping.holds(pixels)) > MOST_MARKERS // 4)


def _cross(radius: float, colour: str, theme: Theme) -> Symbol:
    return Symbol("cross", radius, line=colour, line_width=max(1.0, 0.36 * radius))


class Selection(_OfRows):
    name = "selection"
    title = "Selection"
    order = 57
    live = True

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        if state.positions is None or not len(state.highlights.selection):
            return
        data, theme = state.scene.data, plot.theme
        box = Symbol(
            "square", 1.9 * plot.marker_radius(len(data)), "", theme.accent, 2 * theme.scale
        )
        plot.markers(
            plot.mapping.point_pixels(state.positions[state.highlights.selected_rows(data)]), [box]
        )


add_layers(Points(), Predicted(), Mistakes(), Selection())
