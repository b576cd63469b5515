"""Keeps results in a scene, goes back to them, and describes them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from explorer.core.errors import InputError
from explorer.core.progress import Progress, at_start, portion
from explorer.core.row_kinds import Documents
from explorer.core.settings import Validation
from explorer.core.wording import counted, figure, listed
from explorer.learn.learner import Learner
from explorer.scene.data_change import same_data
from explorer.scene.features import Features
from explorer.scene.scene import KeptResult, ReportOptions, Scene
from explorer.scene.stages.fit import Fit, fit_scene
from explorer.scene.stages.scores import ScoredRows, Scores, cross_validated, training_scores
from explorer.tables.text_table import TextTable

SCORED_ROWS: tuple[ScoredRows, ...] = get_args(ScoredRows)


def scored_results(
    scene: Scene, fits: tuple[Fit, ...], known: Sequence[Scores], progress: Progress
) -> list[KeptResult]:
    """One for each model that can be fitted, reusing the `fits` and scores that still hold.

    They get their numbers from `with_results`.
    """
    fits, results = fit_scene(scene, fits, at_start(progress)), []
    bare = replace(scene, results=(), report=ReportOptions())
    for side, fit in enumerate(fits):
        if fit.model is None:
            continue
        part = portion(progress, side, len(fits))
        ready = (each for each in known if each.fit is fit and each.validation == scene.validation)
        scores = next(ready, None) or cross_validated(
            training_scores(fit, at_start(part)), scene.validation, part
        )
        figures = {str(rows): score for rows, score in scores.by_rows.items()}
        results.append(KeptResult(0, bare, side, len(fit.problem.train), figures, scores.auc))
    if not results:
        raise InputError(f"There is no result to keep. {fits[0].hint}")
    return results


def scored_alike(first: Scene, second: Scene) -> bool:
    """Whether they have the same rows, features and folds, so that only their models differ."""
    same_choices = (first.features, first.validation) == (second.features, second.validation)
    return same_choices and same_data(first.data, second.data)


def is_result_of(result: KeptResult, scene: Scene, side: int) -> bool:
    """Whether that model of the scene has the result's scores."""
    return result.settings == scene.models[side] and scored_alike(result.scene, scene)


def with_results(scene: Scene, new: Sequence[KeptResult]) -> Scene:
    """With those that it does not have yet, numbered on from its last."""
    results = list(scene.results)
    for result in new:
        if not any(is_result_of(each, result.scene, result.side) for each in results):
            results.append(replace(result, number=results[-1].number + 1 if results else 1))
    return replace(scene, results=tuple(results))


def back_to(result: KeptResult, scene: Scene) -> Scene:
    """The result's scene, with the results and the report of the present one."""
    return replace(result.scene, results=scene.results, report=scene.report)


def score_text(result: KeptResult, rows: ScoredRows) -> str:
    """As the result's target prints it, or "" if those rows were not scored."""
    return result.scene.data.target.score_text(result.scores[rows]) if rows in result.scores else ""


def table_text(scene: Scene) -> str:
    """The name of the table, and what is predicted."""
    data = scene.data
    return f"{data.name}, predicting {data.label or data.target.noun}"


def features_text(features: Features) -> str:
    names, terms = listed(features.inputs, 8), features.terms
    if shape := features.image_shape:
        return f"images of {shape[0]} × {shape[1]} pixels"
    if isinstance(features.kind, Documents):
        return f"{names}: {terms.weights}, nwords {terms.nwords}, nchars {terms.nchars}"
    return f"two components of {names}" if features.projection and not features.use_all else names


def folds_text(validation: Validation) -> str:
    folds = "leave-one-out" if validation.folds == "loo" else f"{validation.folds} folds"
    most = validation.max_train_size
    return f"{folds} of {most:,} rows at most" if most else folds


def changed_settings(settings: Learner) -> str:
    """Those that are not at their defaults, of which the title names only the main ones."""
    values = settings.json_values()
    used = (each for each in settings.parameters() if settings.uses(each))
    changed = (each.name for each in used if getattr(settings, each.name) != each.default)
    return ", ".join(f"{name} = {values[name]}" for name in changed)


def setting_text(result: KeptResult) -> str:
    """A sentence on the table, the features, the rows and the folds behind the scores."""
    scene, held_out = result.scene, int(result.scene.data.held_out.sum())
    tested = f" and {held_out:,} held out" if held_out else ""
    return (
        f"On {table_text(scene)} from {features_text(scene.features)}; "
        f"{counted(result.training_rows, 'training row')}{tested}; "
        f"{folds_text(scene.validation)}, seed {scene.validation.seed}."
    )


def score_heading(results: Sequence[KeptResult]) -> str:
    """What their scores are called; "score" if they predict different kinds of target."""
    names = {result.scene.data.target.score_name for result in results}
    return names.pop() if len(names) == 1 else "score"


def results_table(results: Sequence[KeptResult]) -> TextTable:
    """All that is needed to tell the results apart."""
    headers = ["run", "model", "settings", "data", "target", "features", "training rows"]
    headers += ["folds", "seed", *(f"{rows} {score_heading(results)}" for rows in SCORED_ROWS)]
    lines = [
        [
            str(result.number),
            result.settings.full_title(),
            changed_settings(result.settings),
            result.scene.data.name,
            result.scene.data.label or "",
            features_text(result.scene.features),
            str(result.training_rows),
            folds_text(result.scene.validation),
            str(result.scene.validation.seed),
            *(score_text(result, rows) for rows in SCORED_ROWS),
            "" if result.auc is None else figure(result.auc),
        ]
        for result in results
    ]
    return TextTable.of([*headers, "AUC"], lines)
