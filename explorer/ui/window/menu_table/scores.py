"""The Model menu's entries that lead to the sections of the Scores tab."""

from typing import Any

from explorer.core.targets import Classes
from explorer.ui.actions import Action
from explorer.ui.panels.scores.runs import KEEP_TIP, KEEP_TITLE
from explorer.ui.state.store import Store
from explorer.ui.window.workspace import Workspace


def score_actions(store: Store, workspace: Workspace) -> tuple[Action, ...]:
    def opened(section: str) -> Any:
        tab = workspace.open_tab("scores")
        tab.open_section(section)
        return tab.sections[section].content

    return (
        Action(
            "fold-steps",
            "Step through the folds",
            lambda: opened("fold-by-fold").player.go_to(0),
            tip="Shows each fold of the cross-validation, with its own model and score.",
        ),
        Action(
            "roc",
            "ROC curve and threshold",
            lambda: opened("roc"),
            tip="For two classes: drag the threshold, and trade misses for false alarms.",
            targets=(Classes,),
        ),
        Action(
            "keep-result",
            KEEP_TITLE,
            lambda: opened("kept-results").keep(),
            ("Ctrl+K",),
            KEEP_TIP,
        ),
    )
