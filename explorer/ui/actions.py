"""Actions and menus as plain values, from which the menus, the toolbar and the help are made."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from explorer.core.row_kinds import ANY_ROWS, ANY_TARGET, RowKinds, Targets


@dataclass(frozen=True)
class Action:
    """A menu entry. It is disabled for other `row_kinds`, and left out for other `targets`."""

    name: str
    title: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    tip: str = ""
    icon: str = ""
    checked: Callable[[], object] | None = None
    enabled: Callable[[], object] | None = None
    retitled: Callable[[], str] | None = None  # its title at present; "" hides it
    on_toolbar: bool = False  # with its title, for as long as the classifier can be chosen
    row_kinds: RowKinds = ANY_ROWS
    targets: Targets = ANY_TARGET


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
