"""Brings panels up to date at once, for a caller that cannot return to the event loop."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractAnimation, QVariantAnimation
from PySide6.QtWidgets import QWidget

from explorer.ui.jobs.staleness import Staleness
from explorer.ui.jobs.tracking import is_within, tracked
from explorer.ui.jobs.worker import WorkerPool
from explorer.ui.widgets.panel import Panel


def settle(root: QWidget, workers: WorkerPool, meanwhile: Callable[[], object]) -> bool:
    """Block until every job has ended and the widgets in `root` show the results.

    The jobs run on their usual threads. Only waits are cut short: delays, animations and fading.
    `meanwhile` is called while jobs run, and may raise to end the wait.

    Returns:
        Whether there was anything to wait for.
    """

    def between_results() -> None:
        _end_animations(root)  # each of their frames would start more jobs
        meanwhile()

    waited = not workers.idle
    while True:
        workers.finish(between_results)
        panels = [each for each in tracked(Panel) if each.refresh_waits and is_within(each, root)]
        for panel in panels:
            panel.refresh_if_waiting()
        if not (_end_animations(root) or panels):
            break
        waited = True
    for staleness in tracked(Staleness):
        if staleness.stale and is_within(staleness, root):
            staleness.recover()
    return waited


def _end_animations(root: QWidget) -> bool:
    """Returns whether any was running."""
    running = [
        each
        for each in tracked(QVariantAnimation)
        if each.state() == QAbstractAnimation.State.Running and is_within(each, root)
    ]
    for animation in running:
        animation.setCurrentTime(animation.duration())
    return bool(running)
