"""Marking in the window: chooses the files, opens an answer on the canvas, and saves the marks."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from explorer.core.errors import InputError
from explorer.core.wording import counted
from explorer.tables.writing import write_for_excel
from explorer.teaching.editor.progress_dialog import with_progress
from explorer.teaching.homework.course_import import import_text, missing_grades
from explorer.teaching.homework.feedback import write_feedback
from explorer.teaching.homework.gradebook import gradebook_text
from explorer.teaching.homework.marking import require_markable
from explorer.teaching.homework.roster import read_roster
from explorer.teaching.lessons.file import load_lesson
from explorer.teaching.marker.dialog import MarksDialog
from explorer.teaching.player.player import LessonPlayer
from explorer.ui.state.store import Store
from explorer.ui.widgets.dialogs import ask, tell, waiting
from explorer.ui.window.files.saving import CANCEL, DISCARD, SAVE
from explorer.ui.window.preferences import Preferences


class Marker(QObject):
    def __init__(
        self, window: QWidget, store: Store, preferences: Preferences, player: LessonPlayer
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, store, preferences
        self._player = player
        self.dialog: MarksDialog | None = None
        preferences.protect("one of the files that are being marked", self._is_marked)

    def _is_marked(self, path: Path) -> bool:
        return self.dialog is not None and self.dialog.reads(path)

    def show_dialog(self) -> None:
        """Open the dialog, on the homework that is playing if that holds its answers."""
        if self.dialog is None:
            self.dialog = dialog = MarksDialog(self._window, self._store, self._preferences.folder)
            dialog.lesson_wanted.connect(self._choose_lesson)
            dialog.folder_wanted.connect(self._choose_folder)
            dialog.zip_wanted.connect(self._choose_zip)
            dialog.roster_wanted.connect(self._choose_roster)
            dialog.import_wanted.connect(self._save_import)
            dialog.feedback_wanted.connect(self._save_feedback)
            dialog.answer_wanted.connect(self._open_answer)
            dialog.save_wanted.connect(self.save)
        lesson = self._player.playing
        if self.dialog.lesson is None and lesson and lesson.homework and not lesson.for_students:
            self.dialog.set_lesson(lesson, self._player.path)
        self.dialog.show()
        self.dialog.raise_()
        self.dialog.activateWindow()

    def _choose_lesson(self) -> None:
        dialog = self.dialog
        assert dialog is not None
        if path := self._preferences.file_to_open(dialog, "Your lesson", "Lessons (*.json)"):
            try:
                with waiting():
                    lesson = load_lesson(path)
                require_markable(lesson)
            except InputError as error:
                tell(dialog, str(error))
            else:
                dialog.set_lesson(lesson, path)

    def _choose_folder(self) -> None:
        assert self.dialog is not None
        start = self._preferences.get("folder", "")
        if folder := QFileDialog.getExistingDirectory(self.dialog, "The folder of hand-ins", start):
            self.dialog.set_hand_ins(Path(folder))

    def _choose_zip(self) -> None:
        assert self.dialog is not None
        if path := self._preferences.file_to_open(self.dialog, "The hand-ins", "Zips (*.zip)"):
            self.dialog.set_hand_ins(path)

    def _choose_roster(self) -> None:
        assert self.dialog is not None
        if path := self._preferences.file_to_open(self.dialog, "The roster", "CSV files (*.csv)"):
            try:
                self.dialog.set_roster(read_roster(path), path)
            except InputError as error:
                tell(self.dialog, str(error))

    def _open_answer(self, student: int, step: int) -> None:
        dialog, player = self.dialog, self._player
        assert dialog is not None and dialog.marking is not None
        own = dialog.marking.students[student]
        answers = {index: mark.answer for index, mark in own.marks.items() if mark.answer}
        if not player.confirm_leaving():
            return
        player.show(dialog.marking.lesson, None, step, own.student, answers)
        player.make_way(dialog, "Lessons > For teachers > Mark hand-ins brings the marks back.")

    @property
    def _asker(self) -> QWidget:
        return self.dialog if self.dialog is not None and self.dialog.isVisible() else self._window

    def _write_csv(self, title: str, name: str, text: str) -> bool:
        assert self.dialog is not None
        path = self._preferences.file_to_save(self._asker, title, name, ".csv")
        if path is None:
            return False
        try:
            write_for_excel(path, text)
        except InputError as error:
            tell(self._asker, str(error))
            return False
        self.dialog.summary.setText(f"Wrote {path.name}.")
        return True

    def save(self) -> bool:
        """Ask for a file, and write every mark to it. Returns whether that was done."""
        if self.dialog is None or (marking := self.dialog.marking) is None:
            return False
        name = f"{marking.lesson.title} marks"
        return self._write_csv("Save the marks", name, gradebook_text(marking))

    def _save_import(self) -> None:
        assert self.dialog is not None
        marking = self.dialog.marking
        if marking is None or marking.matching is None:
            return
        name, text = f"{marking.lesson.title} grades", import_text(marking, marking.matching)
        written = self._write_csv("Save the grades to import", name, text)
        if written and (gaps := missing_grades(marking)):
            self.dialog.summary.setText(f"{self.dialog.summary.text()} {gaps}")

    def _save_feedback(self) -> None:
        dialog, start = self.dialog, self._preferences.get("folder", "")
        if dialog is None or (marking := dialog.marking) is None:
            return
        if folder := QFileDialog.getExistingDirectory(dialog, "A folder for the sheets", start):
            write = partial(write_feedback, Path(folder), marking)
            try:
                if count := with_progress(dialog, "Writing the feedback sheets…", write):
                    dialog.summary.setText(f"Wrote {counted(count, 'sheet')} to {folder}.")
            except InputError as error:
                tell(dialog, str(error))

    def confirm_discard(self) -> bool:
        """Whether the points and comments that the lecturer typed are on disk, or given up."""
        if self.dialog is None:
            return True
        self.dialog.keep_now()
        if not self.dialog.unsaved:
            return True
        answer = ask(self._asker, "Save the marks that you gave?", (SAVE, DISCARD, CANCEL))
        return answer == DISCARD or (answer == SAVE and self.save())
