"""Actions and menus as plain values, from which the menus, the toolbar and the help are made."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from explorer.core.row_kinds import ANY_ROWS, ANY_TARGET, RowKinds, Targets
from explorer.view.view import View


def in_any_view(view: View) -> bool:
    return True


def with_control(control: str) -> Callable[[View], bool]:
    return lambda view: view.shows(control)


@dataclass(frozen=True)
class Action:
    """A menu entry. It is disabled for other `row_kinds`, and left out for other `targets`.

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
    enabled: Callable[[], object] | None = None
    retitled: Callable[[], str] | None = None  # its title at present; "" hides it
    class_tip: str = ""  # added to the tip when there are classes
    on_toolbar: bool = False  # with its title, for as long as the classifier can be chosen
    row_kinds: RowKinds = ANY_ROWS
    targets: Targets = ANY_TARGET
    typed_keys_work: Callable[[View], bool] = lambda view: False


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
