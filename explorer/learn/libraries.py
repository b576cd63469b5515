"""Loads SciPy and scikit-learn after the window is up, one thread at a time.

Their modules import each other in cycles, which fails when two threads do it at once.
"""

import threading
from functools import cache
from importlib import import_module
from typing import Any

_lock = threading.Lock()
_SHARED = ("decomposition", "feature_extraction.text", "metrics", "model_selection")


@cache
def _load(name: str) -> None:
    with _lock:
        import_module(name)


def load_modules(names: tuple[str, ...]) -> None:
    for name in names:
        _load(name)


def load_scikit_learn() -> None:
    """What scoring, projections and documents need."""
    load_modules(("scipy.spatial", *(f"sklearn.{name}" for name in _SHARED)))


def spatial() -> Any:
    """`scipy.spatial`, which small pictures do without."""
    load_modules(("scipy.spatial",))
    return import_module("scipy.spatial")
