"""What a lesson reads off a fit, for its figures and its checks."""

import math
from weakref import WeakKeyDictionary

from explorer.classifiers.knn.kdtree.steps import distances_computed
from explorer.classifiers.svm.margin import margin_of
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.settings import Knn, Svm, Validation
from explorer.core.wording import figure, percent
from explorer.learn.curves import Curve, sweep
from explorer.scene.explanation import Explanation, explain
from explorer.scene.fit import Fit
from explorer.scene.scene import Scene
from explorer.scene.scores import cross_validated, training_scores

# Dragging the probe refills the text many times a second, and must not rescore each time.
_cv_accuracies: WeakKeyDictionary[Fit, dict[Validation, float | None]] = WeakKeyDictionary()
_k_curves: WeakKeyDictionary[Fit, dict[Validation, Curve]] = WeakKeyDictionary()


def accuracy(kind: str, scene: Scene, fit: Fit, progress: Progress = unwatched) -> float | None:
    """`kind` is train_accuracy, test_accuracy, cv_accuracy or baseline."""
    scores = training_scores(fit, portion(progress, 0, 2))
    if kind != "cv_accuracy":
        return {
            "train_accuracy": scores.train_accuracy,
            "test_accuracy": scores.test_accuracy,
            "baseline": scores.baseline,
        }[kind]
    known = _cv_accuracies.setdefault(fit, {})
    if scene.validation not in known:
        validated = cross_validated(scores, scene.validation, portion(progress, 1, 2))
        known[scene.validation] = validated.cv_accuracy
    return known[scene.validation]


def k_curve(scene: Scene, fit: Fit, progress: Progress = unwatched) -> Curve:
    known = _k_curves.setdefault(fit, {})
    if scene.validation not in known:
        examples = fit.problem.examples
        known[scene.validation] = sweep(examples, fit.settings, "k", scene.validation, progress)
    return known[scene.validation]


def probe_class(scene: Scene, fit: Fit, progress: Progress = unwatched) -> str | None:
    winner = explain(fit, scene.probe, progress).winner if scene.probe else None
    return None if winner is None else fit.classes[winner].name


def reading(name: str, scene: Scene, fit: Fit, progress: Progress) -> str | None:
    """One figure as text. None, or an InputError, where it does not apply."""
    settings = fit.settings
    match name:
        case "model":
            return settings.summary()
        case "k":
            return str(settings.k) if isinstance(settings, Knn) else None
        case "C":
            return figure(settings.C, 3) if isinstance(settings, Svm) else None
        case "rows":
            return f"{len(fit.problem.train):,}"
        case "features":
            return f"{len(fit.problem.names):,}"
        case "train_accuracy" | "cv_accuracy" | "test_accuracy" | "baseline":
            share = accuracy(name, scene, fit, progress)
            return None if share is None else percent(share)
        case "best_k":
            best = k_curve(scene, fit, progress).best if fit.model else None
            return None if best is None else str(best)
        case "support_vectors" | "margin_width" | "violators":
            margin = margin_of(fit, scene.margin_pair, progress)
            if name == "margin_width":
                return figure(margin.width, 3) if math.isfinite(margin.width) else None
            return f"{len(margin.violators if name == 'violators' else margin.support):,}"
    if scene.probe is None or fit.model is None:
        return None
    if name == "distances_computed":
        return f"{distances_computed(fit, scene.probe, progress):,}"
    return _of_the_probe(name, explain(fit, scene.probe, progress))


def _of_the_probe(name: str, explanation: Explanation) -> str | None:
    classes, vote = explanation.fit.classes, explanation.vote
    if explanation.winner is None:
        return None
    if name == "prediction":
        return classes[explanation.winner].name
    if vote is None:
        return None
    if name == "tally":
        votes = zip(classes, explanation.tally, strict=True)
        return ", ".join(f"{figure(weight, 3)} for {s.name}" for s, weight in votes if weight)
    if name == "nearest_distance":
        return figure(vote.distances[0], 3)
    return None if vote.similarities is None else figure(vote.similarities[0])
