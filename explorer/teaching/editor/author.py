"""The lesson that the user is writing."""

import uuid
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from explorer.core.errors import InputError
from explorer.core.paths import same_file
from explorer.core.progress import Progress, portion
from explorer.scene.history import file_stamp
from explorer.teaching.editor.dialog import LessonEditor
from explorer.teaching.editor.progress_dialog import with_progress
from explorer.teaching.editor.review import LessonReview
from explorer.teaching.handouts.pdf import write_handout
from explorer.teaching.homework.asked import changes_to_marks, with_identity
from explorer.teaching.homework.students import students_copy
from explorer.teaching.lessons.file import save_lesson
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.teaching.lessons.pictures import imported_picture
from explorer.teaching.player.player import LessonPlayer
from explorer.ui.application import apply_theme
from explorer.ui.state.store import Store
from explorer.ui.theme import Theme
from explorer.ui.widgets.dialogs import ask, tell, waiting
from explorer.ui.widgets.text import shortened
from explorer.ui.window.files.saving import (
    CANCEL,
    DISCARD,
    SAVE,
    SAVE_ELSEWHERE,
    ask_if_changed,
)
from explorer.ui.window.preferences import Preferences
from explorer.view.controls import few_controls

_EMPTY = Lesson("My lesson", ())
_PICTURES = "Pictures (*.png *.jpg *.jpeg *.gif *.bmp *.webp *.tif *.tiff)"
_MEND, _SAVE_ANYWAY = "Go to the step", "Save anyway"
_SAME, _NEW = "Yes, the same", "No, new homework"
_MOST_LINES = 4


def _paragraphs(lines: list[str], opening: str = "") -> str:
    more = f"And {len(lines) - _MOST_LINES} more." if len(lines) > _MOST_LINES else ""
    return "\n\n".join(filter(None, [opening, *lines[:_MOST_LINES], more]))


