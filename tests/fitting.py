"""Fits a classifier to plain arrays."""

from explorer.learn.encoding import TrainingRows


def fit_model(vectors, labels, settings, seed=0):
    return settings.fit(TrainingRows(vectors, labels, seed))
