"""Gaussian classes, whose densities have a closed form."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress, unwatched
from explorer.core.settings import Recipe
from explorer.core.viewport import Plane, Viewport
from explorer.tables.generators import axes_of, shares_of
from explorer.truth.population import Population
from explorer.truth.quadrature import CellGrid

_REACH = 4.4  # standard deviations
_STANDARD_GRID = Viewport((-_REACH, _REACH, -_REACH, _REACH), 180, 180)
# A boundary that ran along the lines of a grid would be misplaced the same way all along.
_ASKEW = np.array([[np.cos(0.37), np.sin(0.37)], [-np.sin(0.37), np.cos(0.37)]])


def have_one_covariance(recipe: Recipe) -> bool:
    """Whether the Gaussians are alike in spread and tilt, so that straight lines part them."""
    first, *others = (axes_of(each).T @ axes_of(each) for each in recipe.gaussians)
    return all(np.allclose(first, other, rtol=0, atol=1e-9) for other in others)


class GaussianClasses(Population):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        self._axes = np.array([axes_of(each) for each in recipe.gaussians])
        self._means = np.array([(each.x, each.y) for each in recipe.gaussians], dtype=float)
        self._shares = shares_of(recipe)
        self._heights = self._shares / (2 * np.pi * np.linalg.det(self._axes))

    def _logs_at(self, xs: Floats, ys: Floats) -> Floats:
        """`xs` and `ys` broadcast."""
        return np.array(
            [
                np.log(height) - sum(((xs - x) * a + (ys - y) * b) ** 2 for a, b in inverse.T) / 2
                for (x, y), inverse, height in zip(
                    self._means, np.linalg.inv(self._axes), self._heights, strict=True
                )
            ]
        )

    def _log_densities(self, viewport: Viewport, progress: Progress = unwatched) -> Floats:
        return self._logs_at(viewport.xs, viewport.ys[:, None])

    def _densities(self, viewport: Viewport) -> Floats:
        return np.exp(self._log_densities(viewport))

    def peaks(self, viewport: Viewport) -> Floats:
        return np.asarray(self._flipped(np.exp(self._logs_at(*self._means.T))).max(axis=1))

    def _grids(self) -> list[CellGrid]:
        """One for each class, in its own standard deviations, so that none is too thin for it."""
        standard = _STANDARD_GRID.positions
        bell = np.exp(-(standard**2).sum(axis=1) / 2)
        grids = []
        for mean, axes, share in zip(self._means, self._axes, self._shares, strict=True):
            plane = Plane(tuple(mean.tolist()), *map(tuple, (_ASKEW @ axes).tolist()))
            logs = self._logs_at(*plane.lift(standard).T)
            odds = np.exp(logs - logs.max(axis=0))
            masses = odds / odds.sum(axis=0) * (share * bell / bell.sum())
            grids.append(CellGrid.of(plane, _STANDARD_GRID, self._flipped(masses)))
        return grids
