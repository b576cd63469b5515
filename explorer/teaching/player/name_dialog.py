"""Asks a student for the name and the ID under which their homework is kept and handed in."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from explorer.core.errors import InputError
from explorer.teaching.homework.students import checked_id, checked_name
from explorer.teaching.lessons.lesson import Lesson
from explorer.ui.widgets.controls import button
from explorer.ui.widgets.dialogs import Dialog
from explorer.ui.widgets.text import describe, paragraph, plain_label, say, shortened

_ASKED = (
    "Give your name and your student ID or e-mail address, as your course has them. Your answers "
    "are kept on this computer, and come back when you give the same two again."
)
_PERSONAL = (
    "Some steps generate their points from your name. If you change the name, those steps start "
    "again."
)


class NameDialog(Dialog):
    """It offers nobody's name, since several students may use one computer."""

    named = Signal(str, str)  # the name and the ID
    hand_in_wanted = Signal()  # to go on from a file that was written on another computer

    def __init__(
        self, parent: QWidget, lesson: Lesson, name: str = "", student_id: str = ""
    ) -> None:
        """With a name and an ID it changes those. With a name alone it asks only for the ID."""
        super().__init__(shortened(lesson.title, 60), parent)
        self.name, self.student_id = QLineEdit(name), QLineEdit(student_id)
        self.name.setReadOnly(bool(name) and not student_id)
        describe(self.name, "Your name", "Capitals, spaces and punctuation make no difference.")
        tip = "It tells you apart from another student with your name."
        describe(self.student_id, "Your ID or e-mail address", tip)
        form = QFormLayout(fields := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Name", self.name)
        form.addRow("ID or e-mail", self.student_id)
        personal = any(step.personal for step in lesson.steps)
        self.problem = paragraph()
        asked = plain_label(f"{_ASKED} {_PERSONAL}" if personal else _ASKED, wrap=True)
        self.lay_out(asked, fields, self.problem, accept="Change" if student_id else "Start")
        if not name:
            self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Just look")
            tip = "Takes the name and the answers from a hand-in of yours."
            resume = button("From a hand-in…", tip, self._resume)
            self.buttons.addButton(resume, QDialogButtonBox.ButtonRole.ResetRole)
        self.setMinimumWidth(34 * self.fontMetrics().height())
        (self.student_id if self.name.isReadOnly() else self.name).setFocus()

    def accept(self) -> None:
        checked = []
        for field, check in ((self.name, checked_name), (self.student_id, checked_id)):
            try:
                checked.append(check(field.text()))
            except InputError as error:
                say(self.problem, str(error))
                field.setFocus()
                return
        super().accept()
        self.named.emit(*checked)

    def _resume(self) -> None:
        self.reject()
        self.hand_in_wanted.emit()
