"""When entries of more than one menu apply."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from explorer.core.settings import NaiveBayes

if TYPE_CHECKING:
    from explorer.window.main_window import MainWindow


def can_sweep(w: "MainWindow") -> bool:
    return not isinstance(w.store.settings, NaiveBayes)


def has_tab(name: str) -> Callable[["MainWindow"], bool]:
    return lambda w: w.workspace.inspector.applies(name)
