"""A lesson as a PDF, a page per step. Each is played in a workspace that is never on the screen."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QIODevice, QMarginsF, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPageLayout, QPageSize, QPainter, QPdfWriter
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from explorer.core.progress import Progress, portion, unwatched
from explorer.scene.history import History
from explorer.tables.writing import write_atomically
from explorer.teaching.handouts.printed_text import PrintedText
from explorer.teaching.lessons.lesson import Lesson, Step
from explorer.teaching.player.arranging import Arranger
from explorer.teaching.player.reading import ShownStep, read_step
from explorer.ui.application import NAME
from explorer.ui.canvas.legend import legend_of
from explorer.ui.canvas.offscreen.export import PictureLayout
from explorer.ui.charts.chart import Chart
from explorer.ui.jobs.worker import WorkerPool
from explorer.ui.state.store import Store
from explorer.ui.theme import Theme
from explorer.ui.widgets.exportable import Stretchable
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.settling import settle
from explorer.ui.widgets.text import shortened
from explorer.ui.window.enlarger import (
    enlarged_table,
    filled_rows,
    find_enlargeable,
    paint_widget,
)
from explorer.ui.window.workspace import TABS_WIDTH, Workspace

_DOTS_PER_INCH = 96
_MARGIN = 44
_FOOT = 24
_GAP = 14
_BESIDE_SHARE = 0.38  # of the width, for text beside the picture
_ABOVE_SHARE = 0.45  # of the height, at most, for text above it
_TAB_WIDTH = 290
_TABLE_SHARE = 0.36
_SHARPNESS = 3  # pixels per unit of the page, for the panels
_LAYOUT_PASSES = 6
_LEGEND_LINES = 4
_TABLE_SCALE = 0.6  # an enlarged table is read from nearer on paper
_ROOMY = QSize(4000, 3000)


class _Printer:
    def __init__(self, lesson: Lesson, holder: QWidget) -> None:
        self._lesson = lesson
        self.store = Store(lesson.steps[0].scene, WorkerPool(holder))
        self.store.workers.failed.connect(self._fail)
        self._failures: list[Exception] = []
        self._progress: Progress = unwatched  # of the page that is being painted
        self._workspace = workspace = Workspace(self.store)
        workspace.setParent(holder)
        workspace.area.hide()  # the picture is drawn as shapes instead
        self._arranger = Arranger(self.store, workspace)
        holder.show()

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
        for _ in range(_LAYOUT_PASSES):
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        if self._failures:
            raise self._failures[0]

    def paint_page(
        self, painter: QPainter, page: QRect, index: int, reveal: bool, progress: Progress
    ) -> None:
        lesson, step = self._lesson, self._lesson.steps[index]
        shown = ShownStep(lesson, index, step, reveal and lesson.can_reveal(index))
        room = page.adjusted(0, 0, 0, -_FOOT)
        self._paint_foot(painter, page, index)
        self._progress = progress
        self._arranger.enter(step, History(step.scene), shown.hidden)
        self._settle()
        reading = read_step(shown, self.store.scene, self.store.fits, portion(progress, 0, 2))
        for_text = QRect(room)
        if step.text_place == "below":
            for_text.setHeight(round(_ABOVE_SHARE * room.height()))
        elif step.text_place == "beside":
            for_text.setWidth(round(_BESIDE_SHARE * room.width()))
        height = PrintedText(shown, reading).paint(painter, for_text)
        if step.text_place == "below":
            room.setTop(room.top() + height + _GAP)
        else:
            room.setLeft(for_text.right() + 2 * _GAP)
        if step.text_place != "alone":
            self._paint_scene(painter, room, step, reveal, portion(progress, 1, 2))

    def _paint_foot(self, painter: QPainter, page: QRect, index: int) -> None:
        lesson, theme, align = self._lesson, Theme(), Qt.AlignmentFlag
        titles = (shortened(each, 60) for each in (lesson.title, lesson.section_of(index)) if each)
        painter.setFont(theme.font(0.85))
        painter.setPen(QColor(theme.quiet))
        painter.drawText(page, align.AlignBottom | align.AlignLeft, " · ".join(titles))
        number = f"{index + 1} of {len(lesson.steps)}"
        painter.drawText(page, align.AlignBottom | align.AlignRight, number)

    def _size_panels(self, tab: QSize, table: QSize) -> None:
        """Their sizes are fixed, so that the splitter's sharing out of the room plays no part."""
        page, view = self._workspace.inspector.page, self._workspace.table.view
        self._workspace.resize(_ROOMY)
        page.setFixedSize(tab)
        page.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._settle()
        rows = (
            filled_rows(view) * view.rowHeight(0) + view.horizontalHeader().sizeHint().height() + 2
        )
        view.setFixedSize(table.width(), min(table.height(), rows))
        self._settle()

    def _paint_scene(
        self, painter: QPainter, room: QRect, step: Step, reveal: bool, progress: Progress
    ) -> None:
        workspace, table = self._workspace, self._workspace.table.view
        tab_width = min(_TAB_WIDTH, round(_BESIDE_SHARE * room.width()))
        tab_scale = tab_width / TABS_WIDTH
        tabbed = bool(step.tab) and workspace.shows("tabs") and workspace.inspector.shows_panel
        rest = room.adjusted(0, 0, -(tab_width + _GAP) * tabbed, 0)
        table_size = QSize(rest.width(), round(_TABLE_SHARE * room.height()))
        self._size_panels(QSize(tab_width, room.height()) / tab_scale, table_size)
        walkable = self._arranger.walkable(step.walk)
        if reveal and walkable and walkable.ends_on_result and (stops := walkable.walk_stops()):
            walkable.walk_to(max(step.stops or stops))
            self._settle()
        if enlarged := find_enlargeable([workspace], step.arrangement.enlarged):
            if isinstance(enlarged, Stretchable):
                painter.save()
                painter.translate(room.topLeft())
                enlarged.paint_to_fit(painter, room.size(), vector=True)
                painter.restore()
                return
            if isinstance(enlarged, QTableView):
                self._paint_table(painter, enlarged, room)
                return
            scale = min(room.width() / enlarged.width(), room.height() / enlarged.height())
            _paint_panel(painter, enlarged, room.topLeft(), scale)
            return
        if tabbed:
            corner = room.topRight() - QPoint(tab_width, 0)
            _paint_panel(painter, workspace.inspector.page, corner, tab_scale)
        if workspace.shows("table"):
            rest.setBottom(rest.bottom() - table.height() - _GAP)
            _paint_panel(painter, table, rest.bottomLeft() + QPoint(0, _GAP), 1)
        self._paint_canvas(painter, rest, progress)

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

    def _paint_canvas(self, painter: QPainter, room: QRect, progress: Progress) -> None:
        store, theme, sides = self.store, Theme(), range(len(self.store.scene.models))
        width = room.width() / len(sides)
        legends = tuple(legend_of(store.scene, s, theme, width, _LEGEND_LINES) for s in sides)
        layout = PictureLayout(
            room.size(), 2, theme, legends, store.highlights, hidden=store.hidden
        )
        picture = layout.picture(store.scene, store.fits, progress)
        painter.save()
        painter.translate(room.topLeft())
        picture.paint(painter, vector=True)
        painter.restore()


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


def write_handout(
    path: Path, lesson: Lesson, reveal: bool = True, progress: Progress = unwatched
) -> Path:
    """On the GUI thread, under the light theme. A homework's answers are never printed."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setResolution(_DOTS_PER_INCH)
    paper = QPageSize(QPageSize.PageSizeId.A4)
    pdf.setPageLayout(QPageLayout(paper, QPageLayout.Orientation.Landscape, QMarginsF()))
    pdf.setTitle(shortened(lesson.title, 200))
    pdf.setCreator(NAME)
    page = QRect(0, 0, pdf.width(), pdf.height()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
    holder = QWidget()
    holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    printer = _Printer(lesson, holder)
    try:
        with QPainter(pdf) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            for index in range(len(lesson.steps)):
                part = portion(progress, index, len(lesson.steps))
                part(0)
                if index:
                    pdf.newPage()
                printer.paint_page(painter, page, index, reveal, part)
    finally:
        printer.store.blockSignals(True)  # panels tidy up as they go
        printer.store.workers.shutdown()
        holder.hide()
        holder.deleteLater()
    write_atomically(path, bytes(buffer.data().data()))
    return path
