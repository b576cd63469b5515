"""A lesson: scenes with a few sentences each, and perhaps a question."""

from dataclasses import dataclass

from explorer.core.checks import require_number
from explorer.core.errors import InputError
from explorer.scene.scene import Scene

CONTROLS = {
    "tools": "Mouse tools",
    "classes": "Classes",
    "data": "Data: source, axes and generator",
    "algorithm": "Choice of algorithm",
    "k": "k",
    "votes": "Votes",
    "metric": "Metric",
    "normalize": "Normalize",
    "C": "C",
    "kernel": "Kernel, gamma, degree and coef0",
    "tree": "Tree depth and leaf size",
    "layers": "Layer switches",
    "why": "Why? tab",
    "scores": "Scores tab",
    "kd-tree": "kd-tree tab",
    "weights": "Weights tab",
    "documents": "Documents tab",
    "table": "Data table",
}
TABS = ("why", "scores", "kd-tree", "weights", "documents")
TOOLS = ("point", "spray", "select", "erase", "relabel", "probe", "pan", "guess")


def _require_among(kind: str, name: str, names: tuple[str, ...]) -> None:
    if name not in names:
        raise InputError(f"There is no {kind} {name!r}; the {kind}s are {', '.join(names)}.")


@dataclass(frozen=True)
class Question:
    prompt: str
    check: str  # one of lessonchecks.CHECKS, which also says what `target` means
    target: float | None = None
    success: str = ""  # said once it is solved; it may hold figures

    def __post_init__(self) -> None:
        if self.target is not None:
            require_number("A question's target", self.target, 0)


@dataclass(frozen=True)
class Step:
    title: str
    text: str  # with figures in braces; see lessonfigures.FIGURES
    scene: Scene
    controls: frozenset[str] | None = None  # None shows all
    tab: str = ""  # opened on entering the step
    tool: str = "point"
    question: Question | None = None

    def __post_init__(self) -> None:
        for control in sorted(self.controls or ()):
            _require_among("control", control, tuple(CONTROLS))
        if self.tab:
            _require_among("tab", self.tab, TABS)
        _require_among("tool", self.tool, TOOLS)


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
