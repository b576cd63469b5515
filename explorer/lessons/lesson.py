"""A lesson: scenes with a few sentences each, and perhaps a question."""

from dataclasses import dataclass

from explorer.core.checks import require_number
from explorer.core.errors import InputError
from explorer.core.wording import listed
from explorer.learn.ranges import PerFeature
from explorer.learn.registry import all_parameters, learners
from explorer.scene.scene import Scene


def tab_names() -> tuple[str, ...]:
    return (
        "why",
        "scores",
        *(tab for kind in learners().values() for tab in kind.tabs),
        "documents",
    )


def model_controls() -> dict[str, str]:
    """The names by which a step shows the model's controls, with their titles."""
    titles: dict[str, dict[str, None]] = {"algorithm": {"Choice of algorithm": None}}
    for _, each in all_parameters():
        if each.in_form and not isinstance(each.values, PerFeature):
            titles.setdefault(each.control, {})[each.title] = None
    return {name: listed(list(group)) for name, group in titles.items()}


def step_controls() -> dict[str, str]:
    """All that a step can show or hide, by name, with its title."""
    return {
        "tools": "Mouse tools",
        "classes": "Classes",
        "data": "Data: source, axes and generator",
        **model_controls(),
        "layers": "Layer switches",
        **{name: f"The {name} tab" for name in tab_names()},
        "table": "Data table",
    }


TOOLS = ("point", "spray", "select", "erase", "relabel", "probe", "pan", "guess")


def _require_among(kind: str, name: str, names: tuple[str, ...]) -> None:
    if name not in names:
        raise InputError(f"There is no {kind} {name!r}; the {kind}s are {', '.join(names)}.")


@dataclass(frozen=True)
class Question:
    prompt: str
    check: str  # one of checks.CHECKS, which also says what `target` means
    target: float | None = None
    success: str = ""  # said once it is solved; it may hold figures

    def __post_init__(self) -> None:
        if self.target is not None:
            require_number("A question's target", self.target, 0)


@dataclass(frozen=True)
class Step:
    title: str
    text: str  # with figures in braces; see figures.figures
    scene: Scene
    controls: frozenset[str] | None = None  # None shows all
    tab: str = ""  # opened on entering the step
    tool: str = "point"
    question: Question | None = None

    def __post_init__(self) -> None:
        for control in sorted(self.controls or ()):
            _require_among("control", control, tuple(step_controls()))
        if self.tab:
            _require_among("tab", self.tab, tab_names())
        _require_among("tool", self.tool, TOOLS)


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
