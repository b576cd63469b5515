"""The classifiers that the program offers. Their folders fill this in as they are imported."""

from typing import Generic, TypeVar

from explorer.learn.learner import Learner
from explorer.learn.parameters import Parameter

L = TypeVar("L", bound=type[Learner])
T = TypeVar("T")

_learners: dict[str, type[Learner]] = {}


def register(learner: L) -> L:
    """A decorator that offers a `Learner` in the window, on the command line and in scenes."""
    if "name" not in vars(learner):
        learner.name = learner.__module__.split(".")[2]
    if any(each.title == learner.title and each is not learner for each in _learners.values()):
        raise ValueError(f"Two classifiers have the title {learner.title!r}.")
    if _learners.setdefault(learner.name, learner) is not learner:
        raise ValueError(f"Two classifiers are named {learner.name!r}.")
    return learner


def learners() -> dict[str, type[Learner]]:
    """By name, in the order in which they are listed."""
    return dict(sorted(_learners.items(), key=lambda entry: (entry[1].order, entry[0])))


def default_learner() -> Learner:
    return next(iter(learners().values()))()


def is_registered(learner: Learner) -> bool:
    """False for a user's own estimator, which a file cannot name."""
    return _learners.get(learner.name) is type(learner)


def all_parameters() -> list[tuple[type[Learner], Parameter]]:
    return [(kind, each) for kind in learners().values() for each in kind.parameters()]


class PerLearner(Generic[T]):
    """One job of an upper floor, such as explaining, which each classifier may do its own way."""

    def __init__(self, default: T) -> None:
        self._default = default
        self._own: dict[type[Learner], T] = {}

    def register(self, learner: type[Learner], own: T) -> None:
        self._own[learner] = own

    def __getitem__(self, learner: Learner) -> T:
        return self._own.get(type(learner), self._default)