class LessonAuthor(QObject):
    def __init__(
        self,
        window: QWidget,
        store: Store,
        preferences: Preferences,
        player: LessonPlayer,
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, store, preferences
        self._player = player
        self.draft = _EMPTY
        self._saved: Lesson | None = _EMPTY
        self._path: Path | None = None
        self._stamp: tuple[int, int] | None = None  # of that file, when it was read or written
        self.editor: LessonEditor | None = None
        self._review = LessonReview()
        self._overruled: set[str] = set()  # faults with which it has been saved already
        player.solved.connect(self._note_solved)
        preferences.protect("the lesson that is open", self._is_open)

    def _is_open(self, path: Path) -> bool:
        return same_file(path, self._path) or same_file(path, self._player.path)

    @property
    def unsaved_lesson(self) -> Lesson | None:
        return self.draft if self.draft.steps and self.draft is not self._saved else None

    def take_up(self, lesson: Lesson, path: Path | None, unsaved: bool = False) -> None:
        """Make it the draft. Steps get their numbers as names, so that they can be reordered."""
        named = zip(lesson.steps, lesson.step_names, strict=True)
        lesson = replace(lesson, steps=tuple(replace(step, name=name) for step, name in named))
        lesson = with_identity(lesson)
        self.draft, self._path, self._saved = lesson, path, None if unsaved else lesson
        self._overruled = set()
        if self.editor is not None:
            self.editor.show_lesson(lesson, 0)
        self._store.work_changed.emit()

    def edit(self) -> None:
        """Open the editor on the lesson that is playing, or else on the draft."""
        player = self._player
        if player.playing is not None and player.playing is not self.draft:
            if not self.confirm_discard():
                return
            self.take_up(player.playing, player.path)
            self._stamp = player.stamp
            player.follow(self.draft)
        self.show_editor(player.index if player.playing else 0)

    def start_new(self) -> None:
        if self.confirm_discard():
            self.take_up(_EMPTY, None)

    def show_editor(self, index: int = 0) -> LessonEditor:
        if self.editor is None:
            self.editor = editor = LessonEditor(self._window, self._store, self._review)
            editor.edited.connect(self._edited)
            editor.add_wanted.connect(self.add_step)
            editor.scene_wanted.connect(self._take_scene)
            editor.preview_wanted.connect(self._preview)
            editor.save_wanted.connect(self.save)
            editor.copy_wanted.connect(self.save_students_copy)
            editor.form.picture_wanted.connect(self._insert_picture)
            editor.new_wanted.connect(self.start_new)
            editor.addActions([a for a in self._window.actions() if a.objectName() == "quit"])
        self.editor.show_lesson(self.draft, index)
        self.editor.show()
        self.editor.raise_()
        self.editor.activateWindow()
        return self.editor

    def add_step(self) -> None:
        steps = self.draft.steps
        step = Step(f"Step {len(steps) + 1}", "", self._store.scene, name=uuid.uuid4().hex[:8])
        step = self._player.as_seen(step)
        if self._player.playing is None:  # in a lesson, the controls have been chosen already
            step = replace(step, view=few_controls(step.scene, step.view))
        self._edited(replace(self.draft, steps=(*steps, step)))
        form = self.show_editor(len(steps)).form
        form.pages.setCurrentIndex(0)
        form.text.setFocus()

    def _take_scene(self, index: int) -> None:
        step, player = self.draft.steps[index], self._player
        question = f"Replace the scene of “{shortened(step.title, 60)}”?"
        on_show = player.step is step
        if not on_show and ask(self._asker, question, ("Replace", "Keep")) != "Replace":
            return
        seen = player.as_seen(step)
        if not on_show and step.view.controls is not None:  # what was unticked stays so
            shown = filter(seen.view.shows, step.view.controls | {seen.view.tab} - {""})
            seen = replace(seen, view=replace(seen.view, controls=frozenset(shown)))
        self._edited(self.draft.with_step(index, seen))
        self.show_editor(index)

    def _insert_picture(self) -> None:
        path = self._preferences.file_to_open(self._asker, "Insert a picture", _PICTURES)
        if path is None or self.editor is None:
            return
        try:
            with waiting():
                self.editor.form.insert_picture(path.stem, imported_picture(path))
        except InputError as error:
            tell(self._asker, str(error))

    def _note_solved(self, step: Step) -> None:
        if self._player.playing is self.draft:
            self._review.note_solved(step, self.draft.homework)

    def _edited(self, lesson: Lesson) -> None:
        player = self._player
        previewing, self.draft = player.playing is self.draft, lesson
        if previewing:
            player.follow(lesson)
        self._store.work_changed.emit()

    def _preview(self, index: int) -> None:
        if self._player.playing is not self.draft and not self._player.confirm_leaving():
            return
        self._player.stamp = self._stamp
        self._player.show(self.draft, self._path, index)
        if self.editor is not None:
            self._player.make_way(
                self.editor, "Lessons > For teachers > Edit lesson brings the editor back."
            )

    @property
    def _asker(self) -> QWidget:
        return self.editor if self.editor is not None and self.editor.isVisible() else self._window

    def _faults(self, progress: Progress) -> list[tuple[int, str]]:
        lesson = self.draft
        return [
            (index, fault)
            for index, step in enumerate(lesson.steps)
            for fault in self._review.faults(
                step, lesson, portion(progress, index, len(lesson.steps))
            )
        ]

    def _confirm_faults(self) -> bool:
        """Whether the lesson has no new fault, or is to be saved with it."""
        found = with_progress(self._asker, "Trying the questions…", self._faults, "Skip") or []
        names = self.draft.step_names
        new = {key: (i, f) for i, f in found if (key := f"{names[i]} {f}") not in self._overruled}
        if not new:
            return True
        lines = [f"Step {index + 1}: {fault}" for index, fault in new.values()]
        answer = ask(self._asker, _paragraphs(lines), (_MEND, _SAVE_ANYWAY, CANCEL))
        if answer == _MEND:
            self.show_editor(next(iter(new.values()))[0])
        elif answer == _SAVE_ANYWAY:
            self._overruled |= new.keys()
        return answer == _SAVE_ANYWAY

    def _to_save(self) -> Lesson | None:
        """The draft, with an id if it is homework. None if the lecturer would rather not save.

        Homework that was saved before may have been handed out, so they are told what will change.
        """
        lesson, before = self.draft, self._saved
        if not lesson.homework:
            return lesson
        fresh = replace(lesson, id=uuid.uuid4().hex, first_asked={})
        if not lesson.id:
            return fresh
        if before is None:
            return lesson
        if before.title.split() != lesson.title.split():
            question = (
                f"The title was “{shortened(before.title, 60)}”. Is this still that homework, with "
                "its hand-ins and marks?"
            )
            if (answer := ask(self._asker, question, (_SAME, _NEW, CANCEL))) != _SAME:
                return fresh if answer == _NEW else None
        if changes := changes_to_marks(before, lesson):
            told = _paragraphs(changes, "If you have handed this homework out:")
            return lesson if ask(self._asker, told, (SAVE, CANCEL)) == SAVE else None
        return lesson

    def save(self, choose_file: bool) -> bool:
        path, parent = self._path, self._asker
        if not self._confirm_faults() or (lesson := self._to_save()) is None:
            return False
        # New homework must not replace the file that the old one's hand-ins are marked with.
        if self.draft.id not in ("", lesson.id):
            path = None
        if path is not None and not choose_file:
            answer = ask_if_changed(parent, path, self._stamp)
            if answer == CANCEL:
                return False
            choose_file = answer == SAVE_ELSEWHERE
        if choose_file or path is None:
            name = Path(path.stem).stem if path else self.draft.title
            path = self._preferences.file_to_save(
                parent, "Save lesson", name, ".lesson.json", own=path
            )
        if path is None:
            return False
        try:
            with waiting():
                save_lesson(path, lesson)
        except InputError as error:
            tell(parent, f"{error} Your lesson is still open.")
            return False
        if lesson is not self.draft:
            self._edited(lesson)
            if self.editor is not None:
                self.editor.show_lesson(lesson, self.editor.steps.currentRow())
        self._saved, self._path, self._stamp = self.draft, path, file_stamp(path)
        player = self._player
        if same_file(player.path, path):
            player.stamp = self._stamp
        if player.playing is not self.draft and same_file(player.path, path):
            # What plays is the file's old content, which would be the next to be edited.
            player.show(self.draft, path, min(player.index, len(self.draft.steps) - 1))
        self._preferences.remember(path)
        keyed = self.draft.homework and not self.draft.for_students
        advice = " It holds the answers: hand out a students' copy." if keyed else ""
        self._store.announced.emit(f"Saved {path.name}.{advice}")
        self._store.work_changed.emit()
        return True

    def save_students_copy(self) -> None:
        """Save a copy without the answers, after the lesson itself, which the marking needs."""
        if not (self.save(choose_file=False) if self.unsaved_lesson else self._confirm_faults()):
            return
        parent, name = self._asker, f"{self.draft.title} - students"
        path = self._preferences.file_to_save(
            parent, "Save the students' copy", name, ".lesson.json"
        )
        if path is None:
            return
        try:
            with waiting():
                save_lesson(path, students_copy(self.draft))
        except InputError as error:
            tell(parent, str(error))
        else:
            self._store.announced.emit(f"Saved {path.name}, without the answers.")

    @property
    def printable(self) -> Lesson | None:
        """The lesson that is playing, or else the draft."""
        return self._player.playing or (self.draft if self.draft.steps else None)

    def print_handout(self) -> None:
        lesson, window = self.printable, self._window
        if lesson is None:
            return
        path = self._preferences.file_to_save(window, "Print a handout", lesson.title, ".pdf")
        if path is None:
            return
        apply_theme(Theme())  # the panels on its pages take the application's look
        try:
            if with_progress(
                window, "Printing the handout…", partial(write_handout, path, lesson, True)
            ):
                self._store.announced.emit(f"Wrote {path.name}.")
        except InputError as error:
            tell(window, str(error))
        finally:
            apply_theme(self._store.theme)

    def confirm_discard(self) -> bool:
        if self.unsaved_lesson is None:
            return True
        question = f"Save the lesson “{shortened(self.draft.title, 60)}”?"
        answer = ask(self._asker, question, (SAVE, DISCARD, CANCEL))
        return answer == DISCARD or (answer == SAVE and self.save(choose_file=False))
