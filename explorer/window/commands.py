"""What the menu entries do to the scene, where no panel does it already."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from explorer.classifiers.svm.ui.why import begin_guess
from explorer.core.settings import Knn, Svm
from explorer.qt.store import Store
from explorer.scene.edits import choices
from explorer.scene.edits import rows as edits
from explorer.scene.edits.holdout import hold_out
from explorer.scene.framing import zoomed

if TYPE_CHECKING:
    from explorer.window.main_window import MainWindow

_USUAL_TEST_SHARE = 0.3


def select_all(store: Store) -> None:
    store.select(np.arange(len(store.scene.data)))


def delete_selected(store: Store) -> None:
    store.edit("Delete points", partial(edits.delete_rows, rows=store.selected_rows()))


def relabel_selected(store: Store) -> None:
    store.edit(
        "Relabel", partial(edits.relabel, rows=store.selected_rows(), label=store.mode.label)
    )


def clear_points(store: Store) -> None:
    store.edit(
        "Delete all points", partial(edits.delete_rows, rows=np.arange(len(store.scene.data)))
    )


def deselect(window: "MainWindow") -> None:
    """Escape undoes the most recent kind of attention: a selection, full screen, a pinned probe."""
    store = window.store
    if len(store.highlights.selection):
        store.select(np.empty(0, dtype=np.intp))
    elif window.presenting:
        window.present(False)
    elif window.lessons.playing is None:
        store.set("Unpin the probe", probe=None)


def zoom(window: "MainWindow", factor: float) -> None:
    canvas = window.workspace.area.active
    canvas.set_view(zoomed(canvas.view, factor))


def nudge(store: Store, step: int) -> None:
    """One more or less neighbour, or C doubled or halved."""
    settings, fit = store.settings, store.fit
    if isinstance(settings, Knn):
        rows = max(1, len(fit.problem.train) if fit else len(store.scene.data))
        k = rows if settings.k == "all" else settings.k
        store.tune("Change k", k=max(1, min(k + step, max(k, rows))))
    elif isinstance(settings, Svm):
        store.tune("Change C", C=settings.C * 2.0**step)


def compare(store: Store) -> None:
    shown = len(store.scene.models) == 1
    store.edit("Side by side", partial(choices.side_by_side, shown=shown, kept=store.mode.side))


def show_overfitting(window: "MainWindow") -> None:
    window.store.edit("Show overfitting", choices.show_overfitting)
    window.store.set_mode(side=0)
    window.workspace.make_room_for_two()
    if window.workspace.shows("tabs"):
        window.workspace.inspector.open_tab("scores")


def toggle_held_out(store: Store) -> None:
    share = 0.0 if store.scene.data.held_out.any() else _USUAL_TEST_SHARE
    store.edit("Hold out points", partial(hold_out, share=share), handmade=False)


def guess(window: "MainWindow") -> None:
    window.workspace.model.choose_algorithm("svm")
    begin_guess(window.store)
    window.workspace.open_tab("why")


def walk_kd_tree(window: "MainWindow", view: str) -> None:
    window.workspace.open_tab("kd-tree")
    window.workspace.inspector.panel("kd-tree").choose_view(view)


def learn_weights(window: "MainWindow") -> None:
    window.workspace.open_tab("weights")
    window.workspace.inspector.panel("weights").learning.start()


def press_on_curve(window: "MainWindow", name: str) -> None:
    window.workspace.open_tab("scores")
    window.workspace.inspector.panel("scores").curve.press_when_ready(name)
