"""Questions that are answered with a number, a choice or a few sentences."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace

from explorer.core.errors import InputError
from explorer.core.wording import exact
from explorer.measures.checks import Judgement
from explorer.measures.figures import NOT_APPLICABLE, concealing, figures_in, with_values
from explorer.scene.edits.rows import parse_number
from explorer.teaching.lessons.lesson import Question, Step

MOST_ANSWER_CHARACTERS = 4000
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+")
_ROUNDING = 1e-9  # relative; 0.3 is within 0.1 of 0.4


@dataclass(frozen=True)
class TypedNumber:
    value: float
    percent: bool  # it ended in %


def typed_number(text: str) -> TypedNumber:
    """Read a number as people write one: 2.5, 2,5, 5/2, 86.5% or 1e-3."""
    text = "".join(unicodedata.normalize("NFKC", text).split()).replace("−", "-")
    bare = text.removesuffix("%")
    if _DECIMAL_COMMA.fullmatch(bare) and _THOUSANDS.fullmatch(bare):
        raise InputError(f"Write {text} as {bare.replace(',', '')} or as {bare.replace(',', '.')}.")
    if _THOUSANDS.fullmatch(bare):
        bare = bare.replace(",", "")
    elif _DECIMAL_COMMA.fullmatch(bare):
        bare = bare.replace(",", ".")
    over, _, under = bare.replace("\N{FRACTION SLASH}", "/").partition("/")
    try:
        value = parse_number(over) / (parse_number(under) if "/" in bare or under else 1)
    except (InputError, ZeroDivisionError):
        raise InputError("Type one number, without words or units.") from None
    return TypedNumber(value, text.endswith("%"))


def answer_figures(question: Question) -> list[str]:
    """The live figures that the right answer depends on. They are read off the step's own scene."""
    if not isinstance(question.answer, str) or question.check == "prose":
        return []
    return figures_in([question.answer, *question.choices])


def with_answer_hidden(step: Step) -> Step:
    """With a view that also hides all from which a live answer could be read off."""
    question = step.question
    if question is None or question.check == "prose" or not isinstance(question.answer, str):
        return step
    hidden = step.view.hidden.union(*map(concealing, figures_in([question.answer])))
    return (
        step
        if hidden == step.view.hidden
        else replace(step, view=replace(step.view, hidden=hidden))
    )


def _answer_text(question: Question, values: Mapping[str, str]) -> str:
    answer = question.answer
    if answer is None or answer == "":
        raise InputError("This question has no answer set.")
    text = with_values(answer, values).strip() if isinstance(answer, str) else exact(answer)
    if text == NOT_APPLICABLE:
        raise InputError(f"The answer {answer} does not apply to this step's scene.")
    return text


def right_choice(question: Question, values: Mapping[str, str]) -> int:
    """The place of the right choice, from 1. `values` holds the `answer_figures`."""
    text = _answer_text(question, values)
    if isinstance(question.answer, str):
        options = [with_values(choice, values).strip() for choice in question.choices]
    else:
        options = [str(place) for place in range(1, len(question.choices) + 1)]
    if options.count(text) != 1:
        raise InputError(f"The answer, {text}, is not exactly one of the choices.")
    return options.index(text) + 1


def right_number(question: Question, values: Mapping[str, str]) -> tuple[TypedNumber, float]:
    """The right number and its tolerance, which covers the digits that a live figure leaves out."""
    text, live = _answer_text(question, values), bool(answer_figures(question))
    try:
        right = typed_number(text.replace(",", "") if live else text)
    except InputError:
        raise InputError(f"The answer, {text}, is not a number.") from None
    decimals = re.search(r"\.(\d+)%?$", text)
    unshown = 0.5 * 10.0 ** -len(decimals[1]) if live and decimals else 0
    return right, question.tolerance + max(unshown, 0.05 * (live and right.percent))


def _is_near(typed: TypedNumber, right: TypedNumber, tolerance: float) -> bool:
    """Whether it is within the tolerance. 86.5% may be given as 86.5 or as 0.865."""
    readings = [typed.value]
    if typed.percent != right.percent:
        readings.append(typed.value / 100 if typed.percent else typed.value * 100)
    reach = tolerance + _ROUNDING * abs(right.value)
    return any(abs(each - right.value) <= reach for each in readings)


def choice_letter(place: int) -> str:
    """The label of the choice at that place, from 1: "(a)", "(b)" and so on."""
    return f"({chr(ord('a') + place - 1)})"


def right_answer(question: Question, values: Mapping[str, str]) -> str:
    """The right number or choice, as the lecturer is told it."""
    if question.check == "choice":
        return choice_letter(right_choice(question, values))
    return _answer_text(question, values)


def judge_written(question: Question, typed: str, values: Mapping[str, str]) -> Judgement:
    """Judge a number, or a choice, which is typed as its place from 1.

    Raises an InputError if the question itself is at fault.
    """
    if question.check == "choice":
        solved = typed == str(right_choice(question, values))
    else:
        right, tolerance = right_number(question, values)
        try:
            solved = _is_near(typed_number(typed), right, tolerance)
        except InputError as error:
            return Judgement(False, str(error), "did not type one clear number")
    return Judgement(solved, "That is right." if solved else "That is not right.")
