"""Actions and menus as plain values, from which the menus, the toolbar and the help are made."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from explorer.core.row_kinds import ANY_ROWS, ANY_TARGET, RowKinds, Targets
from explorer.scene.scene import Scene
from explorer.view.view import View

Goal: TypeAlias = Literal["tune", "test", "fail", "steps", "lines"]
_TARGET_WORDS = {"classify": "with classes", "regress": "with a number to predict"}


def in_any_view(view: View) -> bool:
    return True


def with_control(control: str) -> Callable[[View], bool]:
    return lambda view: view.shows(control)


def needing(what: str, is_met: Callable[[], object]) -> Callable[[], str]:
    """For `Action.needs`. `what` ends a sentence that starts "It needs"."""
    return lambda: "" if is_met() else f"It needs {what}."


@dataclass(frozen=True)
class Action:
    """A menu entry, which the search finds too.

    It is left out of its menu for other `row_kinds` or `targets`, and while `needs` gives a
    sentence on the model or data that it lacks. It is grey while it is not `enabled`, which is for
    what comes and goes from moment to moment, such as a selection.

    A key that also types, such as "." or "D", may be pressed by someone who means to write. So in
    a view that offers only some controls, it works only if `typed_keys_work` says so.
    """

    name: str
    title: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    tip: str = ""
    icon: str = ""
    checked: Callable[[], object] | None = None
    enabled: Callable[[], object] = lambda: True
    retitled: Callable[[], str] | None = None  # its title at present; "" hides it
    quantity_tip: str = ""  # in place of a tip that speaks of classes
    on_toolbar: bool = False  # with its title, for as long as the classifier can be chosen
    row_kinds: RowKinds = ANY_ROWS
    targets: Targets = ANY_TARGET
    typed_keys_work: Callable[[View], bool] = lambda view: False
    needs: Callable[[], str] = lambda: ""
    also: tuple[str, ...] = ()  # other words by which the search finds it
    goal: Goal = "steps"  # which submenu of Model holds it, if it is one of `MODEL_ACTIONS`

    def why_absent(self, scene: Scene) -> str:
        """A sentence that says why it does not apply to the scene, or "" if it does."""
        if self.targets is not ANY_TARGET and not isinstance(scene.data.target, self.targets):
            return f"It needs data {_TARGET_WORDS[self.targets[0].task]}."
        if self.row_kinds is not ANY_ROWS and not scene.offers(self):
            return f"It needs rows that are {' or '.join(f'{k.noun}s' for k in self.row_kinds)}."
        return self.needs()


@dataclass(frozen=True)
class Menu:
    title: str
    entries: tuple["Action | Menu | None", ...]  # None is a dividing line

    def actions(self) -> Iterator[Action]:
        for entry in self.entries:
            if isinstance(entry, Menu):
                yield from entry.actions()
            elif entry is not None:
                yield entry
