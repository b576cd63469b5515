"""What `evaluate` adds for generated points: the true errors, and bias and variance."""

from collections.abc import Sequence
from dataclasses import replace

from explorer.cli.evaluate import Result
from explorer.core.checks import require_whole
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion
from explorer.scene.scene import Scene
from explorer.scene.stages.scores import with_truth
from explorer.scene.stages.truth import (
    EDITED,
    known_recipe,
    resampled,
    why_no_truth,
    with_true_errors,
)
from explorer.truth.bias_variance import MOST_RESAMPLES


def check_resamples(scene: Scene, count: int | None) -> None:
    if count is not None:
        require_whole("--resamples", count, 1, MOST_RESAMPLES)
        if reason := why_no_truth(scene):
            raise InputError(f"--resamples: {reason}")


def against_truth(
    results: Sequence[Result], scene: Scene, count: int | None, notes: list[str], progress: Progress
) -> list[Result]:
    recipe = known_recipe(scene)
    if recipe is None:
        notes.append(why_no_truth(scene))
        return list(results)
    whole = []
    for index, result in enumerate(results):
        fit, curve, parts = result.scores.fit, result.curve, None
        part = portion(progress, index, len(results))
        scores = with_truth(result.scores, recipe, portion(part, 0, 20))
        notes += [EDITED] * (EDITED in scores.notes)
        if curve is not None:
            given = (recipe, fit.problem, fit.settings, fit.seed)
            curve = with_true_errors(curve, *given, portion(part, 0, 2 if count else 1))
        if count is not None:
            parts = resampled(scene, fit, count, part if curve is None else portion(part, 1, 2))
            if parts.samples < count:
                notes.append(
                    f"{result.title}: {count - parts.samples} of the {count} fresh samples could "
                    "not be fitted, and are left out."
                )
        whole.append(replace(result, scores=scores, curve=curve, resampled=parts))
    return whole
