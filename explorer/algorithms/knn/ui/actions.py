"""kNN's entries in the Model menu."""

from functools import partial

from explorer.core.glossary import definition
from explorer.core.targets import Classes
from explorer.ui.actions import Action, needing
from explorer.ui.panels.registry import MODEL_ACTIONS, TabHost
from explorer.ui.state.store import Store
from explorer.ui.widgets.keys import key_name

from ..learner import Knn
from ..overfitting import show_overfitting


def is_knn_on_points(store: Store) -> bool:
    return isinstance(store.settings, Knn) and not store.scene.features.kind.own_columns


def _toggle_condensing(store: Store) -> None:
    """The prototypes are chosen for k = 1, so it starts there."""
    if isinstance(store.settings, Knn) and store.settings.condense:
        store.tune("Keep all points", condense=False)
    else:
        store.tune("Condense", condense=True, k=1)


def _actions(store: Store, tabs: TabHost) -> list[Action]:
    def overfit() -> None:
        store.edit("Show overfitting", show_overfitting)
        store.edit_view(side=0)
        tabs.show_comparison()
        if store.scene.recipe is not None:
            play, undo = key_name("Shift+D"), key_name("Ctrl+Z")
            store.announced.emit(
                f"Press D for another sample, and {play} to play. {undo} goes back."
            )

    applies = needing("the model kNN, on rows of numbers", partial(is_knn_on_points, store))
    return [
        Action(
            "overfit",
            "Show overfitting",
            overfit,
            ("O",),
            "Shows k = 1 beside a larger k. It is perfect on the training points, but worse on "
            "new ones.",
            on_toolbar=True,
            goal="fail",
        ),
        Action(
            "condense",
            "Condense to prototypes",
            partial(_toggle_condensing, store),
            tip=definition("condensing"),
            checked=lambda: isinstance(store.settings, Knn) and store.settings.condense,
            needs=needing("the model kNN", lambda: isinstance(store.settings, Knn)),
            goal="tune",
            targets=(Classes,),
        ),
        Action(
            "learn-weights",
            "Learn feature weights",
            lambda: tabs.open_tab("weights").learning.start(),
            goal="tune",
            needs=applies,
            targets=(Classes,),
        ),
        Action(
            "build-tree",
            "Build the kd-tree",
            lambda: tabs.open_tab("kd-tree").choose_view("build"),
            needs=applies,
            targets=(Classes,),
        ),
        Action(
            "search-tree",
            "Search the kd-tree",
            lambda: tabs.open_tab("kd-tree").choose_view("search"),
            needs=applies,
            targets=(Classes,),
        ),
    ]


MODEL_ACTIONS.append(_actions)
