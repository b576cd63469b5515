"""What an action and a menu are. The table of them is in `menu_table`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from explorer.window.main_window import MainWindow

OnWindow: TypeAlias = Callable[["MainWindow"], Any]


@dataclass(frozen=True)
class Action:
    name: str
    title: str
    run: OnWindow
    keys: tuple[str, ...] = ()
    tip: str = ""
    icon: str = ""
    checked: OnWindow | None = None
    enabled: OnWindow | None = None
    retitled: OnWindow | None = None  # its title at present; "" hides it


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
