"""The base of every widget that shows the store."""

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from explorer.ui.jobs.staleness import Veil
from explorer.ui.jobs.tracking import track
from explorer.ui.jobs.worker import Worker
from explorer.ui.state.store import Store

_REFRESH_MILLISECONDS = 30
_MID_GESTURE_MILLISECONDS = 150  # the picture goes first, unless the hand is on this panel


class Panel(QWidget):
    """Refreshed only while it can be seen, and never so often that it slows the canvas."""

    def __init__(self, store: Store, *signals: SignalInstance, margin: int = 0) -> None:
        super().__init__()
        track(self)
        self.store = store
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(margin, margin, margin, margin)
        self.column.setSpacing(6)
        self._refreshing = False
        self._veil: Veil | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._refresh_if_seen)
        for signal in (*signals, store.mode_changed, store.replaced, store.theme_changed):
            signal.connect(self.refresh_soon)
        # No click or key may reach a control that no longer applies.
        store.controls_changed.connect(self.refresh_if_waiting)

    def add(self, *widgets: QWidget, stretch: int = 0) -> None:
        for widget in widgets:
            self.column.addWidget(widget, stretch)

    def depend_on(self, worker: Worker) -> None:
        """Fade while that worker's results are out of date."""
        self._veil = self._veil or Veil(self)
        self._veil.staleness.watch(worker)

    def new_worker(
        self, title: str, grace: float = 0.0, delay: float = 0.0, needs_scikit_learn: bool = True
    ) -> Worker:
        """For what the panel works out from the fit."""
        store = self.store
        worker = Worker(store.workers, title, grace, delay, needs_scikit_learn, store.fit_worker)
        self.depend_on(worker)
        return worker

    def refresh(self) -> None:
        """Show the store as it is now."""
        raise NotImplementedError

    def refresh_soon(self) -> None:
        """Refresh after a short delay, once for all the changes that come within it."""
        if self.isVisible() and not self.refresh_waits:
            waits = self.store.history.mid_gesture and not self.underMouse()
            self._timer.start(_MID_GESTURE_MILLISECONDS if waits else _REFRESH_MILLISECONDS)

    @property
    def refresh_waits(self) -> bool:
        return self._timer.isActive()

    def refresh_if_waiting(self) -> None:
        """Cut the delay of `refresh_soon` short."""
        if self.refresh_waits and not self._refreshing:
            self._timer.stop()
            self._refresh_if_seen()

    def _refresh_if_seen(self) -> None:
        if self.isVisible():
            self._refresh_now()

    def _refresh_now(self) -> None:
        self._refreshing = True
        try:
            self.refresh()
        finally:
            self._refreshing = False

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_now()
        super().showEvent(event)
