"""Writes a lesson without code: its steps in a list, and the chosen one in a form."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialogButtonBox, QHBoxLayout, QLineEdit, QListWidget, QWidget

from explorer.teaching.editor.review import LessonReview
from explorer.teaching.editor.step_form import StepForm
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.ui.jobs.worker import Worker
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button, row, switch
from explorer.ui.widgets.dialogs import Dialog, ask
from explorer.ui.widgets.form import stack
from explorer.ui.widgets.text import describe, paragraph, say, shortened


class LessonEditor(Dialog):
    """The editor's dialog. It is not modal, since the scenes are set up in the main window."""

    edited = Signal(object)  # the Lesson
    add_wanted = Signal()
    scene_wanted = Signal(int)
    preview_wanted = Signal(int)
    save_wanted = Signal(bool)  # whether to ask for the file
    copy_wanted = Signal()
    new_wanted = Signal()

    def __init__(self, parent: QWidget, store: Store, review: LessonReview) -> None:
        super().__init__("Edit lesson", parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        self._lesson = Lesson("", ())
        self.title = QLineEdit(placeholderText="The lesson's title")
        describe(self.title, "Lesson title", "Shown in the title bar, and on hand-ins.")
        self.title.textEdited.connect(self._retitle)
        tip = "Students' answers are kept on their computers, and they can hand them in."
        self.homework = switch("Homework", tip, self._set_homework)
        self.steps = QListWidget()
        describe(self.steps, "Steps", "Choose a step to edit it.")
        self.steps.currentRowChanged.connect(self._show_step)
        self.add = button("Add this scene as a step", "Adds what the window shows.", self._add)
        self.up = button("Up", "Moves the step one earlier.", self._up)
        self.down = button("Down", "Moves the step one later.", self._down)
        self.remove = button("Remove", "Removes the step.", self._remove)
        self.preview = button("Show", "Plays the step in the window.", self._preview)
        self.retake = button(
            "Use this scene", "The step takes the window's scene and panels.", self._retake
        )
        listing = stack(
            self.title,
            self.homework,
            self.steps,
            row(self.up, self.down, self.remove),
            row(self.preview, self.retake),
            self.add,
        )
        listing.setFixedWidth(260)
        self.form = StepForm(store)
        self.note = paragraph()
        self._store, self._review = store, review
        self._worker = Worker(store.workers, "Trying the question", delay=0.6)
        self._worker.done.connect(self._show_faults)
        self.form.edited.connect(self._step_edited)
        both = QWidget()
        columns = QHBoxLayout(both)
        columns.setContentsMargins(0, 0, 0, 0)
        columns.setSpacing(14)
        columns.addWidget(listing)
        columns.addWidget(stack(self.form, self.note), 1)
        self.lay_out(both)
        self.save = button("Save…", "Writes the lesson to one file, with its answers.", self._save)
        tip = "Writes the homework without its answers, to hand out."
        self.copy = button("Students' copy…", tip, self._copy)
        self.new = button("New lesson", "Starts an empty lesson.", self._new)
        self.buttons.addButton(self.save, QDialogButtonBox.ButtonRole.ActionRole)
        self.buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        self.buttons.addButton(self.new, QDialogButtonBox.ButtonRole.ResetRole)
        self.buttons.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        QShortcut(QKeySequence("Ctrl+S"), self).activated.connect(self._save_again)
        self.resize(880, 600)

    def show_lesson(self, lesson: Lesson, index: int) -> None:
        self._lesson = lesson
        self.title.setText(lesson.title)
        self.homework.setChecked(lesson.homework)
        with QSignalBlocker(self.steps):
            self.steps.clear()
            self.steps.addItems([_listed(*each) for each in enumerate(lesson.steps)])
            self.steps.setCurrentRow(min(index, len(lesson.steps) - 1))
        self._show_step(self.steps.currentRow())

    def _show_step(self, index: int) -> None:
        steps = self._lesson.steps
        for widget in (self.form, self.remove, self.preview, self.retake, self.save):
            widget.setEnabled(index >= 0)
        self.copy.setEnabled(index >= 0 and self._lesson.homework)
        self.up.setEnabled(index > 0)
        self.down.setEnabled(0 <= index < len(steps) - 1)
        self.form.show_step(steps[index] if index >= 0 else None)
        self._show_faults([])
        self._review_step()

    def _change(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self.edited.emit(lesson)
        self._review_step()

    def _retitle(self, title: str) -> None:
        self._change(replace(self._lesson, title=title))

    def _set_homework(self, homework: bool) -> None:
        self._change(replace(self._lesson, homework=homework))
        self.copy.setEnabled(homework and bool(self._lesson.steps))

    def _review_step(self) -> None:
        lesson, index, review = self._lesson, self.steps.currentRow(), self._review
        if 0 <= index < len(lesson.steps):
            step = lesson.steps[index]
            self._worker.request(object(), lambda task: review.faults(step, lesson, task.progress))
        else:
            self._worker.cancel()

    def _show_faults(self, faults: list[str]) -> None:
        theme = self._store.theme
        self.note.setStyleSheet(f"color: {theme.alarm if faults else theme.quiet};")
        empty = "" if self._lesson.steps else "Set up a scene in the window, and add it."
        say(self.note, *faults[:2], empty)

    def _step_edited(self, step: Step) -> None:
        index = self.steps.currentRow()
        self.steps.item(index).setText(_listed(index, step))
        self._change(self._lesson.with_step(index, step))

    def _move(self, by: int | None) -> None:
        """Move the chosen step by so many places, or remove it if `by` is None."""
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

    def _copy(self) -> None:
        self.copy_wanted.emit()

    def _save_again(self) -> None:
        if self.save.isEnabled():
            self.save_wanted.emit(False)

    def _new(self) -> None:
        self.new_wanted.emit()


def _listed(index: int, step: Step) -> str:
    section = f"{shortened(step.section, 30).upper()}\n" if step.section else ""
    return f"{section}{index + 1}. {shortened(step.title, 40)}"
