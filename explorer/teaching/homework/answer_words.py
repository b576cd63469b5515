"""An answer in a few words, for the student who hands it in and the lecturer who marks it."""

from explorer.core.wording import exact, figure
from explorer.measures.figures import PENDING, figures_in, with_values
from explorer.scene.data_change import same_rows
from explorer.scene.scene import Scene
from explorer.teaching.homework.hand_in import Answer
from explorer.teaching.lessons.lesson import Step
from explorer.teaching.lessons.written import choice_letter


def without_figures(text: str) -> str:
    """With dots for the live figures, which have no value away from the step."""
    return with_values(text, dict.fromkeys(figures_in([text]), PENDING))


def _changes(start: Scene, scene: Scene) -> list[str]:
    changes = []
    if list(map(type, start.models)) != list(map(type, scene.models)):
        changes += [model.summary() for model in scene.models]
    for old, new in zip(start.models, scene.models, strict=False):
        for name, value in new.json_values().items() if type(old) is type(new) else ():
            if value != old.json_values()[name]:
                shown = exact(value) if isinstance(value, float) else value
                changes.append(f"{name.replace('_', ' ')} = {shown}")
    if scene.features != start.features:
        changes.append("other features")
    if not same_rows(start.data, scene.data):
        grown = len(scene.data) - len(start.data)
        changes.append(
            f"points {'added' if grown > 0 else 'removed'}: {abs(grown):,}"
            if grown
            else "edited points"
        )
    if (line := scene.drawn_line) is not None and line != start.drawn_line:
        changes.append("a line through ({}, {}) and ({}, {})".format(*(figure(v, 3) for v in line)))
    if scene.probe is not None and scene.probe != start.probe:
        place = ", ".join(figure(value, 3) for value in list(scene.probe.values.values())[:4])
        changes.append(
            f"the probe “{scene.probe.text[:80]}”"
            if scene.probe.text
            else f"the probe at ({place})"
        )
    if not changes and scene.options != start.options:
        changes.append("a change on the canvas")
    return changes


def answer_in_words(step: Step, answer: Answer) -> str:
    """What was typed, the choice with its letter, or what was changed on the canvas; "" if nothing.

    `step` has the student's own points.
    """
    if (question := step.question) is None:
        return ""
    if not question.is_written:
        return "; ".join(_changes(step.scene, answer.scene))
    for place, choice in enumerate(question.choices if question.check == "choice" else (), start=1):
        if answer.text == str(place):
            return f"{choice_letter(place)} {without_figures(choice)}"
    return answer.text.strip()
