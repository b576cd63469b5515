"""Error against a setting: click it, take the best, or play through it."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from explorer.core.settings import Knn, Settings, Svm, Validation
from explorer.core.wording import figure, percent
from explorer.learn.curves import (
    CGammaMap,
    Curve,
    c_gamma_map,
    learning_curve,
    noise_curve,
    sweep,
    sweepable,
    with_value,
)
from explorer.learn.svm import SvmModel
from explorer.panels.curve_chart import CurveChart
from explorer.qt.controls import Choice, button, row
from explorer.qt.panel import Panel
from explorer.qt.store import Store
from explorer.qt.text import paragraph, plain_label, say
from explorer.qt.worker import Lane, Task
from explorer.scene.fit import Fit
from explorer.scene.problem import Problem

_MAP, _ROWS, _NOISE = "C and gamma", "training rows", "noise features"
_PLAY_MILLISECONDS = 350
_LESSONS = {
    _ROWS: "More rows close the gap between the two errors.",
    _NOISE: "Features that say nothing of the class still count in every distance.",
}


class CurvePanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted, store.changed)
        self.against = Choice("Error against", "What is varied along the curve.")
        self.against.chosen.connect(self.refresh_soon)
        self.chart = CurveChart()
        self.chart.picked.connect(self._pick)
        self.chart.released.connect(store.end_stroke)
        self.best = button(
            "Best", "Takes the value with the least cross-validated error.", self._best
        )
        self.play = button("Play", "Sweeps the value while the regions move.", self._toggle_play)
        self.note = paragraph(quiet=True)
        self.add(row(plain_label("Error against"), self.against), self.chart, self.note)
        self.add(row(self.best, self.play))
        self._player = QTimer(self, interval=_PLAY_MILLISECONDS)
        self._player.timeout.connect(self._advance)
        self._to_play: list[float] = []
        self._lane = Lane(store.workers, "Drawing the curve", delay=0.3, optional=True)
        self._lane.done.connect(self._show)
        self._lane.refused.connect(self._refuse)
        self._asked: tuple[object, ...] = ()
        self._result: Curve | CGammaMap | None = None
        self._look = store.look
        self._to_press = ""
        self._refuse("")

    def refresh(self) -> None:
        store, fit = self.store, self.store.fit
        self.chart.setFixedHeight(store.look.pixels(205))
        chosen, kinds = self.against.value(), _kinds(store.settings, store.scene.features.text)
        if [(kind, kind) for kind in kinds] != self.against.options:
            self.against.offer((kind, kind) for kind in kinds)
            self.against.show_value(chosen if chosen == _MAP and _MAP in kinds else kinds[0])
        if fit is None or fit.model is None:
            self._lane.cancel()
            self._refuse(fit.hint if fit else "")
        elif type(fit.settings) is type(store.settings):
            self._ask(fit, self.against.value())
        if store.look != self._look and self._result is not None:
            self._show(self._result)
        self._mark()

    def _ask(self, fit: Fit, against: str) -> None:
        """The value that is varied is no input, so moving it redraws only the mark."""
        settings, validation = self.store.settings, self.store.scene.validation
        if against == _MAP and isinstance(settings, Svm):
            settings = replace(settings, C=1, gamma=1)
        elif against == _ROWS:
            validation = replace(validation, max_train_size=None)
        elif against != _NOISE:
            settings = with_value(settings, against, 1)  # type: ignore[arg-type]
        if (against, settings, validation) != self._asked:  # after an edit the old curve may stay
            self._asked = (against, settings, validation)
            self._refuse("Working it out…")
        key = (fit.problem, settings, against, validation)
        self._lane.request(key, partial(_curve, *key))

    def _refuse(self, reason: str) -> None:
        self._result = None
        self._stop()
        self.chart.show_nothing(self.store.look)
        say(self.note, reason)
        for each in (self.best, self.play):
            each.setEnabled(False)

    def _show(self, result: Curve | CGammaMap) -> None:
        empty = result.validation is None if isinstance(result, CGammaMap) else not result.values
        if empty:
            self._refuse(result.hint)
            return
        self._result, self._look = result, self.store.look
        tunes = isinstance(result, CGammaMap) or result.parameter not in _LESSONS
        if isinstance(result, CGammaMap):
            self.chart.show_map(result, self._look)
            summary = "Cross-validated error, in per cent. Click a cell to use it."
        else:
            self.chart.show_curve(result, self._look)
            summary = _LESSONS.get(result.parameter) or _least_error(result)
        stopped = "The solver stopped early at some values." if result.stopped_early else ""
        say(self.note, result.hint, summary, stopped)
        self.best.setEnabled(tunes and result.best is not None)
        self.play.setEnabled(tunes and isinstance(result, Curve))
        self._mark()
        self.press_when_ready(self._to_press)

    def press_when_ready(self, name: str) -> None:
        """For the menu's "best" and "play", which may be chosen before there is a curve."""
        ready = self._result is not None and not self._lane.busy
        self._to_press = "" if ready else name
        if ready and name:
            getattr(self, name).click()

    def _mark(self) -> None:
        fit, settings = self.store.fit, self.store.settings
        if fit is None or self._result is None:
            return
        values: dict[str, Any] = {_ROWS: self.store.scene.validation.max_train_size} | vars(
            settings
        )
        values["depth"] = values.get("max_depth")
        if values.get("k") == "all":
            values["k"] = len(fit.problem.train)
        if isinstance(values.get("gamma"), str):
            values["gamma"] = fit.model.gamma if isinstance(fit.model, SvmModel) else 1
        if isinstance(self._result, Curve):
            self.chart.mark(values.get(self._result.parameter))
        elif isinstance(settings, Svm):
            self.chart.mark_cell(settings.C, values["gamma"])

    def _pick(self, x: float, y: float) -> None:
        self._stop()
        if self._result is not None:
            curve = isinstance(self._result, Curve)
            self._set(self.chart.nearest(x) if curve else self.chart.nearest_cell(x, y))

    def _set(self, value: Any) -> None:
        store, result = self.store, self._result
        if isinstance(result, CGammaMap) and isinstance(store.settings, Svm):
            store.tune("Change C and gamma", self, C=value[0], gamma=value[1])
        elif isinstance(result, Curve) and result.parameter in sweepable(store.settings):
            settings, side = with_value(store.settings, result.parameter, value), store.mode.side
            store.edit(f"Change {result.parameter}", lambda s: s.with_model(side, settings), self)

    def _best(self) -> None:
        self._stop()
        if self._result is not None and self._result.best is not None:
            self._set(self._result.best)
            self.store.end_stroke()

    def _toggle_play(self) -> None:
        if self._player.isActive():
            self._stop()
        elif isinstance(self._result, Curve):
            self._to_play = list(self._result.values)
            self.play.setText("Stop")
            self._player.start()
            self._advance()

    def _advance(self) -> None:
        if not self._to_play:
            self._stop()
        elif not self.store.fitting:
            self._set(self._to_play.pop(0))

    def _stop(self) -> None:
        if self._player.isActive():
            self._player.stop()
            self.play.setText("Play")
            self.store.end_stroke()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()
        self._to_press = ""
        if self._lane.busy:
            self._lane.cancel()


def _kinds(settings: Settings, text_column: str | None) -> list[str]:
    heat = [_MAP] if isinstance(settings, Svm) and settings.kernel == "rbf" else []
    weighted = isinstance(settings, Knn) and settings.feature_weights is not None
    return [*sweepable(settings), *heat, _ROWS, *([] if text_column or weighted else [_NOISE])]


def _least_error(curve: Curve) -> str:
    if curve.validation is None or curve.best is None:
        return ""
    error = percent(1 - curve.validation.max())
    return f"The least error, {error}, is at {curve.parameter} = {figure(curve.best, 3)}."


def _curve(
    problem: Problem, settings: Settings, against: Any, validation: Validation, task: Task
) -> Curve | CGammaMap:
    if against == _MAP and isinstance(settings, Svm):
        return c_gamma_map(problem.examples, settings, validation, task.progress)
    if against in _LESSONS:
        draw = learning_curve if against == _ROWS else noise_curve
        return draw(problem.examples, settings, validation, task.progress)
    return sweep(problem.examples, settings, against, validation, task.progress)
