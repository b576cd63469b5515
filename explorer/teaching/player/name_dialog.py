"""Asks a student for the name under which their homework is kept and handed in."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QWidget

from explorer.core.errors import InputError
from explorer.teaching.homework.students import checked_name
from explorer.teaching.lessons.lesson import Lesson
from explorer.ui.widgets.controls import button
from explorer.ui.widgets.dialogs import Dialog
from explorer.ui.widgets.text import describe, paragraph, plain_label, say, shortened

_ASKED = (
    "Your name, as the gradebook has it, with your student number if you have one. "
    "Your answers are kept on this computer under that name."
)
_PERSONAL = "Some steps draw their points from the name, so with another name they start again."


class NameDialog(Dialog):
    named = Signal(str)
    hand_in_wanted = Signal()  # to go on from a file that was written on another computer

    def __init__(
        self, parent: QWidget, lesson: Lesson, known: Sequence[str], renaming: bool
    ) -> None:
        """The first of the `known` names is filled in."""
        super().__init__(shortened(lesson.title, 60), parent)
        self.name = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.name.setCompleter(None)  # type: ignore[arg-type]  # or "Ann" would become "Anna"
        self.name.addItems(list(known))
        describe(self.name, "Your name", "Capitals, spaces and punctuation make no difference.")
        personal = any(step.personal for step in lesson.steps)
        self.problem = paragraph()
        asked = plain_label(f"{_ASKED} {_PERSONAL}" if personal else _ASKED, wrap=True)
        self.lay_out(asked, self.name, self.problem, accept="Change" if renaming else "Start")
        if not renaming:
            self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Just look")
            tip = "Takes the name and the answers from a hand-in of yours."
            resume = button("From a hand-in…", tip, self._resume)
            self.buttons.addButton(resume, QDialogButtonBox.ButtonRole.ResetRole)
        self.setMinimumWidth(34 * self.fontMetrics().height())
        self.name.setFocus()

    def accept(self) -> None:
        try:
            name = checked_name(self.name.currentText())
        except InputError as error:
            say(self.problem, str(error))
            return
        super().accept()
        self.named.emit(name)

    def _resume(self) -> None:
        self.reject()
        self.hand_in_wanted.emit()
