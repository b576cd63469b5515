"""The search box, with its list of results and the words of the current one."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPalette
from PySide6.QtWidgets import QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from explorer.ui.theme import Theme
from explorer.ui.widgets.dialogs import Dialog
from explorer.ui.widgets.text import describe, plain_label, shortened
from explorer.ui.window.help.results import SHOW_ME, Result, best_matches

_MOVING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_NOTHING = "Nothing was found. Try one word, or another name for it."
_MOST_CHARACTERS = 520


class SearchDialog(Dialog):
    """The keyboard stays in the box: the arrow keys choose a result, and Enter takes it."""

    def __init__(self, parent: QWidget, results: Sequence[Result], theme: Theme) -> None:
        super().__init__("Search", parent)
        self._results = results
        self.found: list[Result] = []
        self.box = QLineEdit(placeholderText="Type a term or a command, such as slack or save")
        describe(self.box, "Search", "")
        self.list = QTreeWidget(columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Results")
        self.list.setColumnWidth(0, theme.pixels(320))
        self.words = plain_label(wrap=True)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.words.setFixedHeight(theme.pixels(112))
        self.lay_out(self.box, self.list, self.words, accept=SHOW_ME)
        self.go = self.buttons.button(self.buttons.StandardButton.Ok)
        self.box.textChanged.connect(self._search)
        self.list.currentItemChanged.connect(self._describe)
        self.list.itemDoubleClicked.connect(self.go.click)
        self.resize(theme.pixels(660), theme.pixels(420))
        self._search()

    @property
    def current(self) -> Result | None:
        place = self.list.currentIndex().row()
        return self.found[place] if 0 <= place < len(self.found) else None

    def _search(self) -> None:
        self.list.clear()
        self.found = best_matches(self.box.text(), self._results)
        quiet = self.palette().brush(QPalette.ColorRole.PlaceholderText)
        for result in self.found:
            item = QTreeWidgetItem(self.list, [result.title, result.place])
            item.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, result.text)
            item.setForeground(1, quiet)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self._describe()

    def _describe(self) -> None:
        result = self.current
        lines = (result.text if result else _NOTHING).split("\n")
        self.words.setText("\n".join(shortened(line, _MOST_CHARACTERS) for line in lines))
        self.go.setText(result.verb if result and result.verb else SHOW_ME)
        self.go.setEnabled(bool(result and result.verb))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVING_KEYS and not self.list.hasFocus():
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def accept(self) -> None:
        """The box closes first, since a command may open a dialog or move the focus."""
        result = self.current
        if result is not None and result.verb:
            super().accept()
            result.run()
