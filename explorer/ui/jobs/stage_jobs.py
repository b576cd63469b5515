"""The jobs that the store gives its workers: fitting, explaining and scoring."""

from explorer.core.progress import portion
from explorer.core.settings import Recipe, Validation
from explorer.explain.explanation import Explanation, explain
from explorer.explain.rows import ExplainedRow, explain_row
from explorer.learn.libraries import load_scikit_learn
from explorer.scene.scene import Probe, Scene
from explorer.scene.stages.fit import Fit, fit_scene
from explorer.scene.stages.scores import Scores, cross_validated, training_scores, with_truth
from explorer.ui.jobs.task import Task


def fit_key(scene: Scene) -> object:
    return (scene.models, scene.data, scene.features, scene.validation.seed)


def fit_job(scene: Scene, earlier: tuple[Fit, ...], task: Task) -> tuple[Fit, ...]:
    if not scene.features.plots_columns:  # otherwise the first score need not wait for it
        load_scikit_learn()
    return fit_scene(scene, earlier, task.progress)


def explain_job(fits: tuple[Fit, ...], probe: Probe, task: Task) -> tuple[Explanation, ...]:
    return tuple(explain(fit, probe, task.progress) for fit in fits)


def explain_row_job(
    fits: tuple[Fit, ...], validation: Validation, number: int, task: Task
) -> ExplainedRow:
    load_scikit_learn()
    return explain_row(fits, validation, number, task.progress)


def score_job(
    fits: tuple[Fit, ...], validation: Validation, recipe: Recipe | None, task: Task
) -> tuple[Scores, ...]:
    """Where the folds take long, the training scores are shown first."""
    parts = 2 * len(fits)
    quick = tuple(
        training_scores(fit, portion(task.progress, side, parts)) for side, fit in enumerate(fits)
    )
    shown = False

    def progress(share: float) -> None:
        nonlocal shown
        task.progress(share)
        if not shown and task.age > 0.3:
            shown = True
            task.publish(quick)

    whole = []
    for side, scores in enumerate(quick):
        part = portion(progress, len(fits) + side, parts)
        scores = cross_validated(scores, validation, portion(part, 0, 2))
        whole.append(with_truth(scores, recipe, portion(part, 1, 2)))
    return tuple(whole)
