"""A lesson as JSON and back, and the bundled lessons. docs/lessons.md describes the format."""

from collections.abc import Sequence
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import cache, partial
from importlib.resources import as_file, files
from importlib.resources.abc import Traversable
from itertools import pairwise
from pathlib import Path
from string import digits
from typing import Any, get_type_hints

import msgspec

from explorer.core.dataset import Dataset
from explorer.core.errors import InputError
from explorer.scene.storage.data import Json, convert
from explorer.scene.storage.file import MIGRATIONS, MOST_BYTES, latest_version, read_json
from explorer.scene.storage.step_scenes import StoredScene, decode_step_scene, encode_step_scene
from explorer.tables.writing import write_atomically
from explorer.teaching.lessons.lesson import Lesson, Question, Step, require_check
from explorer.teaching.lessons.markup import used_pictures
from explorer.teaching.lessons.migrations import from_version_1, from_version_2
from explorer.teaching.lessons.pictures import require_picture
from explorer.view.view import View

LESSON_FORMAT = "boundary-explorer-lesson"
MOST_STEPS = 500
# Over all the different tables of a lesson, since a few lines of recipes can ask for gigabytes.
MOST_VALUES = 20_000_000
_VALUES_PER_POINT = 3  # a generated point has x, y and a class
_SHORT_LINE = 84
_STEP_ENTRIES = get_type_hints(Step)
# How the names of the bundled files start: with a number, or with one of these words.
LESSON, LECTURE, HOMEWORK = "", "lecture", "homework"


@dataclass
class _StoredLesson:
    title: str
    steps: list[dict[str, Any]]
    homework: bool = False
    for_students: bool = False
    id: str = ""
    first_asked: dict[str, dict[str, Any]] = field(default_factory=dict)


def _require_steps(count: int) -> None:
    if not 1 <= count <= MOST_STEPS:
        raise InputError(f"A lesson has from 1 to {MOST_STEPS} steps, not {count:,}.")


def _values_in(data: Dataset) -> int:
    return len(data) * (len(data.columns) + 1)


def _require_room(values: int) -> None:
    if values > MOST_VALUES:
        raise InputError(f"The lesson's tables are over the limit of {MOST_VALUES:,} values.")


def _reused_step(reference: object) -> Step:
    """`reference` is "lesson/step". Only the short lessons lend steps, and they borrow none."""
    lesson_name, _, step_name = convert(reference, str, "reuse").partition("/")
    if lesson_name not in _bundled_names(LESSON):
        raise InputError(f"reuse must name a bundled lesson and a step, not {reference!r}.")
    lesson = bundled_lesson(lesson_name)
    if step_name not in lesson.step_names:
        names = ", ".join(lesson.step_names)
        raise InputError(f"{lesson_name} has no step {step_name!r}; its steps are {names}.")
    return replace(lesson.steps[lesson.step_names.index(step_name)], name="", section="")


MIGRATIONS[LESSON_FORMAT] = (
    from_version_1,
    partial(from_version_2, lambda reference: _reused_step(reference).view),
)


def _step_entry(name: str, value: object) -> object:
    if name not in _STEP_ENTRIES:
        raise InputError(f"the step has an unknown entry, {name!r}.")
    if name == "question" and value is not None:
        question = convert(value, Question, name)
        require_check(question.check)
        return question
    converted = convert(value, _STEP_ENTRIES[name], name)
    for picture, content in converted.items() if name == "pictures" else ():
        require_picture(picture, content)
    return converted


def _decode_step(entry: Json, earlier: Sequence[Step]) -> Step:
    entry = dict(entry)
    of_scene = {f.name: entry.pop(f.name) for f in fields(StoredScene) if f.name in entry}
    stored = convert(of_scene, StoredScene, "the step")
    if "reuse" not in entry:
        step = Step("", "", decode_step_scene(stored, [each.scene for each in earlier]))
    elif stored.sources:
        raise InputError("reuse brings its own scene, so it cannot have sample, generate or data.")
    else:
        step = _reused_step(entry.pop("reuse"))
        step = replace(step, scene=decode_step_scene(stored, [step.scene]))
    if "view" in entry:  # each of its entries replaces that of a reused step
        given = convert(entry.pop("view"), Json, "view")
        step = replace(step, view=convert(vars(step.view) | given, View, "view"))
    changes: Json = {name: _step_entry(name, value) for name, value in entry.items()}
    return replace(step, **changes)


def _has_recipe(entry: Json) -> bool:
    return isinstance(entry.get("generate"), dict)


