"""Features that say nothing about the class."""

from dataclasses import replace
from functools import partial

import numpy as np

from explorer.core.arrays import Floats, Matrix
from explorer.learn.vectors.encoding import Examples, LearnEncoding


def noise_like(inputs: Floats, rows: int, count: int, random: np.random.Generator) -> Floats:
    """(rows, count) Gaussian noise that spreads like a typical column of `inputs`.

    The first columns are the same whatever `count` is.
    """
    present = (column[~np.isnan(column)] for column in inputs.T)
    spreads = [column.std() for column in present if len(column) and np.ptp(column) > 0]
    spread = float(np.median(spreads)) if len(spreads) else 1.0
    return random.normal(0, spread, (count, rows)).T


def with_noise(examples: Examples, noise: Floats) -> Examples:
    """The examples with `noise`, of shape (rows, features), after their own features."""
    noisy = replace(examples, inputs=np.column_stack([examples.inputs, noise]), feature_names=())
    if examples.inputs.ndim == 2:
        return noisy
    return replace(noisy, learn_encoding=partial(_NoiseAfter, examples.learn_encoding))


class _NoiseAfter:
    """For an encoding that takes rows of a table: inputs are such a row, and then its noise."""

    def __init__(self, learn: LearnEncoding, inputs: Floats) -> None:
        self._encoding = learn(inputs[:, 0].astype(np.intp))

    def transform(self, inputs: Floats) -> Matrix:
        return np.hstack([self._encoding.transform(inputs[:, 0].astype(np.intp)), inputs[:, 1:]])
