"""A lesson as JSON and back, and the bundled lessons. docs/teaching.md describes the format."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import as_file, files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import msgspec

from explorer.core.dataset import Dataset
from explorer.core.errors import InputError
from explorer.core.settings import Recipe
from explorer.lessons.checks import require_check
from explorer.lessons.data_change import changed_data, encode_change, same_data
from explorer.lessons.lesson import Lesson, Question, Step
from explorer.scene.file import (
    MOST_BYTES,
    VERSION,
    Json,
    convert,
    decode_scene,
    encode_choices,
    encode_data,
    read_json,
    with_choices,
)
from explorer.scene.opening import generated_scene, sample_scene
from explorer.scene.scene import Scene
from explorer.tables.writing import write_atomically

LESSON_FORMAT = "boundary-explorer-lesson"
MOST_STEPS = 500
# Over all the different tables of a lesson, since a few lines of recipes can ask for gigabytes.
MOST_VALUES = 20_000_000
_VALUES_PER_POINT = 3  # a generated point has x, y and a class
_SHORT_LINE = 84


@dataclass
class _StoredLesson:
    title: str
    steps: list[dict[str, Any]]


@dataclass
class _StoredStep:
    title: str = ""
    text: str = ""
    controls: list[str] | None = None
    tab: str = ""
    tool: str = "point"
    question: dict[str, Any] | None = None
    sample: str | None = None
    generate: dict[str, Any] | None = None
    data: dict[str, Any] | None = None
    from_step: int | None = None
    data_change: dict[str, Any] | None = None
    scene: dict[str, Any] = field(default_factory=dict)


def _require_steps(count: int) -> None:
    if not 1 <= count <= MOST_STEPS:
        raise InputError(f"A lesson has from 1 to {MOST_STEPS} steps, not {count:,}.")


def _values_in(data: Dataset) -> int:
    return len(data) * (len(data.columns) + 1)


def _require_room(values: int) -> None:
    if values > MOST_VALUES:
        raise InputError(f"The lesson's tables are over the limit of {MOST_VALUES:,} values.")


def _starting_scene(stored: _StoredStep, earlier: Sequence[Step]) -> Scene:
    sources = (stored.sample, stored.generate, stored.data, stored.from_step)
    if sum(source is not None for source in sources) > 1:
        raise InputError("only one of sample, generate, data and from_step can be given.")
    if stored.sample is not None:
        return sample_scene(stored.sample)
    if stored.generate is not None:
        return generated_scene(convert(stored.generate, Recipe, "generate"))
    if stored.data is not None:
        return decode_scene(stored.scene | {"data": stored.data})
    if not earlier:
        raise InputError("the first step needs one of sample, generate and data.")
    if stored.from_step is None:
        return earlier[-1].scene
    if not 1 <= stored.from_step <= len(earlier):
        raise InputError(f"from_step must name an earlier step, not {stored.from_step}.")
    return earlier[stored.from_step - 1].scene


def _decode_step(entry: Json, earlier: Sequence[Step]) -> Step:
    stored = convert(entry, _StoredStep, "the step")
    scene = _starting_scene(stored, earlier)
    if stored.data_change is not None:
        scene = replace(scene, data=changed_data(scene.data, stored.data_change))
    question = None
    if stored.question is not None:
        question = convert(stored.question, Question, "question")
        require_check(question.check)
    controls = None if stored.controls is None else frozenset(stored.controls)
    scene = with_choices(scene, stored.scene)
    return Step(stored.title, stored.text, scene, controls, stored.tab, stored.tool, question)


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
    return Lesson(stored.title, tuple(steps))


def _encode_scene(scene: Scene, earlier: Sequence[Step]) -> Json:
    """New data is written out with every choice, so no later sample or default can alter it."""
    choices = encode_choices(scene)

    def changes_to(base: Scene) -> Json:
        before = encode_choices(base)
        changes = {name: value for name, value in choices.items() if value != before[name]}
        return {"scene": changes} if changes else {}

    for number in range(len(earlier), 0, -1):
        base = earlier[number - 1].scene
        if same_data(base.data, scene.data):
            return ({} if number == len(earlier) else {"from_step": number}) | changes_to(base)
    for number in range(len(earlier), 0, -1):
        base = earlier[number - 1].scene
        if change := encode_change(base.data, scene.data):
            origin = {} if number == len(earlier) else {"from_step": number}
            return origin | changes_to(base) | {"data_change": change}
    return {"scene": choices, "data": encode_data(scene.data)}


def _encode_step(step: Step, earlier: Sequence[Step]) -> Json:
    entry: Json = {"title": step.title, "text": step.text}
    if step.question is not None:
        require_check(step.question.check)
        entry["question"] = step.question
    if step.controls is not None:
        entry["controls"] = sorted(step.controls)
    if step.tab:
        entry["tab"] = step.tab
    return entry | {"tool": step.tool} | _encode_scene(step.scene, earlier)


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
    entries = {"format": LESSON_FORMAT, "version": VERSION, "title": lesson.title, "steps": steps}
    content = (readable_json(msgspec.to_builtins(entries)) + "\n").encode()
    if len(content) > MOST_BYTES:
        raise InputError("The lesson is over the limit of 1 GB.")
    write_atomically(path, content)


def load_lesson(path: Path) -> Lesson:
    return read_json(path, {LESSON_FORMAT: decode_lesson})


def _bundled_files() -> dict[str, Traversable]:
    found = sorted((files("explorer.assets") / "lessons").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".json"): file for file in found if file.name.endswith(".json")}


def bundled_lessons() -> list[tuple[str, str]]:
    """Names and titles, in teaching order. No scene is built."""
    return [
        (name, msgspec.json.decode(file.read_bytes())["title"])
        for name, file in _bundled_files().items()
    ]


def bundled_lesson(name: str) -> Lesson:
    bundled = _bundled_files()
    if name not in bundled:
        raise InputError(f"There is no lesson {name!r}; the lessons are {', '.join(bundled)}.")
    with as_file(bundled[name]) as path:
        return load_lesson(path)
