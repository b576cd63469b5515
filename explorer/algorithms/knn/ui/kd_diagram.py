"""The kd-tree as a diagram, folded below the depth that fits."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from explorer.core.arrays import Ints
from explorer.core.wording import counted
from explorer.tables.text_table import TextTable
from explorer.ui.charts.tree_diagram import NodePosition, TreeDiagram
from explorer.ui.theme import Theme, faded
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.markers import paint_marker

from ..kdtree.steps import StepSequence, StepState
from ..kdtree.tree import NO_NODE

_MOST_LEVELS = 6
_OPENED_LEVELS = 5  # of a folded subtree, its top included
_LEVEL_HEIGHT = 23
_FOLD_HEIGHT = 26
_MOST_LABELLED = 15  # in a tree of so few rows, each node is labelled with its point
_LABEL_HEIGHT = 16
_GAP = 10  # above an opened subtree


class KdDiagram(TreeDiagram):
    """While steps are played, the folded subtree in which they happen is opened below the rest."""

    pointer_reach, font_scale = 18, 0.8

    def __init__(self) -> None:
        super().__init__("kd-tree diagram", "Point at a node to see its cell on the canvas.")
        set_id(self, "kd-tree-diagram")
        self._walk: StepSequence | None = None
        self._state: StepState | None = None
        self._levels = 0
        self._opened = NO_NODE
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
        """Show `depth` levels. `lit` and `stepped`, the present step's node, may be NO_NODE."""
        self._walk, self._state, self.theme = walk, state, theme
        self.lit = None if lit == NO_NODE else lit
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
        self.redraw()

    def summary(self) -> str:
        if (walk := self._walk) is None:
            return "There is no tree yet."
        sentences = [f"A kd-tree of {counted(len(walk.tree), 'point')}."]
        if self._state is not None and self._state.visited.any():
            visited, skipped = self._state.visited.sum(), self._state.pruned.sum()
            sentences.append(f"The search has visited {visited:,} and skipped {skipped:,}.")
        if self.lit is not None:
            point, row, split, _ = _node_line(walk, self.lit)
            role = "a leaf" if split == "leaf" else f"which splits at {split}"
            sentences.append(f"The marked node is row {row} at {point}, {role}.")
        return " ".join(sentences)

    def positions(self) -> list[NodePosition]:
        """The top of an opened subtree has two: one as a folded node, and one below."""
        if self._walk is None:
            return []
        positions = self._subtree(self._walk, 0, self._levels, 0, None)
        if self._opened != NO_NODE:
            fold = self._walk.tree.path_to(self._opened)[self._levels - 1]
            origin = next(position.centre for position in positions if position.node == fold)
            top = self._level_height * self._levels + _FOLD_HEIGHT + _GAP
            origin = origin + QPointF(0, self.theme.pixels(_FOLD_HEIGHT + 8))
            positions += self._subtree(self._walk, self._opened, _OPENED_LEVELS, top, origin)
        built = len(self._walk.tree) if self._state is None else self._state.built
        known = set(self.known_nodes().tolist()) if self.by_hand else range(built)
        return [position for position in positions if position.node in known]

    def known_nodes(self) -> Ints:
        """All the nodes; or, by hand, the user's own splits and the leaves right under them."""
        if self._walk is None or not self.by_hand:
            return np.arange(len(self._walk.tree) if self._walk else 0)
        chosen, tree = self._walk.chosen, self._walk.tree
        return np.flatnonzero(
            chosen | ((tree.size == 1) & chosen[tree.parent] & (tree.parent != NO_NODE))
        )

    def _subtree(
        self, walk: StepSequence, root: int, levels: int, top: int, origin: QPointF | None
    ) -> list[NodePosition]:
        tree, px = walk.tree, self.theme.pixels
        centre = QPointF(self.width() / 2, px(top + 0.55 * _LEVEL_HEIGHT))
        positions = [NodePosition(root, centre, origin, 0, levels == 1 and tree.size[root] > 1)]
        for position in positions:
            level = position.level + 1
            for side, child in zip((-1, 1), tree.children[position.node].tolist(), strict=True):
                if child != NO_NODE and level < levels:
                    step = QPointF(side * self._room(level) / 2, px(self._level_height))
                    folded = level == levels - 1 and tree.size[child] > 1
                    positions.append(
                        NodePosition(child, position.centre + step, position.centre, level, folded)
                    )
        return positions

    def _room(self, level: int) -> float:
        """The width in pixels that each node of a level has to itself."""
        return (self.width() - 8) * 0.5**level

    def text_table(self) -> TextTable:
        walk, nodes = self._walk, self.known_nodes()
        headers = ["Point", "Row", "Splits at", "Under"]
        return TextTable(
            headers, len(nodes), lambda at: _node_line(walk, nodes[at]) if walk else []
        )

    def redrawn(self, theme: Theme) -> "KdDiagram":
        copy = KdDiagram()
        copy.by_hand = self.by_hand
        if self._walk is not None:
            copy.show_tree(self._walk, self._state, NO_NODE, NO_NODE, self._levels, theme)
        return copy

    def path_to(self, node: int) -> list[int]:
        return self._walk.tree.path_to(node) if self._walk else []

    def _is_visited(self, node: int) -> bool:
        return self._state is not None and bool(self._state.visited[node])

    def opacity(self, node: int) -> float:
        return 0.25 if self._state is not None and self._state.pruned[node] else 1

    def line_pen(self, node: int, leads_to_lit: bool) -> QPen:
        theme = self.theme
        return theme.pen(theme.visited, 2.2) if self._is_visited(node) else theme.pen(theme.quiet)

    def paint_node(self, painter: QPainter, position: NodePosition, lit: bool) -> None:
        assert self._walk is not None
        walk, theme, problem = self._walk, self.theme, self._walk.fit.problem
        radius = min(theme.pixels(5.5), self._room(position.level) / 3)
        size = int(walk.tree.size[position.node])
        if len(walk.tree) <= _MOST_LABELLED and not position.folded:
            self._paint_point(painter, walk, position)
        if position.folded:
            self._paint_fold(painter, position, radius, size - 1)
        elif size > 1:
            self._paint_split(painter, walk, position)
        style = problem.classes[problem.labels[walk.rows[position.node]]]
        paint_marker(painter, style, position.centre, radius, theme)
        if lit:
            painter.setOpacity(1)
            painter.setPen(theme.pen(theme.accent, 2.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(position.centre, theme.pixels(9), theme.pixels(9))

    def _paint_point(self, painter: QPainter, walk: StepSequence, position: NodePosition) -> None:
        """Under the node: its coordinates, or where those have no room, its row."""
        metrics, room, px = painter.fontMetrics(), self._room(position.level), self.theme.pixels
        text = walk.point_name(position.node)
        if metrics.horizontalAdvance(text) > room:
            text = walk.row_name(position.node)
        width = metrics.horizontalAdvance(text) + 2
        box = QRectF(
            position.centre.x() - width / 2,
            position.centre.y() + px(7),
            width,
            px(_LABEL_HEIGHT - 3),
        )
        painter.fillRect(box, QColor(self.theme.paper))
        painter.setPen(QColor(self.theme.ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    @property
    def _level_height(self) -> int:
        labelled = self._walk is not None and len(self._walk.tree) <= _MOST_LABELLED
        return _LEVEL_HEIGHT + _LABEL_HEIGHT * labelled

    def _paint_split(self, painter: QPainter, walk: StepSequence, position: NodePosition) -> None:
        """Write the split beside the node, on the side away from its parent, if it fits."""
        gap, metrics = self.theme.pixels(11), painter.fontMetrics()
        text, room = walk.split_name(position.node), self._room(position.level) / 2 - gap
        if metrics.horizontalAdvance(text) > room:
            return
        leftward = position.above is not None and position.above.x() > position.centre.x()
        across = -gap - metrics.horizontalAdvance(text) if leftward else gap
        painter.setPen(QColor(self.theme.ink))
        painter.drawText(position.centre + QPointF(across, 0), text)

    def _paint_fold(
        self, painter: QPainter, position: NodePosition, radius: float, rows: int
    ) -> None:
        """A triangle for the subtree, with its number of rows where there is room."""
        theme, top = self.theme, position.centre
        height, half = theme.pixels(19), 1.3 * radius
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(
            faded(theme.visited if self._is_visited(position.node) else theme.quiet, 0.45)
        )
        painter.drawPolygon(
            QPolygonF([top, top + QPointF(-half, height), top + QPointF(half, height)])
        )
        room = self._room(position.level)
        if painter.fontMetrics().horizontalAdvance(f"+{rows}") < room - 2:
            painter.setPen(QColor(theme.quiet))
            box = QRectF(top.x() - room / 2, top.y() + height, room, theme.pixels(15))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"+{rows}")


def _node_line(walk: StepSequence, node: int) -> list[str]:
    number, parent = walk.fit.problem.data.row_numbers[walk.rows[node]], int(walk.tree.parent[node])
    split = walk.split_name(node) if walk.tree.size[node] > 1 else "leaf"
    under = "root" if parent == NO_NODE else walk.point_name(parent)
    return [walk.point_name(node), str(number), split, under]
