"""What a lesson reads off a fit, for its figures and its checks."""

from functools import partial

from explorer.core.progress import Progress, portion, unwatched
from explorer.explain.explanation import explain
from explorer.learn.evaluation.curves import Curve, sweep
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.scores import cross_validated, training_scores


def accuracy(kind: str, scene: Scene, fit: Fit, progress: Progress = unwatched) -> float | None:
    """`kind` is train_accuracy, test_accuracy, cv_accuracy or baseline."""
    scores = training_scores(fit, portion(progress, 0, 2))
    if kind != "cv_accuracy":
        return {
            "train_accuracy": scores.train_score,
            "test_accuracy": scores.test_score,
            "baseline": scores.baseline,
        }[kind]
    validate = partial(cross_validated, scores, scene.validation, portion(progress, 1, 2))
    return fit.memo.get("cv accuracy", lambda: validate().cv_score, scene.validation)


def curve_of(label: str, scene: Scene, fit: Fit, progress: Progress = unwatched) -> Curve:
    """The sweep over the parameter with that label."""
    values = scene.sweep_values.get(label)
    swept = partial(
        sweep, fit.problem.examples, fit.settings, label, scene.validation, progress, values
    )
    return fit.memo.get(("curve", label), swept, (scene.validation, values))


def probe_class(scene: Scene, fit: Fit, progress: Progress = unwatched) -> str | None:
    winner = explain(fit, scene.probe, progress).winner if scene.probe else None
    return None if winner is None else fit.classes[winner].name
