"""A support vector machine for a quantity: the flattest curve with most rows in its tube."""

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.errors import Notice
from explorer.core.progress import Progress, blocks, unwatched
from explorer.core.viewport import Plane
from explorer.core.wording import figure
from explorer.learn.regressor import Regressor
from explorer.learn.solvers.tube import tube_rows
from explorer.learn.vectors.encoding import TrainingRows
from explorer.learn.vectors.space import BLOCK, recentred_space

from .machines import for_libsvm
from .settings import SvmSettings
from .training import kernel_for, trained_tube


class SvmRegressor(Regressor):
    """The model of `SVR`. Its tube reaches `settings.epsilon` above and below the prediction."""

    support: Ints  # the training rows on the tube's walls or outside them, ascending
    weights: Floats  # their coefficients, from −C to C

    def __init__(self, rows: TrainingRows, settings: SvmSettings) -> None:
        self.settings, self.recentring = settings, settings.recentring
        super().__init__(rows, recentred_space(rows.vectors, settings.normalize, self.recentring))
        trained, count = tube_rows(settings.kernel, self.vectors, rows.seed), len(self.labels)
        self._points = for_libsvm(self.space.transform(self.vectors[trained]))
        self.kernel = kernel_for(settings, self._points)
        self.tube = trained_tube(self._points, self.labels[trained], settings, rows.progress)
        self.support, self.weights = trained[self.tube.support], self.tube.weights
        if len(trained) < count:
            self.sample_size = len(trained)
            self.notices = (
                Notice(
                    f"The SVM was trained on a sample of {len(trained):,} of the {count:,} rows."
                ),
            )
        if not len(self.support) and np.ptp(self.labels):
            text = (
                f"With ε = {figure(settings.epsilon)} a flat tube holds every row. Use a lower ε."
            )
            self.notices += (Notice(text),)

    def predict(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        values = np.empty(queries.shape[0])
        terms = len(self.support) if self.tube.normal is None else 0
        for part in blocks(len(values), max(48, 4 * BLOCK // (terms + 4)), progress):
            with np.errstate(over="ignore", invalid="ignore"):
                values[part] = self.tube.values(
                    self.kernel, self._points, self.space.transform(queries[part])
                )
        return np.nan_to_num(values).clip(-1e300, 1e300)

    def kernel_values(self, query: Matrix) -> Floats:
        """The kernel between one query and each support vector."""
        return np.asarray(
            self.kernel(self.space.transform(query), self._points[self.tube.support])[0]
        )

    def _on_grid(self, plane: Plane, xs: Floats, ys: Floats, progress: Progress) -> Floats:
        """An RBF bump is a product of one along x and one along y, so one matrix product serves."""
        across, up = np.array([plane.across, plane.up]) * self.space.stretch
        if self.kernel.name != "rbf" or self.space.radial or across @ up or not len(self.support):
            return super()._on_grid(plane, xs, ys, progress)
        corner = self.space.transform(plane.lift(np.array([[xs[0], ys[0]]])))
        gaps, bumps = self._points[self.tube.support] - corner, []
        for step, places in ((up, ys), (across, xs)):
            progress(0)
            length = float(np.linalg.norm(step))
            along = gaps @ step / (length or 1)
            gaps = gaps - np.outer(along, step / (length or 1))
            bumps.append(
                np.exp(-self.kernel.gamma * ((places - places[0])[:, None] * length - along) ** 2)
            )
        heights = self.weights * np.exp(-self.kernel.gamma * (gaps**2).sum(axis=1))
        return np.asarray(bumps[0] * heights @ bumps[1].T + self.tube.intercept)

    def _plane(self) -> tuple[Floats, float] | None:
        return None if self.tube.normal is None else (self.tube.normal, self.tube.intercept)

    def fitted_value(self, name: str) -> float | None:
        return self.kernel.gamma if name == "gamma" else None
