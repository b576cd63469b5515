"""Finds what stands on top of the application: teaching, if it is installed."""

import pkgutil
from importlib import import_module

from explorer.algorithms import load_algorithms_with_ui


def has_teaching() -> bool:
    packages = pkgutil.iter_modules(import_module("explorer").__path__)
    return any(found.name == "teaching" for found in packages)


def load_for_window() -> None:
    """Register all that a window offers: the algorithms with their panels, and teaching."""
    load_algorithms_with_ui()
    if has_teaching():
        import_module("explorer.teaching.extension")
