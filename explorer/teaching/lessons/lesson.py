"""A lesson: scenes with text, each perhaps with a question."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from explorer.core.checks import require_number, require_whole
from explorer.core.errors import InputError
from explorer.core.wording import listed
from explorer.measures.checks import CHECKS
from explorer.scene.scene import Scene
from explorer.view.controls import control_titles, tab_names
from explorer.view.hiding import ADVICE, HIDEABLE, NOTHING
from explorer.view.tools import TOOL_MODULES
from explorer.view.view import View


def require_same_classifiers(before: Scene, after: Scene) -> None:
    """For a step that does not offer the choice, whose text and controls would make no sense."""
    if list(map(type, before.models)) != list(map(type, after.models)):
        titles = listed(list(dict.fromkeys(model.title for model in before.models)))
        raise InputError(f"This step is about {titles}. Leave the lesson to try other models.")


# The questions that are answered by typing or ticking, each with what the student must do.
WRITTEN = {
    "number": "Type a number",
    "choice": "Pick one of several choices",
    "prose": "Write a few sentences, for you to mark",
}
MOST_CHOICES = 12
MOST_CHARACTERS = 6000  # of one text; no more is shown
TextPlace = Literal["below", "beside", "alone"]


def _require_among(kind: str, name: str, names: tuple[str, ...]) -> None:
    if name not in names:
        raise InputError(f"There is no {kind} {name!r}; the {kind}s are {', '.join(names)}.")


def require_check(name: str) -> None:
    _require_among("check", name, (*CHECKS, *WRITTEN))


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
        require_number("A question's points", self.points, 0, 1000)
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
class Arrangement:
    """How the author left the panels. Lengths are in pixels, before presenting scales them."""

    widths: tuple[int, int] | None = None  # of the controls and of the tabs
    scroll: tuple[int, int] = (0, 0)  # likewise
    side: int = 0  # the model that the panels are about
    label: int = 0  # the class that the tools paint with
    selection: tuple[int, ...] = ()  # row numbers
    neighbour: int | None = None  # the number of the row whose distance is worked out
    folds: dict[str, bool] = field(default_factory=dict)  # by title, whether each is open
    enlarged: str = ""  # the name of a chart or table
    states: dict[str, dict[str, Any]] = field(default_factory=dict)  # of panels, by their names

    def __post_init__(self) -> None:
        for length in (*(self.widths or ()), *self.scroll):
            require_whole("A width or a scroll position", length, 0, 100_000)
        for number in (self.side, self.label, self.neighbour or 0, *self.selection):
            require_whole("A side, a class or a row", number, 0, 2**62)


@dataclass(frozen=True)
class Step:
    title: str
    text: str  # Markdown with formulas, and with figures in braces; see markup.py
    scene: Scene
    controls: frozenset[str] | None = None  # None offers all, with the table closed
    tab: str = ""  # opened on entering the step
    tool: str = "point"
    question: Question | None = None
    name: str = ""  # by which hand-ins and other lessons know it, wherever it is moved
    section: str = ""  # the title of the section that starts here
    plain: bool = False  # its texts are not Markdown
    text_place: TextPlace = "below"  # the canvas
    pictures: dict[str, bytes] = field(default_factory=dict)  # PNG or JPEG, by name
    hides: frozenset[str] = NOTHING  # of HIDEABLE, until the clicker's next press
    reveal: str = ""  # more text, shown at that press
    walk: str = ""  # what the clicker then goes through, such as "sweep"
    stops: tuple[float, ...] = ()  # where it stops on the way; by default the panel says
    personal: bool = False  # each student gets points of their own, from the scene's recipe
    arrangement: Arrangement = field(default_factory=Arrangement)

    def __post_init__(self) -> None:
        for control in sorted(self.controls or ()):
            _require_among("control", control, tuple(control_titles()))
        if self.tab:
            _require_among("tab", self.tab, tab_names())
        _require_among("tool", self.tool, tuple(TOOL_MODULES))
        for name in sorted(self.hides - HIDEABLE.keys()):
            raise InputError(f"A step can hide {listed(list(HIDEABLE))}, but not {name!r}.")

    @property
    def view(self) -> View:
        return View(self.controls)

    def shows(self, control: str) -> bool:
        return self.controls is None or control in self.controls

    @property
    def texts(self) -> tuple[str, ...]:
        """All that may hold figures, formulas and pictures."""
        return (self.text, self.reveal, *(self.question.texts if self.question else ()))

    def hidden(self, revealed: bool) -> frozenset[str]:
        hides = NOTHING if revealed else self.hides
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
        """What a homework question hides stays hidden, or Next would give its answer."""
        step = self.steps[index]
        return bool(step.hides or step.reveal) and not (self.homework and step.question)
