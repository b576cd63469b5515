"""One canvas, or two side by side, under the banner."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from explorer.ui.canvas.banner import Banner
from explorer.ui.canvas.interactive import InteractiveCanvas
from explorer.ui.canvas.picture import plot_top
from explorer.ui.state.store import Store


class CanvasArea(QWidget):
    pointed = Signal(str)  # as a canvas's

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._opening = True
        self._hidden = store.view.hidden
        self.canvases: list[InteractiveCanvas] = []  # the second is made for the first comparison
        self._across = QHBoxLayout(self)
        self._across.setContentsMargins(0, 0, 0, 0)
        self._canvas(0)
        self.banner = Banner(store)
        self.banner.setParent(self)
        self.banner.changed.connect(self._follow_banner)
        self.banner.turned.connect(self._refit_room)
        store.changed.connect(self._show_sides)
        store.fitted.connect(self._notice_opening)
        store.theme_changed.connect(self._refit_room)
        self._show_sides()

    @property
    def active(self) -> InteractiveCanvas:
        return self._canvas(self._store.view.side)

    def _canvas(self, side: int) -> InteractiveCanvas:
        if side == len(self.canvases):
            self.canvases.append(canvas := InteractiveCanvas(self._store, side))
            self._across.addWidget(canvas, 1)
            canvas.pointed.connect(self.pointed)
            if side:
                canvas.headroom = self.canvases[0].headroom
                canvas.stackUnder(self.banner)
                self.setTabOrder(self.canvases[0], canvas)
        return self.canvases[side]

    def _show_sides(self) -> None:
        two = len(self._store.scene.models) == 2
        if two or len(self.canvases) == 2:
            self._canvas(1).setVisible(two)

    def _follow_banner(self) -> None:
        """Notices that come with a lesson's reveal are given room too."""
        self._opening |= self._hidden != self._store.view.hidden
        self._hidden = self._store.view.hidden
        self._place_banner()

    def _place_banner(self) -> None:
        theme, sides = self._store.theme, len(self._store.scene.models)
        left, top = theme.pixels(8), plot_top(self.width() // sides, theme) - theme.pixels(3)
        width = self.width() - 2 * left
        self.banner.setGeometry(left, top, width, self.banner.height_at(width))
        self._make_room(self.banner.height_at(width, message=False))

    def _make_room(self, height: int) -> None:
        """Notices that come with the data push the plot down, so that they hide no point.

        Later ones lie over it, since a plot that changed size would move under the hand.
        """
        if self._opening:
            room = height
            self._opening = not self.banner.is_current
        elif any(canvas.in_hand for canvas in self.canvases):
            return
        else:
            room = min(height, self.canvases[0].headroom)
        for canvas in self.canvases:
            if canvas.headroom != room:
                canvas.headroom = room
                canvas.refresh()

    def _notice_opening(self) -> None:
        self._opening |= not self._store.fits

    def _refit_room(self) -> None:
        """Another notice, or the same at another size, needs another height."""
        self._opening |= self.canvases[0].headroom > 0

    def resizeEvent(self, event: QResizeEvent) -> None:
        # An odd pixel goes between the halves: it could give only one of them a two-line title.
        self._across.setSpacing(self.width() % 2)
        self._refit_room()
        self._place_banner()
