"""What each tree of a forest says of the probe."""

from functools import partial

from explorer.core.wording import figure
from explorer.ui.panels.model.importances import ImportancesPanel
from explorer.ui.panels.registry import WHY_SECTIONS, Section
from explorer.ui.state.store import Store
from explorer.ui.theme import Theme
from explorer.ui.widgets.markers import class_icon
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.table_view import Cell, ReadOnlyTable
from explorer.ui.widgets.text import shortened

from ..explanation import ForestExplanation
from ..learner import RandomForest


class TreeVotesPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.explained)
        tip = "Each tree sends the probe to a leaf, and answers from the rows that are in it."
        self.table = ReadOnlyTable("tree-votes", "Votes of the trees", 6, tip)
        self.add(self.table)

    def refresh(self) -> None:
        why = self.store.explanation
        self.table.setVisible(isinstance(why, ForestExplanation) and len(why.leaf_shares) > 0)
        if isinstance(why, ForestExplanation) and why.winner is not None:
            name = shortened(why.fit.class_names[why.winner], 12)
            line = partial(_line, why, self.store.theme)
            self.table.fill(["Tree", "Prefers", f"Share of {name}"], len(why.leaf_shares), line, 1)
        elif isinstance(why, ForestExplanation) and why.value is not None:
            means = why.leaf_shares[:, 0]
            self.table.fill(
                ["Tree", "Its answer"], len(means), lambda at: [str(at + 1), figure(means[at])]
            )


def _line(why: ForestExplanation, theme: Theme, tree: int) -> list[Cell]:
    shares = why.leaf_shares[tree]
    style = why.fit.classes[shares.argmax()]
    return [str(tree + 1), (class_icon(style, theme), style.name), figure(shares[why.winner])]


def _is_forest(store: Store) -> bool:
    return isinstance(store.settings, RandomForest)


WHY_SECTIONS.extend([Section(TreeVotesPanel, _is_forest), Section(ImportancesPanel, _is_forest)])
