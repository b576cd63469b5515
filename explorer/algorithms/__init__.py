"""A folder for each algorithm. The folders are found, not listed.

Loading imports every module of each folder, and a module registers what it brings.
"""

import pkgutil
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from explorer.view.tools import find_tools


def _import_all(package: str, leave_out: str = "") -> None:
    for found in pkgutil.iter_modules(import_module(package).__path__):
        if found.name == leave_out:
            continue
        if found.ispkg:
            _import_all(f"{package}.{found.name}")
        else:
            import_module(f"{package}.{found.name}")


def _folders() -> list[str]:
    return [f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__) if found.ispkg]


@cache
def load_algorithms() -> None:
    """Register all that needs no Qt."""
    for folder in _folders():
        _import_all(folder, leave_out="ui")
        find_tools(folder, "ui.tools")


@cache
def load_algorithms_with_ui() -> None:
    """Register their layers, panels and menu entries too."""
    load_algorithms()
    for folder in _folders():
        if find_spec(f"{folder}.ui"):
            _import_all(f"{folder}.ui")
