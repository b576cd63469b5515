"""Makes the menus and the toolbar from the table, and keeps their entries true."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from explorer.scene.stages.axis_units import plots_height
from explorer.ui.actions import Action, Menu
from explorer.ui.canvas.tool import all_tools
from explorer.ui.state.store import Store
from explorer.ui.widgets.keys import AltGrTyping, key_name, shortcuts
from explorer.ui.widgets.markers import named_icon
from explorer.ui.widgets.text import literal, shortened, tooltip
from explorer.ui.window.menu_table.file import RECENT
from explorer.ui.window.preferences import Preferences

# macOS moves these to the application's menu. Left to itself, Qt would guess from the titles.
_MAC_ROLES = {"about": QAction.MenuRole.AboutRole, "quit": QAction.MenuRole.QuitRole}
_TYPED_KEY = re.compile(r"(Shift\+)?.|Del|Backspace")


class Menus(QObject):
    recent_chosen = Signal(object)  # a Path

    def __init__(
        self,
        window: QMainWindow,
        store: Store,
        table: Sequence[Menu],
        classes: QWidget,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, store, preferences
        self.table = table
        self.actions: dict[str, QAction] = {}
        self._submenus: list[tuple[QMenu, list[str]]] = []  # each goes when all its entries do
        self._buttons: dict[QAction, str] = {}
        self._states: dict[str, tuple[str, bool, bool]] = {}  # as last shown
        self._tips_for_classes = bool(store.scene.data.classes)
        self._entries = {each.name: each for menu in table for each in menu.actions()}
        # The entries with a key that also types, and whether that key works at present.
        self._typed_keys_work = {
            name: True
            for name, entry in self._entries.items()
            if any(map(_TYPED_KEY.fullmatch, entry.keys))
        }
        for menu in table:
            self._fill(window.menuBar().addMenu(menu.title), menu)
        self.toolbar = QToolBar("Tools", movable=False)
        self.toolbar.toggleViewAction().setVisible(False)
        self._groups: dict[str, list[QAction]] = {}
        self._titled: list[QAction] = []
        self._wide = True
        self._fill_toolbar(classes)
        window.addToolBar(self.toolbar)
        AltGrTyping(window)
        store.action_wanted.connect(self.run)
        self._later = QTimer(self, singleShot=True, interval=150)
        self._later.timeout.connect(self.refresh)
        store.work_changed.connect(self._follow_work)
        for signal in (store.mode_changed, store.highlighted):
            signal.connect(self.refresh)
        store.theme_changed.connect(self._restyle)
        self._restyle()
        self.refresh()

    def _fill(self, widget: QMenu, menu: Menu) -> None:
        widget.setToolTipsVisible(True)
        widget.aboutToShow.connect(self.refresh)
        if names := [entry.name for entry in menu.actions()]:
            self._submenus.append((widget, names))
        if menu.title == RECENT:
            self.recent = widget
            widget.aboutToShow.connect(self._list_recent)
        for entry in menu.entries:
            if entry is None:
                widget.addSeparator()
            elif isinstance(entry, Menu):
                self._fill(widget.addMenu(entry.title), entry)
            else:
                widget.addAction(self._action(entry))

    def _action(self, entry: Action) -> QAction:
        action = self.actions[entry.name] = QAction(entry.title, self._window)
        action.setObjectName(entry.name)
        action.setMenuRole(_MAC_ROLES.get(entry.name, QAction.MenuRole.NoRole))
        action.setCheckable(entry.checked is not None)
        action.setIconVisibleInMenu(False)
        self._set_tip(entry)
        action.triggered.connect(self._run)
        if entry.keys:
            action.setShortcuts(shortcuts(entry.keys))
            self._window.addAction(action)  # so that its key works while the menu bar is hidden
        return action

    def _set_tip(self, entry: Action) -> None:
        named = f"{entry.title} ({key_name(entry.keys[0])})\n" if entry.icon else ""
        tip = entry.tip if self._store.scene.data.classes else entry.quantity_tip or entry.tip
        self.actions[entry.name].setToolTip(tooltip(named + tip))

    def _run(self) -> None:
        self.run(self.sender().objectName())

    def run(self, name: str) -> None:
        entry = self._entries[name]
        applies = not entry.why_absent(self._store.scene)
        if applies and entry.enabled():  # during a drag, its key lags behind
            entry.run()
        self.refresh()

    def _fill_toolbar(self, classes: QWidget) -> None:
        bar, gap = self.toolbar, QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        tools = [self._button(f"tool-{tool.name}") for tool in all_tools() if tool.icon]
        self._groups["tools"] = [*tools, bar.addSeparator()]
        self._groups["classes"] = [bar.addWidget(classes), bar.addSeparator()]
        for name in ("undo", "redo", "fit"):
            self._button(name)
        bar.addWidget(gap)
        self._groups["algorithm"] = [
            self._button(name)
            for name, entry in reversed(self._entries.items())
            if entry.on_toolbar
        ]
        self._groups["table"] = [self._button("table")]
        for name in ("controls", "tabs"):
            self._button(name)
        self._titled = [*self._groups["algorithm"], self._button("present")]

    def _button(self, name: str) -> QAction:
        """Returns the toolbar's own handle on it, which can be hidden while its key still works."""
        button = QToolButton()
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setDefaultAction(self.actions[name])
        button.setAccessibleName(self._entries[name].title)
        button.setAccessibleDescription(self._entries[name].tip)
        if self._entries[name].on_toolbar or name == "present":
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.iconSizeChanged.connect(button.setIconSize)
        self._buttons[handle := self.toolbar.addWidget(button)] = name
        return handle

    def show_titles(self, shown: bool) -> None:
        """A narrow window has no room for the buttons that have titles; the menus keep them."""
        if shown != self._wide:
            self._wide = shown
            self.refresh()

    def _restyle(self) -> None:
        theme = self._store.theme
        self.toolbar.setIconSize(QSize(theme.pixels(21), theme.pixels(21)))
        for name, entry in self._entries.items():
            if entry.icon:
                self.actions[name].setIcon(named_icon(entry.icon, theme))

    def _follow_work(self) -> None:
        """In the middle of a drag, the picture goes first."""
        if self._store.history.mid_gesture:
            self._later.start()
        else:
            self.refresh()

    def refresh(self) -> None:
        """It runs several times for each edit, so it tells Qt only what has changed."""
        scene, changed = self._store.scene, False
        for name, entry in self._entries.items():
            if entry.checked:
                self.actions[name].setChecked(bool(entry.checked()))
            title = entry.retitled() if entry.retitled else entry.title
            applies = not entry.why_absent(scene)
            state = (title, bool(title) and applies, applies and bool(entry.enabled()))
            if state != self._states.get(name):
                self._show_state(entry, *state)
                changed = True
        if changed:
            for submenu, entries in self._submenus:
                submenu.menuAction().setVisible(any(self.actions[n].isVisible() for n in entries))
        self._set_typed_keys()
        if self._tips_for_classes != bool(scene.data.classes):
            self._tips_for_classes = not self._tips_for_classes
            for entry in self._entries.values():
                self._set_tip(entry)
        shown = dict.fromkeys(self._titled, self._wide)
        for control, handles in self._groups.items():
            shown |= {
                each: shown.get(each, True) and self._store.view.shows(control) for each in handles
            }
        if plots_height(scene):  # a click then gives a point its value
            shown |= dict.fromkeys(self._groups["classes"], False)
        for handle, visible in shown.items():
            own = self._buttons.get(handle)
            handle.setVisible(visible and (own is None or self.actions[own].isVisible()))

    def _show_state(self, entry: Action, title: str, visible: bool, enabled: bool) -> None:
        self._states[entry.name], action = (title, visible, enabled), self.actions[entry.name]
        if entry.retitled:
            action.setText(literal(title))
        action.setVisible(visible)
        action.setEnabled(enabled)

    def _set_typed_keys(self) -> None:
        view = self._store.view
        for name, worked in self._typed_keys_work.items():
            entry = self._entries[name]
            works = view.controls is None or entry.typed_keys_work(view)
            if works != worked:
                self._typed_keys_work[name] = works
                keys = [key for key in entry.keys if works or not _TYPED_KEY.fullmatch(key)]
                self.actions[name].setShortcuts(shortcuts(keys))

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._preferences.recent_files():
            action = self.recent.addAction(
                literal(shortened(path.name, 60)), partial(self._open, path)
            )
            action.setToolTip(tooltip(str(path)))
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)

    def _open(self, path: Path) -> None:
        self.recent_chosen.emit(path)
