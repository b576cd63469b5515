"""The lesson that the user is writing."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from explorer.core.errors import InputError
from explorer.lessons.file import save_lesson
from explorer.lessons.lesson import Lesson, Step
from explorer.panels.lessons.editor import LessonEditor
from explorer.qt.dialogs import ask, tell, waiting
from explorer.qt.store import Store
from explorer.qt.text import shortened
from explorer.scene.file import storable
from explorer.window.lessons import LessonPlayer
from explorer.window.preferences import Preferences
from explorer.window.saving import CANCEL, DISCARD, SAVE, same_file
from explorer.window.workspace import Workspace

_EMPTY = Lesson("My lesson", ())


class LessonAuthor(QObject):
    def __init__(
        self,
        window: QWidget,
        store: Store,
        preferences: Preferences,
        workspace: Workspace,
        player: LessonPlayer,
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, store, preferences
        self._workspace, self._player = workspace, player
        self.draft = _EMPTY
        self._saved: Lesson | None = _EMPTY
        self._path: Path | None = None
        self.editor: LessonEditor | None = None

    @property
    def unsaved_lesson(self) -> Lesson | None:
        return self.draft if self.draft.steps and self.draft is not self._saved else None

    def take_up(self, lesson: Lesson, path: Path | None, unsaved: bool = False) -> None:
        self.draft, self._path, self._saved = lesson, path, None if unsaved else lesson
        if self.editor is not None:
            self.editor.show_lesson(lesson, 0)
        self._store.work_changed.emit()

    def edit(self) -> None:
        """The lesson that is playing, or else the draft."""
        player = self._player
        if player.playing is not None and player.playing is not self.draft:
            if not self.confirm_discard():
                return
            self.take_up(player.playing, player.path)
        self.show_editor(player.index if player.playing else 0)

    def start_new(self) -> None:
        if self.confirm_discard():
            self.take_up(_EMPTY, None)

    def show_editor(self, index: int = 0) -> LessonEditor:

        if self.editor is None:
            self.editor = editor = LessonEditor(self._window)
            editor.edited.connect(self._edited)
            editor.add_wanted.connect(self.add_step)
            editor.scene_wanted.connect(self._take_scene)
            editor.preview_wanted.connect(self._preview)
            editor.save_wanted.connect(self.save)
            editor.new_wanted.connect(self.start_new)
            editor.addActions([a for a in self._window.actions() if a.objectName() == "quit"])
        self.editor.show_lesson(self.draft, index)
        self.editor.show()
        self.editor.raise_()
        self.editor.activateWindow()
        return self.editor

    def add_step(self) -> None:
        store, workspace, steps = self._store, self._workspace, self.draft.steps
        tab = workspace.inspector.current if workspace.shows("tabs") else ""
        step = Step(f"Step {len(steps) + 1}", "", storable(store.scene), None, tab, store.mode.tool)
        self._edited(replace(self.draft, steps=(*steps, step)))
        self.show_editor(len(steps)).form.text.setFocus()

    def _take_scene(self, index: int) -> None:
        steps, player = list(self.draft.steps), self._player
        question = f"Replace the scene of “{shortened(steps[index].title, 60)}”?"
        on_show = player.step is steps[index]
        if not on_show and ask(self._asker, question, ("Replace", "Keep")) != "Replace":
            return
        steps[index] = replace(steps[index], scene=storable(self._store.scene))
        self._edited(replace(self.draft, steps=tuple(steps)))
        self.show_editor(index)

    def _edited(self, lesson: Lesson) -> None:
        player = self._player
        previewing, self.draft = player.playing is self.draft, lesson
        if previewing:
            player.follow(lesson)
        self._store.work_changed.emit()

    def _preview(self, index: int) -> None:
        window, area = self._window, self._workspace.area
        self._player.play(self.draft, self._path, index)
        middle = area.mapToGlobal(area.rect().center())
        if self.editor is not None and self.editor.frameGeometry().contains(middle):
            self.editor.hide()  # it cannot go behind the window
            window.activateWindow()
            self._store.announced.emit("Lessons > Edit lesson brings the editor back.")

    @property
    def _asker(self) -> QWidget:
        return self.editor if self.editor is not None and self.editor.isVisible() else self._window

    def save(self, choose_file: bool) -> bool:
        path, parent = self._path, self._asker
        if choose_file or path is None:
            name = Path(path.stem).stem if path else self.draft.title
            path = self._preferences.file_to_save(parent, "Save lesson", name, ".lesson.json")
        if path is None:
            return False
        try:
            with waiting():
                save_lesson(path, self.draft)
        except InputError as error:
            tell(parent, f"{error} Your lesson is still open.")
            return False
        self._saved, self._path = self.draft, path
        player = self._player
        if player.playing is not self.draft and same_file(player.path, path):
            # What plays is the file's old content, which would be the next to be edited.
            player.play(self.draft, path, min(player.index, len(self.draft.steps) - 1))
        self._preferences.remember(path)
        self._store.announced.emit(f"Saved {path.name}.")
        self._store.work_changed.emit()
        return True

    def confirm_discard(self) -> bool:
        if self.unsaved_lesson is None:
            return True
        question = f"Save the lesson “{shortened(self.draft.title, 60)}”?"
        answer = ask(self._asker, question, (SAVE, DISCARD, CANCEL))
        return answer == DISCARD or (answer == SAVE and self.save(choose_file=False))
