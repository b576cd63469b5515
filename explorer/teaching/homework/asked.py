"""A record of a question as a student saw it, by which a later change to it is noticed."""

import hashlib
import re
from dataclasses import fields, replace

import msgspec

from explorer.core.dataset import Dataset
from explorer.core.wording import exact, listed
from explorer.measures.checks import CHECKS
from explorer.scene.data_change import column_layout, row_arrays
from explorer.scene.options import OPTION_TYPES
from explorer.scene.storage.data import Json
from explorer.scene.storage.file import encode_choices, storable
from explorer.teaching.lessons.lesson import Lesson, Question, Step

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_PHRASES = {
    "check": "the kind of question",
    "numbers": "a number in the prompt",
    "choices": "the choices",
    "rows": "the data",
    "recipe": "the students' own points",
    "algorithms": "the algorithm",
    "controls": "the controls",
    "probe": "the probe",
    "guess": "the drawn line",
}


def digest(value: object) -> str:
    """A short text that is the same for equal JSON values, on every computer."""
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:16]


def _rows_digest(data: Dataset) -> str:
    arrays = [digest(values.tolist()) for values in row_arrays(data)]
    return digest([column_layout(data), [style.name for style in data.classes], arrays])


def as_asked(step: Step) -> Json:
    """All that a right answer depends on, as JSON values. It gives no answer away.

    The wording, the points, the right answer and the look of the picture are left out, since a
    lecturer may mend those. `step` is the lesson's own, without a student's points.
    """
    question, scene, controls = (
        step.question,
        encode_choices(storable(step.scene)),
        step.view.controls,
    )
    if question is None:
        return {}
    options = [each.name for kind in OPTION_TYPES for each in fields(kind)]
    asked = {name: scene[name] for name in ("probe", *options)}
    asked |= {
        "check": question.check,
        "numbers": sorted(set(_NUMBER.findall(question.prompt))),
        "choices": question.choices,
        "tolerance": question.tolerance,
        "rows": _rows_digest(step.scene.data),
        "recipe": scene["recipe"] if step.personal else None,
        "algorithms": [model.pop("algorithm") for model in scene["models"]],
    }
    groups = {"features": scene["features"], "validation": scene["validation"]}
    groups |= {f"model{place}": model for place, model in enumerate(scene["models"], start=1)}
    for group, entries in groups.items():
        asked |= {f"{group}.{name}": value for name, value in entries.items()}
    if question.check in CHECKS:
        asked["controls"] = None if controls is None else sorted(controls)
        asked["limit"] = question.target if CHECKS[question.check].target_is_limit else None
    return dict(msgspec.json.decode(msgspec.json.encode(asked)))


def questions_as_asked(lesson: Lesson) -> dict[str, Json]:
    """`as_asked` for each question, by the name of its step."""
    names = lesson.step_names
    return {names[index]: as_asked(lesson.steps[index]) for index in lesson.questions()}


def _is_harmless(name: str, then: object, now: object) -> bool:
    """A wider tolerance costs nobody, and `same_choice` follows choices that were reordered."""
    if name == "tolerance" and isinstance(then, int | float) and isinstance(now, int | float):
        return now >= then
    if name == "choices" and isinstance(then, list) and isinstance(now, list):
        return sorted(map(str, then)) == sorted(now)
    return then == now


def _phrase(name: str, then: object, now: object) -> str:
    if name in _PHRASES:
        return _PHRASES[name]
    if name.startswith("features."):
        return "the features"
    label = name.rpartition(".")[2].replace("_", " ")
    if type(then) in (int, float, str) and type(now) in (int, float, str):
        old, new = (exact(v) if isinstance(v, float) else str(v)[:20] for v in (then, now))
        return f"{label} from {old} to {new}"
    return label


def what_changed(then: Json, now: Json) -> str:
    """A phrase such as "k from 5 to 7", or "" if an answer to one is an answer to the other.

    An entry that only one record has is passed over, since a later version may add settings.
    """
    changed = [n for n in now if n in then and not _is_harmless(n, then[n], now[n])]
    return (
        listed(list(dict.fromkeys(_phrase(n, then[n], now[n]) for n in changed)), 4)
        if changed
        else ""
    )


def same_choice(text: str, then: Json, now: Json) -> str:
    """The place from 1 that the choice ticked as `text` has now, if the choices were reordered."""
    old, new = then.get("choices"), now["choices"]
    if now["check"] != "choice" or not isinstance(old, list) or old == new:
        return text
    places = {str(n): str(new.index(c) + 1) for n, c in enumerate(old, start=1) if c in new}
    return places.get(text, text)


def changes_to_marks(before: Lesson, after: Lesson) -> list[str]:
    """A sentence for each question whose hand-ins `after` would mark otherwise than `before`."""
    earlier = dict(zip(before.step_names, before.steps, strict=True))
    sentences = []
    for number, (name, step) in enumerate(zip(after.step_names, after.steps, strict=True), start=1):
        old = earlier.get(name)
        if old is None or old.question is None or step.question is None:
            continue
        if change := what_changed(as_asked(old), as_asked(step)):
            sentences.append(
                f"Step {number} has changed: {change}. Answers to the earlier question will be "
                "left for you to mark."
            )
        elif _marked_by(old.question) != _marked_by(step.question):
            sentences.append(
                f"Step {number} has another right answer, tolerance or number of marks. Earlier "
                "answers will be marked by the new ones."
            )
    return sentences


def _marked_by(question: Question) -> tuple[object, ...]:
    """A choice counts by its words, since the choices may be reordered. A model answer does not."""
    answer = None if question.check == "prose" else question.answer
    if question.check == "choice" and isinstance(answer, float | int):
        answer = dict(enumerate(question.choices, start=1)).get(int(answer))
    return answer, question.target, question.tolerance, question.points


def with_identity(lesson: Lesson) -> Lesson:
    """Homework that is known by its title, made ready to be edited.

    That title becomes its id. Its questions are recorded too, since its hand-ins may be of version
    1, which do not say what was asked.
    """
    if lesson.id or not lesson.homework:
        return lesson
    return replace(lesson, id=lesson.identity, first_asked=questions_as_asked(lesson))
