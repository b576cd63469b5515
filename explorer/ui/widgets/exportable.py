"""What a widget offers, so that the window can copy it and save it."""

from typing import Protocol, runtime_checkable

from PySide6.QtCore import QRectF, QSize, Qt, SignalInstance
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QApplication, QWidget

from explorer.tables.text_table import TextTable
from explorer.ui.theme import Theme
from explorer.ui.widgets.pictures import Painting


@runtime_checkable
class Tabular(Protocol):
    """A table, or a chart with numbers behind it."""

    def text_table(self) -> TextTable: ...


@runtime_checkable
class Drawable(Tabular, Protocol):
    """A chart or a diagram."""

    def redrawn(self, theme: Theme) -> QWidget:
        """A new widget without a parent, which shows the same in another theme."""

    def paint_on(self, painter: QPainter) -> None: ...


def lay_out_unseen(widget: QWidget, size: QSize) -> None:
    """A widget of fixed height keeps it."""
    widget.setFixedSize(size.boundedTo(widget.maximumSize()).expandedTo(widget.minimumSize()))
    widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    widget.show()
    QApplication.sendPostedEvents()  # pyqtgraph lays out its axes in them


def chart_painting(chart: Drawable, size: QSize, dark: bool) -> tuple[Painting, QSize]:
    """For one use. Type grows with the size, which a diagram's own height may change."""
    theme = Theme(dark, min(max(min(size.width() / 480, size.height() / 320), 0.8), 6))
    copy, margin = chart.redrawn(theme), theme.pixels(8)
    border = QSize(2 * margin, 2 * margin)
    lay_out_unseen(copy, size - border)
    whole = copy.size() + border

    def paint(painter: QPainter, vector: bool) -> None:
        assert isinstance(copy, Drawable)
        painter.fillRect(0, 0, whole.width(), whole.height(), QColor(theme.paper))
        painter.translate(margin, margin)
        copy.paint_on(painter)
        copy.deleteLater()

    copy.hide()
    return paint, whole


def paint_focus(painter: QPainter, widget: QWidget, theme: Theme) -> None:
    """For a chart that paints itself, to show that Copy will take it."""
    if widget.hasFocus():
        painter.setPen(theme.pen(theme.accent))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(widget.rect()).adjusted(0.5, 0.5, -0.5, -0.5))


@runtime_checkable
class Stretchable(Protocol):
    """A `Drawable` that fills any shape, so that it is laid out afresh rather than magnified."""

    altered: SignalInstance

    def paint_to_fit(self, painter: QPainter, size: QSize, vector: bool) -> None: ...
