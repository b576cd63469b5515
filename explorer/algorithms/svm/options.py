"""What a scene holds about margins: which pair of classes, and the lines drawn by hand."""

from dataclasses import dataclass, replace
from typing import Any, Self

from explorer.core.checks import require_number
from explorer.core.dataset import LARGEST_VALUE
from explorer.core.errors import InputError
from explorer.scene.options import OPTION_TYPES, Line, SceneOptions
from explorer.scene.scene import Scene
from explorer.view.hiding import BOUNDARY

CANDIDATE_LETTERS = "ABCDE"


@dataclass(frozen=True)
class MarginOptions(SceneOptions):
    margin_pair: tuple[str, str] | None = None  # class names; None is the first pair
    guess: Line | None = None  # a student's separator
    candidates: tuple[Line, ...] = ()  # separators to choose among

    def __post_init__(self) -> None:
        if len(self.candidates) > (most := len(CANDIDATE_LETTERS)):
            raise InputError(f"There can be {most} candidate separators at most.")
        for line in self.candidates:
            for value in line:
                require_number("A candidate separator", value, -LARGEST_VALUE, LARGEST_VALUE)
            if line[:2] == line[2:]:
                raise InputError("A candidate separator needs two different points.")

    @property
    def has_separators(self) -> bool:
        """Whether a line has been drawn by hand."""
        return self.guess is not None or bool(self.candidates)

    @property
    def chosen_classes(self) -> tuple[str, str] | None:
        return self.margin_pair

    @property
    def drawn_line(self) -> Line | None:
        return self.guess

    def for_new_axes(self) -> Self:
        return replace(self, guess=None, candidates=())

    def for_new_target(self) -> Self:
        return replace(self, margin_pair=None)

    def with_class_renamed(self, old: str, new: str) -> Self:
        if self.margin_pair is None:
            return self
        first, second = (new if name == old else name for name in self.margin_pair)
        return replace(self, margin_pair=(first, second))

    def as_answer(self, start: Self) -> Self:
        return replace(start, guess=self.guess)

    def hides_answer(self, layers: frozenset[str], tool: str) -> bool:
        return (self.has_separators or tool == "guess") and not layers & BOUNDARY


OPTION_TYPES.append(MarginOptions)


def margins(scene: Scene) -> MarginOptions:
    return scene.options[MarginOptions]


def with_margins(scene: Scene, **entries: Any) -> Scene:
    """The scene with those entries of its `MarginOptions` replaced."""
    return scene.with_options(replace(margins(scene), **entries))
