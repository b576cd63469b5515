"""What only a generator knows: the Bayes boundary, the densities, and where the model is wrong."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion
from explorer.core.row_kinds import ANY_TARGET
from explorer.core.settings import Recipe
from explorer.core.viewport import Viewport
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import plots_curve
from explorer.scene.stages.truth import EDITED, is_edited, true_classes, true_codes, why_no_truth
from explorer.tables.generators import AXES, sine_wave
from explorer.truth.gaussians import have_one_covariance
from explorer.truth.population import Population
from explorer.truth.recipes import population_of, unsampled
from explorer.ui.canvas.drawing.contours import Contours, contour_grid
from explorer.ui.canvas.drawing.curves import Curve
from explorer.ui.canvas.drawing.images import PlotImage, packed
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol, line_symbol
from explorer.ui.canvas.layer import CurveLayer, Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.theme import Theme, faded

_BOUNDARY_SIDE, _DENSITY_SIDE = 200, 320
_FURTHEST = 1e6  # beyond this, rounding swamps the difference between two classes' densities
_PURE_CHANCE = "So many labels are flipped that they are pure chance, and no boundary is better."
_TINTS = 32


class TruthLayer(Layer):
    """For generated points. On others it has no switch."""

    rare = optional = True
    needs_model = False

    def unavailable(self, scene: Scene, side: int) -> str:
        turned = (scene.features.x, scene.features.y) != AXES
        return (
            why_no_truth(scene)
            or "This is drawn only with x on the horizontal axis and y on the vertical axis."
            * turned
        )

    def key(self, state: PlotState) -> object:
        return (unsampled(recipe_of(state)), state.viewport)


def recipe_of(state: PlotState) -> Recipe:
    assert state.scene.recipe is not None
    return state.scene.recipe


def _population(state: PlotState) -> Population:
    if max(map(abs, state.viewport.bounds)) > _FURTHEST:
        raise InputError("This is not drawn so far from the points.")
    return population_of(recipe_of(state))


def bayes_boundary(population: Population, viewport: Viewport, progress: Progress) -> list[Floats]:
    """The lines on which the two likeliest labels are equally likely, in data units."""
    grid = contour_grid(viewport, _BOUNDARY_SIDE)
    scores = population.scores(grid, progress)
    return [
        line
        for code in range(1, len(scores))  # every boundary has one of these on a side
        for line in Contours(grid, scores[code] - np.delete(scores, code, 0).max(axis=0)).lines(0)
    ]


class BayesBoundary(TruthLayer):
    name = "bayes-boundary"
    title = "Bayes boundary"
    tip = "The best possible boundary. It is calculated from the generator, not from these points."
    order = 53  # over the average model, which shows between its dashes

    def draws(self, state: PlotState) -> bool:
        """It needs no model, but any good model's boundary lies along it."""
        return super().draws(state) and not self.gives_away & state.hidden

    def compute(self, state: PlotState, task: Task) -> list[Floats]:
        population = _population(state)
        if population.is_pure_chance:
            raise InputError(_PURE_CHANCE)
        return bayes_boundary(population, state.viewport, task.progress)

    def paint(self, plot: PlotPainter, state: PlotState, result: list[Floats]) -> None:
        lines = [plot.mapping.pixels(line) for line in result]
        plot.curves(lines, plot.theme.pen(plot.theme.truth, 3.5, Qt.PenStyle.DashLine))

    def caption(self, state: PlotState, mapping: PlotMapping, result: list[Floats]) -> str:
        recipe = recipe_of(state)
        if not recipe.gaussians or state.side:
            return ""
        if have_one_covariance(recipe):
            return "The classes have the same spreads and tilt, so the Bayes boundary is straight."
        return "The classes differ in spread or tilt, so the Bayes boundary is quadratic."

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return [(replace(line_symbol(theme.truth, theme), marker="dashes"), "Bayes boundary")]


class TrueFunction(CurveLayer):
    name, shares = "true-function", BayesBoundary.name
    title = "True function"
    tip = "The curve that the generator scatters its points around. No model can do better."
    order = 52
    needs_model = False

    def concerns(self, scene: Scene, side: int) -> bool:
        return super().concerns(scene, side) and not why_no_truth(scene)

    def draws(self, state: PlotState) -> bool:
        return super().draws(state) and not self.gives_away & state.hidden

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        left, right = np.clip(plot.mapping.bounds[:2], 0, 1).tolist()  # where it puts points
        xs = np.linspace(left, right, 300)
        line = Curve(xs, sine_wave(xs)).pixels(plot.mapping)
        plot.curves([line], plot.theme.pen(plot.theme.truth, 3.5, Qt.PenStyle.DashLine))

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return [(replace(line_symbol(theme.truth, theme), marker="dashes"), "true function")]


