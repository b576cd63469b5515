"""Shows one chart or table, live, over the workspace or its tabs, for the back of the hall."""

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QCursor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QHeaderView,
    QPlainTextEdit,
    QTableView,
    QWidget,
)

from explorer.ui.state.store import Store
from explorer.ui.theme import Theme
from explorer.ui.widgets.exportable import Drawable, Stretchable
from explorer.ui.widgets.ids import id_of, widgets_with_id
from explorer.ui.widgets.keys import ARROWS, ENTER
from explorer.ui.widgets.table_view import tint_selection
from explorer.ui.widgets.text import describe
from explorer.ui.window.workspace import Workspace

_REPAINT_MILLISECONDS = 100
_MARGIN = 12
_TABLE_SIZES = (2.2, 1.9, 1.6, 1.35)  # of type; the first at which the columns fit is taken
_MEASURED_ROWS = 30
_MEASURED_COLUMNS = 40


def can_be_enlarged(widget: QWidget) -> bool:
    """A table, a long text, or a `Drawable`, for which `isinstance` is too slow here."""
    text = isinstance(widget, QPlainTextEdit) and widget.isReadOnly()
    return text or isinstance(widget, QTableView) or hasattr(widget, "redrawn")


def enlargeable(workspace: Workspace, name: str | None = None) -> list[QWidget]:
    """The charts and tables on show that have this id, or by default any id."""
    panels = (workspace.inspector, workspace.table)
    found = (each for panel in panels for each in widgets_with_id(panel, name))
    return [each for each in found if can_be_enlarged(each) and each.isVisible()]


def filled_rows(table: QTableView) -> int:
    """Without the line at the end of the data table in which a new row is typed."""
    model = table.model()
    last = model.headerData(
        model.rowCount() - 1, Qt.Orientation.Vertical, Qt.ItemDataRole.DisplayRole
    )
    return model.rowCount() - (last is not None and not str(last)[:1].isdigit())


def paint_widget(widget: QWidget, painter: QPainter) -> None:
    """At the painter's origin and scale, as shapes and type rather than pixels."""
    if isinstance(widget, Drawable):
        widget.paint_on(painter)
    else:
        QWidget.render(widget, painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)


def enlarged_table(source: QTableView, parent: QWidget, room: QSize, theme: Theme) -> QTableView:
    """A second view in large type, which shows more rows than scaling would."""
    table = QTableView(parent, wordWrap=False, showGrid=source.showGrid())
    table.setModel(source.model())
    table.setSelectionModel(source.selectionModel())
    table.setSelectionBehavior(source.selectionBehavior())
    table.setSelectionMode(source.selectionMode())
    table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
    table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    header = table.horizontalHeader()
    header.setHighlightSections(False)
    header.setResizeContentsPrecision(_MEASURED_ROWS)
    table.verticalHeader().setHidden(source.verticalHeader().isHidden())
    if filled_rows(source) < source.model().rowCount():
        table.hideRow(filled_rows(source))
    tint_selection(table)
    table.resize(room)
    columns = range(min(source.model().columnCount(), _MEASURED_COLUMNS))
    for size in _TABLE_SIZES:
        em = theme.font(size).pixelSize()
        table.setStyleSheet(f"QWidget {{ font-size: {em}px; }}")
        table.ensurePolished()
        table.setIconSize(QSize(em, em))
        table.verticalHeader().setDefaultSectionSize(round(1.6 * em))
        for column in columns:
            table.resizeColumnToContents(column)
        if header.length() < (width := room.width() - 4 * em):
            # A long column keeps its width, since an equal share would cut it short.
            for column in [c for c in columns if header.sectionSize(c) <= width / len(columns)]:
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
            break
    return table


