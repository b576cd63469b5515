"""ROC and precision-recall curves, on which the threshold is dragged."""

import math
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from explorer.core.errors import InputError
from explorer.core.wording import percent
from explorer.learn.evaluation.confusion import Confusion
from explorer.learn.evaluation.roc import RocCurve
from explorer.learn.ranges import even_stops
from explorer.scene.stages.scores import ScoredRows, Scores
from explorer.ui.charts.roc_chart import RocChart, RocKind, RocPlot
from explorer.ui.jobs.task import Task
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import SegmentedButtons
from explorer.ui.widgets.form import Form, editing_slider, stack
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import paragraph, say, shortened, tooltip

_KINDS = (
    (
        "roc",
        "ROC",
        "The share of positives that are found, against the share of negatives that are called "
        "positive.",
    ),
    (
        "precision",
        "Precision-recall",
        "The share of positive predictions that are correct, against the share of positives that "
        "are found.",
    ),
)
_CHART_HEIGHT = 200
_SHARES = even_stops(0, 1, 0.01)


@dataclass(frozen=True, eq=False)
class _Scored:
    scores: Scores
    rows: ScoredRows
    curve: RocCurve
    confusion: Confusion  # of the predictions behind the curve
    note: str = ""  # says so, if those are not the ones that the confusion matrix counts


class RocPanel(Panel):
    handled = Signal(QWidget)  # itself, before an edit that may move it from under the pointer

    def __init__(self, store: Store) -> None:
        super().__init__(store, store.scored, store.changed, store.choices_changed)
        self.kinds = SegmentedButtons(_KINDS)
        self.kinds.chosen.connect(self.choose_kind)
        self.chart = RocChart()
        set_id(self.chart, "roc-curve")
        self.chart.setToolTip(tooltip("Drag along the curve to move the threshold."))
        self.chart.setCursor(Qt.CursorShape.PointingHandCursor)
        self.chart.picked.connect(self._drag)
        self.chart.released.connect(store.end_gesture)
        tip = (
            "The positive class is predicted where its score is at least this. Type none to "
            "remove it."
        )
        form = Form()
        slider = editing_slider(store, "Threshold", tip, _SHARES, self._move, words=["none"])
        self.threshold = form.add("Threshold", slider)
        self.reading, self.hint = paragraph(), paragraph(quiet=True)
        self.reading.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._parts = stack(self.kinds, self.chart, form, self.reading)
        self.add(self._parts, self.hint)
        self._rows: ScoredRows = "cross-validated"
        self._scored: _Scored | None = None
        self._hint = ""
        self._worker = self.new_worker("Working out the ROC curve", grace=0.2)
        self._worker.done.connect(self._take)
        self._worker.refused.connect(self._refuse)

    @property
    def _kind(self) -> RocKind:
        return "precision" if self.store.view.choices.get("roc-kind") == "precision" else "roc"

    def choose_kind(self, kind: RocKind) -> None:
        self.store.choose("roc-kind", kind)

    def show_rows(self, rows: ScoredRows) -> None:
        """The curve is of the same predictions as the confusion matrix."""
        if rows != self._rows:
            self._rows = rows
            self.refresh_soon()

    def confusion(self) -> Confusion | None:
        """What the confusion matrix shows during a drag, if the curve is of its predictions."""
        return None if self._scored is None or self._scored.note else self._dragged()

    def _dragged(self) -> Confusion | None:
        """At the scene's threshold, which the scores follow only once a drag has paused."""
        scored, threshold = self._scored, self.store.settings.threshold
        if (
            scored is None
            or threshold is None
            or (scored.scores, scored.rows) != (self.store.score, self._rows)
        ):
            return None
        settings = scored.scores.fit.settings
        if (
            settings.threshold == threshold
            or settings.with_values(threshold=threshold) != self.store.settings
        ):
            return None
        return Confusion(
            scored.scores.class_names, scored.curve.counts(scored.curve.point_at(threshold))
        )

    def refresh(self) -> None:
        if (scores := self.store.score) is None:
            self._worker.cancel()
            self._scored, self._hint = None, ""
        else:
            self._worker.request((scores, self._rows), partial(_scored, scores, self._rows))
        self._show()

    def _take(self, scored: _Scored) -> None:
        self._scored, self._hint = scored, ""
        self._show()

    def _refuse(self, reason: str) -> None:
        self._scored, self._hint = None, reason
        self._show()

    def _show(self) -> None:
        scored, theme, threshold = self._scored, self.store.theme, self.store.settings.threshold
        self._parts.setVisible(scored is not None)
        say(self.hint, self._hint if scored is None else scored.note)
        if scored is None:
            return
        curve, confusion = scored.curve, self._dragged() or scored.confusion
        self.kinds.show_value(self._kind)
        self.chart.setFixedHeight(theme.pixels(_CHART_HEIGHT))
        self.chart.show_plot(RocPlot(curve, self._kind), confusion.counts, theme)
        self.threshold.set_stops(_stops(curve))
        self.threshold.show_value("none" if threshold is None else threshold, 0.5 * curve.of_shares)
        self.reading.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        say(self.reading, *_reading(confusion, scored.rows, self._kind))

    def _drag(self, x: float, y: float) -> None:
        if self._scored is not None:
            curve = self._scored.curve
            self._move(curve.threshold_for(RocPlot(curve, self._kind).nearest(x, y)))

    def _move(self, threshold: float | str) -> None:
        if self._scored is None or not self.store.is_current(self._scored.scores.fit):
            return  # another classifier's scores are on another scale
        self.handled.emit(self)
        self.store.tune(
            "Move the threshold", "threshold", threshold=None if threshold == "none" else threshold
        )

    def hideEvent(self, event: QHideEvent) -> None:
        self._worker.cancel()


