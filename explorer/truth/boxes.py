"""A shape as weighted boxes and points, blurred by Gaussian noise.

The blur of a box is a factor in x times a factor in y, so a whole grid is one matrix product.
"""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress, blocks
from explorer.learn.libraries import load_modules

LOWEST_LOG = -700.0  # of a number that does not underflow
_SPECIAL = ("scipy.special",)
_TILE = 16  # pixels each way
_IGNORED_LOG = 20  # a term so far below the greatest adds nothing


def _exp(logs: Floats) -> Floats:
    """0 where a product of two would be subnormal, since those are very slow."""
    return np.exp(logs, out=np.zeros_like(logs), where=logs > LOWEST_LOG / 2)


@dataclass(frozen=True, eq=False)
class Boxes:
    """Either all are points, with `lows` equal to `highs`, or none is."""

    lows: Floats  # (boxes, 2)
    highs: Floats
    weights: Floats  # they sum to the class's share

    def _offsets(self, axis: int, places: Floats, noise: float) -> tuple[Floats, Floats | None]:
        """In units of the noise, (boxes, places), from the low edges and from the high ones."""
        low, high = self.lows[:, axis, None], self.highs[:, axis, None]
        return (places - low) / noise, None if self.lows is self.highs else (places - high) / noise

    def _log_factor(self, axis: int, places: Floats, noise: float) -> Floats:
        low, high = self._offsets(axis, places, noise)
        if high is None:
            return np.asarray(-(low**2) / 2 - np.log(noise * np.sqrt(2 * np.pi)))
        load_modules(_SPECIAL)
        from scipy.special import log_ndtr

        # Mirrored to the side of the box on which both terms are small, and so keep their digits.
        near, far = log_ndtr(np.minimum(low, -high)), log_ndtr(np.minimum(high, -low))
        widths = (self.highs - self.lows)[:, axis, None]
        return np.asarray(near + np.log(-np.expm1(far - near) / widths))

    def _log_factors(self, xs: Floats, ys: Floats, noise: float) -> tuple[Floats, Floats]:
        weights = np.log(self.weights)[:, None]
        return self._log_factor(0, xs, noise) + weights, self._log_factor(1, ys, noise)

    def density(self, xs: Floats, ys: Floats, noise: float) -> Floats:
        """(ys, xs). It may be 0 in place of what is below `exp(LOWEST_LOG / 2)`."""
        across, up = self._log_factors(xs, ys, noise)
        return np.asarray(_exp(up).T @ _exp(across))

    def log_density(self, xs: Floats, ys: Floats, noise: float, progress: Progress) -> Floats:
        """Slower, but right at any distance. Each tile sums only the boxes that matter in it."""
        across, up = self._log_factors(xs, ys, noise)
        logs = np.empty((len(ys), len(xs)))
        columns = [
            (part, across[:, part].min(axis=1), across[:, part].max(axis=1))
            for part in blocks(len(xs), _TILE)
        ]
        for lines in blocks(len(ys), _TILE, progress):
            least, most = up[:, lines].min(axis=1), up[:, lines].max(axis=1)
            for part, low, high in columns:
                kept = np.flatnonzero(high + most >= (low + least).max() - _IGNORED_LOG)
                terms = up[kept, lines, None] + across[kept, None, part]
                top = terms.max(axis=0)
                terms -= top
                sums = np.exp(terms.clip(-2 * _IGNORED_LOG, out=terms), out=terms).sum(axis=0)
                logs[lines, part] = top + np.log(sums)
        return logs

    def _shares_between(self, axis: int, edges: Floats, noise: float) -> Floats:
        load_modules(_SPECIAL)
        from scipy.special import ndtr

        low, high = self._offsets(axis, edges, noise)
        if high is None:
            below = ndtr(low.clip(-9, 9))
        else:  # z Φ(z) + φ(z) is the integral of Φ
            first, last = (
                z * ndtr(z) + _exp(-(z**2) / 2) / np.sqrt(2 * np.pi) for z in (low, high)
            )
            below = (first - last) / (low - high)
        return np.asarray(np.diff(below).clip(0))

    def masses(self, x_edges: Floats, y_edges: Floats, noise: float) -> Floats:
        """The chance of each cell between the edges, however small the noise is beside a cell."""
        across = self._shares_between(0, x_edges, noise) * self.weights[:, None]
        return np.asarray(self._shares_between(1, y_edges, noise).T @ across)
