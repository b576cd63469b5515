"""Asks for the name, the title and the notes of a report."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import switch
from explorer.ui.widgets.dialogs import Dialog
from explorer.ui.widgets.form import Form
from explorer.ui.widgets.text import describe, plain_label
from explorer.ui.window.report.contents import is_tuned


class ReportDialog(Dialog):
    """What is typed goes into the scene at once, so that Cancel or a crash loses none of it."""

    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__("Export report", parent)
        self._store, scene, form = store, store.scene, Form()
        self.name = form.add("Your name", QLineEdit(scene.report.name))
        describe(
            self.name, "Your name", "It is printed under the title. Add your ID if you need to."
        )
        self.title = form.add("Title", QLineEdit(scene.report.title))
        self.title.setPlaceholderText(scene.data.name)
        describe(self.title, "Title", "Without one, the report takes the name of the table.")
        self.notes = form.add("Notes", QPlainTextEdit(tabChangesFocus=True))
        self.notes.setPlainText(scene.report.notes)
        self.notes.setPlaceholderText("What you tried, and what you found.")
        describe(self.notes, "Notes", "They come first. An empty line starts a new paragraph.")
        tip = "Tries other settings of each model, which can take minutes on a large table."
        self.tuning = form.add("", switch("Add tuning charts and fair scores", tip, self._tune))
        self.tuning.setChecked(is_tuned(scene))
        form.show_row(self.tuning, not store.hidden)
        about = (
            "The report also describes the table, and has the picture, the scores and your kept "
            "results. What you write here is saved with the scene."
        )
        self.lay_out(form, plain_label(about, wrap=True, quiet=True), accept="Save…")
        self.setMinimumWidth(32 * self.fontMetrics().height())
        for field in (self.name, self.title, self.notes):
            field.textChanged.connect(self._write)
        self.finished.connect(store.end_gesture)

    def _write(self) -> None:
        written = replace(
            self._store.scene.report,
            name=self.name.text(),
            title=self.title.text(),
            notes=self.notes.toPlainText(),
        )
        self._store.set("Write the report", "report", report=written)

    def _tune(self, wanted: bool) -> None:
        chosen = replace(self._store.scene.report, tuning=wanted)
        self._store.set("Write the report", "report", report=chosen)
