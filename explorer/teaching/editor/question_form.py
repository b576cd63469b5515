"""The question of a step, in the lesson editor."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from explorer.core.errors import InputError
from explorer.core.wording import exact
from explorer.measures.checks import CHECKS
from explorer.teaching.lessons.lesson import MOST_CHOICES, WRITTEN, Question
from explorer.teaching.lessons.written import choice_letter, typed_number
from explorer.ui.widgets.controls import DropDown
from explorer.ui.widgets.form import Form
from explorer.ui.widgets.text import describe, plain_label

_BY_PREDICTION = "{prediction}"
_MEANINGS = {
    "number": "The answer is a number, or a live figure such as {cv_accuracy}, which is read off "
    "the scene with which the step starts.",
    "choice": "Write one choice a line.",
    "prose": "You give the marks yourself. Your example answer is shown to you while you mark.",
}


class QuestionForm(Form):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        checks = [
            ("", "None"),
            *WRITTEN.items(),
            *((name, each.meaning.split(". ")[0]) for name, each in CHECKS.items()),
        ]
        self.check = self.add("Question", DropDown("Question", "What the student must do.", checks))
        self.check.setMaxVisibleItems(len(checks))
        self.prompt = self._line("Prompt", "The question, in your words.")
        self.choices = QPlainTextEdit(tabChangesFocus=True)
        describe(self.choices, "Choices", "One a line.")
        self.choices.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self.add("Choices", self.choices).textChanged.connect(self._edit)
        self.right = self.add(
            "Right choice", DropDown("Right choice", "The one that earns the marks.")
        )
        self.right.setPlaceholderText("Choose…")
        self.answer = self._line("Answer", "It is left out of the students' copy.")
        self.tolerance = self._line("Tolerance", "How far off, either way, still counts as right.")
        self.target = self._line("Target", "The number to reach; it may be left empty.")
        self.points = self._line("Marks", "What a right answer earns in homework.")
        self.hint = self._line("Hint", "Shown when the student asks for it.")
        self.success = self._line("When solved", "Said once it is solved. It may hold figures.")
        self.note = self.add("", plain_label(wrap=True, quiet=True))
        for choice in (self.check, self.right):
            choice.chosen.connect(self._edit)
        self.question: Question | None = None

    def _line(self, title: str, tip: str) -> QLineEdit:
        field = QLineEdit()
        describe(field, title, tip)
        field.textEdited.connect(self._edit)
        return self.add(title, field)

    def show_question(self, question: Question | None) -> None:
        self.question, shown = question, question or Question("", "")
        self.check.show_value(shown.check)
        with QSignalBlocker(self.choices):
            self.choices.setPlainText("\n".join(shown.choices))
        texts = {
            self.prompt: shown.prompt,
            self.answer: None if shown.check == "choice" else shown.answer,
            self.tolerance: shown.tolerance or None,
            self.target: shown.target,
            self.points: shown.points,
            self.hint: shown.hint,
            self.success: shown.success,
        }
        for field, value in texts.items():
            field.setText(
                "" if value is None else value if isinstance(value, str) else exact(value)
            )
            field.setCursorPosition(0)
        self._show_rows(shown.answer if shown.check == "choice" else None)

    def _choices(self) -> tuple[str, ...]:
        lines = (line.strip() for line in self.choices.toPlainText().splitlines())
        return tuple(filter(None, lines))

    def _show_rows(self, right: float | str | None) -> None:
        check = self.check.value()
        meaning = CHECKS[check].meaning if check in CHECKS else _MEANINGS.get(check, "")
        shown = {
            self.choices: check == "choice",
            self.right: check == "choice",
            self.answer: check in ("number", "prose"),
            self.tolerance: check == "number",
            self.target: "Target:" in meaning,
            self.success: check and check != "prose",
        }
        for field in (self.prompt, self.points, self.hint, *shown):
            self.show_row(field, shown.get(field, check))
        self.note.setText(meaning)
        listed = enumerate(self._choices()[:MOST_CHOICES], start=1)
        by_text = dict.fromkeys([_BY_PREDICTION, *([right] if isinstance(right, str) else [])])
        self.right.offer(
            [
                *((place, f"{choice_letter(place)} {text}") for place, text in listed),
                *((text, f"The one that reads as {text}") for text in by_text),
            ]
        )
        self.right.show_value(right)

    def _with_number(self, question: Question, name: str, field: QLineEdit) -> Question:
        """Read a typed number. An invalid one is pointed out, and counts as not given."""
        if field.text().strip() and self.rows.isRowVisible(field):
            try:
                numbers: dict[str, Any] = {name: typed_number(field.text()).value}
                return replace(question, **numbers)
            except InputError as error:
                self.note.setText(f"{field.accessibleName()}: {error}")
        return question

    def _right_choice(self, choices: tuple[str, ...]) -> float | str | None:
        """Keep the right choice on the same text when lines are added or moved."""
        right: float | str | None = self.right.value()
        before = self.question.choices if self.question else ()
        if isinstance(right, int) and right <= len(before) and before[right - 1] in choices:
            same = choices[right - 1 : right] == before[right - 1 : right]
            return right if same else choices.index(before[right - 1]) + 1
        return right

    def _edit(self) -> None:
        check, choices = self.check.value(), self._choices()
        self._show_rows(self._right_choice(choices))
        self.question = None
        if check:
            question = Question(self.prompt.text(), check, hint=self.hint.text())
            if check != "prose":
                question = replace(question, success=self.success.text())
            if check == "choice":
                question = replace(
                    question, choices=choices[:MOST_CHOICES], answer=self.right.value()
                )
                if len(choices) > MOST_CHOICES:
                    self.note.setText(f"Only the first {MOST_CHOICES} choices are kept.")
            elif check in WRITTEN:
                question = replace(question, answer=self.answer.text().strip() or None)
            for name in ("tolerance", "target", "points"):
                question = self._with_number(question, name, getattr(self, name))
            self.question = question
        self.edited.emit()
