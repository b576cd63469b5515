"""Keeps the edge of a scrolled column, or of a page, from cutting a row of text in half."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QScrollArea, QTableView, QWidget

_PROBES = 8  # places across the column at which a row is looked for
_TALLEST_ROW = 2.2  # in lines of text


def row_at(content: QWidget, y: int) -> range:
    """The heights that a line of text, a table's row or a control takes, if an edge at `y` cuts it.

    The range is empty, and starts at `y`, if nothing is cut, or only something tall like a chart.
    """
    top = bottom = y
    for place in range(_PROBES):
        widget = content.childAt(round((place + 0.5) * content.width() / _PROBES), y)
        if widget is not None:
            start = widget.mapTo(content, QPoint()).y()
            own = _own_row(widget, y - start)
            if own.start < y - start < own.stop:
                top, bottom = min(top, start + own.start), max(bottom, start + own.stop)
    return range(top, bottom)


def _own_row(widget: QWidget, y: int) -> range:
    line = widget.fontMetrics().lineSpacing()
    if isinstance(table := widget.parentWidget(), QTableView) and widget is table.viewport():
        top = table.rowViewportPosition(row := table.rowAt(y))
        return range(top, top + table.rowHeight(row))
    if isinstance(widget, QLabel) and widget.wordWrap():
        spare = max(0, widget.height() - widget.heightForWidth(widget.width()))
        centred = bool(widget.alignment() & Qt.AlignmentFlag.AlignVCenter)
        top = y - (y - widget.contentsRect().top() - centred * spare // 2) % line
        return range(top, top + line)
    return range(widget.height() if widget.height() <= _TALLEST_ROW * line else 0)


class RowCover(QWidget):
    """Paints over the rows that the top and bottom edges of a scroll area cut."""

    def __init__(self, area: QScrollArea) -> None:
        super().__init__(area)
        self._area = area
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(area.viewport().geometry())
        area.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.geometry())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        if (content := self._area.widget()) is None:
            return
        with QPainter(self) as painter:
            for edge in (0, self.height()):
                row = row_at(content, edge - content.y())
                top, ground = row.start + content.y(), self.palette().window()
                painter.fillRect(0, top, self.width(), len(row), ground)
