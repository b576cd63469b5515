"""Judges a scene as homework, where only what the step's controls offer may be changed."""

from dataclasses import replace

from explorer.core.progress import Progress, portion, unwatched
from explorer.measures.attempt import Forbidden, forbid
from explorer.measures.checks import Judgement, judge
from explorer.measures.searches import can_change
from explorer.scene.data_change import column_layout
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit, fit_scene
from explorer.teaching.lessons.lesson import Step

_MOST_NEW_ROWS = 2000


def _counted_scene(step: Step, scene: Scene) -> Scene:
    """The step's own scene, with those parts of the student's that an answer can consist of."""
    start = step.scene
    grown = len(scene.data) - len(start.data)
    forbid(column_layout(scene.data) != column_layout(start.data), "changed the data")
    forbid(grown > _MOST_NEW_ROWS, f"added {grown:,} points")
    before, after = ([style.name for style in each.data.classes] for each in (start, scene))
    forbid(after[: len(before)] != before, "renamed or removed a class")
    forbid(scene.validation != start.validation, "changed the folds or the seed")
    forbid(scene.features != start.features and not step.view.shows("data"), "changed the features")
    kinds = [list(map(type, each.models)) for each in (start, scene)]
    forbid(kinds[0] != kinds[1] and not step.view.shows("algorithm"), "changed the algorithm")
    for old, new in zip(start.models, scene.models, strict=False):
        for each in old.parameters() if type(old) is type(new) else ():
            changed = getattr(old, each.name) != getattr(new, each.name)
            forbid(changed and not can_change(step.view, each), f"changed {each.phrase}")
    scene = scene.with_each_options(lambda own: own.as_answer(start.options[type(own)]))
    return replace(
        start,
        data=scene.data,
        features=scene.features,
        models=scene.models,
        probe=scene.probe,
        options=scene.options,
    )


def judge_homework(
    step: Step, scene: Scene, earlier: tuple[Fit, ...] = (), progress: Progress = unwatched
) -> Judgement:
    """Judge an answer to the step's question on the canvas, for the window and the marking."""
    assert step.question is not None
    try:
        scene = _counted_scene(step, scene)
    except Forbidden as error:
        return Judgement(False, str(error), error.deed)
    fits = fit_scene(scene, earlier, portion(progress, 0, 2))
    return judge(
        step.question.check, step.question.target, step.scene, scene, fits, portion(progress, 1, 2)
    )
