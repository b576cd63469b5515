"""The confusion matrices or the curves of `evaluate`, in a file or a window."""

import signal
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QEventLoop, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from explorer.core.errors import InputError
from explorer.core.targets import Quantity
from explorer.learn.evaluation.curves import Curve
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.scores import ScoredRows, Scores
from explorer.ui.application import NAME, application, require_display
from explorer.ui.charts.chart import Chart
from explorer.ui.charts.confusion_grid import ConfusionGrid
from explorer.ui.charts.curve_chart import CurveChart, setting_of
from explorer.ui.charts.predictions_chart import PredictionsChart
from explorer.ui.theme import Theme
from explorer.ui.widgets.desktop import show_own_icon
from explorer.ui.widgets.exportable import lay_out_unseen
from explorer.ui.widgets.pictures import save_picture

_Part: TypeAlias = tuple[str, str, ConfusionGrid | Chart]  # a title, a caption, a picture
_THEME = Theme(scale=1.5)
_GAP, _LINE = 36, 30
_ACROSS = 2
_WRAPPED = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap


def plot_confusion(results: Sequence[Scores], out: Path | None) -> None:
    """For a quantity it draws predicted against actual values."""
    _start(out)
    parts: list[_Part] = []
    for scores in results:
        if not scores.available:
            wanted = "prediction" if isinstance(scores.target, Quantity) else "confusion matrix"
            raise InputError(f"There is no {wanted} to plot. {scores.hint}")
        validated = "cross-validated" in scores.available
        kind: ScoredRows = "cross-validated" if validated else "training"
        target = scores.target
        caption = f"{kind} {target.score_name} {target.score_text(scores.by_rows[kind])}"
        parts.append((scores.fit.settings.summary(), caption, _outcomes(scores, kind)))
    _present(parts, out)


def _outcomes(scores: Scores, kind: ScoredRows) -> ConfusionGrid | Chart:
    if isinstance(scores.target, Quantity):
        chart = PredictionsChart()
        chart.show_predictions(scores, kind, _THEME)
        lay_out_unseen(chart, QSize(560, 520))
        return chart
    grid = ConfusionGrid()
    grid.show_confusion(scores.confusion(kind), scores.fit.problem.classes, _THEME)
    grid.setFixedWidth(grid.roomy_width)
    return grid


def plot_curves(results: Sequence[tuple[Fit, Curve, str]], out: Path | None) -> None:
    """Each curve comes with its caption."""
    _start(out)
    parts: list[_Part] = []
    for fit, curve, caption in results:
        chart = CurveChart()
        chart.show_curve(curve, _THEME)
        chart.mark(list(filter(None, [setting_of(fit.settings, curve.parameter, fit)])))
        lay_out_unseen(chart, QSize(720, 480))
        parts.append((fit.settings.summary(), caption, chart))
    _present(parts, out)


def _start(out: Path | None) -> None:
    if out is None:
        require_display("Give --plot a file to write.")
    application(headless=out is not None)


class _ChartGrid(QWidget):
    def __init__(self, parts: Sequence[_Part]) -> None:
        super().__init__()
        self._parts = parts
        self._width = max(part.width() for *_, part in parts) + _GAP
        measure = QFontMetrics(_THEME.font()).boundingRect
        boxes = (measure(0, 0, part.width(), 0, _WRAPPED, caption) for _, caption, part in parts)
        self._caption = max(box.height() for box in boxes) + _GAP // 4
        self._height = max(part.height() for *_, part in parts) + _LINE + self._caption + _GAP
        across, down = min(len(parts), _ACROSS), -(-len(parts) // _ACROSS)
        self.setFixedSize(_GAP + across * self._width, _GAP // 2 + down * self._height)

    def paint(self, painter: QPainter, vector: bool = False) -> None:
        painter.fillRect(self.rect(), QColor(_THEME.paper))
        for place, (title, caption, part) in enumerate(self._parts):
            down, across = divmod(place, _ACROSS)
            painter.save()
            painter.setClipRect(self.rect())  # in an SVG the last chart's clip would linger
            painter.translate(_GAP + across * self._width, _GAP // 2 + down * self._height)
            for text, colour in ((title, _THEME.ink), (caption, _THEME.quiet)):
                painter.setFont(_THEME.font(bold=text is title))
                painter.setPen(QColor(colour))
                box = QRectF(0, 0, part.width(), _LINE if text is title else self._caption)
                painter.drawText(box, _WRAPPED, text)
                painter.translate(0, box.height())
            part.paint_on(painter)
            painter.restore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter)


def _present(parts: Sequence[_Part], out: Path | None) -> None:
    sheet = _ChartGrid(parts)
    try:
        if out is None:
            _show(sheet)
        else:
            save_picture(out, sheet.paint, sheet.size())
    finally:
        for *_, part in parts:
            part.hide()


def _show(sheet: _ChartGrid) -> None:
    show_own_icon(application())
    window = QScrollArea()
    window.setWindowTitle(NAME)
    window.setAlignment(Qt.AlignmentFlag.AlignCenter)
    window.setStyleSheet(f"QScrollArea {{ background: {_THEME.paper}; }}")
    window.setWidget(sheet)
    window.resize((sheet.size() + QSize(20, 20)).boundedTo(window.screen().availableSize() * 0.92))
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    loop = QEventLoop()
    window.destroyed.connect(loop.quit)
    window.show()
    # Python's own handler cannot run while Qt waits, so Ctrl+C would do nothing.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        loop.exec()
    finally:
        signal.signal(signal.SIGINT, handler)
