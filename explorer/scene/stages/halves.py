"""Where no generator can give fresh samples, random halves of the training rows stand in.

Bootstrap samples would not do. Most rows are in most of them, so at k = 1 their boundaries lie on
top of one another, and the wildest model looks the calmest.
"""

import numpy as np

from explorer.core.progress import Progress, portion, unwatched
from explorer.learn.model import Model
from explorer.learn.vectors.encoding import TrainingRows
from explorer.scene.stages.fit import Fit
from explorer.truth.bias_variance import each_fitted

SPLITS = 12
_MOST_COMPARED = 1000  # rows


def half_models(fit: Fit, progress: Progress = unwatched) -> list[Model]:
    """The fit's settings on both halves of `SPLITS` stratified splits. Two halves share no row."""
    problem = fit.problem

    def half(index: int) -> TrainingRows:
        rows = np.random.default_rng([fit.seed, index // 2]).permutation(problem.train)
        by_class = rows[np.argsort(problem.target.strata(problem.labels[rows]), kind="stable")]
        return problem.training_rows(np.sort(by_class[index % 2 :: 2]), fit.seed)

    return list(each_fitted(half, 2 * SPLITS, lambda rows, _: fit.settings.fit(rows), progress))


def disagreement(fit: Fit, models: list[Model], progress: Progress = unwatched) -> float | None:
    """The error of one half's model against the other's; None if some could not be had.

    For classes it is the share of the rows on which the two differ.
    """
    if len(models) < 2 * SPLITS:
        return None
    rows = fit.problem.train[:: 1 + len(fit.problem.train) // _MOST_COMPARED]
    labels = [
        model.predict(fit.problem.vectors[rows], portion(progress, index, len(models)))
        for index, model in enumerate(models)
    ]
    target = fit.problem.target
    return target.error(target.score(np.concatenate(labels[::2]), np.concatenate(labels[1::2])))
