"""Loads SciPy and scikit-learn after the window is up, one thread at a time.

Their modules import each other in cycles, which fails when two threads do it at once.
"""

import threading
from functools import cache
from importlib import import_module

from explorer.core.settings import Knn
from explorer.scene.scene import Scene

_lock = threading.Lock()
_SCIKIT_LEARN = (
    "datasets",
    "decomposition",
    "feature_extraction.text",
    "metrics",
    "model_selection",
    "naive_bayes",
    "svm",
    "tree",
)


@cache
def load_scipy() -> None:
    with _lock:
        import_module("scipy.spatial")


@cache
def load_scikit_learn() -> None:
    load_scipy()
    with _lock:
        for name in _SCIKIT_LEARN:
            import_module(f"sklearn.{name}")


def load_for(scene: Scene) -> None:
    """Only what fitting this scene needs, so that the first picture comes early."""
    if scene.features.plots_columns and all(isinstance(model, Knn) for model in scene.models):
        load_scipy()
    else:
        load_scikit_learn()
