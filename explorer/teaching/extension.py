"""Adds lessons to a window: the player, the editor, homework, marking and their menu."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction

from explorer.scene.storage.data import Json
from explorer.teaching.editor.author import LessonAuthor
from explorer.teaching.lessons.file import LESSON_FORMAT, decode_lesson, save_lesson
from explorer.teaching.lessons.lesson import Lesson
from explorer.teaching.menu import PEN_ACTIONS, lessons_menu
from explorer.teaching.player.homework_keeper import HomeworkKeeper
from explorer.teaching.player.player import LessonPlayer
from explorer.teaching.player.strip import LessonStrip
from explorer.teaching.presenting.presenter import Presenter
from explorer.ui.actions import Menu
from explorer.ui.window.extension import EXTENSIONS, Extension
from explorer.ui.window.main_window import MainWindow

if TYPE_CHECKING:
    from explorer.teaching.marker.marker import Marker


class Teaching(Extension):
    noun, kind, format = "lesson", Lesson, LESSON_FORMAT

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, store, preferences = window, window.store, window.preferences
        self.strip = LessonStrip(store, window.layer_actions, self._pen_actions)
        self.player = LessonPlayer(window, self.strip)
        self.author = LessonAuthor(window, store, preferences, self.player)
        self.homework = HomeworkKeeper(window, store, preferences, self.player, self.strip)
        self._marker: Marker | None = None
        self.player.moved.connect(self.changed)
        self.presenter = Presenter(window, self.player, self.strip)
        window.display.presenting_changed.connect(self.changed)

    @property
    def marker(self) -> "Marker":
        """Loaded when it is first needed, which spares every student's start its modules."""
        from explorer.teaching.marker.marker import Marker

        window = self._window
        self._marker = self._marker or Marker(window, window.store, window.preferences, self.player)
        return self._marker

    def _pen_actions(self) -> list[QAction]:
        self._window.menus.refresh()
        return [self._window.menus.actions[name] for name in PEN_ACTIONS]

    def _choose_lesson(self) -> None:
        window = self._window
        if path := window.preferences.file_to_open(window, "Open lesson", "Lessons (*.json)"):
            window.opener.open_path(path)

    def decode(self, entries: Json) -> Lesson:
        return decode_lesson(entries)

    def save(self, path: Path, document: Lesson) -> None:
        save_lesson(path, document)

    def open(self, document: Lesson, path: Path | None) -> None:
        self.player.play(document, path)

    def menus(self) -> list[Menu]:
        parts = (self.player, self.presenter, self.author, self.homework)
        return [lessons_menu(*parts, lambda: self.marker.show_dialog(), self._choose_lesson)]

    @property
    def title(self) -> str:
        return self.player.title

    def unsaved(self) -> Lesson | None:
        return self.author.unsaved_lesson

    def confirm_recovery(self) -> bool:
        return self.author.confirm_discard()

    def recover(self, document: Lesson) -> None:
        self.author.take_up(document, None, unsaved=True)
        self.author.show_editor()

    def confirm_leaving(self) -> bool:
        return self.player.confirm_leaving()

    def confirm_discard(self) -> bool:
        parts = (self.author, self.homework, self._marker)
        return self.confirm_leaving() and all(part.confirm_discard() for part in parts if part)

    def keep_now(self) -> None:
        self.homework.keep_now()


EXTENSIONS.append(Teaching)
