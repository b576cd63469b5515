import numpy as np
import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from explorer.scene.opening import sample_scene

# These wait for an answer, and have tests of their own.
ASKING = ("open", "import", "save", "export", "quit", "rename", "recolour", "test-file", "predict")


def actions_of(app):
    return [action for menu in app.window.menus.table for action in menu.actions()]


def test_the_toolbar_is_up_to_date_from_the_start(app):
    actions = app.window.menus.actions
    assert (actions["tool-point"].isChecked(), actions["redo"].isEnabled()) == (True, False)


def test_no_two_actions_share_a_name_or_a_key(app):
    actions = actions_of(app)
    keys = [QKeySequence(key).toString() for action in actions for key in action.keys]
    assert all(keys)
    assert len(set(keys)) == len(keys)
    assert len({action.name for action in actions}) == len(actions)


def test_no_two_entries_of_a_menu_share_an_underlined_letter(app):
    for menu in (app.window.menuBar(), *app.window.menuBar().findChildren(QMenu)):
        letters = [QKeySequence.mnemonic(action.text()).toString() for action in menu.actions()]
        letters = list(filter(None, letters))
        assert len(set(letters)) == len(letters), letters


@pytest.mark.parametrize(("sample", "every"), [("moons", 3), ("iris", 3), ("reviews", 9)])
@pytest.mark.usefixtures("short_curves")
def test_every_entry_runs_and_can_be_undone(launch, sample, every):
    scene = sample_scene(sample)
    app = launch(scene.with_data(scene.data.take(np.arange(0, len(scene.data), every))))
    app.window.resize(1000, 560)
    start, view, ran = app.scene, app.store.view, 0
    for action in actions_of(app):
        app.window.menus.refresh()
        skipped = action.name.startswith((*ASKING, "lesson-", "sample-", "generate-"))
        if skipped or not app.window.menus.actions[action.name].isEnabled():
            continue
        app.menu(action.name)
        ran += 1
        app.window.display.present(False)
        app.store.edit_view(tab=view.tab, sections={})  # or each later entry would redo their work
        while app.store.history.undo_label:
            app.store.undo()
            app.settle()
        assert app.scene.models == start.models, action.name
        assert app.scene.data.labels.tolist() == start.data.labels.tolist(), action.name
    assert ran > 50
