"""What a lesson reads off a fit, for its figures and its checks."""

from functools import partial

from explorer.core.progress import Progress, portion, unwatched
from explorer.explain.explanation import explain
from explorer.learn.evaluation.curves import Curve, sweep
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.scores import ScoredRows, Scores, cross_validated, training_scores


def scores_of(rows: ScoredRows, scene: Scene, fit: Fit, progress: Progress = unwatched) -> Scores:
    """The fit's scores, cross-validated only if those are the `rows` that are wanted."""
    scores = training_scores(fit, portion(progress, 0, 2))
    if rows != "cross-validated":
        return scores
    validate = partial(cross_validated, scores, scene.validation, portion(progress, 1, 2))
    return fit.memo.get("cross-validated scores", validate, scene.validation)


def score_of(
    rows: ScoredRows, scene: Scene, fit: Fit, progress: Progress = unwatched
) -> float | None:
    """An accuracy or a mean squared error, as the target has it."""
    return scores_of(rows, scene, fit, progress).by_rows.get(rows)


def curve_of(label: str, scene: Scene, fit: Fit, progress: Progress = unwatched) -> Curve:
    """The sweep over the parameter with that label."""
    values = scene.sweep_values.get(label)
    swept = partial(
        sweep, fit.problem.examples, fit.settings, label, scene.validation, progress, values
    )
    return fit.memo.get(("curve", label), swept, (scene.validation, values))


def probe_prediction(scene: Scene, fit: Fit, progress: Progress = unwatched) -> str | None:
    """The pinned probe's class or value, as it is printed."""
    return (explain(fit, scene.probe, progress).prediction_text or None) if scene.probe else None
