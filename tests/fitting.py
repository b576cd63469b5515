"""Fits a model to plain arrays."""

from explorer.core.targets import Classes, Quantity
from explorer.learn.registry import learners
from explorer.learn.vectors.encoding import TrainingRows


def fit_model(vectors, labels, settings, seed=0):
    return settings.fit(TrainingRows(vectors, labels, seed))


def usual(kind, **settings):
    """An algorithm as it starts, but for a forest of a few trees, which is quick."""
    return kind(**{"trees": 7} if kind.name == "forest" else {}, **settings)


def classifiers():
    """The algorithms that predict classes, by name."""
    return {name: kind for name, kind in learners().items() if Classes in kind.targets}


def regressors():
    return {name: kind for name, kind in learners().items() if Quantity in kind.targets}
