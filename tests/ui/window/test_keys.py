"""Every action can be reached on a Mac, on a laptop, and where brackets need AltGr."""

import ast
import re
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QTranslator
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTreeWidget, QTreeWidgetItemIterator

import explorer
from explorer.ui.widgets.keys import shortcuts

# No Fn key and no AltGr on American, British, French, German, Nordic or Spanish keyboards.
ON_EVERY_KEYBOARD = re.compile(
    r"(Ctrl\+|Alt\+)?(Shift\+)?([A-Z0-9.,+=?-]|Esc|Backspace|Space|Return|Up|Down|Left|Right)"
)
# Ctrl is Command there.
TAKEN_BY_MACOS = {
    "Ctrl+H",
    "Ctrl+M",
    "Ctrl+Space",
    "Ctrl+Shift+Q",
    *(f"Ctrl+Shift+{n}" for n in "345"),
}
MODIFIER = Qt.KeyboardModifier


def actions_with_keys(app):
    return [each for menu in app.window.menus.table for each in menu.actions() if each.keys]


def test_every_action_has_a_key_that_every_keyboard_has(app):
    actions = actions_with_keys(app)
    assert len(actions) > 40
    lacking = [a.name for a in actions if not any(map(ON_EVERY_KEYBOARD.fullmatch, a.keys))]
    assert not lacking
    keys = {key for action in actions for key in action.keys}
    assert keys.isdisjoint(TAKEN_BY_MACOS)
    assert not [key for key in keys if "Ctrl" in key and "Alt" in key]  # AltGr, on Windows


def test_the_other_keys_work(app):
    app.press(".")
    raised = app.store.settings.k
    app.press(",")
    assert raised > app.store.settings.k == 5
    app.control("k value").setFocus()
    app.press("Ctrl+G")
    assert app.canvas.hasFocus()
    for key, part in (("Ctrl+Shift+L", "controls"), ("Ctrl+Shift+R", "tabs")):
        app.press(key)
        assert not app.workspace.shows(part)
    app.press("Ctrl+Shift+P")
    assert app.window.display.presenting


@pytest.mark.parametrize(("system", "first"), [("darwin", "Ctrl+G"), ("win32", "F6")])
def test_a_macs_menu_shows_the_key_that_needs_no_fn(monkeypatch, system, first):
    monkeypatch.setattr(sys, "platform", system)
    assert shortcuts(("F6", "Ctrl+G"))[0].toString() == first


@pytest.mark.parametrize(
    ("system", "held", "taken"),
    [
        ("win32", MODIFIER.ControlModifier | MODIFIER.AltModifier, "Ctrl+Alt+9"),
        ("darwin", MODIFIER.AltModifier, "Alt+9"),
    ],
)
def test_a_bracket_that_is_typed_with_alt_gr_is_text_in_a_field(
    app, monkeypatch, system, held, taken
):
    ran, action = [], QAction(app.window, shortcut=taken)
    action.triggered.connect(lambda: ran.append(QApplication.focusWidget()))
    app.window.addAction(action)
    field = app.control("k value")
    monkeypatch.setattr(sys, "platform", system)
    for widget in (field, app.canvas):
        widget.setFocus()
        QTest.sendKeyEvent(QTest.KeyAction.Click, widget, Qt.Key.Key_9, "]", held)
        if widget is field:
            assert "]" in field.text()
            field.undo()
    assert ran == [app.canvas]


class MacNames(QTranslator):
    """Qt gives a system's own names for keys in the way that it gives a language's."""

    def translate(self, context, text, *_):
        names = {"Ctrl": "⌘", "Shift": "⇧", "Alt": "⌥", "Return": "↩"}
        return names.get(text, text) if context == "QShortcut" else text

    def isEmpty(self):
        return False


def test_the_help_shows_the_systems_own_names(app):
    names = MacNames()
    QApplication.installTranslator(names)
    try:
        app.press("?")
    finally:
        QApplication.removeTranslator(names)
    tree = app.control("Keys and mouse").window().findChild(QTreeWidget)
    rows = {each.value().text(0): each.value().text(1) for each in QTreeWidgetItemIterator(tree)}
    assert rows["Save scene"] in ("⌘+S", "⌘S")
    assert rows["Raise the main setting"] == "]  or  ."
    assert not re.findall("Ctrl|Shift|Alt|Enter", " ".join([*rows, *rows.values()]))


def test_no_sentence_in_the_window_spells_out_ctrl():
    """`key_name` gives the system's own name. In a terminal, Ctrl is Ctrl on a Mac too."""
    package, spelled = Path(explorer.__file__).parent, []
    for path in set(package.rglob("*.py")) - set(package.glob("cli/*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [str(n.value) for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        spelled += [text for text in texts if " " in text and re.search(r"\b(Ctrl|Alt)\+", text)]
    assert not spelled


def test_only_about_and_quit_move_to_the_macs_application_menu(app):
    actions = app.window.menus.actions
    moved = {name for name in actions if actions[name].menuRole() != QAction.MenuRole.NoRole}
    assert moved == {"about", "quit"}