def _scored(scores: Scores, rows: ScoredRows, task: Task) -> _Scored:
    model = scores.fit.classifier
    if model is None or not model.is_binary:
        raise InputError(scores.fit.hint or "These curves need exactly two classes.")
    if rows == "cross-validated" and (pooled := scores.cv_roc) is not None:
        return _Scored(scores, rows, pooled.curve, pooled.confusion, pooled.note)
    if (curve := scores.roc(rows, task.progress)) is not None:
        return _Scored(scores, rows, curve, scores.confusion(rows))
    fewest = scores.confusion(rows).support.min()
    if not fewest:
        raise InputError(f"These curves need {rows} rows of both classes.")
    if fewest == 1 and rows == "cross-validated":
        raise InputError("These curves need two rows of each class, to cross-validate them.")
    raise InputError("This model gives no scores to compare with a threshold.")


def _stops(curve: RocCurve) -> list[float]:
    """Round values that span the scores."""
    if curve.of_shares:
        return _SHARES
    reach = max(1.0, float(abs(curve.scores).max()))
    step = 10.0 ** math.floor(math.log10(reach / 15))
    return even_stops(-step * math.ceil(reach / step), step * math.ceil(reach / step), step)


def _reading(confusion: Confusion, rows: ScoredRows, kind: RocKind) -> list[str]:
    (right_no, wrong_yes), (wrong_no, right_yes) = confusion.counts.tolist()

    def rate(title: str, part: int, whole: int) -> str:
        return (
            f"{title} {percent(part / whole)} ({part:,} of {whole:,})"
            if whole
            else f"{title}: nothing is called positive"
        )

    opening = f"Positive: {shortened(confusion.class_names[1], 20)} ({rows})"
    if kind == "roc":
        found = rate("True positive rate", right_yes, right_yes + wrong_no)
        return [opening, found, rate("False positive rate", wrong_yes, wrong_yes + right_no)]
    return [
        opening,
        rate("Precision", right_yes, right_yes + wrong_yes),
        rate("Recall", right_yes, right_yes + wrong_no),
    ]