@dataclass(frozen=True, eq=False)
class _DensityLines:
    rings: list[list[list[Floats]]]  # by class and by level, the outlines of what lies above it
    blurred: bool


class TrueDensities(TruthLayer):
    name = "true-densities"
    title = "True densities"
    tip = "Where the generator puts each class. From one line to the next the density doubles."
    order = 25

    def compute(self, state: PlotState, task: Task) -> _DensityLines:
        population, grid = _population(state), contour_grid(state.viewport, _DENSITY_SIDE)
        peaks = population.peaks(grid)
        rings: list[list[list[Floats]]] = []
        # All classes share the levels, so that lines of one level cross on the Bayes boundary.
        levels = 0.7 * peaks.max() / 2 ** np.arange(40)
        for densities, peak in zip(population.densities(grid), peaks, strict=True):
            task.progress(len(rings) / len(peaks))
            contours = Contours(grid, np.log(densities.clip(1e-300)))
            own = levels[levels < 0.9 * peak][:3]
            rings.append([contours.band(level, np.inf) for level in np.log(own)])
        return _DensityLines(rings, population.is_blurred(grid))

    def paint(self, plot: PlotPainter, state: PlotState, result: _DensityLines) -> None:
        styles, theme = true_classes(recipe_of(state), state.scene.data), plot.theme
        for style, levels in zip(styles, result.rings, strict=False):
            colour = theme.solid(style.colour)
            for outlines in levels:
                pixels = [plot.mapping.pixels(outline) for outline in outlines]
                plot.area(pixels, faded(colour, 0.1), theme.pen(colour, 1.6))

    def caption(self, state: PlotState, mapping: PlotMapping, result: _DensityLines) -> str:
        return "The densities are blurred a little, so that they can be seen." * result.blurred

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        ring = Symbol("circle", 6 * theme.scale, line=theme.quiet, line_width=1.6 * theme.scale)
        return [(ring, "true density")]


class AgainstTruth(TruthLayer):
    name = "against-truth"
    title = "Against the truth"
    tip = (
        "Colours the places where the model and the Bayes boundary disagree. The colour is "
        "stronger where new points are more likely."
    )
    order = 16
    needs_model = True

    def key(self, state: PlotState) -> object:
        return (super().key(state), state.picture_key, state.theme)

    def compute(self, state: PlotState, task: Task) -> PlotImage:
        population, viewport, model = _population(state), state.viewport, state.model
        if population.is_pure_chance:
            raise InputError(_PURE_CHANCE)
        raster = state.raster(model, portion(task.progress, 0, 2))
        answers = true_codes(recipe_of(state), state.fit.problem)[model.classes][raster.winners]
        densities = population.densities(viewport)
        task.progress(0.7)
        best, whole = densities.max(axis=0), densities.sum(axis=0)
        agrees = np.zeros(best.shape, bool)
        for code, own in enumerate(densities):
            agrees |= (answers == code) & (own == best)
        highest = population.peaks(viewport).max()
        depths = np.minimum(whole * (_TINTS / highest), _TINTS).astype(np.uint8) * ~agrees
        tints = [packed(faded(state.theme.truth, a)) for a in np.linspace(0, 0.6, _TINTS + 1)]
        return PlotImage(np.array(tints)[depths], viewport.bounds)

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        tint = theme.tint(theme.truth, 0.5).name()
        return [(Symbol("square", 6 * theme.scale, tint), "against the truth")]


class EditedNote(TruthLayer):
    """Says, while any of the truth is drawn, that the points are no longer the generator's."""

    name = "edited"
    title = "Note on edited points"
    order = 46
    targets = ANY_TARGET

    def unavailable(self, scene: Scene, side: int) -> str:
        return why_no_truth(scene) if plots_curve(scene) else super().unavailable(scene, side)

    def concerns(self, scene: Scene, side: int) -> bool:
        drawn = {BayesBoundary.name, TrueDensities.name, AgainstTruth.name}
        return side == 0 and bool(scene.layers & drawn)

    def key(self, state: PlotState) -> object:
        return (state.scene.recipe, state.scene.data)

    def compute(self, state: PlotState, task: Task) -> bool:
        return is_edited(recipe_of(state), state.scene.data)

    def caption(self, state: PlotState, mapping: PlotMapping, result: bool) -> str:
        return EDITED * result


add_layers(BayesBoundary(), TrueFunction(), TrueDensities(), AgainstTruth(), EditedNote())
