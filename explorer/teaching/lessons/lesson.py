"""A lesson: steps, each a scene, a view and a text, perhaps with a question."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from explorer.core.checks import require_number
from explorer.core.errors import InputError
from explorer.measures.checks import CHECKS
from explorer.measures.figures import PENDING, figures_in
from explorer.scene.scene import Scene
from explorer.view.controls import require_valid
from explorer.view.hiding import ADVICE, NOTHING
from explorer.view.view import View

# The questions that are answered by typing or ticking, each with what the student must do.
WRITTEN = {
    "number": "Type a number",
    "choice": "Pick one of several choices",
    "prose": "Write a few sentences, for you to mark",
}
MOST_CHOICES = 12
MOST_CHARACTERS = 6000  # of one text; no more is shown
TextPlace = Literal["below", "beside", "alone"]


def require_check(name: str) -> None:
    if name not in CHECKS and name not in WRITTEN:
        names = ", ".join([*CHECKS, *WRITTEN])
        raise InputError(f"There is no check {name!r}; the checks are {names}.")


@dataclass(frozen=True)
class Question:
    prompt: str
    check: str  # one of WRITTEN, or of CHECKS, which also says what `target` means
    target: float | None = None
    success: str = ""  # said once it is solved; it may hold figures
    points: float = 1
    hint: str = ""
    choices: tuple[str, ...] = ()
    # A number, a choice's place from 1, or a live figure in braces; for prose, a model answer.
    answer: float | str | None = None
    tolerance: float = 0

    def __post_init__(self) -> None:
        if self.target is not None:
            require_number("A question's target", self.target, 0)
        require_number("A question's marks", self.points, 0, 1000)
        require_number("A question's tolerance", self.tolerance, 0)
        if len(self.choices) > MOST_CHOICES:
            raise InputError(f"A question has {MOST_CHOICES} choices at most.")

    @property
    def is_written(self) -> bool:
        return self.check in WRITTEN

    @property
    def texts(self) -> tuple[str, ...]:
        return (self.prompt, self.hint, self.success, *self.choices)


@dataclass(frozen=True)
class Step:
    title: str
    text: str  # Markdown with formulas, and with figures in braces; see markup.py
    scene: Scene
    view: View = field(default_factory=View)  # what it hides is shown at the clicker's next press
    question: Question | None = None
    name: str = ""  # by which hand-ins and other lessons know it, wherever it is moved
    section: str = ""  # the title of the section that starts here
    plain: bool = False  # its texts are not Markdown
    text_place: TextPlace = "below"  # the canvas
    pictures: dict[str, bytes] = field(default_factory=dict)  # PNG or JPEG, by name
    reveal: str = ""  # more text, shown at that press
    stops: tuple[float, ...] = ()  # where the clicker stops in the view's walk; by default at all
    personal: bool = False  # each student gets points of their own, from the scene's recipe
    notes: str = ""  # for the speaker alone

    def __post_init__(self) -> None:
        require_valid(self.view)

    @property
    def texts(self) -> tuple[str, ...]:
        """All that may hold figures, formulas and pictures."""
        return (self.text, self.reveal, self.notes, *(self.question.texts if self.question else ()))

    @property
    def pending_figures(self) -> dict[str, str]:
        """What stands for each live figure until it is worked out."""
        return dict.fromkeys(figures_in(self.texts), PENDING)

    @property
    def holds_back(self) -> bool:
        """Whether it has something hidden, or more to say, at the clicker's next press."""
        return bool(self.view.hidden or self.reveal)

    def hidden(self, revealed: bool) -> frozenset[str]:
        """What is hidden before or after the reveal. An open question hides advice too."""
        hides = NOTHING if revealed else self.view.hidden
        return hides | {ADVICE} if hides or (self.question and not revealed) else hides


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    homework: bool = False  # answers are kept on disk, and handed in
    for_students: bool = False  # a copy from which the answers were left out
    id: str = ""  # stays when the title changes; see `identity`
    # By step name, what a question was before the editor first changed it. Hand-ins of version 1
    # do not record what was asked, so they are held against this.
    first_asked: dict[str, dict[str, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, count in Counter(self.step_names).most_common(1):
            if count > 1:
                raise InputError(f"Two steps have the name {name!r}.")

    @property
    def identity(self) -> str:
        """What hand-ins, kept answers and typed marks know it by: its id, or else its title."""
        return self.id or " ".join(self.title.split())

    @property
    def step_names(self) -> list[str]:
        """A step without a name goes by its number."""
        return [step.name or str(number) for number, step in enumerate(self.steps, start=1)]

    def with_step(self, index: int, step: Step) -> "Lesson":
        return replace(self, steps=(*self.steps[:index], step, *self.steps[index + 1 :]))

    def questions(self) -> dict[int, Question]:
        """By the index of their step."""
        return {index: step.question for index, step in enumerate(self.steps) if step.question}

    def section_of(self, index: int) -> str:
        return next((step.section for step in self.steps[index::-1] if step.section), "")

    def can_reveal(self, index: int) -> bool:
        """A right choice is always revealed, but nothing that would answer homework is."""
        step, question = self.steps[index], self.steps[index].question
        if question is not None and self.homework:
            return False
        has_right_choice = question and question.check == "choice" and question.answer is not None
        return step.holds_back or bool(has_right_choice)
