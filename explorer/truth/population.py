"""What a generator draws its points from."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress, unwatched
from explorer.core.settings import Recipe
from explorer.core.viewport import Viewport
from explorer.truth.quadrature import CellGrid, Quadrature


class Population(ABC):
    """The joint distribution of a point and its label. Grids are (classes, height, width)."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        # A flipped label becomes each of the other classes equally often.
        self._stray = recipe.label_noise / (recipe.class_count - 1)
        self._lead = 1 - recipe.label_noise - self._stray

    @abstractmethod
    def _densities(self, viewport: Viewport) -> Floats:
        """Each class's density times its share, before any label is flipped."""

    @abstractmethod
    def _log_densities(self, viewport: Viewport, progress: Progress) -> Floats:
        """Their logarithms, or functions in the same order. They must not underflow."""

    @abstractmethod
    def _grids(self) -> list[CellGrid]: ...

    @abstractmethod
    def peaks(self, viewport: Viewport) -> Floats:
        """Each class's highest density, in or out of view, as `densities` gives it there."""

    def is_blurred(self, viewport: Viewport) -> bool:
        """Whether `densities` widens classes that would fall between the pixels."""
        return False

    def _flipped(self, amounts: Floats) -> Floats:
        if not self._stray:
            return amounts
        return np.asarray(self._lead * amounts + self._stray * amounts.sum(axis=0))

    def densities(self, viewport: Viewport) -> Floats:
        """At each pixel, the density of the points that have each label."""
        return self._flipped(self._densities(viewport))

    @property
    def is_pure_chance(self) -> bool:
        """Whether so many labels are flipped that they say nothing about the point."""
        return abs(self._lead) < 1e-9

    @property
    def is_reversed(self) -> bool:
        """Whether yet more are flipped, so that a point's own class is its rarest label."""
        return self._lead < 0

    def scores(self, viewport: Viewport, progress: Progress = unwatched) -> Floats:
        """Smooth functions, of which the highest at a pixel is that of its likeliest label."""
        logs = self._log_densities(viewport, progress)
        return -logs if self.is_reversed else logs

    @cached_property
    def quadrature(self) -> Quadrature:
        return Quadrature(self._grids())
