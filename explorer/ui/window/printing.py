"""Paints a scene on a page as a view shows it, with a workspace that is never on the screen."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
    QTableView,
    QWidget,
)

from explorer.core.progress import Progress, unwatched
from explorer.scene.history import History
from explorer.scene.scene import Scene
from explorer.ui.canvas.legend import legend_of
from explorer.ui.canvas.offscreen.export import PictureLayout
from explorer.ui.charts.chart import Chart
from explorer.ui.jobs.worker import WorkerPool
from explorer.ui.state.store import Store
from explorer.ui.theme import Theme
from explorer.ui.widgets.exportable import Stretchable
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.player import WalkPlayer
from explorer.ui.widgets.settling import settle
from explorer.ui.widgets.whole_rows import row_at
from explorer.ui.window.enlarger import (
    enlargeable,
    enlarged_table,
    filled_rows,
    paint_widget,
)
from explorer.ui.window.workspace import TABS_WIDTH, Workspace
from explorer.view.view import View

GAP = 14  # between the parts of a page
_TAB_SHARE = 0.38  # of the width, at most
_TAB_WIDTH = 290
_TABLE_SHARE = 0.36
_SHARPNESS = 3  # pixels per unit of the page, for the panels
_LAYOUT_PASSES = 6
_LEGEND_LINES = 4
_TABLE_SCALE = 0.6  # an enlarged table is read from nearer on paper
_ROOMY = QSize(4000, 3000)
_LEAST_TAB_SCALE = 0.7  # a longer tab is cut off
_BESIDE_SHARE = 0.45
# Fields and choices that stay, since they say what is shown, are printed as plain words.
_AS_WORDS = """
QComboBox, QLineEdit, QToolButton, QToolButton:checked { border: 0; background: transparent; }
QComboBox::drop-down { border: 0; width: 0; }
QComboBox, QToolButton[role="segment"], QToolButton[role="section"] { font-weight: bold; }
"""


class ViewPrinter:
    """Use it on the GUI thread, under the light theme, and end with `close`. Each call blocks."""

    def __init__(self, scene: Scene) -> None:
        self._holder = holder = QWidget()
        holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.store = Store(scene, WorkerPool(holder))
        self.store.workers.failed.connect(self._fail)
        self._failures: list[Exception] = []
        self._progress: Progress = unwatched  # of the page that is being painted
        self._workspace = workspace = Workspace(self.store)
        workspace.setParent(holder)
        workspace.area.hide()  # the picture is drawn as shapes instead
        holder.setStyleSheet(_AS_WORDS)
        holder.show()

    def show(self, scene: Scene, view: View, progress: Progress) -> None:
        """Work out all that the view shows. Its store can then be read or edited."""
        self._progress = progress
        self.store.show(History(scene), view)
        self._settle()

    def close(self) -> None:
        self.store.blockSignals(True)  # panels tidy up as they go
        self.store.workers.shutdown()
        self._holder.hide()
        self._holder.deleteLater()

    def _fail(self, error: Exception) -> None:
        self._failures.append(error)

    def _settle(self) -> None:
        """Wait for the results, and lay the panels out by events, which may cause others."""
        for panel in self._workspace.findChildren(Panel):
            panel.refresh_soon()
        settle(self._workspace, self.store.workers, partial(self._progress, 0))
        for widget in self._workspace.findChildren(QWidget):
            if widget.isHidden():  # a layout shows a new widget by a queued call
                QApplication.sendPostedEvents(widget, QEvent.Type.MetaCall)
        _lay_out()
        if self._failures:
            raise self._failures[0]

    def _size_panels(self, tab: QSize, table: QSize) -> None:
        """Their sizes are fixed, so that the splitter's sharing out of the room plays no part."""
        page, view = self._workspace.inspector.page, self._workspace.table.view
        self._workspace.resize(_ROOMY)
        page.setFixedSize(tab)
        for area in self._workspace.findChildren(QAbstractScrollArea):
            area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._settle()
        head, line = view.horizontalHeader().sizeHint().height() + 2, max(1, view.rowHeight(0))
        rows = min(filled_rows(view), (table.height() - head) // line)
        view.setFixedSize(table.width(), head + rows * line)
        self._settle()

    def paint(self, painter: QPainter, room: QRect, with_tab: bool) -> None:
        """What is enlarged, or else the canvas with the table and, if `with_tab`, the open tab."""
        workspace, table = self._workspace, self._workspace.table.view
        tab_width = min(_TAB_WIDTH, round(_TAB_SHARE * room.width()))
        tab_scale = tab_width / TABS_WIDTH
        tabbed = with_tab and workspace.shows("tabs") and workspace.inspector.shows_panel
        rest = room.adjusted(0, 0, -(tab_width + GAP) * tabbed, 0)
        table_size = QSize(rest.width(), round(_TABLE_SHARE * room.height()))
        self._size_panels(QSize(tab_width, room.height()) / tab_scale, table_size)
        for enlarged in enlargeable(workspace, self.store.view.enlarged)[:1]:
            if self.store.view.beside:
                width = round(_BESIDE_SHARE * room.width())
                self._paint_canvas(painter, room.adjusted(0, 0, -width - GAP, 0))
                room = room.adjusted(room.width() - width, 0, 0, 0)
            self._paint_enlarged(painter, enlarged, room)
            return
        if tabbed:
            self._paint_tab(painter, room.adjusted(room.width() - tab_width, 0, 0, 0), tab_scale)
        if workspace.shows("table"):
            rest.setBottom(rest.bottom() - table.height() - GAP)
            _paint_panel(painter, table, rest.bottomLeft() + QPoint(0, GAP), 1)
        self._paint_canvas(painter, rest)

    def _paint_enlarged(self, painter: QPainter, enlarged: QWidget, room: QRect) -> None:
        if isinstance(enlarged, Stretchable):
            painter.save()
            painter.translate(room.topLeft())
            enlarged.paint_to_fit(painter, room.size(), vector=True)
            painter.restore()
        elif isinstance(enlarged, QTableView):
            self._paint_table(painter, enlarged, room)
        else:
            scale = min(room.width() / enlarged.width(), room.height() / enlarged.height())
            _paint_panel(painter, enlarged, room.topLeft(), scale)

    def _paint_tab(self, painter: QPainter, room: QRect, scale: float) -> None:
        """From where the view has scrolled it. A long one is shrunk, then cut between rows."""
        content = self._workspace.inspector.page.widget()
        assert content is not None
        with without_controls(content):
            tallest = room.height() / _LEAST_TAB_SCALE
            top = max(0, min(-content.y(), round(content.height() - tallest)))
            top = row_at(content, top).start
            scale = min(scale, max(_LEAST_TAB_SCALE, room.height() / (content.height() - top)))
            bottom = row_at(content, top + round(room.height() / scale)).start
            painter.save()
            painter.setClipRect(
                QRect(room.topLeft(), QSize(room.width(), int((bottom - top) * scale)))
            )
            _paint_panel(painter, content, room.topLeft() - QPoint(0, round(top * scale)), scale)
            painter.restore()

    def _paint_table(self, painter: QPainter, source: QTableView, room: QRect) -> None:
        table = enlarged_table(
            source, self._workspace.window(), room.size() / _TABLE_SCALE, Theme()
        )
        table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        table.show()
        head, line = table.horizontalHeader().height() + 2, max(1, table.rowHeight(0))
        rows = min(filled_rows(source), (table.height() - head) // line)
        table.resize(table.width(), head + rows * line)
        _paint_panel(painter, table, room.topLeft(), _TABLE_SCALE)
        table.deleteLater()

    def _paint_canvas(self, painter: QPainter, room: QRect) -> None:
        store, theme, sides = self.store, Theme(), range(len(self.store.scene.models))
        width = room.width() / len(sides)
        legends = tuple(legend_of(store.scene, s, theme, width, _LEGEND_LINES) for s in sides)
        layout = PictureLayout(
            room.size(), 2, theme, legends, store.highlights, hidden=store.hidden
        )
        picture = layout.picture(store.scene, store.fits, self._progress)
        painter.save()
        painter.translate(room.topLeft())
        picture.paint(painter, vector=True)
        painter.restore()


def _lay_out() -> None:
    for _ in range(_LAYOUT_PASSES):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def _is_of_no_use_on_paper(widget: QWidget) -> bool:
    if isinstance(widget, QAbstractButton):
        return not (widget.isChecked() and widget.property("role") in ("section", "segment"))
    if isinstance(widget, QLineEdit | QComboBox):
        return not (widget.text() if isinstance(widget, QLineEdit) else widget.currentText())
    return isinstance(widget, QSlider | WalkPlayer)


@contextmanager
def without_controls(panel: QWidget) -> Iterator[None]:
    """Hide the panel's buttons, sliders and empty fields for a while, and close up the gaps."""
    shown = (each for each in panel.findChildren(QWidget) if each.isVisible())
    controls = list(filter(_is_of_no_use_on_paper, shown))
    for each in controls:
        each.hide()
    _lay_out()
    try:
        yield
    finally:
        for each in controls:
            each.show()


def _paint_panel(painter: QPainter, panel: QWidget, corner: QPoint, scale: float) -> None:
    """As pixels, since widgets drawn straight into a PDF come out ragged."""
    sharpness = _SHARPNESS * max(1, round(scale))
    image = QImage(panel.size() * sharpness, QImage.Format.Format_RGB32)
    image.fill(QColor(Theme().paper))
    with QPainter(image) as sharp:
        sharp.scale(sharpness, sharpness)
        paint_widget(panel, sharp)
        for chart in panel.findChildren(Chart):  # or its lines would stay one pixel wide
            if chart.isVisible():
                sharp.save()
                sharp.translate(chart.mapTo(panel, QPoint()))
                sharp.fillRect(chart.rect(), QColor(Theme().paper))
                chart.paint_on(sharp)
                sharp.restore()
    painter.drawImage(QRect(corner, panel.size() * scale), image)
