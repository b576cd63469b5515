"""Fits a classifier to plain arrays."""

from explorer.learn.vectors.encoding import TrainingRows


def fit_model(vectors, labels, settings, seed=0):
    return settings.fit(TrainingRows(vectors, labels, seed))


def usual(kind, **settings):
    """A classifier as it starts, but for a forest of a few trees, which is quick."""
    return kind(**{"trees": 7} if kind.name == "forest" else {}, **settings)
