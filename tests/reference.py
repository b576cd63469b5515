"""The classifiers' rules by plain brute force, sharing no arithmetic with the product."""

import numpy as np

from explorer.algorithms.knn.learner import Knn


def normalized(train, rows, normalize):
    train, rows = np.asarray(train, float), np.asarray(rows, float)
    if normalize == "length":
        return unit(rows)
    if normalize == "none":
        return rows
    constant = train.min(axis=0) == train.max(axis=0)
    if normalize == "minmax":
        offset, spread = train.min(axis=0), np.ptp(train, axis=0)
    else:
        offset, spread = np.where(constant, train[0], train.mean(axis=0)), train.std(axis=0)
    return (rows - offset) / np.where(constant, 1, spread)


def unit(rows):
    lengths = np.sqrt((rows**2).sum(axis=1, keepdims=True))
    return rows / np.where(lengths > 0, lengths, 1)


def differences(asked, points):
    """(features, queries, training rows), since NumPy sums slowly along a short last axis."""
    return np.subtract(asked.T[:, :, None], points.T[:, None], order="C")


def distances(train, queries, settings: Knn):
    """(queries, training rows), from rows in data units."""
    weights = 1 if settings.feature_weights is None else np.sqrt(settings.feature_weights)
    points = normalized(train, train, settings.normalize) * weights
    asked = normalized(train, queries, settings.normalize) * weights
    if settings.metric == "cosine":
        # 1 - cosine as half the squared chord, which keeps its digits at small angles.
        table = (differences(unit(asked), unit(points)) ** 2).sum(axis=0) / 2
        table[~asked.any(axis=1)[:, None] | ~points.any(axis=1)] = 1
        return np.where(table < 1e-12, 0, table)
    if settings.metric == "minkowski":  # through logarithms, in which no power underflows
        with np.errstate(divide="ignore"):
            logs = settings.p * np.log(abs(differences(asked, points)))
        return np.exp(np.logaddexp.reduce(logs, axis=0) / settings.p)
    order = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}[settings.metric]
    return np.linalg.norm(differences(asked, points), order, axis=0)


def nearest_first(table, count=None):
    """Per query the rows in order; of distances equal but for rounding, the earlier row first."""
    order = np.argsort(table, axis=1)
    ascending = np.take_along_axis(table, order, axis=1)
    further = ascending[:, :-1] < ascending[:, 1:] * (1 - 1e-12)
    tied = ~further[:, :count].all(axis=1)  # the other queries are in order already
    groups = np.zeros(order[tied].shape, np.min_scalar_type(table.shape[1]))  # small sorts quickly
    np.put_along_axis(groups, order[tied, 1:], further[tied].cumsum(axis=1), axis=1)
    order[tied] = np.argsort(groups, axis=1, kind="stable")
    return order[:, :count]


def weights(near, votes):
    """From the distances (queries, k)."""
    if votes == "uniform":
        return np.ones(near.shape)
    if votes == "gaussian":
        kth = near.max(axis=1, keepdims=True)
        return np.exp(-((near / np.where(kth > 0, kth, 1)) ** 2) / 2)
    power = {"distance": 1, "distance-squared": 2}[votes]
    touching = near == 0
    inverse = 1 / np.where(touching, 1, near) ** power
    return np.where(touching.any(axis=1, keepdims=True), touching, inverse)


def knn_tallies(train, labels, queries, settings: Knn):
    """(queries, classes), with the classes as `numpy.unique` orders them."""
    classes, codes = np.unique(labels, return_inverse=True)
    table = distances(train, queries, settings)
    rows = nearest_first(table, None if settings.k == "all" else settings.k)
    votes = weights(np.take_along_axis(table, rows, axis=1), settings.votes)
    if settings.class_weights == "balanced":
        votes = votes * (len(codes) / (len(classes) * np.bincount(codes)))[codes[rows]]
    sums = [(votes * (codes[rows] == code)).sum(axis=1) for code in range(len(classes))]
    return np.column_stack(sums)


def knn_verdicts(train, labels, queries, settings: Knn):
    """Per query the index of the winning class, and whether the vote was tied."""
    # A few at a time, so that their table of distances stays in the processor's cache.
    parts = np.array_split(np.asarray(queries), 1 + len(queries) * len(train) // 100_000)
    tallies = np.vstack([knn_tallies(train, labels, part, settings) for part in parts])
    leading = tallies >= tallies.max(axis=1, keepdims=True) * (1 - 1e-12)
    return leading.argmax(axis=1), leading.sum(axis=1) > 1


def knn_predict(train, labels, queries, settings: Knn):
    return np.unique(labels)[knn_verdicts(train, labels, queries, settings)[0]]


def pixel_centres(bounds, width, height):
    """(height * width, 2), line by line from y0."""
    x0, x1, y0, y1 = bounds
    xs = x0 + (np.arange(width) + 0.5) * (x1 - x0) / width
    ys = y0 + (np.arange(height) + 0.5) * (y1 - y0) / height
    return np.column_stack([np.tile(xs, height), np.repeat(ys, width)])
