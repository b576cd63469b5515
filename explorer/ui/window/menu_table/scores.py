"""The Model menu's entries that lead to the sections of the Scores tab."""

from typing import Any

from explorer.core.glossary import definition
from explorer.core.settings import Validation
from explorer.core.targets import Classes, Quantity
from explorer.learn.evaluation.curves import TRAINING_ROWS
from explorer.ui.actions import Action
from explorer.ui.panels.scores.runs import KEEP_TIP, KEEP_TITLE
from explorer.ui.panels.scores.validation import set_validation
from explorer.ui.state.store import Store
from explorer.ui.window.workspace import Workspace


def score_actions(store: Store, workspace: Workspace) -> tuple[Action, ...]:
    def opened(section: str) -> Any:
        tab = workspace.open_tab("scores")
        tab.open_section(section)
        return tab.sections[section].content

    def leaves_one_out() -> bool:
        return store.scene.validation.folds == "loo"

    def toggle_leave_one_out() -> None:
        set_validation(store, "folds", Validation.folds if leaves_one_out() else "loo")
        store.end_gesture()
        workspace.open_tab("scores")

    return (
        Action(
            "confusion",
            "Confusion matrix",
            lambda: opened("confusion"),
            tip=definition("confusion-matrix"),
            targets=(Classes,),
        ),
        Action(
            "predictions",
            "Predicted against actual",
            lambda: opened("predictions"),
            tip="Charts each row's prediction against its true value.",
            targets=(Quantity,),
        ),
        Action(
            "learning-curve",
            "Learning curve",
            lambda: workspace.open_tab("scores").open_curve(TRAINING_ROWS),
            tip=definition("learning-curve"),
        ),
        Action(
            "validation",
            "Held-out points and folds",
            lambda: opened("validation"),
            tip="Sets the share of test points, the number of folds and the seed.",
            also=("random state",),
        ),
        Action(
            "leave-one-out",
            "Leave one out",
            toggle_leave_one_out,
            tip=definition("leave-one-out"),
            checked=leaves_one_out,
        ),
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
            tip="For two classes: drag the threshold, and see the true and false positives change.",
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
