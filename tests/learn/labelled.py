"""Small sets of examples, and cross-validation the way a student would do it."""

import numpy as np
from sklearn.model_selection import LeaveOneOut, StratifiedKFold

from explorer.learn.vectors.encoding import Examples
from tests import reference


def scattered(count=60, features=3, classes=3, seed=0):
    """Overlapping classes on unequal scales; no two distances tie."""
    random = np.random.default_rng(seed)
    labels = random.permutation(np.arange(count) % classes)
    inputs = (random.normal(size=(count, features)) + labels[:, None]) * (1 + np.arange(features))
    return Examples(inputs, labels, tuple("ABCDEFGH"[:classes]))


def on_a_grid(count=45, seed=0):
    """Stacked rows, equal distances, parallel rows and zero vectors."""
    random = np.random.default_rng(seed)
    inputs = random.integers(-1, 3, (count, 2)).astype(float)
    inputs[0] = 5  # alone at a maximum, so the scaling changes when it is left out
    return Examples(inputs, random.permutation(np.arange(count) % 3), ("A", "B", "C"))


def splitter(validation):
    if validation.folds == "loo":
        return LeaveOneOut()
    return StratifiedKFold(validation.folds, shuffle=True, random_state=validation.seed)


def brute_force_predictions(examples, settings, validation):
    inputs, labels = examples.inputs, examples.labels
    predictions = np.empty_like(labels)
    for train, test in splitter(validation).split(inputs, labels):
        predictions[test] = reference.knn_predict(
            inputs[train], labels[train], inputs[test], settings
        )
    return predictions
