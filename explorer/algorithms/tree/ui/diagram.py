"""A decision tree as a diagram, folded where it has no room."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
)

from explorer.core.classes import ClassStyle
from explorer.core.wording import counted
from explorer.scene.stages.fit import Fit
from explorer.tables.text_table import TextTable
from explorer.ui.charts.tree_diagram import NodePosition, TreeDiagram
from explorer.ui.theme import Theme
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.markers import paint_marker
from explorer.ui.widgets.text import left_to_right, shortened
from explorer.ui.widgets.value_colours import ValueColours

from ..learner import FittedTree, TreeModel, TreeRegressor
from ..nodes import PlacedNode, node_table, placed_nodes, telling_part

_MOST_LEVELS = 7
_LEVEL_HEIGHT = 42
_END_WIDTH = 27
_BOX_HEIGHT = 28
_TOP_GAP = 12  # for the line to what lies above an opened subtree
_CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


class DecisionDiagram(TreeDiagram):
    """Yes goes left. A click opens a folded subtree, and a click on its top goes back."""

    picked = Signal(int)
    pointer_reach, font_scale = 32, 0.82

    def __init__(self) -> None:
        tip = (
            "Point at a node to see its box on the canvas; click to select its points. The arrow "
            "keys walk the tree."
        )
        super().__init__("Tree diagram", tip)
        set_id(self, "tree-diagram")
        self.setToolTip("")  # it would cover the nodes
        self._fit: Fit | None = None
        self._tops = [0]  # the subtrees that were opened, one within the other
        self.placed: dict[int, PlacedNode] = {}

    @property
    def _model(self) -> FittedTree:
        assert self._fit is not None and isinstance(self._fit.model, FittedTree)
        return self._fit.model

    @property
    def is_opened(self) -> bool:
        return len(self._tops) > 1

    def show_tree(self, fit: Fit, lit: int | None, theme: Theme) -> None:
        self._tops = self._tops if fit is self._fit else [0]
        self._fit, self.lit, self.theme = fit, lit, theme
        self._place()

    def _place(self) -> None:
        if self._fit is None:
            return
        px = self.theme.pixels
        placed = placed_nodes(
            self._model, self._tops[-1], max(2, self.width() // px(_END_WIDTH)), _MOST_LEVELS
        )
        self.placed = {each.node: each for each in placed}
        levels = min(_MOST_LEVELS, self._model.estimator.get_depth() + 1)
        self.setFixedHeight(px(_TOP_GAP + _LEVEL_HEIGHT * levels))
        self.redraw()

    def summary(self) -> str:
        if self._fit is None:
            return "There is no tree yet."
        tree, table = self._model.estimator, node_table(self._fit)
        leaves = counted(int(tree.get_n_leaves()), "leaf", "leaves")
        cells = zip(table.headers, table.line(self.lit or 0), strict=True)
        node = ", ".join(f"{header}: {cell}" for header, cell in cells if cell)
        which = "root" if self.lit is None else "marked node"
        return f"A decision tree of depth {tree.get_depth()}, with {leaves}. The {which}: {node}."

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def centre(self, node: int) -> QPointF:
        placed = self.placed[node]
        down = _TOP_GAP + _BOX_HEIGHT / 2 + _LEVEL_HEIGHT * placed.level
        return QPointF(placed.across * self.width(), self.theme.pixels(down))

    def text_table(self) -> TextTable:
        return TextTable.of([], []) if self._fit is None else node_table(self._fit)

    def redrawn(self, theme: Theme) -> "DecisionDiagram":
        copy = DecisionDiagram()
        copy._fit, copy._tops = self._fit, self._tops
        if self._fit is not None:
            copy.show_tree(self._fit, None, theme)
        return copy

    def positions(self) -> list[NodePosition]:
        above = {child: self.centre(n) for n in self.placed for child in self._model.children(n)}
        if self.is_opened:
            above[self._tops[-1]] = QPointF(self.centre(self._tops[-1]).x(), 0)
        return [
            NodePosition(node, self.centre(node), above.get(node), each.level, each.folded)
            for node, each in self.placed.items()
        ]

    def path_to(self, node: int) -> list[int]:
        return self._model.path_to(node)

    def line_pen(self, node: int, leads_to_lit: bool) -> QPen:
        theme = self.theme
        return theme.pen(theme.accent, 2.5) if leads_to_lit else theme.pen(theme.quiet)

    def paint_node(self, painter: QPainter, position: NodePosition, lit: bool) -> None:
        assert self._fit is not None
        asks = self._model.children(position.node) and not position.folded
        paint = self._paint_question if asks else self._paint_end
        paint(painter, self._fit, position.node, lit)

    def _room(self, node: int) -> float:
        """The width that a question can take, short of the edges and of its neighbours."""
        own = self.placed[node]
        gaps = [2 * own.across, 2 * (1 - own.across)]
        for other in self.placed.values():
            if other.level == own.level and other is not own:
                gap, asks = (
                    abs(other.across - own.across),
                    other.node + 1 in self.placed and self._model.children(other.node),
                )
                gaps.append(gap if asks else 2 * gap - self.theme.pixels(_END_WIDTH) / self.width())
        return min(gaps) * self.width() - 3

    def _style(self, fit: Fit, node: int) -> ClassStyle:
        """That of the node's class, or of its value on the colour map's scale."""
        model = self._model
        if isinstance(model, TreeModel):
            return fit.classes[int(model.node_classes[node])]
        assert isinstance(model, TreeRegressor)
        return ValueColours.of(fit.problem.data, self.theme).style(model.node_values[node])

    def _paint_question(self, painter: QPainter, fit: Fit, node: int, lit: bool) -> None:
        theme, metrics = self.theme, QFontMetricsF(painter.font())
        name, limit = self._model.question(node, fit.problem.names, 3)
        padding = theme.pixels(7)
        room = self._room(node) - padding
        if metrics.horizontalAdvance(name) > room:
            name = telling_part(
                name,
                [
                    self._model.question(each, fit.problem.names)[0]
                    for each in self.placed
                    if self._model.children(each)
                ],
            )
        name = metrics.elidedText(shortened(name, 60), Qt.TextElideMode.ElideRight, room)
        lines = left_to_right(name), f"≤ {limit}".replace("-", "−")
        box = QRectF(
            0, 0, max(map(metrics.horizontalAdvance, lines)) + padding, theme.pixels(_BOX_HEIGHT)
        )
        box.moveCenter(self.centre(node))
        painter.setBrush(theme.tint(self._style(fit, node).colour, 0.16))
        painter.setPen(theme.pen(theme.accent, 2.5) if lit else theme.pen(theme.quiet, 0.8))
        painter.drawRoundedRect(box, theme.pixels(4), theme.pixels(4))
        painter.setPen(QColor(theme.ink))
        for side, line in zip((-1, 1), lines, strict=True):
            painter.drawText(box.translated(0, side * theme.pixels(6)), _CENTRE, line)

    def _paint_end(self, painter: QPainter, fit: Fit, node: int, lit: bool) -> None:
        """Draw a leaf as its class's marker, or a folded subtree as a +, over its row count."""
        theme, px, centre = self.theme, self.theme.pixels, self.centre(node)
        painter.setBrush(QColor(theme.paper))
        painter.setPen(theme.pen(theme.accent, 2.5) if lit else Qt.PenStyle.NoPen)
        painter.drawEllipse(centre, px(11), px(11))
        if self.placed[node].folded:
            painter.setPen(theme.pen(theme.quiet))
            painter.setBrush(theme.tint(theme.ink, 0.15))
            box = QRectF(centre - QPointF(px(7), px(7)), centre + QPointF(px(7), px(7)))
            painter.drawRoundedRect(box, px(2), px(2))
            painter.setPen(QColor(theme.ink))
            painter.drawText(box, _CENTRE, "+")
        else:
            paint_marker(painter, self._style(fit, node), centre, px(6), theme)
        rows = int(self._model.estimator.tree_.n_node_samples[node])
        painter.setPen(QColor(theme.quiet))
        text = str(rows) if rows < 10_000 else f"{rows / 1000:.0f}k"
        painter.drawText(QRectF(centre.x(), centre.y() + px(19), 0, 0), _CENTRE, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        node = self.node_at(event.position())
        if node is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if self.placed[node].folded:
            self._tops = [*self._tops, node]
        elif self.is_opened and node == self._tops[-1]:
            self._tops = self._tops[:-1]
        else:
            self.picked.emit(node)
        self._place()
        self.pointed.emit(node)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, keys = Qt.Key(event.key()), Qt.Key
        walks = key in (keys.Key_Left, keys.Key_Right, keys.Key_Up, keys.Key_Down)
        if self._fit is None or not (walks or key in (keys.Key_Return, keys.Key_Enter)):
            super().keyPressEvent(event)
        elif self.lit not in self.placed or self.lit is None:
            self._walk_to(self._tops[-1])
        elif not walks:
            self.picked.emit(self.lit)
        elif key == keys.Key_Up:
            self._tops = (
                self._tops[:-1] if self.is_opened and self.lit == self._tops[-1] else self._tops
            )
            self._walk_to(self._model.path_to(self.lit)[-2:][0])
        elif below := self._model.children(self.lit):
            self._tops = [*self._tops, self.lit] if self.placed[self.lit].folded else self._tops
            self._walk_to(below[key == keys.Key_Right])

    def _walk_to(self, node: int) -> None:
        self.lit = node
        self._place()
        self.pointed.emit(node)
