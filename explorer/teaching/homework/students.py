"""What a student is given: a copy without the answers, and points of their own."""

import hashlib
import re
import unicodedata
from dataclasses import replace

from explorer.core.errors import InputError
from explorer.measures.checks import CHECKS
from explorer.scene.data_change import same_rows
from explorer.scene.scene import Scene
from explorer.tables.generators import generate
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.teaching.lessons.markup import used_pictures
from explorer.teaching.lessons.written import with_answer_hidden

MOST_NAME_CHARACTERS = 100


def name_key(name: str) -> str:
    """A key that is the same however the name is capitalized, spaced or punctuated."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(each for each in folded if unicodedata.category(each)[0] in "LMN")


def name_words(name: str) -> list[str]:
    """The words of a name, each as `name_key` gives it. A hyphen parts words as a space does."""
    return list(filter(None, map(name_key, re.split(r"[\s,.@_\u2010-\u2015-]+", name))))


def id_key(student_id: str) -> str:
    """The same however an ID or an e-mail address is capitalized or spaced."""
    return "".join(unicodedata.normalize("NFKC", student_id).casefold().split())


def with_id(name: str, student_id: str) -> str:
    return f"{name} ({student_id})" if student_id else name


def checked_id(student_id: str) -> str:
    """On one line, without control characters."""
    if len(student_id) > MOST_NAME_CHARACTERS:
        raise InputError(f"An ID has {MOST_NAME_CHARACTERS} characters at most.")
    if not name_key(student_id):
        raise InputError("Give your student ID or your e-mail address too.")
    return " ".join("".join(filter(str.isprintable, student_id)).split())


def checked_name(name: str) -> str:
    """The name on one line. Raises an InputError if it is too long or has no letter or digit."""
    if len(name) > MOST_NAME_CHARACTERS:
        raise InputError(f"A name has {MOST_NAME_CHARACTERS} characters at most.")
    if not name_key(name):
        raise InputError("A name needs a letter or a digit.")
    return " ".join("".join(each if each.isprintable() else " " for each in name).split())


def why_not_personal(scene: Scene) -> str:
    """The reason that students cannot be given their own points for this scene, or ""."""
    if scene.recipe is None:
        return "Only generated points can differ from student to student."
    generated = generate(scene.recipe)
    if not same_rows(generated, replace(scene.data, held_out=scene.data.held_out & False)):
        return "These points were edited after they were generated, so they cannot be redrawn."
    return ""


def personal_step(step: Step, student: str) -> Step:
    """The step with the student's own points, if it is personal. One recipe gives one set."""
    scene = step.scene
    if not (step.personal and student) or scene.recipe is None or why_not_personal(scene):
        return step
    digest = hashlib.sha256(f"{scene.recipe.seed} {name_key(student)}".encode()).digest()
    recipe = replace(scene.recipe, seed=int.from_bytes(digest[:4], "big"))
    own = generate(recipe)
    data = replace(scene.data, columns=own.columns, labels=own.labels)
    return replace(step, scene=replace(scene, data=data, recipe=recipe, view=None))


def _without_answer(step: Step) -> Step:
    step = replace(step, notes="")
    if (question := step.question) is None:
        return replace(step, pictures=used_pictures(step))
    limit = question.check in CHECKS and CHECKS[question.check].target_is_limit
    asked = replace(question, answer=None, success="", target=question.target if limit else None)
    step = replace(with_answer_hidden(step), question=asked, reveal="")
    if step.view.hidden:  # the neighbour that the author had picked out would not be seen anyway
        step = replace(step, view=replace(step.view, neighbour=None))
    return replace(step, pictures=used_pictures(step))


def students_copy(lesson: Lesson) -> Lesson:
    """The lesson without its notes, answers and targets, and the texts that give them away."""
    return replace(lesson, steps=tuple(map(_without_answer, lesson.steps)), for_students=True)
