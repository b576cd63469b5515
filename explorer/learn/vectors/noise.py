"""Features that say nothing about the class."""

import numpy as np

from explorer.core.arrays import Floats


def noise_like(inputs: Floats, rows: int, count: int, random: np.random.Generator) -> Floats:
    """(rows, count) Gaussian noise that spreads like a typical column of `inputs`.

    The first columns are the same whatever `count` is.
    """
    present = (column[~np.isnan(column)] for column in inputs.T)
    spreads = [column.std() for column in present if len(column) and np.ptp(column) > 0]
    spread = float(np.median(spreads)) if len(spreads) else 1.0
    return random.normal(0, spread, (count, rows)).T
