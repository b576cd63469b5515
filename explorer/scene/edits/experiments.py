"""Experiments that show overfitting: irrelevant features and wrong labels."""

import zlib
from dataclasses import replace

import numpy as np

from explorer.core.checks import require_number, require_whole
from explorer.core.dataset import Column
from explorer.core.errors import InputError
from explorer.learn.vectors.noise import noise_like
from explorer.scene.features import input_matrix, usable_rows
from explorer.scene.scene import Scene

MOST_NOISE_FEATURES = 1000


def add_noise_features(scene: Scene, count: int) -> Scene:
    """The model gets the features it has now, and `count` more that say nothing of the class."""
    require_whole("The number of noise features", count, 1, MOST_NOISE_FEATURES)
    data, features = scene.data, scene.features
    if features.kind.own_columns:
        raise InputError(f"Noise features can be added to points, not to {features.kind.noun}s.")
    rows = usable_rows(data, features) & ~data.held_out
    if not rows.any() or not features.inputs:
        raise InputError("Add some points before adding noise features.")
    # Seeded by the width too, so that a second helping is not a copy of the first.
    random = np.random.default_rng([scene.validation.seed, len(data.columns)])
    noise = noise_like(input_matrix(data, features)[rows], len(data), count, random)
    taken = {data.label, *(column.name for column in data.columns)}
    offers = (f"noise {number}" for number in range(1, len(taken) + count + 1))
    names = [name for name in offers if name not in taken][:count]
    added = [Column(name, "number", values) for name, values in zip(names, noise.T, strict=True)]
    return scene.with_features(
        replace(features, columns=(*features.inputs, *names), use_all=True),
        replace(data, columns=(*data.columns, *added)),
    )


def flip_labels(scene: Scene, share: float) -> Scene:
    """That share of the training rows, one at least, each get another class at random."""
    require_number("The share of labels to flip", share, 0, 1)
    if not share:
        return scene
    data = scene.data
    trains = usable_rows(data, scene.features) & ~data.held_out & data.labelled
    rows = np.flatnonzero(trains)
    present = np.unique(data.labels[rows])
    if len(present) < 2 or not data.classes:
        raise InputError("Flipping labels needs training rows of two classes.")
    # Seeded by the labels too: with the seed alone, flipping again would flip the same rows back.
    fingerprint = zlib.crc32(data.labels.astype("<i8").tobytes())
    random = np.random.default_rng([scene.validation.seed, fingerprint])
    chosen = random.choice(rows, max(1, round(share * len(rows))), replace=False)
    shifts = random.integers(1, len(present), len(chosen))
    labels = data.labels.copy()
    labels[chosen] = present[(np.searchsorted(present, labels[chosen]) + shifts) % len(present)]
    return scene.with_data(replace(data, labels=labels))
