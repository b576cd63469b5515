"""The view: what the window shows of a scene, as one frozen value."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias, TypeVar

from explorer.scene.scene import Scene
from explorer.view.hiding import NOTHING

T = TypeVar("T", bound=str)
Choice: TypeAlias = str | int | float
END = 1_000_000_000  # a place past the end of every walk, which stands for its last stop


@dataclass(frozen=True)
class View:
    """Panels draw this value and send edits to it, as they do for the scene.

    Everything is named by a stable id, never by a caption, so a saved view survives a rewording.
    An id that the window does not know is ignored. The part of the plane that the canvas shows is
    not here: it is `Scene.view`, since a saved scene keeps it.

    Attributes:
        controls: The controls that are offered, from `control_titles`. None offers all.
        hidden: The answers that nothing on the screen may give away; see `hiding.py`.
        parts: Which of "controls", "tabs" and "table" are open, if they have something to offer.
        widths: Of the controls and of the tabs, as multiples of their usual widths.
        tab: The open tab. If it is not offered, the window opens one that is.
        sections: Whether each collapsing section is open. One left out is as it usually is.
        scroll: For each column that is scrolled, the id of a section, chart or table in it, or of
            the column itself, and how many lines of text below that the column's top edge lies.
        enlarged: The chart or table that fills the window, or "".
        beside: Whether that one takes only the tabs' place, and leaves the canvas in sight.
        tool: The mouse tool.
        side: The model that the panels are about, from 0.
        label: The class that the tools paint with, from 0.
        selection: The numbers of the selected rows.
        neighbour: The number of the row whose distance from the probe is worked out.
        walk: The walk that is being followed, whose panel then gets it ready, or "".
        places: The place in each walk, from 1.
        choices: What is chosen within panels, such as what a chart is drawn against.
    """

    controls: frozenset[str] | None = None
    hidden: frozenset[str] = NOTHING
    parts: frozenset[str] = frozenset({"controls", "tabs"})
    widths: tuple[float, float] | None = None
    tab: str = ""
    sections: dict[str, bool] = field(default_factory=dict)
    scroll: dict[str, float] = field(default_factory=dict)
    enlarged: str = ""
    beside: bool = False
    tool: str = "point"
    side: int = 0
    label: int = 0
    selection: tuple[int, ...] = ()
    neighbour: int | None = None
    walk: str = ""
    places: dict[str, int] = field(default_factory=dict)
    choices: dict[str, Choice] = field(default_factory=dict)

    def shows(self, control: str) -> bool:
        """Whether that control is offered."""
        return self.controls is None or control in self.controls

    def offering(self, controls: set[str]) -> "View":
        """This view with those controls offered too."""
        return self if self.controls is None else replace(self, controls=self.controls | controls)

    def within(self, scene: Scene) -> "View":
        """This view with a side and a class that the scene has."""
        label = max(0, min(self.label, len(scene.data.classes) - 1))
        return replace(self, label=label, side=min(self.side, len(scene.models) - 1))

    def option(self, name: str, options: Sequence[T]) -> T:
        """The choice of that name, or the first of `options` if it is not one of them."""
        return next((each for each in options if each == self.choices.get(name)), options[0])

    def number(self, name: str, usual: float, least: float, most: float) -> float:
        """The choice of that name, or `usual` if it is not a number in that range."""
        value = self.choices.get(name)
        return value if isinstance(value, int | float) and least <= value <= most else usual
