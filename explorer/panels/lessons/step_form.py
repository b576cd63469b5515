"""One step of a lesson: its text, its controls and its question."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit

from explorer.core.errors import InputError
from explorer.core.wording import exact
from explorer.lessons.checks import CHECKS
from explorer.lessons.figures import figure_meanings
from explorer.lessons.lesson import TOOLS, Question, Step, step_controls, tab_names
from explorer.qt.controls import DropDown, row
from explorer.qt.form import Form
from explorer.qt.text import describe, plain_label
from explorer.scene.edits.rows import parse_number

_State = Qt.CheckState


class StepForm(Form):
    edited = Signal(object)  # the Step

    def __init__(self) -> None:
        super().__init__()
        self._step: Step | None = None
        self.title = self._line("Title", "The step's heading.")
        self.text = self.add("Text", QPlainTextEdit(tabChangesFocus=True))
        describe(self.text, "Text", "A few sentences; about 300 characters fit under the canvas.")
        self.text.textChanged.connect(self._edit)
        figures = [(name, f"{{{name}}}: {meaning}") for name, meaning in figure_meanings().items()]
        tip = "A name in braces is filled in from the live model."
        self.figure = self.add("Figure", DropDown("Insert a figure", tip, figures))
        self.figure.setPlaceholderText("Insert a live figure…")
        self.figure.chosen.connect(self._insert)
        self.controls = self.add("Shows", QListWidget())
        self.controls.setWrapping(True)
        describe(
            self.controls, "Controls shown", "The step hides the controls that are not ticked."
        )
        self.controls.setResizeMode(QListWidget.ResizeMode.Adjust)
        for title in step_controls().values():
            QListWidgetItem(title, self.controls).setCheckState(_State.Checked)
        self.controls.setFixedHeight(9 * self.controls.sizeHintForRow(0) + 22)
        self.controls.itemChanged.connect(self._edit)
        tabs = [("", "No tab"), *((name, step_controls()[name]) for name in tab_names())]
        self.tab = DropDown("Tab", "The tab that the step opens.", tabs)
        self.tool = DropDown("Tool", "What the mouse does.", ((t, f"The {t} tool") for t in TOOLS))
        self.add("Starts on", row(self.tab, self.tool))
        checks = [
            ("", "None"),
            *((name, each.meaning.split(". ")[0]) for name, each in CHECKS.items()),
        ]
        self.check = self.add("Question", DropDown("Question", "What the student must do.", checks))
        for choice in (self.tab, self.tool, self.check):
            choice.chosen.connect(self._edit)
        self.prompt = self._line("Prompt", "The question, in your words.")
        self.target = self._line("Target", "The number to reach; it may be left empty.")
        self.success = self._line("When solved", "Said once it is solved. It may hold figures.")
        self.note = self.add("", plain_label(wrap=True, quiet=True))

    def _line(self, title: str, tip: str) -> QLineEdit:
        field = QLineEdit()
        describe(field, title, tip)
        field.textEdited.connect(self._edit)
        return self.add(title, field)

    def _items(self) -> dict[str, QListWidgetItem]:
        return {name: self.controls.item(place) for place, name in enumerate(step_controls())}

    def show_step(self, step: Step | None) -> None:
        self._step = step
        question = step.question if step else None
        self.title.setText(step.title if step else "")
        with QSignalBlocker(self.text), QSignalBlocker(self.controls):
            self.text.setPlainText(step.text if step else "")
            for name, item in self._items().items():
                shown = step is None or step.controls is None or name in step.controls
                item.setCheckState(_State.Checked if shown else _State.Unchecked)
        self.figure.show_value(None)
        self.tab.show_value(step.tab if step else "")
        self.tool.show_value(step.tool if step else "point")
        self.check.show_value(question.check if question else "")
        self.prompt.setText(question.prompt if question else "")
        self.target.setText(
            "" if not question or question.target is None else exact(question.target)
        )
        self.success.setText(question.success if question else "")
        self._show_question()

    def _show_question(self) -> None:
        meaning = CHECKS[name].meaning if (name := self.check.value()) else ""
        for field in (self.prompt, self.success):
            self.show_row(field, meaning)
        self.show_row(self.target, "Target:" in meaning)
        self.note.setText(meaning if self._step else "Set up a scene in the window, and add it.")

    def _insert(self, name: str) -> None:
        self.text.insertPlainText(f"{{{name}}}")
        self.figure.show_value(None)
        self.text.setFocus()

    def _question(self) -> Question | None:
        """A target that is no number is pointed out, and counts as none until it is mended."""
        if not (check := self.check.value()):
            return None
        question = Question(self.prompt.text(), check, None, self.success.text())
        typed = self.target.text().strip().removesuffix("%")
        try:
            if typed and "Target:" in CHECKS[check].meaning:
                return replace(question, target=parse_number(typed))
        except InputError as error:
            self.note.setText(str(error))
        return question

    def _edit(self) -> None:
        if self._step is None:
            return
        self._show_question()
        ticked = {n for n, item in self._items().items() if item.checkState() == _State.Checked}
        self._step = replace(
            self._step,
            title=self.title.text(),
            text=self.text.toPlainText(),
            controls=None if len(ticked) == len(step_controls()) else frozenset(ticked),
            tab=self.tab.value(),
            tool=self.tool.value(),
            question=self._question(),
        )
        self.edited.emit(self._step)
