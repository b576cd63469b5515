"""The data table's view: typing edits a cell, Tab and Enter move on, and rows can be pasted."""

from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from explorer.tables.text_table import TextTable
from explorer.ui.panels.data.table_model import TableColumn, TableModel
from explorer.ui.widgets.table_view import Index

_Hint = QAbstractItemDelegate.EndEditHint
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class DataView(QTableView):
    pasted = Signal(str)
    edited = Signal()  # an editor has closed

    def __init__(self, model: TableModel) -> None:
        super().__init__()
        self._model = model
        self.setModel(model)
        self.setItemDelegate(_CellEditors(model, self))

    def text_table(self) -> TextTable:
        return self._model.text_table()

    @property
    def editing(self) -> bool:
        return self.state() == QTableView.State.EditingState

    def _typable(self) -> list[int]:
        return [at for at, field in enumerate(self._model.fields) if field.kind in ("raw", "class")]

    def go_to_new_row(self, field: TableColumn | None = None) -> None:
        """To that column of it, or else to its first value."""
        fields = self._model.fields
        places = [at for at, each in enumerate(fields) if each == field] or [
            at for at, each in enumerate(fields) if each.kind == "raw"
        ]
        index = self._model.index(len(self._model.dataset), places[0])
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.scrollTo(index)

    @property
    def on_new_row(self) -> bool:
        return self.currentIndex().row() == len(self._model.dataset)

    def event(self, event: QEvent) -> bool:
        """Typing edits a cell, rather than picks a tool or a class."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            held = event.modifiers() & (
                Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
            )
            typed = event.text() and event.text().isprintable() and not held
            if typed or event.matches(QKeySequence.StandardKey.Paste):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.pasted.emit(QApplication.clipboard().text())
        elif event.key() in _ENTER and self.on_new_row and not self.editing:
            self._add_row()
        else:
            super().keyPressEvent(event)

    def _add_row(self) -> None:
        if self._model.add_draft():
            self._model.follow()
            self.go_to_new_row()

    def closeEditor(self, editor: QWidget, hint: _Hint) -> None:
        """Tab passes over the cells that are worked out, and from the last one adds the row."""
        super().closeEditor(editor, _Hint.NoHint)
        current, typable = self.currentIndex(), self._typable()
        steps = {_Hint.EditNextItem: 1, _Hint.EditPreviousItem: -1}
        if hint in steps and current.column() in typable:
            place = typable.index(current.column()) + steps[hint]
            if 0 <= place < len(typable):
                self.setCurrentIndex(current.siblingAtColumn(typable[place]))
                self.edit(self.currentIndex())
            elif place > 0 and self.on_new_row:
                self._add_row()
        elif hint == _Hint.SubmitModelCache and self.on_new_row:
            self._add_row()
        self.edited.emit()


class _CellEditors(QStyledItemDelegate):
    def __init__(self, model: TableModel, view: DataView) -> None:
        super().__init__(view)
        self._model = model

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor, field = QLineEdit(parent), self._model.fields[index.column()]
        editor.setAccessibleName(field.title)
        editor.setMaxLength(2**31 - 1)  # or editing a long document would cut it short
        editor.setText(index.data(Qt.ItemDataRole.EditRole))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """It was filled when it was made; results that arrive later must not touch it."""

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Qt would act on Enter only after later keys, which belong to the next row."""
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in _ENTER
        ):
            self.commitData.emit(editor)
            self.closeEditor.emit(editor, _Hint.SubmitModelCache)
            return True
        return super().eventFilter(editor, event)
