"""What each tree of a forest says of the probe."""

from functools import partial

from explorer.core.wording import figure
from explorer.panels.model.importances import ImportancesPanel
from explorer.panels.registry import WHY_SECTIONS, Section
from explorer.qt.markers import class_icon
from explorer.qt.panel import Panel
from explorer.qt.store import Store
from explorer.qt.table_view import Cell, ReadOnlyTable
from explorer.qt.text import shortened
from explorer.qt.theme import Theme

from ..explanation import ForestExplanation
from ..learner import RandomForest


class TreeVotesPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.explained)
        tip = "Each tree sends the probe to a leaf, and votes with the classes' shares of it."
        self.table = ReadOnlyTable("Votes of the trees", 6, tip)
        self.add(self.table)

    def refresh(self) -> None:
        why = self.store.explanation
        self.table.setVisible(isinstance(why, ForestExplanation) and len(why.leaf_shares) > 0)
        if isinstance(why, ForestExplanation) and why.winner is not None:
            name = shortened(why.fit.class_names[why.winner], 12)
            line = partial(_line, why, self.store.theme)
            self.table.fill(["Tree", "Leans to", f"Share of {name}"], len(why.leaf_shares), line, 1)


def _line(why: ForestExplanation, theme: Theme, tree: int) -> list[Cell]:
    shares = why.leaf_shares[tree]
    style = why.fit.classes[shares.argmax()]
    return [str(tree + 1), (class_icon(style, theme), style.name), figure(shares[why.winner])]


def _is_forest(store: Store) -> bool:
    return isinstance(store.settings, RandomForest)


WHY_SECTIONS.extend([Section(TreeVotesPanel, _is_forest), Section(ImportancesPanel, _is_forest)])
