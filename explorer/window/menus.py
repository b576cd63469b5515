"""Makes the menus and the toolbar from the table, and keeps their entries true."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from explorer.plot.tools import TOOLS
from explorer.qt.markers import named_icon
from explorer.qt.text import literal, shortened, tooltip
from explorer.window.actions import Action, Menu
from explorer.window.menu_table import menu_table
from explorer.window.menu_table.file import RECENT

if TYPE_CHECKING:
    from explorer.window.main_window import MainWindow

_WORDED = ("overfit", "compare", "present")  # on the toolbar with their titles


class Menus(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.actions: dict[str, QAction] = {}
        self._entries = {each.name: each for menu in menu_table() for each in menu.actions()}
        for menu in menu_table():
            self._fill(window.menuBar().addMenu(menu.title), menu)
        self.toolbar = QToolBar("Tools", movable=False)
        self.toolbar.toggleViewAction().setVisible(False)
        self._groups: dict[str, list[QAction]] = {}
        self._fill_toolbar()
        window.addToolBar(self.toolbar)
        store = window.store
        for signal in (
            window.work_changed,
            store.mode_changed,
            store.highlighted,
            window.lessons.moved,
        ):
            signal.connect(self.refresh)
        store.theme_changed.connect(self._restyle)
        self._restyle()
        self.refresh()

    def _fill(self, widget: QMenu, menu: Menu) -> None:
        widget.setToolTipsVisible(True)
        widget.aboutToShow.connect(self.refresh)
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
        action.setShortcuts([QKeySequence(key) for key in entry.keys])
        action.setCheckable(entry.checked is not None)
        action.setIconVisibleInMenu(False)
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        named = f"{entry.title} ({key})\n" if entry.icon else ""
        action.setToolTip(tooltip(named + entry.tip))
        action.triggered.connect(self._run)
        self._window.addAction(action)  # so that its key works while the menu bar is hidden
        return action

    def _run(self) -> None:
        self._entries[self.sender().objectName()].run(self._window)
        self.refresh()

    def _fill_toolbar(self) -> None:
        bar, gap = self.toolbar, QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        tools = [self._button(f"tool-{name}") for name in TOOLS if name != "guess"]
        self._groups["tools"] = [*tools, bar.addSeparator()]
        self._groups["classes"] = [bar.addWidget(self._window.classes), bar.addSeparator()]
        for name in ("undo", "redo", "fit"):
            self._button(name)
        bar.addWidget(gap)
        self._groups["algorithm"] = [self._button(name) for name in ("overfit", "compare")]
        self._groups["table"] = [self._button("table")]
        for name in ("controls", "tabs", "present"):
            self._button(name)

    def _button(self, name: str) -> QAction:
        """Returns the toolbar's own handle on it, which can be hidden while its key still works."""
        button = QToolButton()
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setDefaultAction(self.actions[name])
        button.setAccessibleName(self._entries[name].title)
        button.setAccessibleDescription(self._entries[name].tip)
        if name in _WORDED:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.iconSizeChanged.connect(button.setIconSize)
        return self.toolbar.addWidget(button)

    def _restyle(self) -> None:
        theme = self._window.store.theme
        self.toolbar.setIconSize(QSize(theme.pixels(21), theme.pixels(21)))
        for name, entry in self._entries.items():
            if entry.icon:
                self.actions[name].setIcon(named_icon(entry.icon, theme))

    def refresh(self) -> None:
        window = self._window
        for name, entry in self._entries.items():
            action = self.actions[name]
            if entry.checked:
                action.setChecked(bool(entry.checked(window)))
            if entry.enabled:
                action.setEnabled(bool(entry.enabled(window)))
            if entry.retitled:
                title = entry.retitled(window)
                action.setText(literal(title))
                action.setVisible(bool(title))
        for control, handles in self._groups.items():
            for handle in handles:
                handle.setVisible(window.store.mode.shows(control))

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._window.preferences.recent_files():
            action = self.recent.addAction(
                literal(shortened(path.name, 60)), partial(self._open, path)
            )
            action.setToolTip(tooltip(str(path)))
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)

    def _open(self, path: Path) -> None:
        self._window.opener.open_path(path)
