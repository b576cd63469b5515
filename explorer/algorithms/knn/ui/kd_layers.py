"""The kd-tree's partitions, and its building or search step by step."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPen
from PySide6.QtWidgets import QWidget

from explorer.core.arrays import Ints
from explorer.core.glossary import definition
from explorer.core.viewport import Plane
from explorer.learn.vectors.space import ModelSpace
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.drawing.symbols import Symbol
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.jobs.task import Task
from explorer.ui.state.store import Store
from explorer.ui.theme import faded
from explorer.ui.widgets.controls import NumberSlider, row
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import plain_label

from ..kdtree.options import MOST_LEVELS, KdOptions, why_no_partitions
from ..kdtree.steps import SearchSteps, StepSequence, tree_fit, tree_of
from ..kdtree.tree import NO_NODE, KdTree
from ..learner import model_rows
from .kd_highlight import KdHighlight
from .partitions import Partitions
from .shapes import ball

_MOST_TINTED = 200


@dataclass(frozen=True, eq=False)
class _DrawnTree:
    fit: Fit
    plane: Plane
    tree: KdTree

    def on(self, plot: PlotPainter) -> Partitions:
        assert self.fit.model is not None
        return Partitions(self.tree, self.fit.model.space, self.plane, plot.mapping)

    def rows(self, nodes: Ints) -> Ints:
        return model_rows(self.fit)[self.tree.row[nodes]]

    def splits(self, plot: PlotPainter, nodes: Ints, colour: str = "") -> None:
        theme = plot.theme
        segments, owners = self.on(plot).splits(nodes)
        depths = self.tree.depth[owners]
        for depth in np.unique(depths)[::-1]:
            pen = theme.pen(
                faded(theme.ink, max(0.35, 0.85 - 0.09 * depth)), max(0.6, 3 * 0.7**depth)
            )
            pen = theme.pen(colour, 3.2) if colour else pen
            plot.segments(plot.mapping.pixels(segments[depths == depth]), pen)

    def cell(
        self, plot: PlotPainter, node: int, fill: QColor | QBrush | None, pen: QPen | None = None
    ) -> None:
        member = self.fit.problem.positions[self.rows(np.array([node]))[0]]
        plot.area(map(plot.mapping.pixels, self.on(plot).cell(node, member)), fill, pen)

    def rings(
        self, plot: PlotPainter, rows: Ints, colour: str, width: float, shape: str = "circle"
    ) -> None:
        radius = plot.marker_radius(len(self.fit.problem.data)) * 1.5 + width
        ring = Symbol(shape, radius, line=colour, line_width=width * plot.theme.scale)
        plot.markers(plot.mapping.point_pixels(self.fit.problem.positions[rows]), [ring])

    def point_out(self, plot: PlotPainter, node: int, tinted: bool = True) -> None:
        theme, nodes = plot.theme, np.array([node])
        if tinted:
            self.cell(plot, node, faded(theme.accent, 0.16))
        else:  # violet over a searched cell's green would make the grey of a pruned one
            self.cell(plot, node, None, theme.pen(theme.accent, 2, Qt.PenStyle.DashLine))
        self.splits(plot, nodes, theme.accent)
        self.rings(plot, self.rows(nodes), theme.accent, 3)


class _Depth(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed)
        tip = KdOptions.parameters()[0].tip
        self._depth = NumberSlider("kd-tree depth", tip, range(1, MOST_LEVELS + 1), whole=True)
        self._depth.changed.connect(self._change)
        self._depth.settled.connect(store.end_gesture)
        self._depth.refused.connect(store.told)
        self.add(row(plain_label("Depth"), self._depth))

    def refresh(self) -> None:
        self._depth.show_value(self.store.scene.options[KdOptions].kd_depth)

    def _change(self, depth: float) -> None:
        options = self.store.scene.options[KdOptions].with_values(
            kd_depth=int(np.clip(depth, 1, MOST_LEVELS))
        )
        self.store.edit("Change the depth", lambda scene: scene.with_options(options), "kd-depth")


class _OfTree(Layer):
    needs_model = False  # points without a class make a tree too

    def draws(self, state: PlotState) -> bool:
        return (
            super().draws(state)
            and state.side < len(state.fits)
            and tree_fit(state.fit).model is not None
        )

    def unavailable(self, scene: Scene, side: int) -> str:
        return why_no_partitions(scene, side)

    def highlight_key(self, state: PlotState) -> object:
        return state.highlights.others[KdHighlight].walk


def _space(state: PlotState) -> ModelSpace:
    model = tree_fit(state.fit).model
    assert model is not None
    return model.space


def _walk(state: PlotState) -> StepSequence | None:
    walk = state.highlights.others[KdHighlight].walk
    return walk if walk is not None and walk.fit is tree_fit(state.fit) else None


class KdPartitions(_OfTree):
    name = "kd-tree"
    title = "kd-tree partitions"
    tip = definition("kd-tree")
    order = 35

    def key(self, state: PlotState) -> object:
        return (state.fit, state.plane, state.scene.options[KdOptions].rule)

    def compute(self, state: PlotState, task: Task) -> _DrawnTree:
        return _DrawnTree(
            tree_fit(state.fit),
            state.plane,
            tree_of(tree_fit(state.fit), task.progress, state.scene.options[KdOptions]),
        )

    def paint(self, plot: PlotPainter, state: PlotState, result: _DrawnTree) -> None:
        if _walk(state) is None:
            depth = min(state.scene.options[KdOptions].kd_depth, MOST_LEVELS)
            result.splits(plot, np.arange(result.tree.nodes_above(depth)))

    def caption(self, state: PlotState, mapping: PlotMapping, result: _DrawnTree) -> str:
        drawable = Partitions(result.tree, _space(state), result.plane, mapping).drawable
        return "" if drawable else "The cells of unit vectors need x and y as the only features."

    def options(self, store: Store) -> QWidget:
        return _Depth(store)


class SearchFade(_OfTree):
    """Pales the regions during a search, so that its green and grey can be told apart."""

    name = "kd-veil"
    title = "kd-tree search"
    order = 19

    def draws(self, state: PlotState) -> bool:
        return super().draws(state) and isinstance(_walk(state), SearchSteps)

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        plot.painter.fillRect(plot.mapping.rect, faded(plot.theme.paper, 0.75))


class KdCurrentStep(_OfTree):
    """The present step, and the node that is pointed at in the diagram."""

    name = "kd-walk"
    title = "kd-tree steps"
    order = 58
    live = True

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        if walk := _walk(state):
            _paint_step(plot, state, walk)
        pointed = state.highlights.others[KdHighlight].node
        if pointed is not None and pointed[0].fit is tree_fit(state.fit):
            drawn = _DrawnTree(pointed[0].fit, state.plane, pointed[0].tree)
            drawn.point_out(plot, pointed[1], not isinstance(walk, SearchSteps))

    def caption(self, state: PlotState, mapping: PlotMapping, result: None) -> str:
        walk, shown = _walk(state), state.highlights.others[KdHighlight]
        return walk[shown.step].sentence if walk and shown.narrated else ""


def _paint_step(plot: PlotPainter, state: PlotState, walk: StepSequence) -> None:
    theme, tree, index = plot.theme, walk.tree, state.highlights.others[KdHighlight].step
    if state.highlights.others[KdHighlight].by_hand:
        _DrawnTree(walk.fit, state.plane, tree).splits(plot, np.flatnonzero(walk.chosen))
        return
    drawn, reached, step = _DrawnTree(walk.fit, state.plane, tree), walk.state(index), walk[index]
    shown = np.arange(min(reached.built, tree.nodes_above(MOST_LEVELS)))
    if isinstance(walk, SearchSteps):
        shown = shown[
            reached.visited[shown] | (tree.depth[shown] < state.scene.options[KdOptions].kd_depth)
        ]
        small = tree.size <= 2
        outermost = small & ((tree.parent == NO_NODE) | ~small[tree.parent])  # each place once
        for node in np.flatnonzero(reached.visited & outermost)[:_MOST_TINTED].tolist():
            drawn.cell(plot, node, faded(theme.visited, 0.3))
        for node in reached.pruned_cells[:_MOST_TINTED]:
            drawn.cell(plot, node, faded(theme.quiet, 0.2))
            drawn.cell(plot, node, QBrush(faded(theme.quiet, 0.8), Qt.BrushStyle.BDiagPattern))
    drawn.splits(plot, shown)
    if step.node != NO_NODE:
        drawn.point_out(plot, step.node, not isinstance(walk, SearchSteps))
    if isinstance(walk, SearchSteps):
        drawn.rings(plot, walk.rows[reached.measured], theme.visited, 2)
        drawn.rings(plot, reached.best_rows, theme.ink, 2.4, "square")
        position = walk.fit.problem.probe_position(walk.probe)
        outlines = ball(walk.fit, state.viewport, position, reached.radius)
        plot.area(map(plot.mapping.pixels, outlines), None, theme.pen(theme.ink, 2))


add_layers(KdPartitions(), SearchFade(), KdCurrentStep())
