"""A student's answers on their own computer, from the first edit until long after handing in."""

import hashlib
from contextlib import suppress
from pathlib import Path

from explorer.core.errors import InputError
from explorer.scene.storage.file import Json
from explorer.teaching.homework.hand_in import HandIn, load_hand_in, save_hand_in
from explorer.teaching.homework.students import name_key
from explorer.teaching.lessons.lesson import Lesson


def _file_name(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _lesson_folder(folder: Path, lesson: Lesson) -> Path:
    return folder / _file_name(" ".join(lesson.title.split()))


def students_with_work(folder: Path, lesson: Lesson) -> list[str]:
    """The names of the students who have answers kept here, the most recent first."""
    found = []
    for path in _lesson_folder(folder, lesson).glob("*.json"):
        with suppress(InputError):
            found.append(load_hand_in(path, lesson))
    return [each.student for each in sorted(found, key=lambda each: each.written, reverse=True)]


class KeptWork:
    """A hand-in file, read again before each write since two windows may share it."""

    def __init__(self, folder: Path, lesson: Lesson, student: str) -> None:
        self.lesson, self.student = lesson, student
        self._path = _lesson_folder(folder, lesson) / f"{_file_name(name_key(student))}.json"
        self._written: dict[str, Json] = {}
        self._unwritten: dict[str, Json] = {}

    def set_damaged_file_aside(self) -> Path | None:
        """Rename the file if it cannot be read, and return its new path."""
        try:
            if self._path.is_file():
                load_hand_in(self._path, self.lesson)
        except InputError:
            with suppress(OSError):
                return self._path.replace(self._path.with_suffix(".damaged"))
        return None

    def answers(self) -> dict[str, Json]:
        """The kept answers, by step name."""
        with suppress(InputError):  # there is no file yet
            self._written = load_hand_in(self._path, self.lesson).answers
        return {name: each for name, each in (self._written | self._unwritten).items() if each}

    def keep(self, answers: dict[str, Json]) -> None:
        """Write these answers; an empty one removes. After an InputError they stay in memory."""
        self._unwritten |= answers
        merged = self.answers()
        with suppress(OSError):  # the writing will name the cause
            self._path.parent.mkdir(parents=True, exist_ok=True)
        save_hand_in(self._path, HandIn(self.lesson.title, self.student, merged))
        self._written, self._unwritten = merged, {}

    def hand_in(self) -> HandIn:
        """The hand-in, with an entry for every question, by which the marking knows the lesson."""
        answers, names = self.answers(), self.lesson.step_names
        asked = {names[index]: answers.get(names[index], {}) for index in self.lesson.questions()}
        return HandIn(self.lesson.title, self.student, asked)