def decode_lesson(entries: Json) -> Lesson:
    stored = convert(entries, _StoredLesson, "the lesson")
    _require_steps(len(stored.steps))
    sizes = [step["generate"].get("size") for step in stored.steps if _has_recipe(step)]
    _require_room(_VALUES_PER_POINT * sum(size for size in sizes if type(size) is int and size > 0))
    steps: list[Step] = []
    for number, entry in enumerate(stored.steps, start=1):
        try:
            steps.append(_decode_step(entry, steps))
        except InputError as error:
            raise InputError(f"step {number}: {error}") from None
        _require_room(sum(map(_values_in, {step.scene.data for step in steps})))
    return Lesson(
        stored.title,
        tuple(steps),
        stored.homework,
        stored.for_students,
        stored.id,
        stored.first_asked,
    )


def _unusual(value: Any, *left_out: str) -> Json:
    """The fields of a dataclass that are not at their defaults."""
    entries = {}
    for each in fields(value):
        usual = each.default if each.default_factory is MISSING else each.default_factory()
        if each.name not in left_out and (held := getattr(value, each.name)) != usual:
            entries[each.name] = sorted(held) if isinstance(held, frozenset) else held
    return entries


def _encode_step(step: Step, earlier: Sequence[Step]) -> Json:
    entry = _unusual(replace(step, pictures=used_pictures(step)), "scene")
    entry["view"] = _unusual(step.view) | {"tool": step.view.tool}
    if step.question is not None:
        require_check(step.question.check)
        entry["question"] = _unusual(step.question)
    scene = encode_step_scene(step.scene, [each.scene for each in earlier])
    return entry | scene


def readable_json(value: object, indent: str = "") -> str:
    """Indented, but with short entries and each column's values on one line."""
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f"{readable_json(k)}: {readable_json(v, inner)}" for k, v in value.items()]
        opening, closing = "{}"
    elif isinstance(value, list | tuple) and value and isinstance(value[0], dict):
        lines = [readable_json(item, inner) for item in value]
        opening, closing = "[]"
    else:
        return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
    if len(inner) + sum(len(line) + 2 for line in lines) < _SHORT_LINE:
        return opening + ", ".join(lines) + closing
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{closing}"


def save_lesson(path: Path, lesson: Lesson) -> None:
    """Refuses a lesson that `load_lesson` would."""
    _require_steps(len(lesson.steps))
    steps = [_encode_step(step, lesson.steps[:index]) for index, step in enumerate(lesson.steps)]
    _require_room(
        sum(
            _values_in(step.scene.data)
            for step, entry in zip(lesson.steps, steps, strict=True)
            if "data" in entry or "data_change" in entry
        )
    )
    entries: Json = {"format": LESSON_FORMAT, "version": latest_version(LESSON_FORMAT)}
    entries |= _unusual(lesson, "steps") | {"steps": steps}
    content = (readable_json(msgspec.to_builtins(entries)) + "\n").encode()
    if len(content) > MOST_BYTES:
        raise InputError("The lesson is over the limit of 1 GB.")
    write_atomically(path, content)


def load_lesson(path: Path) -> Lesson:
    return read_json(path, {LESSON_FORMAT: decode_lesson})


def _bundled_files() -> dict[str, Traversable]:
    found = sorted((files("explorer.assets") / "lessons").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".json"): file for file in found if file.name.endswith(".json")}


def _bundled_names(kind: str) -> list[str]:
    return [name for name in _bundled_files() if name.partition("-")[0].strip(digits) == kind]


def bundled_lessons(kind: str = LESSON) -> list[tuple[str, str]]:
    """The names and titles of the lessons, lectures or homework, in order. No scene is built."""
    return [(name, _bundled_title(name)) for name in _bundled_names(kind)]


@cache
def _bundled_title(name: str) -> str:
    return str(msgspec.json.decode(_bundled_files()[name].read_bytes())["title"])


def bundled_after(lesson: Lesson) -> tuple[str, str] | None:
    """The name and title of what follows a bundled lesson in the menu. None for any other."""
    listed = [each for kind in (LESSON, LECTURE, HOMEWORK) for each in bundled_lessons(kind)]
    return next((after for (_, title), after in pairwise(listed) if title == lesson.title), None)


@cache
def bundled_lesson(name: str) -> Lesson:
    """A short lesson, a lecture or homework, by the name of its file."""
    bundled = _bundled_files()
    if name not in bundled:
        raise InputError(f"There is no lesson {name!r}; the lessons are {', '.join(bundled)}.")
    with as_file(bundled[name]) as path:
        return load_lesson(path)
