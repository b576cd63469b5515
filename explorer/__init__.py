"""Boundary Explorer: see how k-nearest neighbours and support vector machines decide."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.algorithms.knn.learner import Knn
    from explorer.algorithms.linear.learner import Linear
    from explorer.algorithms.svm.learner import Svm
    from explorer.api.fitting import fit
    from explorer.api.pictures import picture
    from explorer.api.showing import show

# In a checkout, `explorer.assets` and `explorer.data` lie beside the package and not inside it.
if ((_checkout := Path(__file__).parents[1]) / "assets" / "lessons").is_dir():
    __path__.append(str(_checkout))

__all__ = ["Knn", "Linear", "Svm", "fit", "picture", "show"]

# Loaded on first use, so that importing the package costs nothing.
_HOMES = {
    "Knn": "algorithms.knn.learner",
    "Linear": "algorithms.linear.learner",
    "Svm": "algorithms.svm.learner",
    "fit": "api.fitting",
    "picture": "api.pictures",
    "show": "api.showing",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
