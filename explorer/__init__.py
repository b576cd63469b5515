"""Boundary Explorer: see how k-nearest neighbours and support vector machines decide."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.api.fitting import fit
    from explorer.classifiers.knn.learner import Knn
    from explorer.classifiers.svm.learner import Svm

__all__ = ["Knn", "Svm", "fit", "show"]

# Loaded on first use, so that importing the package costs nothing.
_HOMES = {"Knn": "classifiers.knn.learner", "Svm": "classifiers.svm.learner", "fit": "api.fitting"}


def show(X: Any, y: Any = None) -> None:
    """Open the window on arrays or a DataFrame."""
    import_module("explorer.window.launch").show_arrays(X, y)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
