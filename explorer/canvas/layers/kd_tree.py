"""The kd-tree's partitions, and its building or search step by step."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from explorer.canvas.layer import Layer, Subject
from explorer.canvas.partitions import Partitions
from explorer.canvas.shapes import ball
from explorer.canvas.sheet import Sheet
from explorer.canvas.stamps import Stamp
from explorer.core.arrays import Ints
from explorer.core.settings import Knn, Metric
from explorer.core.viewport import Plane
from explorer.learn.kdtree import NO_NODE, KdTree
from explorer.qt.controls import NumberSlider, row
from explorer.qt.look import faded
from explorer.qt.panel import Panel
from explorer.qt.store import Store
from explorer.qt.text import plain_label
from explorer.qt.worker import Task
from explorer.scene.fit import Fit
from explorer.scene.kdwalk import SearchWalk, Walk, tree_of
from explorer.scene.lens import why_no_partitions
from explorer.scene.scene import Scene

MOST_LEVELS = 12
_MOST_TINTED = 200


@dataclass(frozen=True, eq=False)
class _Drawn:
    fit: Fit
    plane: Plane
    tree: KdTree

    def on(self, sheet: Sheet) -> Partitions:
        assert self.fit.model is not None
        return Partitions(self.tree, self.fit.model.space, self.plane, sheet.frame)

    def rows(self, nodes: Ints) -> Ints:
        return self.fit.problem.train[self.tree.row[nodes]]

    def splits(self, sheet: Sheet, nodes: Ints, colour: str = "") -> None:
        look = sheet.look
        segments, owners = self.on(sheet).splits(nodes)
        depths = self.tree.depth[owners]
        for depth in np.unique(depths)[::-1]:
            pen = look.pen(
                faded(look.ink, max(0.35, 0.85 - 0.09 * depth)), max(0.6, 3 * 0.7**depth)
            )
            pen = look.pen(colour, 3.2) if colour else pen
            sheet.segments(sheet.frame.pixels(segments[depths == depth]), pen)

    def cell(self, sheet: Sheet, node: int, fill: QColor) -> None:
        member = self.fit.problem.positions[self.rows(np.array([node]))[0]]
        sheet.area(map(sheet.frame.pixels, self.on(sheet).cell(node, member)), fill)

    def rings(self, sheet: Sheet, rows: Ints, colour: str, width: float) -> None:
        radius = sheet.marker_radius(len(self.fit.problem.data)) * 1.5 + width
        ring = Stamp("circle", radius, line=colour, line_width=width * sheet.look.scale)
        sheet.markers(sheet.frame.spots(self.fit.problem.positions[rows]), [ring])

    def point_out(self, sheet: Sheet, node: int) -> None:
        look, nodes = sheet.look, np.array([node])
        self.cell(sheet, node, faded(look.accent, 0.16))
        self.splits(sheet, nodes, look.accent)
        self.rings(sheet, self.rows(nodes), look.accent, 3)


class _Depth(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed)
        tip = "How many levels of the tree are drawn; each level halves every cell."
        self._depth = NumberSlider("kd-tree depth", tip, range(1, MOST_LEVELS + 1), whole=True)
        self._depth.changed.connect(self._change)
        self._depth.settled.connect(store.end_stroke)
        self._depth.refused.connect(store.told)
        self.add(row(plain_label("Depth"), self._depth))

    def refresh(self) -> None:
        self._depth.show_value(self.store.scene.kd_depth)

    def _change(self, depth: float) -> None:
        self.store.set("Change the depth", "kd-depth", kd_depth=int(np.clip(depth, 1, MOST_LEVELS)))


class _OfTree(Layer):
    def unavailable(self, scene: Scene, side: int) -> str:
        return why_no_partitions(scene, side)


def _walk(subject: Subject) -> Walk | None:
    walk = subject.marks.walk
    return walk if walk is not None and walk.fit is subject.fit else None


class KdPartitions(_OfTree):
    name = "kd-tree"
    title = "kd-tree partitions"
    tip = "How a kd-tree halves the training points again and again, to find neighbours quickly."
    order = 35

    def key(self, subject: Subject) -> object:
        return (subject.fit, subject.plane)

    def compute(self, subject: Subject, task: Task) -> _Drawn:
        return _Drawn(subject.fit, subject.plane, tree_of(subject.fit, task.progress))

    def paint(self, sheet: Sheet, subject: Subject, result: _Drawn) -> None:
        if not result.on(sheet).drawable:
            sheet.captions.append("The cells of unit vectors need x and y as the only features.")
        elif _walk(subject) is None:
            depth = min(subject.scene.kd_depth, MOST_LEVELS)
            result.splits(sheet, np.arange(result.tree.nodes_above(depth)))

    def options(self, store: Store) -> QWidget:
        return _Depth(store)


class SearchVeil(_OfTree):
    """Pales the regions during a search, so that its green and grey can be told apart."""

    name = "kd-veil"
    title = "kd-tree search"
    order = 19

    def paint(self, sheet: Sheet, subject: Subject, result: None) -> None:
        if isinstance(_walk(subject), SearchWalk):
            sheet.painter.fillRect(sheet.frame.rect, faded(sheet.look.paper, 0.75))


class KdWalk(_OfTree):
    """The present step, and the node that is pointed at in the diagram."""

    name = "kd-walk"
    title = "kd-tree steps"
    order = 58
    live = True

    def paint(self, sheet: Sheet, subject: Subject, result: None) -> None:
        if walk := _walk(subject):
            _paint_step(sheet, subject, walk)
        pointed = subject.marks.node
        if pointed is not None and pointed[0] is subject.fit:
            _Drawn(subject.fit, subject.plane, tree_of(subject.fit)).point_out(sheet, pointed[1])


def _paint_step(sheet: Sheet, subject: Subject, walk: Walk) -> None:
    look, tree, index = sheet.look, walk.tree, subject.marks.step
    drawn, state, step = _Drawn(walk.fit, subject.plane, tree), walk.state(index), walk[index]
    shown = np.arange(min(state.built, tree.nodes_above(MOST_LEVELS)))
    if isinstance(walk, SearchWalk):
        shown = shown[state.visited[shown] | (tree.depth[shown] < subject.scene.kd_depth)]
        small = tree.size <= 2
        outermost = small & ((tree.parent == NO_NODE) | ~small[tree.parent])  # each place once
        for node in np.flatnonzero(state.visited & outermost)[:_MOST_TINTED]:
            drawn.cell(sheet, node, faded(look.visited, 0.3))
        for node in state.pruned_cells[:_MOST_TINTED]:
            drawn.cell(sheet, node, faded(look.quiet, 0.42))
    drawn.splits(sheet, shown)
    if step.node != NO_NODE:
        drawn.point_out(sheet, step.node)
    if isinstance(walk, SearchWalk):
        drawn.rings(sheet, walk.rows[state.measured], look.visited, 2)
        drawn.rings(sheet, state.best_rows, look.ink, 2.4)
        settings, position = walk.fit.settings, walk.fit.problem.probe_position(walk.probe)
        metric: Metric = settings.metric if isinstance(settings, Knn) else "euclidean"
        space, viewport = subject.model.space, subject.viewport
        outlines = ball(space, metric, subject.plane, viewport, position, state.radius)
        sheet.area(map(sheet.frame.pixels, outlines), None, look.pen(look.ink, 2))
    if subject.marks.narrated:
        sheet.captions.append(step.sentence)


LAYERS = (KdPartitions(), SearchVeil(), KdWalk())
