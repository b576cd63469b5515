"""The data table: edits values and labels, and shares its selection with the canvas."""

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTableView

from explorer.core.arrays import Ints
from explorer.panels.table_model import TableModel
from explorer.qt.panel import Panel
from explorer.qt.store import Store
from explorer.qt.text import paragraph, say

_MOST_RUNS = 2000  # Qt's selection slows down with every run of rows that it holds


class _View(QTableView):
    def event(self, event: QEvent) -> bool:
        """Typing edits a cell, rather than picks a tool or a class."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            held = event.modifiers() & (
                Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
            )
            if event.text() and event.text().isprintable() and not held:
                event.accept()
                return True
        return super().event(event)


class TablePanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed, store.fitted, store.scored, store.marked)
        self.model = TableModel(store)
        self.view = view = _View()
        view.setAccessibleName("Data table")
        view.setModel(self.model)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setWordWrap(False)
        view.setTabKeyNavigation(False)
        view.setCornerButtonEnabled(False)
        view.horizontalHeader().setHighlightSections(False)
        view.selectionModel().selectionChanged.connect(self._share_selection)
        view.selectionModel().currentChanged.connect(self._show_formula)
        self.formula = paragraph()
        self.formula.setContentsMargins(8, 0, 8, 4)
        self.add(view, stretch=1)
        self.add(self.formula)
        self._selected: Ints = np.empty(0, dtype=np.intp)
        self._following = False

    def refresh(self) -> None:
        self._following = True
        if self.model.follow():
            self._selected = self._selected[:0]
            self._size_columns()
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        rows = self.store.selected_rows()
        if not np.array_equal(rows, self._selected):
            self._select(rows)
        self._following = False
        self._show_formula()

    def _size_columns(self) -> None:
        metrics, documents = self.fontMetrics(), self.store.scene.features.text
        for place, title in enumerate(self.model.titles[:100]):
            wanted = max(84, min(220, metrics.horizontalAdvance(title) + 20))
            self.view.setColumnWidth(place, 420 if title == documents else wanted)

    def _select(self, rows: Ints) -> None:
        self._selected, selection = rows, QItemSelection()
        runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1)[:_MOST_RUNS] + 1)[:_MOST_RUNS]
        last = self.model.columnCount() - 1
        for run in filter(len, runs):
            selection.select(self.model.index(int(run[0]), 0), self.model.index(int(run[-1]), last))
        self.view.selectionModel().select(
            selection, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        if len(rows):
            self.view.scrollTo(self.model.index(int(rows[0]), max(0, self.view.columnAt(0))))

    def _share_selection(self) -> None:
        if self._following:
            return
        chosen = np.zeros(self.model.rowCount(), dtype=bool)
        for run in self.view.selectionModel().selection():  # type: ignore[attr-defined]
            chosen[run.top() : run.bottom() + 1] = True
        self._selected = np.flatnonzero(chosen)
        self.store.mark(selection=self.model.dataset.row_numbers[chosen])

    def _show_formula(self) -> None:
        say(self.formula, "   ".join(self.model.formula(self.view.currentIndex())))
