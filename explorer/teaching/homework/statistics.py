"""For each question, how many got it right and the commonest wrong answers."""

from collections import Counter
from contextlib import suppress

from explorer.core.errors import InputError
from explorer.core.wording import figure
from explorer.teaching.homework.gradebook import question_labels
from explorer.teaching.homework.marks import Marking
from explorer.teaching.lessons.lesson import Question
from explorer.teaching.lessons.written import typed_number

_MOST_SHOWN = 3


def _counted_as(question: Question, words: str) -> str:
    """The same text for 0.5, 0,50 and 1/2."""
    if question.check == "number":
        with suppress(InputError):
            number = typed_number(words)
            return figure(number.value, 8) + ("%" if number.percent else "")
    return " ".join(words.split())[:60]


def question_statistics(marking: Marking) -> list[str]:
    """A line for each question. An answer is right if it has all its points, whoever gave them."""
    lines, labels = [], question_labels(marking.lesson)
    for index, question in marking.lesson.questions().items():
        counts = dict.fromkeys(("right", "partly right", "wrong", "not answered", "to mark"), 0)
        wrong = Counter[str]()
        for mark in (student.marks[index] for student in marking.students):
            if mark.points is None:
                counts["to mark"] += 1
            elif mark.points == question.points and (question.points or mark.solved):
                counts["right"] += 1
            elif mark.points:
                counts["partly right"] += 1
            elif mark.words or mark.fault:
                counts["wrong"] += 1
                if mark.words and question.check != "prose":
                    wrong[_counted_as(question, mark.words)] += 1
            else:
                counts["not answered"] += 1
        parts = [f"{counts.pop('right'):,} of {len(marking.students):,} right"]
        parts += [f"{count:,} {kind}" for kind, count in counts.items() if count]
        line = (
            f"{labels[index]} {marking.lesson.steps[index].title}".strip()
            + f": {', '.join(parts)}."
        )
        if commonest := [
            f"“{words}” by {count:,}" for words, count in wrong.most_common(_MOST_SHOWN)
        ]:
            line += f" Most common wrong answer: {', '.join(commonest)}."
        lines.append(line)
    return lines
