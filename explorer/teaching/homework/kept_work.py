"""A student's answers on their own computer, from the first edit until long after handing in."""

import hashlib
from contextlib import suppress
from pathlib import Path

from explorer.core.errors import InputError
from explorer.scene.storage.data import Json
from explorer.teaching.homework.hand_in import HandIn, load_hand_in, save_hand_in
from explorer.teaching.homework.students import id_key, name_key
from explorer.teaching.lessons.lesson import Lesson


def _file_name(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class KeptWork:
    """A hand-in file, read again before each write since two windows may share it.

    It is found by the name and the ID together. Work that was kept with a hand-in of version 1 has
    no ID.
    """

    def __init__(self, folder: Path, lesson: Lesson, student: str, student_id: str) -> None:
        self.lesson, self.student, self.student_id = lesson, student, student_id
        owner = f"{name_key(student)} {id_key(student_id)}".strip()
        self.path = folder / _file_name(lesson.identity) / f"{_file_name(owner)}.json"
        self._written = self.hand_in({}, {})
        self._unwritten: dict[str, Json] = {}
        self._unwritten_asked: dict[str, Json] = {}

    def hand_in(self, answers: dict[str, Json], asked: dict[str, Json]) -> HandIn:
        """Those answers as this student's, written now."""
        title, identity = self.lesson.title, self.lesson.identity
        return HandIn(
            title,
            self.student,
            answers,
            student_id=self.student_id,
            lesson_id=identity,
            asked=asked,
        )

    def set_damaged_file_aside(self) -> Path | None:
        """Where it now lies, if there was one."""
        try:
            if self.path.is_file():
                load_hand_in(self.path, self.lesson)
        except InputError:
            with suppress(OSError):
                return self.path.replace(self.path.with_suffix(".damaged"))
        return None

    def read(self) -> HandIn:
        """All that is kept, without empty answers."""
        with suppress(InputError):  # there is no file yet
            self._written = load_hand_in(self.path, self.lesson)
        answers = {n: each for n, each in (self._written.answers | self._unwritten).items() if each}
        asked = self._written.asked | self._unwritten_asked
        return self.hand_in(answers, {name: asked[name] for name in answers if name in asked})

    def keep(self, answers: dict[str, Json], asked: dict[str, Json]) -> None:
        """Write the answers, with the questions that they answer. Both are by step name.

        An empty answer removes one. After an InputError they are still held in memory.
        """
        self._unwritten |= answers
        self._unwritten_asked |= {name: asked[name] for name in answers if name in asked}
        merged = self.read()
        with suppress(OSError):  # the writing will name the cause
            self.path.parent.mkdir(parents=True, exist_ok=True)
        save_hand_in(self.path, merged)
        self._written, self._unwritten, self._unwritten_asked = merged, {}, {}
