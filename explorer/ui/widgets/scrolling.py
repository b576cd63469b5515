"""Columns that scroll, and stay in place while results come in and change their height."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from explorer.ui.state.store import Store
from explorer.ui.widgets.form import bring_into_view, scroll_area_of
from explorer.ui.widgets.ids import id_of, widgets_with_id
from explorer.ui.widgets.whole_rows import RowCover

_SETTLING_MILLISECONDS = 2000
_LINE = 20  # pixels in a line of `View.scroll`, before the theme's scale


class KeyScrollArea(QScrollArea):
    """Tab stops at it while it has more to show, so that the arrow keys can scroll to any text."""

    def __init__(self, title: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(title)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().rangeChanged.connect(self._offer_focus)
        self._offer_focus(0, 0)

    def _offer_focus(self, least: int, most: int) -> None:
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if most > least else Qt.FocusPolicy.NoFocus)


class ScrollColumn(KeyScrollArea):
    """Stays where the view's `scroll` says, however its content grows, until it is scrolled."""

    def __init__(self, store: Store, name: str) -> None:
        """`name` is its stable id."""
        super().__init__("Scrolling column")
        self._store, self._name = store, name
        self._known: dict[str, float] = {}  # its entries of the view, as last drawn or sent
        self._held, self._drawing = True, False
        self.verticalScrollBar().rangeChanged.connect(self._draw)
        self.verticalScrollBar().valueChanged.connect(self._send)
        store.layout_changed.connect(self._follow_view)
        store.replaced.connect(self._hold)
        self._cover = RowCover(self)
        store.mode_changed.connect(self._show_cover)
        self._show_cover()
        self._laid_out = QTimer(self, singleShot=True, interval=0)
        self._laid_out.timeout.connect(self._draw)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Its parts can change places while its height stays the same, or as `_draw` sets that."""
        moves_parts = event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize)
        if moves_parts and watched is self.widget() and self._known:
            self._laid_out.start()
        return super().eventFilter(watched, event)

    def _show_cover(self) -> None:
        """On a slide, half a row looks like a fault. At a desk it shows that there is more."""
        self._cover.setVisible(self._store.view.controls is not None)

    def _entries(self) -> dict[str, float]:
        """Those of the view's `scroll` that name this column or something in it."""
        scroll = self._store.view.scroll
        return {n: scroll[n] for n in scroll if n == self._name or widgets_with_id(self, n)}

    def _tops(self) -> dict[str, int]:
        """Where the column and each section, chart and table in it begin, in pixels."""
        content = self.widget() or self
        shown = (each for each in widgets_with_id(self) if each.isVisibleTo(content))
        return {self._name: 0} | {id_of(each): each.mapTo(content, QPoint()).y() for each in shown}

    def _follow_view(self) -> None:
        if self._entries() != self._known:
            self._hold()

    def _hold(self) -> None:
        self._held = True
        self._draw()

    def _draw(self) -> None:
        if not self._held or self._drawing:
            return
        self._known, line = self._entries(), _LINE * self._store.theme.scale
        tops = self._tops() if self._known else {}
        places = (tops[name] + lines * line for name, lines in self._known.items() if name in tops)
        edge, self._drawing = round(next(places, 0)), True
        self._make_room(edge)
        self.verticalScrollBar().setValue(edge)
        self._drawing = False

    def _make_room(self, edge: int) -> None:
        """In a step, a section that is scrolled to reaches the top, even if it is the last."""
        view, content, room = self._store.view, self.widget(), self.viewport().height()
        if content is None:
            return
        wanted = edge and not view.shows("sections") and self._known.keys() & view.sections.keys()
        own = max(content.minimumSizeHint().height(), content.heightForWidth(content.width()))
        least = min(edge, own) + room if wanted and edge + room > own else 0
        if least != content.minimumHeight():
            content.setMinimumHeight(least)

    def _send(self, edge: int) -> None:
        if self._drawing:
            return
        view, own, tops = self._store.view, self._entries(), self._tops()
        nearest = min(tops, key=lambda name: abs(edge - tops[name]))
        lines = round((edge - tops[nearest]) / (_LINE * self._store.theme.scale), 2)
        self._held, self._known = False, {nearest: lines} if edge else {}
        others = {name: each for name, each in view.scroll.items() if name not in own}
        self._store.edit_view(scroll=others | self._known)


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
