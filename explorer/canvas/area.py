"""One canvas, or two side by side, under the banner."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from explorer.canvas.banner import Banner
from explorer.canvas.picture import plot_top
from explorer.canvas.pointing import PointingCanvas
from explorer.qt.store import Store


class CanvasArea(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.canvases = (PointingCanvas(store, 0), PointingCanvas(store, 1))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        for canvas in self.canvases:
            layout.addWidget(canvas, 1)
        self.banner = Banner(store)
        self.banner.setParent(self)
        self.banner.changed.connect(self._place_banner)
        store.changed.connect(self._show_sides)
        self._show_sides()

    @property
    def active(self) -> PointingCanvas:
        return self.canvases[self._store.mode.side]

    def _show_sides(self) -> None:
        self.canvases[1].setVisible(len(self._store.scene.models) == 2)

    def _place_banner(self) -> None:
        look, sides = self._store.look, len(self._store.scene.models)
        left, top = look.pixels(8), plot_top(self.width() // sides, look) - look.pixels(3)
        width = self.width() - 2 * left
        self.banner.setGeometry(left, top, width, self.banner.height_at(width))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_banner()
