"""The confusion matrices or the curves of `evaluate`, in a file or a window."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.core.errors import InputError
from explorer.learn.curves import Curve
from explorer.panels.confusion_grid import ConfusionGrid
from explorer.panels.curve_chart import CurveChart
from explorer.qt.look import Look
from explorer.qt.pictures import save_picture
from explorer.qt.theme import NAME, application, require_display
from explorer.scene.scores import ScoredRows, Scores

_LOOK = Look(scale=1.5)
_GAP, _TITLE = 24, 44


def plot_confusion(results: Sequence[tuple[str, Scores]], out: Path | None) -> None:
    _start(out)
    parts: list[tuple[str, ConfusionGrid | CurveChart]] = []
    for title, scores in results:
        kind: ScoredRows = (
            "cross-validated" if "cross-validated" in scores.available else "training"
        )
        grid, classes = ConfusionGrid(), scores.fit.problem.classes
        grid.show_confusion(scores.confusion(kind), classes, _LOOK)
        grid.setFixedWidth(max(520, 200 + 70 * len(classes)))
        parts.append((f"{title}: {kind}", grid))
    _present(parts, out)


def plot_curves(results: Sequence[tuple[str, Curve]], out: Path | None) -> None:
    _start(out)
    parts: list[tuple[str, ConfusionGrid | CurveChart]] = []
    for title, curve in results:
        if not curve.values:
            raise InputError(f"There is no curve to plot. {curve.hint}")
        chart = CurveChart()
        chart.setFixedSize(720, 480)
        chart.show_curve(curve, _LOOK)
        chart.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        chart.show()  # which lays out its axes
        application().processEvents()
        parts.append((title, chart))
    if not parts:
        raise InputError("There is no curve to plot: no algorithm given has that setting.")
    _present(parts, out)


def _start(out: Path | None) -> None:
    if out is None:
        require_display("Give --plot a file to write.")
    application(headless=out is not None)


class _Sheet(QWidget):
    def __init__(self, parts: Sequence[tuple[str, ConfusionGrid | CurveChart]]) -> None:
        super().__init__()
        self._parts = parts
        self.setWindowTitle(NAME)
        width = _GAP + sum(part.width() + _GAP for _, part in parts)
        self.setFixedSize(QSize(width, _TITLE + max(part.height() for _, part in parts) + _GAP))

    def paint(self, painter: QPainter, vector: bool = False) -> None:
        painter.fillRect(self.rect(), QColor(_LOOK.paper))
        painter.translate(_GAP, _TITLE)
        for title, part in self._parts:
            painter.setFont(_LOOK.font(bold=True))
            painter.setPen(QColor(_LOOK.ink))
            box = QRectF(0, -_TITLE, part.width(), _TITLE)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, title)
            part.paint_on(painter)
            painter.translate(part.width() + _GAP, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter)


def _present(parts: Sequence[tuple[str, ConfusionGrid | CurveChart]], out: Path | None) -> None:
    sheet = _Sheet(parts)
    if out is None:
        sheet.show()
        application().exec()
    else:
        save_picture(out, sheet.paint, sheet.size())
    for _, part in parts:
        part.hide()
