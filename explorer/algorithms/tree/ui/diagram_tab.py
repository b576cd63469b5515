"""A decision tree's diagram, tied to its boxes on the canvas, and its feature importances."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent

from explorer.core.wording import counted
from explorer.scene.stages.fit import Fit
from explorer.ui.panels.model.importances import ImportancesPanel
from explorer.ui.panels.registry import Tab, add_tab
from explorer.ui.state.store import Store
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import paragraph, say, unbroken_terms

from ..learner import DecisionTree, FittedTree
from ..nodes import node_lines
from .diagram import DecisionDiagram
from .lit_box import LitNode

_SENTENCE_LINES = 6  # room is kept for them, so that the table below holds still


class DiagramPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted, store.explained, margin=10)
        self.diagram = DecisionDiagram()
        self.diagram.pointed.connect(self._point_at)
        self.diagram.picked.connect(self._select)
        self.sentence = paragraph("working")
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.importances = ImportancesPanel(store)
        self.add(self.diagram, self.sentence, self.importances)
        self.column.addStretch(1)
        self._fit: Fit | None = None
        self._pointed: int | None = None

    def refresh(self) -> None:
        store, fit, why = self.store, self.store.shown_fit, self.store.explanation
        model = fit.model if fit else None
        if fit is not self._fit:
            self._fit, self._pointed = fit, None
        self.diagram.setVisible(isinstance(model, FittedTree))
        if fit is None or not isinstance(model, FittedTree):
            say(self.sentence, fit.hint if fit else "")
            self._light(LitNode())
            return
        lit = self._pointed
        if lit is None and why is not None and why.fit is fit and why.prediction_text:
            lit = model.leaf_of(why.vector)
        self.diagram.show_tree(fit, lit, store.theme)
        height = _SENTENCE_LINES * self.fontMetrics().lineSpacing() + store.theme.pixels(16)
        self.sentence.setMinimumHeight(height)
        say(
            self.sentence,
            *(self._key(model) if lit is None else map(unbroken_terms, node_lines(fit, lit))),
        )
        self._light(LitNode() if lit is None else LitNode(fit, lit))

    def _key(self, model: FittedTree) -> list[str]:
        tree, folded = model.estimator, any(each.folded for each in self.diagram.placed.values())
        size = f"{counted(tree.get_n_leaves(), 'leaf', 'leaves')}, depth {tree.get_depth()}"
        return [
            f"{size}. Yes goes left and no goes right; the numbers count training rows.",
            "Point at a node, or at the canvas. Click a node to select its points.",
            "Click a + to open its branch." * folded,
            "Click the top node to go back up." * self.diagram.is_opened,
        ]

    def _light(self, lit: LitNode) -> None:
        if lit != self.store.highlights.others[LitNode]:
            self.store.highlight_other(lit)

    def _point_at(self, node: int | None) -> None:
        self._pointed = node
        self.refresh_soon()

    def _select(self, node: int) -> None:
        if (fit := self._fit) is not None and isinstance(fit.model, FittedTree):
            rows = fit.problem.train[fit.model.rows_at(node)]
            self.store.select_numbers(fit.problem.data.row_numbers[rows])

    def hideEvent(self, event: QHideEvent) -> None:
        self._light(LitNode())


def _applies(store: Store) -> bool:
    return isinstance(store.settings, DecisionTree)


add_tab(Tab("diagram", "Tree", "The tree's questions, as a diagram.", DiagramPanel, _applies))
