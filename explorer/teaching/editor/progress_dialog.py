"""A progress bar for work that has to run on the GUI thread, or end before anything else."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from explorer.core.progress import Cancelled, Progress
from explorer.ui.application import NAME

T = TypeVar("T")
_STEPS = 1000


def with_progress(
    parent: QWidget, title: str, work: Callable[[Progress], T], stop: str = "Cancel"
) -> T | None:
    """Run the work and return its result, or None if it is stopped. Quick work shows no dialog."""
    dialog = QProgressDialog(title, stop, 0, _STEPS, parent, minimumDuration=400)
    dialog.setWindowTitle(NAME)
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.setValue(0)

    def progress(share: float) -> None:
        dialog.setValue(max(dialog.value(), min(_STEPS - 1, int(share * _STEPS))))
        # Until the dialog is up, a click could change what is being worked on.
        flags = QEventLoop.ProcessEventsFlag
        QApplication.processEvents(
            flags.AllEvents if dialog.isVisible() else flags.ExcludeUserInputEvents
        )
        if dialog.wasCanceled():
            raise Cancelled

    try:
        return work(progress)
    except Cancelled:
        return None
    finally:
        dialog.reset()
        dialog.deleteLater()
