"""k-nearest neighbours for a quantity: the neighbours' mean, or a line through them."""

from collections.abc import Sequence

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.errors import InputError
from explorer.core.progress import Progress, blocks, unwatched
from explorer.core.wording import counted
from explorer.learn.regressor import Regressor
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import BLOCK, is_dense

from .predictor import NeighbourModel
from .settings import KnnSettings
from .votes import vote_weights

# Along a direction in which the neighbours spread less than this share, their line is level.
_LEAST_SPREAD = 1e-9


class KnnRegressor(NeighbourModel, Regressor):
    """Predicts from the same neighbours, with the same weights, that would vote on a class."""

    has_steps = True

    def __init__(self, rows: TrainingRows, settings: KnnSettings) -> None:
        if settings.local == "linear" and not is_dense(rows.vectors):
            raise InputError(
                "A local line cannot be fitted to documents; use the neighbours' mean."
            )
        super().__init__(rows, settings.space_for(rows.vectors))
        self._hold(rows, settings)

    def predict(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        values, placed = np.empty(queries.shape[0]), self.space.transform(queries)
        if self.k == len(self.labels) and self.settings.votes == "uniform":
            return self._from_every_row(placed)
        for part, rows, distances in self.search.nearest_rows(placed, self.k, progress):
            values[part] = self.values_at_each_k(placed[part], rows, distances, [self.k])[0]
        return values

    def _from_every_row(self, placed: Matrix) -> Floats:
        """One mean or one line then serves every query."""
        if self.settings.local == "mean":
            return np.full(placed.shape[0], self.labels.mean())
        rows = np.arange(self.k)[None]
        centre, level, slopes = self.local_lines(rows, np.ones(rows.shape))
        return np.asarray(level + (placed - centre) @ slopes[0])

    def values_at_each_k(
        self, placed: Matrix, rows: Ints, distances: Floats, ks: Sequence[int]
    ) -> Floats:
        """The predictions, (values of k, queries), given each query's nearest rows in order.

        `placed` are the queries in model space, and `ks` ascend.
        """
        votes = self.settings.votes
        if self.settings.local == "mean" and votes != "gaussian" and len(ks) > 1:
            # No weight depends on k, so running sums serve all. They start from the nearest row's
            # value, which keeps a lone neighbour's value exact.
            weights, values = vote_weights(distances, votes), self.labels[rows]
            weights, ends = weights / weights[:, :1], np.subtract(ks, 1)
            sums = (weights * (values - values[:, :1])).cumsum(axis=1)[:, ends]
            return np.asarray((values[:, :1] + sums / weights.cumsum(axis=1)[:, ends]).T)
        return np.array(
            [self._values(placed, rows[:, :k], vote_weights(distances[:, :k], votes)) for k in ks]
        )

    def _values(self, placed: Matrix, rows: Ints, weights: Floats) -> Floats:
        if self.settings.local == "mean":
            return _means(self.labels[rows], weights)
        values = np.empty(len(rows))
        for part in blocks(len(rows), 4 * BLOCK // (rows.shape[1] * placed.shape[1])):
            centres, levels, slopes = self.local_lines(rows[part], weights[part])
            values[part] = levels + np.einsum("qf,qf->q", placed[part] - centres, slopes)
        return values

    def local_lines(self, rows: Ints, weights: Floats) -> tuple[Floats, Floats, Floats]:
        """The weighted least-squares line or plane through each query's neighbours, in model space.

        Where the neighbours allow several, it is the least steep one.

        Returns:
            The neighbours' weighted centre (queries, features), the value there (queries,), and
            the slopes (queries, features).
        """
        shares = weights / weights.max(axis=1, keepdims=True)
        shares /= shares.sum(axis=1, keepdims=True)
        nearest, levels = self.points[rows[:, 0]], _means(self.labels[rows], weights)
        steps = self.points[rows] - nearest[:, None]  # so that equal values differ by exactly 0
        middle, roots = np.einsum("qk,qkf->qf", shares, steps), np.sqrt(shares)
        steps = (steps - middle[:, None]) * roots[..., None]
        rises = (self.labels[rows] - levels[:, None]) * roots
        if steps.shape[2] == 1:
            squares = np.einsum("qkf,qkf->qf", steps, steps)
            slopes = np.einsum("qkf,qk->qf", steps, rises) / np.where(squares > 0, squares, np.inf)
        else:
            slopes = np.einsum("qfk,qk->qf", np.linalg.pinv(steps, _LEAST_SPREAD), rises)
        return nearest + middle, levels, slopes

    def training_notes(self, wrong: Ints) -> tuple[str, ...]:
        settings, notes = self.settings, []
        by_distance = settings.votes in ("distance", "distance-squared")
        if by_distance and settings.k != 1:
            notes.append(
                "With weights by distance, each training row predicts itself, because it is at "
                "distance 0. So the training error does not depend on k."
            )
        if len(wrong) and (by_distance or settings.k == 1):
            where = "in line with" if self.space.radial else "stacked on"
            rows = counted(len(wrong), "row is", "rows are")
            notes.append(
                f"The training error is not 0, because {rows} {where} rows of another value."
            )
        return tuple(notes)


def _means(values: Floats, weights: Floats) -> Floats:
    """The weighted mean of each row. It is exact where the weighted values are all equal."""
    weights, first = weights / weights[:, :1], values[:, 0]
    return np.asarray(
        first + np.einsum("qk,qk->q", weights, values - first[:, None]) / weights.sum(axis=1)
    )
