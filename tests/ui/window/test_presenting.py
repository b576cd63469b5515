from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QTreeWidget,
    QWidget,
)

from explorer.teaching.lessons.file import bundled_lesson
from explorer.view.controls import tab_names


def test_one_key_presents_and_another_ends_it(app):
    usual = app.window.status.summary.fontMetrics().height()
    app.press("F5")
    assert app.window.isFullScreen()
    assert app.window.status.summary.fontMetrics().height() > 1.15 * usual
    assert app.workspace.model.isVisible()
    assert app.workspace.layers.isVisible()
    assert not app.workspace.data.isVisible()
    app.press("Esc")
    assert not app.window.isFullScreen()
    assert app.workspace.data.isVisible()
    assert app.window.status.summary.fontMetrics().height() == usual


def test_a_clicker_moves_between_steps_while_presenting(app):
    app.menu("lesson-2")
    app.press("F5")
    for key in ("PgDown", "PgDown", "PgUp"):
        app.press(key)
    assert app.teaching.player.index == 1
    assert app.store.view.controls == bundled_lesson("02-overfitting").steps[1].view.controls


def test_the_theme_follows_the_system(app, monkeypatch):
    light = app.screenshot().mean()
    monkeypatch.setattr("explorer.ui.window.display.system_is_dark", lambda: True)
    QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    app.settle()
    assert app.screenshot().mean() < 100 < light
    app.menu("theme-light")
    assert app.screenshot().mean() == light


def test_help_lists_the_keys(app):
    app.press("F1")
    tree = app.window.findChild(QTreeWidget)
    (undo,) = tree.findItems("Undo", Qt.MatchFlag.MatchRecursive)
    assert undo.text(1) == "Ctrl+Z"


def test_every_control_in_the_tab_order_has_a_name(app):
    app.menu("table")
    kinds = QAbstractButton | QAbstractSlider | QComboBox | QLineEdit | QAbstractItemView
    for tab in tab_names()[:4]:
        app.tab(tab)
        for widget in app.window.findChildren(QWidget):
            tabbed = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
            if isinstance(widget, kinds) and widget.isVisible() and tabbed:
                assert widget.accessibleName(), (tab, widget)


def test_tab_goes_from_the_toolbar_through_the_columns_from_left_to_right(app):
    parts = [
        app.window.menus.toolbar,
        app.workspace.controls,
        app.workspace.area,
        app.workspace.inspector,
    ]
    first = app.control("Add points")
    first.setFocus()
    visited = []
    for _ in range(80):
        visited += [
            i for i, part in enumerate(parts) if part.isAncestorOf(QApplication.focusWidget())
        ]
        app.press("Tab")
        if first.hasFocus():
            break
    assert visited == sorted(visited)
    assert set(visited) == {0, 1, 2, 3}


def test_layers_can_be_switched_in_a_presented_lesson(app):
    app.menu("lesson-2")
    app.press("F5")
    menu = app.control("Layers").menu()
    menu.aboutToShow.emit()
    titles = {action.text(): action for action in menu.actions()}
    assert "Margin" not in titles
    titles["Decision regions"].trigger()
    app.settle()
    assert "regions" not in app.scene.layers
