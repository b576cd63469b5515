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
    waited = not workers.idle
    while True:
        workers.finish(meanwhile)
        panels = [each for each in tracked(Panel) if each.refresh_waits and is_within(each, root)]
        animations = [
            each
            for each in tracked(QVariantAnimation)
            if each.state() == QAbstractAnimation.State.Running and is_within(each, root)
        ]
        if not (panels or animations):
            break
        waited = True
        for panel in panels:
            panel.refresh_if_waiting()
        for animation in animations:
            animation.setCurrentTime(animation.duration())
    for staleness in tracked(Staleness):
        if staleness.stale and is_within(staleness, root):
            staleness.recover()
    return waited
