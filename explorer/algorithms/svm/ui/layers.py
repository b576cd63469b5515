"""An SVM's margin: the band, its support vectors and their slack."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from explorer.core.arrays import Floats
from explorer.core.errors import InputError
from explorer.core.glossary import definition
from explorer.core.row_kinds import ANY_ROWS
from explorer.core.wording import figure
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.ui.canvas.drawing.contours import Contours, contour_grid
from explorer.ui.canvas.drawing.lines import arrow_caption, arrow_scale
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import MOST_MARKERS, Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.state.store import Store
from explorer.ui.theme import Theme, faded
from explorer.ui.widgets.controls import DropDown
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import shortened
from explorer.view.hiding import BOUNDARY

from ..drawn_lines import chosen_pair
from ..learner import Svm, SvmModel
from ..margin import Margin, feet_of, margin_of
from ..options import margins, with_margins

_FEW_SLACKS = 50
_RING_SIZES = 6


@dataclass(frozen=True)
class _Band:
    area: list[Floats]
    edges: list[Floats]
    middle: list[Floats]
    names: tuple[str, ...]  # of the pair, where there are more classes


class _PairChoice(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted, store.changed)
        self._pairs = DropDown("Margin between", "An SVM has one margin for each pair of classes.")
        self._pairs.chosen.connect(self._choose)
        self.add(self._pairs)

    def refresh(self) -> None:
        fit = self.store.fit
        names = [style.name for style in fit.classes] if fit else []
        self._pairs.setVisible(len(names) > 2)
        if fit and len(names) > 2:
            self._pairs.offer((pair, " | ".join(pair)) for pair in combinations(names, 2))
            first, second = chosen_pair(fit, self.store.scene.chosen_classes)
            self._pairs.show_value((names[first], names[second]))

    def _choose(self, pair: tuple[str, str]) -> None:
        self.store.edit("Choose a margin", lambda scene: with_margins(scene, margin_pair=pair))


class _OfTwoClasses(Layer):
    models = (Svm,)

    def draws(self, state: PlotState) -> bool:
        return super().draws(state) and len(state.model.classes) > 1


def _contour_cells(model: SvmModel, state: PlotState) -> int:
    """Along the longer side: few for a plane, and for bells twenty to each σ."""
    if model.space.radial or model.settings.kernel == "poly":
        return 400
    if model.settings.kernel == "linear":
        return 8
    corners = np.reshape(state.viewport.bounds, (2, 2)).T
    span = np.linalg.norm(np.diff(model.space.transform(state.plane.lift(corners)), axis=0))
    return int(np.clip(20 * span * np.sqrt(2 * model.gamma), 200, 400))


class MarginBand(_OfTwoClasses):
    name = "margin"
    title = "Margin"
    tip = definition("margin")
    order = 30

    def key(self, state: PlotState) -> object:
        return (state.picture_key, state.scene.chosen_classes)

    def compute(self, state: PlotState, task: Task) -> _Band:
        model, fit = state.model, state.fit
        assert isinstance(model, SvmModel)
        pair = chosen_pair(fit, state.scene.chosen_classes)
        grid = contour_grid(state.viewport, _contour_cells(model, state))
        values = model.pair_grid(state.plane, grid, model.pairs.index(pair), task.progress)
        contours = Contours(grid, values)
        several = len(model.pairs) > 1
        return _Band(
            area=contours.band(-1, 1),
            edges=contours.lines(-1) + contours.lines(1),
            middle=contours.lines(0),
            names=tuple(shortened(fit.classes[code].name, 24) for code in pair) if several else (),
        )

    def paint(self, plot: PlotPainter, state: PlotState, result: _Band) -> None:
        theme, pixels = plot.theme, plot.mapping.pixels
        plot.area(map(pixels, result.area), faded(theme.ink, 0.09))
        plot.curves(map(pixels, result.edges), theme.pen(theme.ink, 1.2, Qt.PenStyle.DashLine))
        plot.curves(map(pixels, result.middle), theme.pen(theme.ink, 1.6))

    def caption(self, state: PlotState, mapping: PlotMapping, result: _Band) -> str:
        return f"Dashed: the margin between {' and '.join(result.names)}." if result.names else ""

    def options(self, store: Store) -> QWidget:
        return _PairChoice(store)


class _OfMarginRows(_OfTwoClasses):
    gives_away = BOUNDARY

    def key(self, state: PlotState) -> object:
        return (state.fit, state.scene.chosen_classes)


class Slack(_OfMarginRows):
    name = "slack"
    title = "Slack"
    tip = definition("slack")
    order = 32

    def unavailable(self, scene: Scene, side: int) -> str:
        projected = "" if scene.features.plots_columns else "Slack is not drawn on a projection."
        return super().unavailable(scene, side) or projected

    def compute(self, state: PlotState, task: Task) -> tuple[Floats, Floats]:
        problem = state.fit.problem
        margin = margin_of(state.fit, state.scene.chosen_classes, task.progress)
        picks = np.array([[name == axis for axis in problem.axis_names] for name in problem.names])
        return problem.positions[margin.violators], feet_of(margin, task.progress) @ picks

    def paint(self, plot: PlotPainter, state: PlotState, result: tuple[Floats, Floats]) -> None:
        theme = plot.theme
        segments = np.stack([plot.mapping.point_pixels(end) for end in result], axis=1)
        few = len(segments) <= _FEW_SLACKS
        plot.segments(segments[:3000], theme.pen(faded(theme.alarm, 0.75), 2.5 if few else 1.4))
        if few:  # a line that is too short to see would lie under its point
            ring = 1.15 * plot.marker_radius(len(state.scene.data)) + theme.scale
            plot.markers(segments[:, 0], [Symbol("circle", ring, theme.alarm)])

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        return [(Symbol("dash", 6 * theme.scale, "", theme.alarm, 1.4 * theme.scale), "slack")]


class SupportVectors(_OfMarginRows):
    name = "support-vectors"
    title = "Support vectors"
    tip = definition("support-vector")
    order = 55
    row_kinds = ANY_ROWS

    def compute(self, state: PlotState, task: Task) -> Margin:
        return margin_of(state.fit, state.scene.chosen_classes, task.progress)

    def paint(self, plot: PlotPainter, state: PlotState, result: Margin) -> None:
        fit, theme = result.fit, plot.theme
        assert isinstance(fit.model, SvmModel)
        if _is_crowded(plot.mapping, fit):
            return
        positions, radius = fit.problem.positions, plot.marker_radius(len(fit.problem.data))
        others = np.setdiff1d(fit.problem.train[fit.model.support], result.support)
        faint = _faint_ring(1.6 * radius, theme)
        plot.markers(plot.mapping.point_pixels(positions[others]), [faint])
        pushes = np.abs(result.coefficients)
        sizes = np.sqrt(pushes / pushes.max(initial=1e-300)) * (_RING_SIZES - 1)
        symbols = [
            support_ring(radius * (1.55 + 0.13 * size), at_bound, theme)
            for at_bound in (False, True)
            for size in range(_RING_SIZES)
        ]
        kinds = sizes.round().astype(np.intp) + _RING_SIZES * result.at_bound
        plot.markers(plot.mapping.point_pixels(positions[result.support]), symbols, kinds)

    def caption(self, state: PlotState, mapping: PlotMapping, result: Margin) -> str:
        if _is_crowded(mapping, result.fit):
            return "There are too many support vectors to circle. Zoom in to see them."
        guessed = np.isfinite(result.width) and margins(state.scene).has_separators
        return f"The SVM's margin is {figure(result.width, 3)} wide." if guessed else ""

    def legend(self, scene: Scene, side: int, theme: Theme) -> list[tuple[Symbol, str]]:
        radius = 6 * theme.scale
        entries, settings = (
            [(support_ring(radius, False, theme), "support vector")],
            scene.models[side],
        )
        if isinstance(settings, Svm) and np.isfinite(settings.C):
            entries.append((support_ring(radius, True, theme), "with α = C"))
        if len(scene.data.classes) > 2:
            entries.append((_faint_ring(radius, theme), "of another pair"))
        return entries


class NormalArrow(_OfMarginRows):
    name = "w"
    title = "w as an arrow"
    tip = "The weight vector, to scale, from the boundary toward the second class."
    order = 34

    def unavailable(self, scene: Scene, side: int) -> str:
        settings, features = scene.models[side], scene.features
        if not isinstance(settings, Svm) or settings.kernel != "linear":
            return "Only a linear SVM has a w in the plane."
        plane = features.plots_columns and len(features.inputs) == 2
        if not plane:
            return "w can be drawn only where the model's features are the two axes."
        return super().unavailable(scene, side)

    def compute(self, state: PlotState, task: Task) -> tuple[Floats, Floats, str]:
        """Its tail, which lies on the boundary amid the support vectors, w and its label."""
        margin, problem = (
            margin_of(state.fit, state.scene.chosen_classes, task.progress),
            state.fit.problem,
        )
        if (plane := margin.plane()) is None or margin.w is None or not margin.w.any():
            raise InputError("This SVM has no w to draw.")
        w = margin.w[[problem.names.index(name) for name in problem.axis_names]]
        middle = np.average(problem.positions[margin.support], 0, np.abs(margin.coefficients))
        tail = middle - w * (w @ middle + (margin.b or 0)) / (w @ w)
        return tail, w, f"w = ({', '.join(map(str, plane[0]))})"

    def paint(
        self, plot: PlotPainter, state: PlotState, result: tuple[Floats, Floats, str]
    ) -> None:
        (tail, w, label), theme = result, plot.theme
        start, end = plot.mapping.pixels(
            np.array([tail, tail + w * arrow_scale(plot.mapping, tail, w)])
        )
        plot.arrow(start, end, theme.pen(theme.accent, 2.5))
        points = plot.mapping.point_pixels(state.fit.problem.positions[:MOST_MARKERS])
        plot.label(end, label, theme.accent, bold=True, avoid=points)

    def caption(
        self, state: PlotState, mapping: PlotMapping, result: tuple[Floats, Floats, str]
    ) -> str:
        return arrow_caption(mapping, arrow_scale(mapping, *result[:2]))


def _is_crowded(mapping: PlotMapping, fit: Fit) -> bool:
    """Whether the rings in view would hide the points and their classes."""
    assert isinstance(fit.model, SvmModel)
    rows = fit.problem.train[fit.model.support]
    if len(rows) <= MOST_MARKERS:
        return False
    pixels = mapping.point_pixels(fit.problem.positions[rows])
    return bool(np.count_nonzero(mapping.holds(pixels)) > MOST_MARKERS)


def _faint_ring(radius: float, theme: Theme) -> Symbol:
    return Symbol("circle", radius, line=theme.quiet, line_width=0.7 * theme.scale)


def support_ring(radius: float, at_bound: bool, theme: Theme) -> Symbol:
    if at_bound:
        return Symbol("circle", radius, line=theme.accent, line_width=1.1 * theme.scale)
    return Symbol("circle", radius, line=theme.ink, line_width=2.1 * theme.scale)


add_layers(MarginBand(), Slack(), NormalArrow(), SupportVectors())
