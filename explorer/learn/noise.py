"""Features that say nothing about the class."""

import numpy as np

from explorer.core.arrays import Floats


def noise_like(inputs: Floats, rows: int, count: int, random: np.random.Generator) -> Floats:
    """(rows, count) Gaussian noise that spreads like a typical column of `inputs`.

    The first columns are the same whatever `count` is.
    """
    spreads = inputs.std(axis=0)[np.ptp(inputs, axis=0) > 0]
    spread = float(np.median(spreads)) if len(spreads) else 1.0
    return random.normal(0, spread, (count, rows)).T
