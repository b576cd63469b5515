"""The live figures and the checks that kNN brings."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product

from explorer.core.errors import InputError
from explorer.core.progress import Progress
from explorer.core.rounding import datum
from explorer.core.wording import counted, figure, listed, percent
from explorer.explain.explanation import Explanation, explain
from explorer.measures.attempt import Attempt, Outcome, forbid
from explorer.measures.checks import check
from explorer.measures.figures import live_figure
from explorer.measures.results import curve_of, score_of
from explorer.measures.searches import MODEL_SEARCHES, Challenge, other_models, other_probes
from explorer.scene.scene import Probe, Scene
from explorer.scene.stages.fit import Fit
from explorer.view.hiding import NOTHING, PREDICTION, SCORES

from .explanation import KnnExplanation
from .feature_weights import score_learning, search_weights
from .kdtree.options import KdOptions
from .kdtree.steps import distances_computed
from .learner import Knn
from .votes import Vote


def _voted(scene: Scene, fit: Fit, progress: Progress) -> tuple[Explanation, Vote]:
    explanation = explain(fit, scene.probe, progress) if scene.probe else None
    if not isinstance(explanation, KnnExplanation) or explanation.vote is None:
        raise InputError("There is no vote.")
    return explanation, explanation.vote


@live_figure("tally", "The votes for the pinned probe, class by class", PREDICTION)
def _tally(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    votes = zip(fit.class_names, _voted(scene, fit, progress)[0].tally, strict=True)
    return ", ".join(f"{figure(weight, 3)} for {name}" for name, weight in votes if weight) or None


@live_figure(
    "neighbour_values",
    "The values of the pinned probe's neighbours, nearest first",
    NOTHING,
    shown_by=PREDICTION,
)
def _neighbour_values(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    values = fit.problem.labels[_voted(scene, fit, progress)[1].rows]
    return None if fit.regressor is None else listed(list(map(datum, values)), 12)


@live_figure(
    "nearest_distance",
    "The distance from the pinned probe to its nearest neighbour",
    NOTHING,
    shown_by=PREDICTION,
)
def _nearest_distance(scene: Scene, fit: Fit, progress: Progress) -> str:
    return figure(_voted(scene, fit, progress)[1].distances[0], 3)


def _nearest_place(axis: int, scene: Scene, fit: Fit, progress: Progress) -> str | None:
    row = _voted(scene, fit, progress)[1].rows[0]
    return figure(fit.problem.positions[row, axis]) if scene.features.plots_columns else None


for _axis, _name in enumerate("xy"):
    _meaning = f"The place of the pinned probe's nearest neighbour along the {_name} axis"
    live_figure(f"nearest_{_name}", _meaning, PREDICTION)(partial(_nearest_place, _axis))


@live_figure(
    "nearest_similarity",
    "The cosine similarity of the pinned probe to its nearest neighbour",
    NOTHING,
    shown_by=PREDICTION,
)
def _nearest_similarity(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    similarities = _voted(scene, fit, progress)[1].similarities
    return None if similarities is None else figure(similarities[0])


@live_figure(
    "distances_computed",
    "How many distances the kd-tree search computes for the pinned probe",
    NOTHING,
)
def _distances_computed(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    rule = scene.options[KdOptions].rule
    return f"{distances_computed(fit, scene.probe, progress, rule):,}" if scene.probe else None


@live_figure(
    "searched_weights_accuracy",
    "Cross-validated accuracy when each fold searches for its own feature weights",
    SCORES,
)
def _searched_weights_accuracy(scene: Scene, fit: Fit, progress: Progress) -> str | None:
    settings, examples = fit.settings, fit.problem.examples
    if not isinstance(settings, Knn) or fit.classifier is None:
        return None
    work = partial(score_learning, examples, settings, search_weights, scene.validation, progress)
    score = fit.memo.get(("searched weights", scene.validation), work)
    return None if score is None else percent(score.learnt)


@check(
    "search-cost",
    "Move the probe to where the kd-tree search does much work. Target: the fewest distances that "
    "it must compute (more than at the start).",
    other_probes,
)
def _search_cost(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_model()
    rule = attempt.start.options[KdOptions].rule
    forbid(attempt.scene.options[KdOptions].rule != rule, "changed how the tree splits")
    count = distances_computed(attempt.fit, attempt.probe, attempt.progress, rule)
    goal = attempt.target
    if goal is None:
        first = attempt.start.probe or Probe()
        goal = distances_computed(attempt.first_fit, first, attempt.progress, rule) + 1
    cost = f"The search computes {counted(count, 'distance')} here"
    return count >= goal, f"{cost}." if count >= goal else f"{cost}; the goal is {goal:g}."


@check("best-k", "Set k to a value with the best cross-validated score. No target.", other_models)
def _best_k(attempt: Attempt) -> Outcome:
    attempt.keep_points()
    attempt.keep_model(but="k")
    attempt.keep_folds()
    settings = attempt.fit.settings
    if not isinstance(settings, Knn):
        return False, "This question needs kNN."
    curve = curve_of("k", attempt.start, attempt.fit, attempt.progress)
    share = score_of("cross-validated", attempt.scene, attempt.fit, attempt.progress)
    if curve.validation is None or share is None:
        return False, curve.hint
    solved = not curve.target.is_better(curve.target.best_score(curve.validation), share)
    rivals = "no k on the curve does better" if solved else "another k does better"
    return solved, f"k = {settings.k} scores {curve.target.score_text(share)}, and {rivals}."


def _other_weights(challenge: Challenge, fit: Fit) -> Iterator[Scene]:
    """The learnt feature weights, and then each feature turned down, or used alone."""
    settings, problem = fit.settings, fit.problem
    if (
        not isinstance(settings, Knn)
        or not challenge.view.shows("weights")
        or problem.kind.own_columns
        or fit.classifier is None
    ):
        return
    count, rows = len(problem.names), problem.train
    weights = []
    with suppress(InputError):
        learnt = search_weights(
            problem.vectors[rows], problem.labels[rows], settings, problem.names
        )
        weights.append(learnt.weights)
    for place, (own, others) in product(range(min(count, 12)), [(0.1, 1), (0.001, 1), (1, 0)]):
        weights.append(tuple(own if each == place else others for each in range(count)))
    for each in weights:
        yield challenge.scene.with_model(0, settings.with_values(feature_weights=each))


MODEL_SEARCHES.append(_other_weights)
