"""The kd-tree as a diagram, folded below the depth that fits."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from explorer.core.arrays import Floats
from explorer.learn.kdtree import NO_NODE, KdTree
from explorer.qt.look import Look, faded
from explorer.qt.markers import paint_marker
from explorer.qt.text import describe
from explorer.scene.kdwalk import Walk, WalkState

_MOST_LEVELS = 6
_LEVEL_HEIGHT = 25


class TreeDiagram(QWidget):
    pointed = Signal(int)  # a node, or NO_NODE

    def __init__(self) -> None:
        super().__init__()
        describe(self, "kd-tree diagram", "Point at a node to see its cell on the canvas.")
        self.setMouseTracking(True)
        self._walk: Walk | None = None
        self._state: WalkState | None = None
        self._look = Look()
        self._levels = 0
        self._lit = NO_NODE

    def show_tree(
        self, walk: Walk, state: WalkState | None, lit: int, depth: int, look: Look
    ) -> None:
        self._walk, self._state, self._look = walk, state, look
        self._levels = min(walk.tree.levels, max(1, depth), _MOST_LEVELS)
        # A node below the fold is shown by the one that it hides under.
        self._lit = lit if lit == NO_NODE else walk.tree.path_to(lit)[: self._levels][-1]
        self.setFixedHeight(look.pixels(_LEVEL_HEIGHT * self._levels + 26))
        self.update()

    def places(self, tree: KdTree) -> Floats:
        """The pixel of each node that is shown."""
        count = tree.nodes_above(self._levels)
        across = np.full(count, 0.5)
        for node in range(1, count):
            parent = tree.parent[node]
            side = 1 if tree.children[parent, 1] == node else -1
            across[node] = across[parent] + side * 0.5 ** (tree.depth[node] + 1)
        down = self._look.pixels(_LEVEL_HEIGHT) * (tree.depth[:count] + 0.55)
        return np.column_stack([4 + across * (self.width() - 8), down])

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._walk is None:
            return
        walk, state, look = self._walk, self._state, self._look
        tree, problem = walk.tree, walk.fit.problem
        places = [QPointF(x, y) for x, y in self.places(tree).tolist()]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(look.paper))
            for node in reversed(
                range(len(places) if state is None else min(len(places), state.built))
            ):
                visited = state is not None and bool(state.visited[node])
                painter.setOpacity(0.25 if state is not None and state.pruned[node] else 1)
                pen = look.pen(look.visited, 2.2) if visited else look.pen(look.quiet, 1)
                painter.setPen(pen)
                if node:
                    painter.drawLine(places[node], places[tree.parent[node]])
                radius = min(look.pixels(5.5), 0.33 * self.width() / 2 ** tree.depth[node])
                if tree.depth[node] == self._levels - 1 and tree.size[node] > 1:
                    self._paint_fold(
                        painter, places[node], radius, int(tree.size[node]) - 1, visited
                    )
                paint_marker(
                    painter,
                    problem.classes[problem.labels[walk.rows[node]]],
                    places[node],
                    radius,
                    look,
                )
            if self._lit != NO_NODE:
                painter.setOpacity(1)
                painter.setPen(look.pen(look.accent, 2.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(places[self._lit], look.pixels(9), look.pixels(9))

    def _paint_fold(
        self, painter: QPainter, top: QPointF, radius: float, rows: int, visited: bool
    ) -> None:
        """A triangle for the subtree, with its number of rows where there is room."""
        look = self._look
        height, half = look.pixels(20), 1.3 * radius
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(look.visited if visited else look.quiet, 0.45))
        painter.drawPolygon(
            QPolygonF([top, top + QPointF(-half, height), top + QPointF(half, height)])
        )
        room = self.width() / 2 ** (self._levels - 1)
        painter.setFont(look.font(0.8))
        if painter.fontMetrics().horizontalAdvance(f"+{rows}") < room - 2:
            painter.setPen(QColor(look.quiet))
            box = QRectF(top.x() - room / 2, top.y() + height, room, look.pixels(15))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"+{rows}")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._walk is not None:
            offsets = self.places(self._walk.tree) - (event.position().x(), event.position().y())
            gaps = np.linalg.norm(offsets, axis=1)
            self.pointed.emit(int(gaps.argmin()) if gaps.min() < self._look.pixels(14) else NO_NODE)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(NO_NODE)
