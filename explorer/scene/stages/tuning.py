"""The tuning of one model: its curve or map, and the fair score of taking the best from it."""

from dataclasses import dataclass

from explorer.core.progress import Progress, portion
from explorer.learn.evaluation.curves import Curve, GridScores, grid_scores, sweep
from explorer.learn.evaluation.nested import NestedScore, nested_grid, nested_sweep
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit


@dataclass(frozen=True, eq=False)
class Tuning:
    fit: Fit
    scores: Curve | GridScores
    best: dict[str, float]  # by the label of each setting that was varied
    nested: NestedScore | None

    @property
    def varied(self) -> str:
        """Such as "k", or "C and gamma"."""
        return " and ".join(self.best)

    @property
    def verdict(self) -> str:
        return self.scores.verdict(self.nested.sentence(self.varied) if self.nested else "")


def tuning_of(fit: Fit, scene: Scene, label: str | None, progress: Progress) -> Tuning | None:
    """Vary the setting `label`. If the model has no such setting, vary its map or its first one.

    Returns None if it has nothing to vary, or if no value can be scored.
    """
    settings, problem, validation = fit.settings, fit.problem, scene.validation
    labels, grid = list(settings.sweeps()), settings.sweep_grid()
    if fit.model is None or not labels:
        return None
    # Each fold repeats the whole search, so the nested score takes most of the time.
    first, rest = portion(progress, 0, 6), lambda share: progress((1 + 5 * share) / 6)
    if grid and label not in labels:
        cells = grid_scores(problem.examples, settings, validation, first)
        if cells.best is None:
            return None
        nested = nested_grid(problem.examples, settings, validation, rest)
        return Tuning(fit, cells, dict(zip(grid, cells.best, strict=True)), nested)
    label = label if label in labels else labels[0]
    own = scene.sweep_values.get(label)
    curve = sweep(problem.examples, settings, label, validation, first, own, problem.test_examples)
    if curve.best is None:
        return None
    nested = nested_sweep(problem.examples, settings, label, curve.values, validation, rest)
    return Tuning(fit, curve, {label: curve.best}, nested)
