"""Remembers the step at which each lesson was left, from one run to the next."""

import hashlib
from pathlib import Path

from explorer.teaching.homework.students import name_key
from explorer.teaching.lessons.lesson import Lesson
from explorer.ui.window.preferences import Preferences


class Bookmarks:
    """A step is kept by its name, so that it is found again after the lesson has been edited."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    def _key(self, lesson: Lesson, path: Path | None, student: str) -> str:
        owner = repr((lesson.identity, str(path.absolute()) if path else "", name_key(student)))
        return "bookmarks/" + hashlib.sha256(owner.encode()).hexdigest()[:16]

    def keep(self, lesson: Lesson, path: Path | None, student: str, index: int) -> None:
        """A lesson that was played to its last step starts from the first again."""
        name = lesson.step_names[index] if index + 1 < len(lesson.steps) else ""
        self._preferences.set(self._key(lesson, path, student), name)

    def find(self, lesson: Lesson, path: Path | None, student: str = "") -> int:
        name = self._preferences.get(self._key(lesson, path, student), "")
        return lesson.step_names.index(name) if name in lesson.step_names else 0
