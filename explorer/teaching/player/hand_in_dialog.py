"""Shows a student what their hand-in holds, before it is saved."""

from collections.abc import Collection

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialogButtonBox, QPlainTextEdit, QWidget

from explorer.core.wording import counted
from explorer.teaching.homework.answer_words import answer_in_words
from explorer.teaching.homework.asked import questions_as_asked, what_changed
from explorer.teaching.homework.hand_in import HandIn, decode_answer
from explorer.teaching.homework.students import personal_step, with_id
from explorer.teaching.lessons.lesson import Lesson
from explorer.ui.widgets.controls import button
from explorer.ui.widgets.dialogs import Dialog
from explorer.ui.widgets.text import describe, plain_label

_CHANGED = "This question has changed since you answered it. Go to its step and check your answer."
_ELSEWHERE = "Another window has another answer to this. The one above is handed in."


class HandInDialog(Dialog):
    """It reads the answers back from the hand-in itself, as the marking will."""

    rename_wanted = Signal()

    def __init__(
        self, parent: QWidget, lesson: Lesson, hand_in: HandIn, differing: Collection[str]
    ) -> None:
        """`differing` names the steps for which another window has kept another answer."""
        super().__init__("Hand in", parent)
        names, asked, blocks, missing = lesson.step_names, questions_as_asked(lesson), [], 0
        for index in lesson.questions():
            step, name = personal_step(lesson.steps[index], hand_in.student), names[index]
            words = answer_in_words(step, decode_answer(step, hand_in.answers[name]))
            missing += not words
            lines = [f"Step {index + 1}: {step.title}", words or "No answer yet."]
            if what_changed(hand_in.asked[name], asked[name]):
                lines.append(_CHANGED)
            if name in differing:
                lines.append(_ELSEWHERE)
            blocks.append("\n".join(lines))
        state = "Every question has an answer."
        if missing:
            state = f"There is no answer yet to {counted(missing, 'question')}."
        who = with_id(hand_in.student, hand_in.student_id)
        self.heading = plain_label(f"Hand in these answers as {who}? {state}", wrap=True)
        self.answers = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.answers.setPlainText("\n\n".join(blocks))
        describe(self.answers, "Your answers", "What the file will hold.")
        self.lay_out(self.heading, self.answers, accept="Save the hand-in…")
        rename = button("Change the name…", "Changes the name or the ID.", self._rename)
        self.buttons.addButton(rename, QDialogButtonBox.ButtonRole.ResetRole)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setFocus()
        line = self.fontMetrics().height()
        self.resize(38 * line, 30 * line)

    def _rename(self) -> None:
        self.reject()
        self.rename_wanted.emit()
