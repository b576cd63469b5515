"""Whether the caller means classes or a quantity."""

from collections.abc import Sequence
from typing import Any

from explorer.core.checks import require_choice
from explorer.core.errors import InputError
from explorer.core.targets import Classes, Quantity, Target, Task
from explorer.learn.learner import Learner
from explorer.learn.user_estimator import estimator_title, task_of

_NOUNS = {"classify": "classes", "regress": "a quantity"}


def _can_predict(settings: Learner, target: Target) -> bool:
    changed = (p for p in settings.parameters() if getattr(settings, p.name) != p.default)
    return isinstance(target, settings.targets) and all(each.suits(target) for each in changed)


def _implied(model: Any) -> Task | None:
    if not isinstance(model, Learner):
        return task_of(model)
    tasks = [target.task for target in (Classes(), Quantity()) if _can_predict(model, target)]
    if not tasks:
        raise InputError(f"{model.summary()} has settings both for classes and for a quantity.")
    return tasks[0] if len(tasks) == 1 else None


def settled_task(task: Task | None, models: Sequence[Any]) -> Task | None:
    """The task that was asked for, or that the models imply. With None, the labels decide."""
    if task is not None:
        require_choice("task", task, Task)
    for model in models:
        implied = _implied(model)
        if task and implied and implied != task:
            title = model.summary() if isinstance(model, Learner) else estimator_title(model)
            raise InputError(f"{title} predicts {_NOUNS[implied]}, not {_NOUNS[task]}.")
        task = task or implied
    return task
