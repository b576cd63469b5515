"""Whatever is out of date is faded, until the workers behind it have caught up."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.ui.jobs.tracking import track
from explorer.ui.jobs.worker import Worker

STALE_OPACITY = 0.3
_HANDOVER_MILLISECONDS = 50  # by when a panel has passed one worker's result on to the next


class Staleness(QObject):
    """`stale` from when one of its workers is overdue until none is outdated."""

    changed = Signal()

    def __init__(self, parent: QObject, *workers: Worker) -> None:
        super().__init__(parent)
        track(self)
        self.stale = False
        self._workers: list[Worker] = []
        self._handover = QTimer(self, singleShot=True, interval=_HANDOVER_MILLISECONDS)
        self._handover.timeout.connect(self.recover)
        for worker in workers:
            self.watch(worker)

    def watch(self, worker: Worker | None) -> None:
        """That worker, and those that it follows."""
        while worker is not None and worker not in self._workers:
            self._workers.append(worker)
            worker.state_changed.connect(self._follow)
            worker = worker.follows
        self._follow()

    @property
    def outdated(self) -> bool:
        return any(worker.outdated for worker in self._workers)

    def _follow(self) -> None:
        if self.stale and not self.outdated:
            self._handover.start()
        elif not self.stale and any(worker.overdue for worker in self._workers):
            self.stale = True
            self.changed.emit()

    def recover(self) -> None:
        """Stop being stale now, if the workers have caught up."""
        if self.stale and not self.outdated:
            self.stale = False
            self.changed.emit()


class Veil(QWidget):
    """Fades its parent while that is stale. The controls under it go on working."""

    def __init__(self, parent: QWidget, *workers: Worker) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.staleness = Staleness(self, *workers)
        self.staleness.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        parent = self.parentWidget()
        assert parent is not None
        if self.staleness.stale:
            parent.installEventFilter(self)
            self._cover(parent)
        else:
            parent.removeEventFilter(self)
        self.setVisible(self.staleness.stale)

    def _cover(self, parent: QWidget) -> None:
        self.setGeometry(parent.rect())
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            assert isinstance(watched, QWidget)
            self._cover(watched)
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        if not is_veiled(self.parentWidget().parentWidget()):  # type: ignore[union-attr]
            colour = self.palette().window().color()
            colour.setAlphaF(1 - STALE_OPACITY)
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), colour)


def is_veiled(widget: QWidget | None) -> bool:
    """By a veil of its own, or of a widget that holds it."""
    if widget is None:
        return False
    own = widget.findChildren(Veil, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return any(veil.staleness.stale for veil in own) or is_veiled(widget.parentWidget())
