"""The marks of a class, as frozen values."""

from dataclasses import dataclass, replace

from explorer.core.wording import exact
from explorer.teaching.homework.hand_in import Answer
from explorer.teaching.homework.roster import Matching
from explorer.teaching.homework.submissions import Submission
from explorer.teaching.lessons.lesson import Lesson

NOT_ANSWERED = "Not answered."


@dataclass(frozen=True)
class TypedMark:
    """What the lecturer typed for one answer."""

    points: float | None  # None leaves the program's own mark
    comment: str
    answer: str  # the `QuestionMark.digest` of the answer that it was given for
    out_of: float


@dataclass(frozen=True)
class QuestionMark:
    judged: float | None  # the program's own mark; None for prose, or a question at fault
    reason: str
    answer: Answer | None = None  # None where it cannot be read
    fault: str = ""  # what the lecturer should look into
    solved: bool = False  # as the program judged it
    words: str = ""  # the answer, as `answer_in_words` gives it
    digest: str = ""  # of the answer
    out_of: float = 0
    typed: TypedMark | None = None

    @property
    def is_outdated(self) -> bool:
        """Whether the answer, or what it can earn, has changed since the lecturer typed."""
        if (typed := self.typed) is None:
            return False
        return typed.answer != self.digest or (
            typed.points is not None and typed.out_of != self.out_of
        )

    @property
    def is_typed(self) -> bool:
        """Whether the points are the lecturer's."""
        return self.typed is not None and self.typed.points is not None and not self.is_outdated

    @property
    def points(self) -> float | None:
        """None is for the lecturer to give."""
        if self.typed is None or self.typed.points is None:
            return self.judged
        return None if self.is_outdated else self.typed.points

    @property
    def comment(self) -> str:
        return self.typed.comment if self.typed and self.typed.answer == self.digest else ""

    @property
    def note(self) -> str:
        """What the lecturer should still look into, or ""."""
        if (typed := self.typed) is None or not self.is_outdated:
            return "" if self.is_typed and self.judged is None else self.fault
        given = [f"the comment “{typed.comment}”"] if typed.comment else []
        if typed.points is not None:
            given.insert(0, f"{exact(typed.points)} of {exact(typed.out_of)}")
        what = "The answer has" if typed.answer != self.digest else "The question's marks have"
        return f"{what} changed since you gave {' and '.join(given)}. {self.fault}".strip()

    def with_points(self, points: float | None) -> "QuestionMark":
        """With the lecturer's points for the present answer. None gives the program's back."""
        return replace(self, typed=TypedMark(points, self.comment, self.digest, self.out_of))

    def with_comment(self, comment: str) -> "QuestionMark":
        """With a comment on the present answer, which drops points given for an earlier one."""
        points = self.points if self.is_typed else None
        return replace(self, typed=TypedMark(points, comment, self.digest, self.out_of))


@dataclass(frozen=True)
class MarkedHandIn:
    submission: Submission
    marks: dict[int, QuestionMark]  # by the index of the step

    @property
    def student(self) -> str:
        return self.submission.hand_in.student

    @property
    def student_id(self) -> str:
        return self.submission.hand_in.student_id

    @property
    def total(self) -> float:
        return round(sum(mark.points or 0 for mark in self.marks.values()), 6)

    @property
    def is_complete(self) -> bool:
        """Whether every answer has its points."""
        return all(mark.points is not None for mark in self.marks.values())


@dataclass(frozen=True)
class Marking:
    lesson: Lesson
    students: tuple[MarkedHandIn, ...]  # in the order of their names
    left_out: tuple[str, ...]  # a sentence for each file that was not marked
    matching: Matching | None = None  # of the students to a roster

    @property
    def out_of(self) -> float:
        return round(sum(question.points for question in self.lesson.questions().values()), 6)

    def with_mark(self, student: int, step: int, mark: QuestionMark) -> "Marking":
        own, students = self.students[student], list(self.students)
        students[student] = replace(own, marks=own.marks | {step: mark})
        return replace(self, students=tuple(students))