class Enlarger(QWidget):
    def __init__(self, store: Store, workspace: Workspace, stage: QWidget) -> None:
        """It lies over the workspace, which is a child of `stage`."""
        super().__init__(stage)
        self._store, self._covered = store, workspace
        describe(self, "Enlarged view", "Z or Esc puts it back.")
        self.setMouseTracking(True)
        self.setAttribute(
            Qt.WidgetAttribute.WA_OpaquePaintEvent
        )  # or what it covers is painted too
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._name = ""  # the view's `enlarged`, as last drawn
        self.table: QTableView | None = None
        self._table_for: object = None
        self._timer = QTimer(self, interval=_REPAINT_MILLISECONDS)
        self._timer.timeout.connect(self._follow)
        store.layout_changed.connect(self._follow_view)
        store.replaced.connect(self._follow)
        workspace.installEventFilter(self)
        self.hide()

    @property
    def source(self) -> QWidget | None:
        return next(iter(enlargeable(self._covered, self._name)), None) if self._name else None

    def toggle(self) -> None:
        """Enlarge the one under the pointer, or with the focus, or in sight; or put it back."""
        if self._name:
            self._store.edit_view(enlarged="", beside=False)
            return
        found, focus = enlargeable(self._covered), QApplication.focusWidget()
        pointed = [w for w in found if w.visibleRegion().contains(w.mapFromGlobal(QCursor.pos()))]
        in_sight = [each for each in found if not each.visibleRegion().isEmpty()]
        ranked = [*pointed, *(each for each in found if each is focus), *in_sight, *found]
        if ranked:
            self._store.edit_view(enlarged=id_of(ranked[0]))
        else:
            self._store.told.emit("No chart or table is showing, so there is nothing to enlarge.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._name and event.type() in (QEvent.Type.Move, QEvent.Type.Resize):
            self._follow()
        return False

    def _follow_view(self) -> None:
        """The timer waits for a chart or table that is still being worked out."""
        if (name := self._store.view.enlarged) == self._name:
            return
        self._name = name
        self.update()
        if name:
            self._timer.start()
        else:
            self._timer.stop()
        self._follow()

    def _follow(self) -> None:
        source = self.source
        if source is not None:
            self.setGeometry(self._covered.room_to_enlarge())
        if isinstance(source, Stretchable):
            source.altered.connect(self._repaint, Qt.ConnectionType.UniqueConnection)
        self._show_table(source if isinstance(source, QTableView) else None)
        if source is not None and not self.isVisible():
            self.show()
            self.raise_()
            if not self._store.view.beside:
                self.setFocus()
        self.setVisible(source is not None)
        if source is not None:
            self.setAccessibleDescription(source.accessibleDescription())
        if not isinstance(source, Stretchable):
            self.update()

    def _repaint(self) -> None:
        self.update()

    def _show_table(self, source: QTableView | None) -> None:
        theme = self._store.theme
        shape = source and (source.model().rowCount(), source.model().columnCount())
        if self._table_for == (table_for := (source, shape, self.size(), theme)):
            if self.table is not None:
                self.table.viewport().update()
            return
        self._table_for = table_for
        if self.table is not None:
            self.table.hide()
            self.table.deleteLater()
        self.table = None
        if source is None:
            return
        self.table = enlarged_table(source, self, self.size(), theme)
        describe(self.table, f"{source.accessibleName()}, enlarged", "Z or Esc puts it back.")
        self.table.show()

    def _placed(self, source: QWidget) -> tuple[QPointF, float]:
        """Where the enlarged widget's corner lies, and its scale."""
        room = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        scale = min(room.width() / max(1, source.width()), room.height() / max(1, source.height()))
        return room.center() - QPointF(source.width(), source.height()) * scale / 2, scale

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._store.theme.paper))
            if isinstance(source := self.source, Stretchable):
                source.paint_to_fit(painter, self.size(), vector=False)
            elif self.table is None and source is not None:
                corner, scale = self._placed(source)
                painter.translate(corner)
                painter.scale(scale, scale)
                paint_widget(source, painter)

    def _forward(self, event: QMouseEvent) -> None:
        if self.table is not None or (source := self.source) is None:
            return
        corner, scale = self._placed(source)
        place = event.position()
        if not isinstance(source, Stretchable):
            place = (place - corner) / scale
        target = source.viewport() if isinstance(source, QAbstractScrollArea) else source
        there = QMouseEvent(
            event.type(),
            place,
            target.mapToGlobal(place),
            event.button(),
            event.buttons(),
            event.modifiers(),
        )
        QApplication.sendEvent(target, there)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._forward(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._forward(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._forward(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        source = self.source
        keys = ARROWS if isinstance(source, QTableView) else (*ARROWS, *ENTER)  # no cell is edited
        if source is not None and event.key() in keys:
            source.keyPressEvent(event)
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if isinstance(source := self.source, QPlainTextEdit):
            QApplication.sendEvent(source.verticalScrollBar(), event)

    def event(self, event: QEvent) -> bool:
        """Esc puts it back before it ends the presenting."""
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                self.toggle()
            event.accept()
            return True
        return super().event(event)
