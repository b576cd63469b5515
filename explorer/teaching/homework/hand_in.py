"""A student's answers as a file. It holds what they did, and never a mark."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import msgspec

from explorer.core.errors import InputError
from explorer.scene.scene import Scene
from explorer.scene.storage.data import Json, convert
from explorer.scene.storage.file import (
    MIGRATIONS,
    choices_from_version_2,
    decode_json,
    latest_version,
    storable,
)
from explorer.scene.storage.step_scenes import StoredScene, decode_step_scene, encode_step_scene
from explorer.tables.writing import write_atomically
from explorer.teaching.homework.students import checked_id, checked_name
from explorer.teaching.lessons.file import readable_json
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.teaching.lessons.written import MOST_ANSWER_CHARACTERS

HAND_IN_FORMAT = "boundary-explorer-hand-in"
HAND_IN_SUFFIX = ".hand-in.json"
MOST_HAND_IN_BYTES = 20_000_000


def _from_version_1(entries: Json) -> Json:
    """Its answers held changes to scenes of version 2.

    It has no `student_id`, `lesson_id` or `asked`, and their defaults say that they are unknown.
    """
    answers = convert(entries.get("answers", {}), dict[str, Json], "the answers")
    for answer in answers.values():
        if isinstance(answer.get("scene"), dict):
            answer["scene"] = choices_from_version_2(answer["scene"])
    return entries | {"answers": answers}


MIGRATIONS[HAND_IN_FORMAT] = (_from_version_1,)


@dataclass(frozen=True)
class Answer:
    text: str  # a number or prose as typed, or a choice's place from 1
    scene: Scene


@dataclass(frozen=True)
class HandIn:
    lesson: str  # its title
    student: str
    # By step name, as `encode_answer` gives them: a scene is a change to the step's own.
    answers: dict[str, dict[str, Any]] = field(default_factory=dict)
    written: datetime = field(default_factory=lambda: datetime.now(UTC))
    student_id: str = ""  # or an e-mail address
    lesson_id: str = ""
    asked: dict[str, dict[str, Any]] = field(default_factory=dict)  # by step name; see asked.py

    @property
    def lesson_identity(self) -> str:
        """The `Lesson.identity` of its lesson."""
        return self.lesson_id or " ".join(self.lesson.split())


@dataclass
class _StoredAnswer:
    text: str = ""
    scene: dict[str, Any] = field(default_factory=dict)
    data_change: dict[str, Any] | None = None
    data: dict[str, Any] | None = None


def encode_answer(step: Step, answer: Answer) -> Json:
    """The answer as changes to the step. It is empty if the student only panned or zoomed."""
    scene = storable(answer.scene)
    entry = encode_step_scene(scene, [step.scene])
    if entry.keys() == {"scene"} and entry["scene"].keys() == {"view"}:
        entry = {}
    if answer.text:
        entry["text"] = answer.text
    # As a file gives it back, with lists for tuples, so that the two compare as equal.
    return dict(msgspec.json.decode(msgspec.json.encode(entry)))


def decode_answer(step: Step, entry: Json) -> Answer:
    stored = convert(entry, _StoredAnswer, "the answer")
    changes = StoredScene(data=stored.data, data_change=stored.data_change, scene=stored.scene)
    text = "".join(
        each if each == "\n" or unicodedata.category(each) != "Cc" else " "
        for each in stored.text[:MOST_ANSWER_CHARACTERS]
    )
    return Answer(text, decode_step_scene(changes, [step.scene]))


def save_hand_in(path: Path, hand_in: HandIn) -> None:
    entries = {"format": HAND_IN_FORMAT, "version": latest_version(HAND_IN_FORMAT)}
    content = (readable_json(entries | msgspec.to_builtins(hand_in)) + "\n").encode()
    if len(content) > MOST_HAND_IN_BYTES:
        raise InputError("The answers are over the limit of 20 MB. Start the largest step again.")
    write_atomically(path, content)


def _decode_hand_in(entries: Json) -> HandIn:
    if "written" not in entries:
        raise InputError("it does not say when it was written.")
    hand_in = convert(entries, HandIn, "the hand-in")
    written = hand_in.written if hand_in.written.tzinfo else hand_in.written.replace(tzinfo=UTC)
    student, student_id = checked_name(hand_in.student), hand_in.student_id
    student_id = checked_id(student_id) if student_id else ""
    return replace(hand_in, student=student, student_id=student_id, written=written)


def _has_mended_title(hand_in: HandIn, lesson: Lesson) -> bool:
    """Whether a lesson without an id is the hand-in's, but for a typo in the title.

    It must have the same named questions, and "Week 1" is no typo for "Week 2".
    """
    then, now = hand_in.lesson_identity[:200].casefold(), lesson.identity[:200].casefold()
    names = {lesson.steps[index].name for index in lesson.questions()}
    numbering = [re.findall(r"\d+|\b(?:[a-z]|[ivx]+)$", title) for title in (then, now)]
    return (
        not lesson.id
        and hand_in.answers.keys() == names
        and numbering[0] == numbering[1]
        and SequenceMatcher(None, then, now).ratio() >= 0.8
    )


def decode_hand_in(content: bytes, file: str, lesson: Lesson) -> HandIn:
    """Refuses one that is damaged or belongs to another lesson. Errors call it `file`."""
    if b"boundary-explorer-" not in content:
        raise InputError(f"{file} is {'not a hand-in' if content else 'empty'}.")
    hand_in = decode_json(content, file, {HAND_IN_FORMAT: _decode_hand_in})
    if hand_in.lesson_identity != lesson.identity and not _has_mended_title(hand_in, lesson):
        same = hand_in.lesson.split() == lesson.title.split()
        which = " of the same title" if same else f", “{hand_in.lesson[:80]}”"
        raise InputError(f"{file} is for another lesson{which}.")
    return hand_in


def load_hand_in(path: Path, lesson: Lesson) -> HandIn:
    """As `decode_hand_in`, for a file."""
    try:
        with path.open("rb") as file:
            content = file.read(MOST_HAND_IN_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror}.") from None
    if len(content) > MOST_HAND_IN_BYTES:
        raise InputError(f"{path.name} is over the limit of 20 MB for a hand-in.")
    return decode_hand_in(content, path.name, lesson)
