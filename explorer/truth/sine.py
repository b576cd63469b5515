"""The truth behind the sine wave: a curve, and noise of a known size around it."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.viewport import Plane
from explorer.tables.generators import sine_wave


@dataclass(frozen=True)
class NoisyCurve:
    """Mean squared errors on all the points that the generator could give, by the midpoint rule."""

    noise: float  # its standard deviation
    steps: int = 4000

    @property
    def bayes_error(self) -> float:
        """The variance of the noise, which even the true function has as its error."""
        return round(self.noise**2, 15)

    @property
    def xs(self) -> Floats:
        return (np.arange(self.steps) + 0.5) / self.steps

    def points(self, features: Plane) -> Floats:
        """Where a model is asked, as its own features."""
        return features.lift(np.column_stack([self.xs, np.zeros(self.steps)]))

    def error(self, values: Floats) -> float:
        """Of a model that predicts these values at `points`."""
        return self.bayes_error + float(np.mean((values - sine_wave(self.xs)) ** 2))
