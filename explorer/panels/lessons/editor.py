"""Writes a lesson without code: its steps in a list, and the chosen one in a form."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialogButtonBox, QHBoxLayout, QLineEdit, QListWidget, QWidget

from explorer.lessons.lesson import Lesson, Step
from explorer.panels.lessons.step_form import StepForm
from explorer.qt.controls import button, row
from explorer.qt.dialogs import Dialog, ask
from explorer.qt.form import stack
from explorer.qt.text import describe, shortened


class LessonEditor(Dialog):
    """It stays open beside the window, in which the scenes are set up."""

    edited = Signal(object)  # the Lesson
    add_wanted = Signal()
    scene_wanted = Signal(int)
    preview_wanted = Signal(int)
    save_wanted = Signal(bool)  # whether to ask for the file
    new_wanted = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__("Edit lesson", parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        self._lesson = Lesson("", ())
        self.title = QLineEdit(placeholderText="The lesson's title")
        describe(self.title, "Lesson title", "Shown in the window's title bar.")
        self.title.textEdited.connect(self._retitle)
        self.steps = QListWidget()
        describe(self.steps, "Steps", "Choose a step to edit it.")
        self.steps.currentRowChanged.connect(self._show_step)
        self.add = button("Add this scene as a step", "Adds what the window shows.", self._add)
        self.up = button("Up", "Moves the step one earlier.", self._up)
        self.down = button("Down", "Moves the step one later.", self._down)
        self.remove = button("Remove", "Removes the step.", self._remove)
        self.preview = button("Show", "Plays the step in the window.", self._preview)
        self.retake = button(
            "Use this scene", "The step takes what the window shows.", self._retake
        )
        listing = stack(
            self.title,
            self.steps,
            row(self.up, self.down, self.remove),
            row(self.preview, self.retake),
            self.add,
        )
        listing.setFixedWidth(260)
        self.form = StepForm()
        self.form.edited.connect(self._step_edited)
        both = QWidget()
        columns = QHBoxLayout(both)
        columns.setContentsMargins(0, 0, 0, 0)
        columns.setSpacing(14)
        columns.addWidget(listing)
        columns.addWidget(self.form, 1)
        self.lay_out(both)
        self.save = button("Save…", "Writes the lesson to one file, to hand out.", self._save)
        self.new = button("New lesson", "Starts an empty lesson.", self._new)
        self.buttons.addButton(self.save, QDialogButtonBox.ButtonRole.ActionRole)
        self.buttons.addButton(self.new, QDialogButtonBox.ButtonRole.ResetRole)
        self.buttons.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        QShortcut(QKeySequence("Ctrl+S"), self).activated.connect(self._save_again)
        self.resize(860, 560)

    def show_lesson(self, lesson: Lesson, index: int) -> None:
        self._lesson = lesson
        self.title.setText(lesson.title)
        with QSignalBlocker(self.steps):
            self.steps.clear()
            self.steps.addItems([_listed(*each) for each in enumerate(lesson.steps)])
            self.steps.setCurrentRow(min(index, len(lesson.steps) - 1))
        self._show_step(self.steps.currentRow())

    def _show_step(self, index: int) -> None:
        steps = self._lesson.steps
        for widget in (self.form, self.remove, self.preview, self.retake, self.save):
            widget.setEnabled(index >= 0)
        self.up.setEnabled(index > 0)
        self.down.setEnabled(0 <= index < len(steps) - 1)
        self.form.show_step(steps[index] if index >= 0 else None)

    def _change(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self.edited.emit(lesson)

    def _retitle(self, title: str) -> None:
        self._change(replace(self._lesson, title=title))

    def _step_edited(self, step: Step) -> None:
        index, steps = self.steps.currentRow(), list(self._lesson.steps)
        steps[index] = step
        self.steps.item(index).setText(_listed(index, step))
        self._change(replace(self._lesson, steps=tuple(steps)))

    def _move(self, by: int | None) -> None:
        """None removes the step."""
        index, steps = self.steps.currentRow(), list(self._lesson.steps)
        step = steps.pop(index)
        if by is not None:
            steps.insert(index + by, step)
        self._change(replace(self._lesson, steps=tuple(steps)))
        self.show_lesson(self._lesson, index + (by or 0))

    def _up(self) -> None:
        self._move(-1)

    def _down(self) -> None:
        self._move(1)

    def _remove(self) -> None:
        step = self._lesson.steps[self.steps.currentRow()]
        question = f"Remove “{shortened(step.title, 60)}”, with its scene and text?"
        if ask(self, question, ("Remove", "Keep")) == "Remove":
            self._move(None)

    def _add(self) -> None:
        self.add_wanted.emit()

    def _preview(self) -> None:
        self.preview_wanted.emit(self.steps.currentRow())

    def _retake(self) -> None:
        self.scene_wanted.emit(self.steps.currentRow())

    def _save(self) -> None:
        self.save_wanted.emit(True)

    def _save_again(self) -> None:
        if self.save.isEnabled():
            self.save_wanted.emit(False)

    def _new(self) -> None:
        self.new_wanted.emit()


def _listed(index: int, step: Step) -> str:
    return f"{index + 1}. {shortened(step.title, 40)}"
