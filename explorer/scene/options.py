"""The entries that an algorithm's folder adds to every scene."""

from dataclasses import dataclass
from typing import Self, TypeAlias

from explorer.learn.parameters import Parameterized

Line: TypeAlias = tuple[float, float, float, float]  # x, y, x, y on the canvas, in data units


@dataclass(frozen=True)
class SceneOptions(Parameterized):
    """Subclass it as a frozen dataclass, and add the subclass to `OPTION_TYPES`.

    Each field needs a default and a hashable value, and is saved in the scene's file under its own
    name. One that is declared with `parameter` also gets a flag. Read the values with
    `scene.options[TheSubclass]`, and change them with `scene.with_options`. The methods let the
    values follow edits of the scene; by default nothing changes.
    """

    def for_new_axes(self) -> Self:
        """Without the values that are places on the canvas, whose axes have changed."""
        return self

    def for_new_target(self) -> Self:
        """Without the values that name classes, since another column is now predicted."""
        return self

    def with_class_renamed(self, old: str, new: str) -> Self:
        return self

    def as_answer(self, start: Self) -> Self:
        """The values that homework is marked on: a student's own, or those of `start`."""
        return self

    def hides_answer(self, layers: frozenset[str], tool: str) -> bool:
        """Whether the user is guessing, so that the prediction and the scores must not be shown.

        Args:
            layers: The names of the layers that are switched on.
            tool: The id of the mouse tool in hand, or "".
        """
        return False

    @property
    def chosen_classes(self) -> tuple[str, str] | None:
        """The names of the two classes to show in a picture that can show only two, if chosen."""
        return None

    @property
    def drawn_line(self) -> Line | None:
        """A straight boundary that the user has drawn, if there is one."""
        return None


OPTION_TYPES: list[type[SceneOptions]] = []
