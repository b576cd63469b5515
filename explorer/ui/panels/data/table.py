"""The data table: edits values and labels, and shares its selection with the canvas."""

from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QInputDialog,
    QSizePolicy,
    QTableView,
)

from explorer.core.arrays import Ints
from explorer.core.errors import InputError
from explorer.scene.edits.columns import add_column, rename_column
from explorer.scene.edits.typed_rows import add_rows, split_rows
from explorer.ui.panels.data.table_keys import DataView
from explorer.ui.panels.data.table_model import TableModel
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button, row
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.keys import key_name
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.table_view import tint_selection
from explorer.ui.widgets.text import describe, paragraph, say, shortened, tooltip

_MEASURED_ROWS = 12
_MOST_RUNS = 2000  # Qt's selection slows down with every run of rows that it holds


class TablePanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed, store.fitted, store.scored, store.highlighted)
        self.model = TableModel(store)
        self.view = view = DataView(self.model)
        set_id(view, "data-table")
        describe(view, "Data table", "Type over a cell, or add a row in the last line.")
        view.pasted.connect(self._paste)
        view.edited.connect(self.refresh_soon)
        for header in (view.horizontalHeader(), view.verticalHeader()):
            # A header that shares the selection asks about every selected cell as it is painted.
            header.setSelectionModel(QItemSelectionModel(self.model, view))
        view.horizontalHeader().setSectionsClickable(False)
        view.horizontalHeader().sectionDoubleClicked.connect(self._rename)
        tip = f"To rename a column, double-click its heading or press {key_name('Shift+F2')}."
        view.horizontalHeader().setToolTip(tooltip(tip))
        rename = QShortcut(QKeySequence("Shift+F2"), view)
        rename.setContext(Qt.ShortcutContext.WidgetShortcut)
        rename.activated.connect(self._rename_current)
        view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setWordWrap(False)
        view.setTabKeyNavigation(False)
        view.setCornerButtonEnabled(False)
        view.horizontalHeader().setHighlightSections(False)
        view.selectionModel().selectionChanged.connect(self._share_selection)
        view.selectionModel().currentChanged.connect(self._show_formula)
        self.formula = paragraph()
        self.probe = button(
            "Probe this row",
            "Pins the probe on the row, to show why it gets its prediction.",
            self._probe,
        )
        tip = "Adds a feature. Double-click its heading to name it."
        self.widen = button("Add a column", tip, self._add_column)
        for each in (self.widen, self.probe):
            each.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        foot = row(self.formula, self.widen, self.probe)
        foot.setContentsMargins(8, 0, 4, 3)
        self.column.setSpacing(3)
        self.add(view, stretch=1)
        self.add(foot)
        self._selected: Ints = np.empty(0, dtype=np.intp)
        self._following = False
        self._sized_for: object = None

    def refresh(self) -> None:
        self._following = True
        model, adding = self.model, self.view.on_new_row or not len(self.store.scene.data)
        column = self.model.fields[self.view.currentIndex().column()] if model.fields else None
        if model.follow(keep_columns=self.view.editing):
            self._selected = self._selected[:0]
            if adding:
                self.view.go_to_new_row(column if model.draft else None)
        titles = [model.title(field) for field in model.fields]
        sized_for = (model.dataset.classes, self.store.theme, titles, len(model.dataset))
        if self._sized_for != sized_for:
            self._sized_for = sized_for
            self._size_columns()
            tint_selection(self.view)
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        rows = self.store.selected_rows()
        if not np.array_equal(rows, self._selected) and not self.view.editing:
            self._select(rows)
        self._following = False
        self._show_formula()

    def _size_columns(self) -> None:
        measure, px = self.fontMetrics().horizontalAdvance, self.store.theme.pixels
        names = [style.name for style in self.model.dataset.classes]
        count = len(self.model.dataset)
        some = np.linspace(0, count - 1, min(count, _MEASURED_ROWS), dtype=int).tolist()
        for place, field in enumerate(self.model.fields[:100]):
            texts = [self.model.index(each, place).data() for each in some]
            labelled = field.kind in ("class", "predicted") and not field.numeric
            widths = [measure(shortened(text, 80)) for text in (names if labelled else texts)]
            title = self.model.title(field)
            wanted = max(measure(title), max(widths, default=0) + px(24) * labelled) + px(16)
            most = (
                420
                if field.name in self.store.scene.features.kind.own_columns
                else 140
                if labelled
                else 190
            )
            self.view.setColumnWidth(
                place, max(px(66 if field.numeric else 50), min(px(most), wanted))
            )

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
            first = self.model.index(int(rows[0]), max(0, self.view.columnAt(0)))
            flags = QItemSelectionModel.SelectionFlag.NoUpdate
            self.view.selectionModel().setCurrentIndex(first, flags)
            self.view.scrollTo(first)

    def _share_selection(self) -> None:
        if self._following:
            return
        chosen = np.zeros(len(self.model.dataset), dtype=bool)
        for run in self.view.selectionModel().selection():  # type: ignore[attr-defined]
            chosen[run.top() : run.bottom() + 1] = True
        self._selected = np.flatnonzero(chosen)
        self.store.select_numbers(self.model.dataset.row_numbers[chosen])

    def _show_formula(self) -> None:
        current = self.view.currentIndex()
        scaled = any(field.kind == "normalized" for field in self.model.fields)
        hint = (
            "Click a value to see how it is normalized." if scaled else "Type over a cell to edit."
        )
        if self.view.on_new_row:
            paste = key_name("Ctrl+V")
            hint = f"Type a row, with Tab between its cells. Enter adds it, and {paste} adds many."
        takes_columns = not self.store.scene.features.kind.own_columns
        if takes_columns and not len(self.model.dataset):
            hint += " For other columns, first type their names, such as: X1 X2 X3 Y"
        self.widen.setVisible(takes_columns)
        say(self.formula, " ".join(self.model.formula(current)) or hint)
        self.probe.setEnabled(current.isValid() and self.model.can_probe(current.row()))

    def start_typing(self) -> None:
        self.refresh()
        self.view.setFocus()
        self.view.go_to_new_row()

    def _add_column(self) -> None:
        if self.store.edit("Add a column", add_column):
            self.start_typing()

    def _rename_current(self) -> None:
        if self.view.currentIndex().isValid():
            self._rename(self.view.currentIndex().column())

    def _rename(self, place: int) -> None:
        field, scene = self.model.fields[place], self.store.scene
        old = {"raw": field.name, "class": scene.data.label}.get(field.kind)
        if old and not scene.features.kind.own_columns:
            name, accepted = QInputDialog.getText(self, "Rename the column", "Name:", text=old)
            if accepted:
                self.store.edit("Rename a column", partial(rename_column, old=old, name=name))

    def _paste(self, text: str) -> None:
        """Into an empty table, one of other columns is opened as it is."""
        rows, scene = split_rows(text), self.store.scene
        if not len(scene.data):
            try:
                add_rows(scene, rows)
            except InputError:
                self.store.action_wanted.emit("paste")
                return
        self.model.add_rows(rows)

    def _probe(self) -> None:
        if self.model.dataset is self.store.scene.data:
            self.store.probe_row(self.view.currentIndex().row(), self.model.cross_validated)
