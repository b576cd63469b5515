"""Small scatter plots of pairs of columns, the best-separating first."""

import numpy as np
from PySide6.QtCore import QPointF, QSize, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from explorer.core.classes import ClassStyle
from explorer.core.dataset import Dataset
from explorer.core.wording import counted, percent
from explorer.learn.registry import default_learner
from explorer.scene.stages.pairs import MOST_COLUMNS, MOST_ROWS, Pair, ranked_pairs
from explorer.ui.jobs.worker import Worker
from explorer.ui.state.store import Store
from explorer.ui.widgets.dialogs import Dialog
from explorer.ui.widgets.markers import paint_marker
from explorer.ui.widgets.text import describe, plain_label, shortened, tooltip

_MOST_SHOWN = 60
_PLOT = QSize(170, 130)


class PairDialog(Dialog):
    chosen = Signal(str, str)

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__("Pick a pair of columns", parent)
        self._theme, data = store.theme, store.scene.data
        self._styles = (*data.classes, ClassStyle("", store.theme.quiet, "circle"))
        self._data = data
        self._pairs: list[Pair] = []
        self.note = plain_label("Comparing the pairs…", wrap=True)
        self.list = QListWidget()
        describe(self.list, "Pairs of columns", "Double-click a pair to plot it.")
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setIconSize(_PLOT)
        self.list.setSpacing(6)
        self.list.itemDoubleClicked.connect(self.accept)
        self.lay_out(self.note, self.list, accept="Plot this pair")
        self.resize(810, 540)
        self._worker = Worker(store.workers, "Comparing pairs")
        self._worker.done.connect(self._show)
        self._worker.refused.connect(self.note.setText)
        self.finished.connect(self._worker.retire)
        self._worker.request(data, lambda task: ranked_pairs(data, task.progress))

    def _show(self, pairs: list[Pair]) -> None:
        self._pairs = pairs[:_MOST_SHOWN]
        self.note.setText(_caption(self._data, pairs))
        for pair in self._pairs:
            score = "" if pair.accuracy is None else f"\n{percent(pair.accuracy)} right"
            text = f"x: {shortened(pair.x, 20)}\ny: {shortened(pair.y, 20)}{score}"
            item = QListWidgetItem(self._plot(pair), text, self.list)
            item.setToolTip(tooltip(f"x: {pair.x}\ny: {pair.y}"))
        self.list.setCurrentRow(0)

    def _plot(self, pair: Pair) -> QIcon:
        ratio = self.devicePixelRatioF()
        pixmap = QPixmap(_PLOT * ratio)
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(QColor(self._theme.chrome))
        if len(pair.positions):
            spans = np.ptp(pair.positions, axis=0)
            shares = (pair.positions - pair.positions.min(axis=0)) / np.where(spans, spans, 1)
            pixels = shares * (_PLOT.width() - 14, 14 - _PLOT.height()) + (7, _PLOT.height() - 7)
            with QPainter(pixmap) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                for (x, y), label in zip(pixels.tolist(), pair.labels, strict=True):
                    paint_marker(painter, self._styles[label], QPointF(x, y), 2, self._theme)
        icon = QIcon(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)
        return icon

    def accept(self) -> None:
        if self.list.currentRow() >= 0:
            pair = self._pairs[self.list.currentRow()]
            self.chosen.emit(pair.x, pair.y)
        super().accept()


def _caption(data: Dataset, pairs: list[Pair]) -> str:
    count = counted(len(pairs), "pair")
    if len(pairs) > _MOST_SHOWN:
        count = f"{_MOST_SHOWN} of {count}"
    if all(pair.accuracy is None for pair in pairs):
        return f"{count}. Ranking them needs points of two classes."
    judge = default_learner().summary()
    parts = [f"{count}, best first, by the leave-one-out accuracy of {judge}, on z-scores."]
    if (~data.held_out).sum() > MOST_ROWS:
        parts.append(f"A sample of {MOST_ROWS} rows is used.")
    if len(data.names("number")) > MOST_COLUMNS:
        parts.append(f"Only the {MOST_COLUMNS} columns that separate best alone are paired.")
    return " ".join(parts)
