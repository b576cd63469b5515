"""The diagram of a tree, on which any algorithm's tree is drawn."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from explorer.ui.theme import Theme
from explorer.ui.widgets.exportable import paint_focus
from explorer.ui.widgets.keys import ARROWS
from explorer.ui.widgets.text import describe


@dataclass(frozen=True)
class NodePosition:
    """Where a node is drawn, in the widget's pixels."""

    node: int
    centre: QPointF
    above: QPointF | None  # the upper end of its line; None for the root
    level: int  # 0 for the root and for the top of an opened subtree, whose line is dotted
    folded: bool  # the nodes beneath it are not drawn


class TreeDiagram(QWidget):
    """Draws nodes and the lines between them, marks the node `lit`, and follows the pointer.

    A subclass implements the five methods that raise NotImplementedError. With `text_table` and
    `redrawn` (see `Drawable`) it can also be copied, saved and enlarged.
    """

    pointed = Signal(object)  # the node under the pointer, or None
    pointer_reach: int  # how near to a node the pointer must be, in pixels
    font_scale: float

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        describe(self, name, tip)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.theme = Theme()
        self.lit: int | None = None

    def positions(self) -> list[NodePosition]:
        """The nodes to draw, parents before their children; none until there is a tree."""
        raise NotImplementedError

    def path_to(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        raise NotImplementedError

    def line_pen(self, node: int, leads_to_lit: bool) -> QPen:
        """The pen for the line from a node up to its parent."""
        raise NotImplementedError

    def paint_node(self, painter: QPainter, position: NodePosition, lit: bool) -> None:
        """Draw one node over the lines. A folded node is `lit` if it hides the lit one."""
        raise NotImplementedError

    def summary(self) -> str:
        """What the diagram shows at present, in sentences, for a screen reader."""
        raise NotImplementedError

    def opacity(self, node: int) -> float:
        """Of a node and its line, from 0 to 1."""
        return 1

    def redraw(self) -> None:
        """Call it whenever the tree or the node `lit` has changed."""
        self.setAccessibleDescription(self.summary())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_on(painter)
            paint_focus(painter, self, self.theme)

    def paint_on(self, painter: QPainter) -> None:
        theme, positions = self.theme, self.positions()
        path = [] if self.lit is None else self.path_to(self.lit)
        lit = next((each for each in reversed(positions) if each.node in path), None)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(self.rect(), QColor(theme.paper))
        painter.setFont(theme.font(self.font_scale))
        dotted = theme.pen(theme.accent, 2, Qt.PenStyle.DotLine)
        for each in positions:
            if each.above is not None:
                painter.setOpacity(self.opacity(each.node))
                pen = self.line_pen(each.node, each.node in path) if each.level else dotted
                painter.setPen(pen)
                painter.drawLine(each.centre, each.above)
        for each in sorted(positions, key=lambda each: (each is lit, -each.level)):  # lit on top
            painter.setOpacity(self.opacity(each.node))
            self.paint_node(painter, each, each is lit)
        painter.setOpacity(1)

    def node_at(self, point: QPointF) -> int | None:
        """The nearest node within `pointer_reach` of a point in the widget."""
        gaps = [((each.centre - point).manhattanLength(), each.node) for each in self.positions()]
        gap, node = min(gaps, default=(0, None))
        return node if gap < self.theme.pixels(self.pointer_reach) else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self.node_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrow keys point at one node after another, level by level."""
        nodes = list(dict.fromkeys(each.node for each in self.positions()))
        if event.key() not in ARROWS or not nodes:
            event.ignore()
            return
        place = nodes.index(self.lit) + sum(ARROWS[event.key()]) if self.lit in nodes else 0
        self.pointed.emit(nodes[place % len(nodes)])

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.pointed.emit(None)
        super().focusOutEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)
