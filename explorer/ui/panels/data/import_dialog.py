"""Shows how a table is read, and lets the user overrule each guess."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias, get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialogButtonBox, QSpinBox, QTableWidget, QTableWidgetItem, QWidget

from explorer.core.dataset import Kind
from explorer.core.progress import Progress
from explorer.tables.options import (
    DECIMALS,
    ENCODINGS,
    NO_LABEL,
    SEPARATORS,
    Reading,
    ReadOptions,
    split_na_values,
)
from explorer.ui.jobs.worker import Worker, WorkerPool
from explorer.ui.widgets.controls import DropDown, Field, row
from explorer.ui.widgets.dialogs import Dialog
from explorer.ui.widgets.form import Form
from explorer.ui.widgets.text import describe, paragraph, say, shortened

Read: TypeAlias = Callable[[ReadOptions, Progress], Reading]
_PREVIEW_ROWS = 30
_PREVIEW_COLUMNS = 60
_COLUMN_WIDTH = 124
_KINDS = dict(
    zip(get_args(Kind), ("numbers", "categories", "documents", "identifier"), strict=True)
)
_TASKS = (("classify", "the class"), ("regress", "the quantity"))
_HEADERS = ((True, "Column names"), (False, "Data"))
_ENDS = (("first", "The first column"), ("last", "The last column"))
_RENAMING = ("separator", "sheet", "header", "skip_rows", "encoding", "unnamed")


class ImportDialog(Dialog):
    chosen = Signal(object)  # ReadOptions

    def __init__(
        self, name: str, read: Read, options: ReadOptions, workers: WorkerPool, parent: QWidget
    ) -> None:
        super().__init__(f"Import {shortened(name, 50)}", parent)
        self._read, self._options = read, options
        left, right = Form(), Form()
        self.choices = {
            "separator": left.add(
                "Separator",
                DropDown("Separator", "The character between the cells.", SEPARATORS.items()),
            ),
            "decimal": left.add(
                "Decimal mark", DropDown("Decimal mark", "As in 1.5 or 1,5.", DECIMALS.items())
            ),
            "encoding": left.add(
                "Encoding",
                DropDown("Encoding", "Try another if letters look wrong.", ENCODINGS.items()),
            ),
            "sheet": left.add("Sheet", DropDown("Sheet", "The sheet of the workbook.")),
            "header": right.add(
                "First row", DropDown("First row", "What the first row holds.", _HEADERS)
            ),
            "unnamed": right.add(
                "No name for",
                DropDown("No name for", "The column that the header leaves out.", _ENDS),
            ),
            "label": right.add("Predict", DropDown("Column to predict", "The column to predict.")),
        }
        for field, choice in self.choices.items():
            choice.show_value(None)  # nothing is known until the table has been read
            choice.chosen.connect(partial(self._set, field))
        # These rows show only for a file that they apply to.
        self._optional = {"encoding": left, "sheet": left, "unnamed": right}
        for field, form in self._optional.items():
            form.show_row(self.choices[field], False)
        self.na_values = left.add("Missing values", Field(", ".join(options.na_values)))
        self.na_values.setPlaceholderText("such as -999, unknown")
        describe(
            self.na_values,
            "Missing values",
            "More spellings of a missing value, with commas between them. "
            "For one column alone, write its name first, as in age=0.",
        )
        self.na_values.textEdited.connect(self._set_na_values)
        self.skip = right.add("Rows to skip", QSpinBox(maximum=100_000))
        self.skip.setKeyboardTracking(False)
        describe(self.skip, "Rows to skip", "Titles and blank rows above the table.")
        self.skip.valueChanged.connect(self._skip)
        self.preview = QTableWidget()
        self.preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        describe(self.preview, "Preview", "The first rows, as they will be read.")
        self.preview.setTabKeyNavigation(False)
        self.preview.setWordWrap(False)
        self.doubts, self.notices = paragraph("working"), paragraph(quiet=True)
        self.lay_out(self.doubts, row(left, right), self.preview, self.notices, accept="Open")
        say(self.doubts, "Reading the first rows…")
        self.resize(780, 540)
        self._worker = Worker(workers, "Previewing", needs_scikit_learn=False)
        self._worker.done.connect(self._show)
        self._worker.refused.connect(self._refuse)
        self.finished.connect(self._worker.retire)
        self._set("preview_rows", _PREVIEW_ROWS)

    def _set(self, field: str, value: Any) -> None:
        """A choice that can rename the columns lets go of those made by name."""
        forgotten: dict[str, Any] = {"label": None, "kinds": {}} if field in _RENAMING else {}
        forgotten |= {"task": None} if forgotten or field == "label" else {}
        self._options = options = replace(self._options, **forgotten | {field: value})
        self._doubted_label: str | None = None
        read = self._read
        self._worker.request(options, lambda task: read(options, task.progress))

    def _skip(self, rows: int) -> None:
        self._set("skip_rows", rows)

    def _set_na_values(self, typed: str) -> None:
        self._set("na_values", split_na_values(typed))

    def _set_kind(self, name: str, kind: Kind) -> None:
        self._set("kinds", {**self._options.kinds, name: kind})

    def _refuse(self, reason: str) -> None:
        say(self.doubts, reason)
        say(self.notices)
        if not self.preview.columnCount():  # nothing was ever read, perhaps for want of this
            self._optional["encoding"].show_row(self.choices["encoding"], True)
            self._show_encoding(self._options.encoding)
        for line in range(1, self.preview.rowCount()):  # the kinds stay, to be chosen again
            self.preview.hideRow(line)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(False)

    def _show(self, reading: Reading) -> None:
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(True)
        say(self.doubts, *reading.doubts)
        self._doubted_label = reading.data.label if reading.doubts else None
        say(self.notices, *(notice.text for notice in reading.data.notices[:3]))
        self.choices["sheet"].offer((sheet, sheet) for sheet in reading.sheets)
        self._show_encoding(reading.options.encoding)
        for field, form in self._optional.items():
            form.show_row(self.choices[field], getattr(reading.options, field))
        self.choices["label"].offer((name, name) for name in (*reading.column_names, NO_LABEL))
        for field, choice in self.choices.items():
            value = getattr(reading.options, field)
            choice.show_value(reading.data.label or NO_LABEL if field == "label" else value)
            choice.setEnabled(value is not None or field == "label")
        self.skip.blockSignals(True)
        self.skip.setValue(reading.options.skip_rows or 0)
        self.skip.blockSignals(False)
        self.skip.setEnabled(reading.options.skip_rows is not None)
        self._show_cells(reading)

    def _show_encoding(self, encoding: str | None) -> None:
        """The command line may have named one that the list lacks."""
        named = {encoding: encoding} if encoding and encoding not in ENCODINGS else {}
        self.choices["encoding"].offer((ENCODINGS | named).items())
        self.choices["encoding"].show_value(encoding)

    def _show_cells(self, reading: Reading) -> None:
        data, table = reading.data, self.preview
        kept = {data.label, *data.names(*_KINDS)}
        names = [name for name in reading.column_names if name in kept][:_PREVIEW_COLUMNS]
        focused = self.focusWidget()
        in_focus = focused.accessibleName() if isinstance(focused, DropDown) else ""
        scrolled = table.horizontalScrollBar().value()
        table.setRowCount(0)
        table.setColumnCount(len(names))
        table.setRowCount(len(data) + 1)
        table.setHorizontalHeaderLabels([shortened(name, 30) for name in names])
        table.setVerticalHeaderLabels(["Read as", *map(str, data.row_numbers)])
        previous: QWidget = self.skip
        for place, name in enumerate(names):
            if name == data.label:
                texts = ["", *data.label_column().texts()]
                kind = DropDown("Predict it as", "What the model predicts.", _TASKS)
                kind.show_value(data.target.task)
                kind.chosen.connect(partial(self._set, "task"))
            else:
                texts = ["", *data.column(name).texts()]
                kind = DropDown(f"Kind of {name}", "How this column is read.", _KINDS.items())
                kind.show_value(data.column(name).kind)
                kind.chosen.connect(partial(self._set_kind, name))
            table.setCellWidget(0, place, kind)
            QWidget.setTabOrder(previous, kind)
            previous = kind
            if kind.accessibleName() == in_focus:
                kind.setFocus()
            for line, text in enumerate(texts):
                table.setItem(line, place, QTableWidgetItem(shortened(text, 80)))
            wordy = name != data.label and data.column(name).kind == "text"
            table.setColumnWidth(place, _COLUMN_WIDTH * (4 if wordy else 1))
        table.horizontalScrollBar().setValue(scrolled)

    def accept(self) -> None:
        super().accept()
        # The whole file might tip a doubtful guess away from what the user has just agreed to.
        label = self._options.label or self._doubted_label
        self.chosen.emit(replace(self._options, label=label, preview_rows=None))
