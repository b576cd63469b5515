"""How a panel takes part in lessons. The player finds these among the widgets of a step's tab.

A panel that steps through something needs two lines:

    add_walk("folds", "The folds, one by one", tab="scores")  # beside its class
    self.player = WalkPlayer("folds", "fold", 900)  # in place of a StepPlayer
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Signal

from explorer.ui.widgets.player import StepPlayer


@dataclass(frozen=True)
class WalkKind:
    title: str  # in the lesson editor
    tab: str


WALKS: dict[str, WalkKind] = {}


def add_walk(name: str, title: str, tab: str) -> None:
    """Offer authors the `Walkable` of that name."""
    WALKS[name] = WalkKind(title, tab)


class Walkable:
    """A widget that the clicker can take through a series of places, which are numbers."""

    walk_name: str
    ends_on_result = False  # the last stop sums the walk up, so a handout shows that one

    def start_walk(self) -> None:
        """Show what there is to walk through, at the start of a step that asks for this walk."""

    def walk_stops(self) -> Sequence[float]:
        """The places at which the clicker stops, ascending. Empty while there are none."""
        raise NotImplementedError

    def walk_place(self) -> float:
        raise NotImplementedError

    def walk_start(self) -> float:
        """The place at which the step began, before which the clicker does not go back."""
        raise NotImplementedError

    def walk_to(self, place: float) -> None:
        raise NotImplementedError


class KeepsState:
    """A widget with a state outside the scene, which a step keeps as its author left it."""

    state_name: str

    def kept_state(self) -> dict[str, Any]:
        """JSON values."""
        raise NotImplementedError

    def restore_state(self, state: dict[str, Any]) -> None:
        """Called at the start of every step, without editing the scene.

        `state` comes from a file. What is missing or makes no sense is put back to its default.
        """
        raise NotImplementedError


class WalkPlayer(StepPlayer, Walkable, KeepsState):
    """A `StepPlayer` that the clicker moves, and whose place a step keeps. Places count from 1."""

    walk_started = Signal()  # for a panel that shows its player in only some of its views
    restored = Signal()  # a step is about to put it in its place
    ends_on_result = True

    def __init__(self, name: str, noun: str, milliseconds: int, first: int = 1) -> None:
        super().__init__(noun, milliseconds, first)
        self.walk_name, self.state_name = name, f"{name} player"
        self._start = 0
        self._wanted: int | None = None  # until the steps have been worked out
        self.set_length(0, 0)
        self.moved.connect(self._forget_wanted)

    def _forget_wanted(self) -> None:
        self._wanted = None

    def set_length(self, length: int, index: int) -> None:
        if length and self._wanted is not None:
            index, self._wanted = self._wanted, None
        super().set_length(length, index)

    def start_walk(self) -> None:
        self.walk_started.emit()

    def walk_stops(self) -> Sequence[float]:
        offered = self.isEnabled() and not self.isHidden()
        return range(1, self.slider.maximum() + 2) if offered else ()

    def walk_place(self) -> float:
        return self.index + 1

    def walk_start(self) -> float:
        return self._start + 1

    def walk_to(self, place: float) -> None:
        self.pause()
        self.slider.setValue(int(min(max(place, 1), self.slider.maximum() + 1)) - 1)

    def kept_state(self) -> dict[str, Any]:
        return {"place": self.index + 1} if self.index and self.isVisible() else {}

    def restore_state(self, state: dict[str, Any]) -> None:
        """It goes there now, and again if `set_length` brings a series before anything moves."""
        self.restored.emit()
        place = state.get("place")
        self._start = place - 1 if type(place) is int and 0 < place < 2**31 else 0
        self.walk_to(self._start + 1)
        self._wanted = self._start or None
