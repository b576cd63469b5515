"""The base of every widget that shows the store."""

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from explorer.qt.store import Store

_REFRESH_MILLISECONDS = 30


class Panel(QWidget):
    """Refreshed only while it can be seen, and never so often that it slows the canvas."""

    def __init__(self, store: Store, *signals: SignalInstance, margin: int = 0) -> None:
        super().__init__()
        self.store = store
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(margin, margin, margin, margin)
        self.column.setSpacing(6)
        self._refreshing = False
        self._timer = QTimer(self, singleShot=True, interval=_REFRESH_MILLISECONDS)
        self._timer.timeout.connect(self._refresh_if_seen)
        for signal in (*signals, store.mode_changed, store.theme_changed):
            signal.connect(self.refresh_soon)

    def add(self, *widgets: QWidget, stretch: int = 0) -> None:
        for widget in widgets:
            self.column.addWidget(widget, stretch)

    def refresh(self) -> None:
        """Show the store as it is now."""
        raise NotImplementedError

    def refresh_soon(self) -> None:
        if not self.isVisible():
            return
        if self.store.workers.synchronous and not self._refreshing:
            self._refresh_now()
        elif not self._timer.isActive():
            self._timer.start()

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
