"""Small scatter plots of pairs of columns, the best-separating first."""

from dataclasses import dataclass, replace
from functools import partial
from math import comb

import numpy as np
from PySide6.QtCore import QPointF, QSize, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from explorer.core.classes import ClassStyle
from explorer.core.progress import at_start
from explorer.core.wording import counted
from explorer.learn.evaluation.cross_validation import cross_validate
from explorer.learn.vectors.best_pair import MOST_ROWS
from explorer.scene.edits.pair import with_pair
from explorer.scene.features import pair_candidates
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import fit_scene
from explorer.scene.stages.pairs import Pair, ranked_pairs
from explorer.ui.jobs.task import Task
from explorer.ui.jobs.worker import Worker
from explorer.ui.state.store import Store
from explorer.ui.widgets.dialogs import Dialog
from explorer.ui.widgets.markers import paint_marker
from explorer.ui.widgets.text import describe, plain_label, shortened, tooltip
from explorer.ui.widgets.value_colours import ValueColours

_WORDS = {"classify": ("classes", "accuracy"), "regress": ("values", "R², in per cent")}
_PLOT = QSize(170, 130)


class PairDialog(Dialog):
    chosen = Signal(str, str, tuple)  # the arguments of `with_pair`

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__("Pick a pair of columns", parent)
        self._theme, data = store.theme, store.scene.data
        self._scale = None if data.classes else ValueColours.of(data, store.theme)
        styles = self._scale.styles if self._scale else data.classes
        self._styles = (*styles, ClassStyle("", store.theme.quiet, "circle"))
        self._candidates: tuple[str, ...] = ()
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
        scene = replace(store.scene, models=(store.settings,))
        self._worker.request(data, partial(_gallery, scene))

    def _show(self, gallery: "_Gallery") -> None:
        self.note.setText(gallery.caption)
        if gallery.pairs is not self._pairs:
            self._pairs, self._candidates = gallery.pairs, gallery.candidates
            for pair in self._pairs:
                item = QListWidgetItem(self._plot(pair), _label(pair), self.list)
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
                kinds = self._scale.steps(pair.labels) if self._scale else pair.labels
                for (x, y), label in zip(pixels.tolist(), kinds, strict=True):
                    paint_marker(painter, self._styles[label], QPointF(x, y), 2, self._theme)
        icon = QIcon(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)
        return icon

    def accept(self) -> None:
        """The first pair is the program's choice, and any other the user's."""
        if (place := self.list.currentRow()) >= 0:
            pair = self._pairs[place]
            self.chosen.emit(pair.x, pair.y, () if place else self._candidates)
        super().accept()


@dataclass(frozen=True)
class _Gallery:
    pairs: list[Pair]
    candidates: tuple[str, ...]  # the columns that the first pair has beaten, if it has
    caption: str


def _gallery(scene: Scene, task: Task) -> _Gallery:
    """The pairs are shown first, and then the accuracy that the best of them can expect."""
    pairs, names = ranked_pairs(scene.data), pair_candidates(scene.data)
    count, best = comb(len(names), 2), pairs[0]
    shown = counted(count, "pair") if len(pairs) == count else f"{len(pairs)} of {count:,} pairs"
    target, (differing, rating) = scene.data.target, _WORDS[scene.data.target.task]
    if best.accuracy is None:
        return _Gallery(pairs, (), f"{shown}. Ranking them needs points of two {differing}.")
    sample = f" of {MOST_ROWS} rows" if (~scene.data.held_out).sum() > MOST_ROWS else ""
    caption = (
        f"{shown}, best first. A rating is kNN's leave-one-out {rating}{sample}, averaged over "
        "raw values and z-scores. Columns with few values rank lower."
    )
    if len(names) < 3:
        return _Gallery(pairs, (), caption)
    task.publish(_Gallery(pairs, names, f"{caption}\nScoring the first pair on new rows…"))
    alone = scene.with_features(replace(scene.features, use_all=False))
    (fit,) = fit_scene(with_pair(alone, best.x, best.y, names), (), at_start(task.progress))
    result = cross_validate(fit.problem.examples, fit.settings, scene.validation, task.progress)
    expected = result.hint
    if result.score is not None:
        expected = (
            f"When each fold chooses its own first pair, {fit.settings.full_title()} scores "
            f"{target.score_text(result.score)}. That is the fair estimate, because the best of "
            "many ratings is partly luck."
        )
    return _Gallery(pairs, names, f"{caption}\n{expected}")


def _label(pair: Pair) -> str:
    lines = [f"x: {shortened(pair.x, 20)}", f"y: {shortened(pair.y, 20)}"]
    if pair.accuracy is not None:
        lines.append(f"rating {100 * pair.accuracy:.0f}{', few values' if pair.few_values else ''}")
    return "\n".join(lines)
