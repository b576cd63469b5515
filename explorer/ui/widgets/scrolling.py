"""Scrolls a tab for the user while results come in and change its height."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QTimer
from PySide6.QtWidgets import QWidget

from explorer.ui.widgets.form import bring_into_view, scroll_area_of

_SETTLING_MILLISECONDS = 2000


class ScrollKeeper(QObject):
    """For a short while after it is asked, it scrolls again whenever the page is laid out anew."""

    def __init__(self, page: QWidget) -> None:
        super().__init__(page)
        self._scroll: Callable[[], None] | None = None
        self._expiry = QTimer(self, singleShot=True, interval=_SETTLING_MILLISECONDS)
        self._laid_out = QTimer(self, singleShot=True, interval=0)
        self._laid_out.timeout.connect(self._keep)
        page.installEventFilter(self)

    def reveal(self, *widgets: QWidget) -> None:
        """Where they cannot all be seen, the last comes first."""
        self._start(partial(_reveal, widgets))

    def hold(self, widget: QWidget) -> None:
        """Keep a widget where it is now, under the pointer."""
        if (area := scroll_area_of(widget)) is not None:
            self._start(partial(_put_back, widget, widget.mapTo(area, QPoint()).y()))

    def _start(self, scroll: Callable[[], None]) -> None:
        self._scroll = scroll
        self._expiry.start()
        self._laid_out.start()

    def _keep(self) -> None:
        if self._scroll is not None:
            self._scroll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._expiry.isActive():
            self._laid_out.start()
        return False


def _reveal(widgets: tuple[QWidget, ...]) -> None:
    for widget in widgets:
        bring_into_view(widget)


def _put_back(widget: QWidget, top: int) -> None:
    if (area := scroll_area_of(widget)) is not None:
        bar = area.verticalScrollBar()
        bar.setValue(bar.value() + widget.mapTo(area, QPoint()).y() - top)
