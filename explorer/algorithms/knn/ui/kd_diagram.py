"""The kd-tree as a diagram, folded below the depth that fits."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from explorer.core.arrays import Ints
from explorer.tables.text_table import TextTable
from explorer.ui.theme import Theme, faded
from explorer.ui.widgets.exportable import paint_focus
from explorer.ui.widgets.markers import paint_marker
from explorer.ui.widgets.text import describe

from ..kdtree.steps import StepSequence, StepState
from ..kdtree.tree import NO_NODE

_MOST_LEVELS = 6
_OPENED_LEVELS = 5  # of a folded subtree, its top included
_LEVEL_HEIGHT = 23
_FOLD_HEIGHT = 26
_MOST_LABELLED = 15  # in a tree of so few rows, each node is labelled with its point
_LABEL_HEIGHT = 16
_GAP = 10  # above an opened subtree


@dataclass(frozen=True)
class NodePosition:
    """Where a node is drawn. The top of an opened subtree has two."""

    node: int
    centre: QPointF
    above: QPointF | None  # where its line goes
    level: int  # below the top of its part of the diagram
    folded: bool  # it stands for the rows beneath it too


class TreeDiagram(QWidget):
    """While steps are played, the folded subtree in which they happen is opened below the rest."""

    pointed = Signal(int)  # a node, or NO_NODE

    def __init__(self) -> None:
        super().__init__()
        describe(self, "kd-tree diagram", "Point at a node to see its cell on the canvas.")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._walk: StepSequence | None = None
        self._state: StepState | None = None
        self._theme = Theme()
        self._levels = 0
        self._opened = NO_NODE
        self.lit = NO_NODE
        self.by_hand = False  # only what follows from the user's own splits is shown

    def show_tree(
        self,
        walk: StepSequence,
        state: StepState | None,
        lit: int,
        stepped: int,
        depth: int,
        theme: Theme,
    ) -> None:
        """`stepped` is the node of the present step, or NO_NODE."""
        self._walk, self._state, self._theme, self.lit = walk, state, theme, lit
        # A last level of leaves takes no more room than the triangles that would stand for it.
        whole = walk.tree.levels <= depth + 1 or len(walk.tree) <= _MOST_LABELLED
        levels = walk.tree.levels if whole else max(1, depth)
        self._levels = min(levels, _MOST_LEVELS)
        height = self._level_height * self._levels + _FOLD_HEIGHT
        self._opened = NO_NODE
        if stepped != NO_NODE and walk.tree.depth[stepped] >= self._levels:
            tops = walk.tree.path_to(stepped)[self._levels - 1 : -1 : _OPENED_LEVELS - 1]
            self._opened = tops[-1]
            levels = min(_OPENED_LEVELS, walk.tree.levels - self._levels + 1)
            height += _GAP + self._level_height * levels + _FOLD_HEIGHT
        self.setFixedHeight(theme.pixels(height))
        self.update()

    def spots(self) -> list[NodePosition]:
        """Parents come before their children."""
        if self._walk is None:
            return []
        spots = self._subtree(self._walk, 0, self._levels, 0, None)
        if self._opened != NO_NODE:
            fold = self._walk.tree.path_to(self._opened)[self._levels - 1]
            origin = next(spot.centre for spot in spots if spot.node == fold)
            top = self._level_height * self._levels + _FOLD_HEIGHT + _GAP
            origin = origin + QPointF(0, self._theme.pixels(_FOLD_HEIGHT + 8))
            spots += self._subtree(self._walk, self._opened, _OPENED_LEVELS, top, origin)
        built = len(self._walk.tree) if self._state is None else self._state.built
        known = set(self.known_nodes().tolist()) if self.by_hand else range(built)
        return [spot for spot in spots if spot.node in known]

    def known_nodes(self) -> Ints:
        """All of them; or by hand, those chosen and the leaves that they leave."""
        if self._walk is None or not self.by_hand:
            return np.arange(len(self._walk.tree) if self._walk else 0)
        chosen, tree = self._walk.chosen, self._walk.tree
        return np.flatnonzero(
            chosen | ((tree.size == 1) & chosen[tree.parent] & (tree.parent != NO_NODE))
        )

    def _subtree(
        self, walk: StepSequence, root: int, levels: int, top: int, origin: QPointF | None
    ) -> list[NodePosition]:
        tree, px = walk.tree, self._theme.pixels
        centre = QPointF(self.width() / 2, px(top + 0.55 * _LEVEL_HEIGHT))
        spots = [NodePosition(root, centre, origin, 0, levels == 1 and tree.size[root] > 1)]
        for spot in spots:
            level = spot.level + 1
            for side, child in zip((-1, 1), tree.children[spot.node].tolist(), strict=True):
                if child != NO_NODE and level < levels:
                    step = QPointF(side * self._room(level) / 2, px(self._level_height))
                    folded = level == levels - 1 and tree.size[child] > 1
                    spots.append(
                        NodePosition(child, spot.centre + step, spot.centre, level, folded)
                    )
        return spots

    def _room(self, level: int) -> float:
        return (self.width() - 8) * 0.5**level

    def text_table(self) -> TextTable:
        walk, nodes = self._walk, self.known_nodes()
        headers = ["Point", "Row", "Splits at", "Under"]
        return TextTable(
            headers, len(nodes), lambda at: _node_line(walk, nodes[at]) if walk else []
        )

    def redrawn(self, theme: Theme) -> "TreeDiagram":
        copy = TreeDiagram()
        copy.by_hand = self.by_hand
        if self._walk is not None:
            copy.show_tree(self._walk, self._state, NO_NODE, NO_NODE, self._levels, theme)
        return copy

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_on(painter)
            paint_focus(painter, self, self._theme)

    def paint_on(self, painter: QPainter) -> None:
        if self._walk is None:
            return
        walk, theme, spots = self._walk, self._theme, self.spots()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(self.rect(), QColor(theme.paper))
        painter.setFont(theme.font(0.8))
        for spot in reversed(spots):
            self._paint_node(painter, walk, spot)
        # A node below the fold is shown by the one that it hides under.
        path = [] if self.lit == NO_NODE else walk.tree.path_to(self.lit)
        for spot in [spot for spot in spots if spot.node in path][-1:]:
            painter.setOpacity(1)
            painter.setPen(theme.pen(theme.accent, 2.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(spot.centre, theme.pixels(9), theme.pixels(9))

    def _paint_node(self, painter: QPainter, walk: StepSequence, spot: NodePosition) -> None:
        state, theme, problem = self._state, self._theme, walk.fit.problem
        visited = state is not None and bool(state.visited[spot.node])
        painter.setOpacity(0.25 if state is not None and state.pruned[spot.node] else 1)
        pen = theme.pen(theme.visited, 2.2) if visited else theme.pen(theme.quiet, 1)
        if spot.above is not None:
            painter.setPen(pen if spot.level else theme.pen(theme.accent, 1.5, Qt.PenStyle.DotLine))
            painter.drawLine(spot.centre, spot.above)
        radius, size = (
            min(theme.pixels(5.5), self._room(spot.level) / 3),
            walk.tree.size[spot.node],
        )
        if len(walk.tree) <= _MOST_LABELLED and not spot.folded:
            self._paint_point(painter, walk, spot)
        if spot.folded:
            self._paint_fold(painter, spot, radius, int(size) - 1, visited)
        elif size > 1:
            self._paint_split(painter, walk, spot)
        style = problem.classes[problem.labels[walk.rows[spot.node]]]
        paint_marker(painter, style, spot.centre, radius, theme)

    def _paint_point(self, painter: QPainter, walk: StepSequence, spot: NodePosition) -> None:
        """Under the node: its coordinates, or where those have no room, its row."""
        metrics, room, px = painter.fontMetrics(), self._room(spot.level), self._theme.pixels
        text = walk.point_name(spot.node)
        if metrics.horizontalAdvance(text) > room:
            text = walk.row_name(spot.node)
        width = metrics.horizontalAdvance(text) + 2
        box = QRectF(
            spot.centre.x() - width / 2, spot.centre.y() + px(7), width, px(_LABEL_HEIGHT - 3)
        )
        painter.fillRect(box, QColor(self._theme.paper))
        painter.setPen(QColor(self._theme.ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    @property
    def _level_height(self) -> int:
        labelled = self._walk is not None and len(self._walk.tree) <= _MOST_LABELLED
        return _LEVEL_HEIGHT + _LABEL_HEIGHT * labelled

    def _paint_split(self, painter: QPainter, walk: StepSequence, spot: NodePosition) -> None:
        """Beside the node, on the side away from its parent, where there is room."""
        gap, metrics = self._theme.pixels(11), painter.fontMetrics()
        text, room = walk.split_name(spot.node), self._room(spot.level) / 2 - gap
        if metrics.horizontalAdvance(text) > room:
            return
        leftward = spot.above is not None and spot.above.x() > spot.centre.x()
        across = -gap - metrics.horizontalAdvance(text) if leftward else gap
        painter.setPen(QColor(self._theme.ink))
        painter.drawText(spot.centre + QPointF(across, 0), text)

    def _paint_fold(
        self, painter: QPainter, spot: NodePosition, radius: float, rows: int, visited: bool
    ) -> None:
        """A triangle for the subtree, with its number of rows where there is room."""
        theme, top = self._theme, spot.centre
        height, half = theme.pixels(19), 1.3 * radius
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(theme.visited if visited else theme.quiet, 0.45))
        painter.drawPolygon(
            QPolygonF([top, top + QPointF(-half, height), top + QPointF(half, height)])
        )
        room = self._room(spot.level)
        if painter.fontMetrics().horizontalAdvance(f"+{rows}") < room - 2:
            painter.setPen(QColor(theme.quiet))
            box = QRectF(top.x() - room / 2, top.y() + height, room, theme.pixels(15))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"+{rows}")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        gaps = [((s.centre - event.position()).manhattanLength(), s.node) for s in self.spots()]
        self.pointed.emit(min([*gaps, (self._theme.pixels(18), NO_NODE)])[1])

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(NO_NODE)


def _node_line(walk: StepSequence, node: int) -> list[str]:
    number, parent = walk.fit.problem.data.row_numbers[walk.rows[node]], int(walk.tree.parent[node])
    split = walk.split_name(node) if walk.tree.size[node] > 1 else "leaf"
    under = "root" if parent == NO_NODE else walk.point_name(parent)
    return [walk.point_name(node), str(number), split, under]
