"""Error against a setting: click it, take the best, or play through it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent

from explorer.core.errors import Remedy
from explorer.core.targets import Classes
from explorer.core.wording import exact
from explorer.learn.evaluation.curves import (
    TRAINING_ROWS,
    Curve,
    GridScores,
)
from explorer.learn.evaluation.nested import expectation
from explorer.learn.learner import Learner
from explorer.learn.ranges import parse_list
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.problem import Problem
from explorer.scene.stages.truth import known_recipe
from explorer.ui.charts.curve_chart import CurveChart, setting_of
from explorer.ui.jobs.worker import Worker
from explorer.ui.panels.scores.curve_jobs import (
    MAP,
    compared_curve,
    curve_with_truth,
    expected_error,
)
from explorer.ui.state.store import Store
from explorer.ui.state.walks import WALKS, Walk
from explorer.ui.widgets.controls import DropDown, Field, button, row
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import describe, paragraph, plain_label, say
from explorer.view.hiding import ADVICE

_MAP, _ROWS = MAP, TRAINING_ROWS
_PLAY_MILLISECONDS = 350
_WALK_STOPS = 8
AGAINST = "curve-against"
_TRUTH_SECONDS = 1.5  # for which an old curve stays up, rather than one without its true errors


class CurvePanel(Panel):
    noted = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted, store.changed, store.choices_changed)
        store.changed.connect(self._report_stops)
        self.against = DropDown("Error against", "What is varied along the curve.")
        self.against.chosen.connect(self._choose)
        self.chart = CurveChart()
        tip = "Click or drag to set the value; the band is the spread over the folds."
        set_id(self.chart, "error-curve")
        describe(self.chart, "Error curve", tip)
        self.chart.picked.connect(self._pick)
        self.chart.released.connect(store.end_gesture)
        tip = "Takes the value with the least cross-validated error."
        self.best = button("Best", tip, self._ask_for_best)
        self.play = button(
            "Play", "Goes through the values, and shows the picture for each.", self._toggle_play
        )
        self.note = paragraph(quiet=True)
        self.values = Field(placeholderText="The usual ones, or type some: 1, 3, 5")
        describe(self.values, "Values to try", "The curve is drawn through these values alone.")
        self.values.editingFinished.connect(self._take_values)
        self._own_values = row(plain_label("Values", quiet=True), self.values)
        self.add(row(self.against, self.best, self.play), self.chart, self._own_values, self.note)
        self._player = QTimer(self, interval=_PLAY_MILLISECONDS)
        self._player.timeout.connect(self._advance)
        store.controls_changed.connect(self._drop_requests)
        self._to_play: list[float] = []
        self._worker = self.new_worker("Drawing the curve", delay=0.3)
        self._worker.done.connect(self._show)
        self._worker.refused.connect(self._give_up)
        # The nested score takes five times as long, so it follows the curve and fades nothing.
        self._nested_worker = Worker(store.workers, "Scoring the best value", delay=0.3)
        self._nested_worker.done.connect(self._show_expected)
        self._nested_worker.refused.connect(self._show_expected)
        self._expected: str | None = None  # the sentence on it; None until it has come
        self._asked: tuple[Any, ...] = ()
        self._result: Curve | GridScores | None = None
        self._theme, self._advises = store.theme, True
        self._stops: Sequence[float] = ()
        self._to_press = ""
        self._fresh = False  # the result is that of the present points
        self._problem: Problem | None = None
        self._played: Learner | None = None
        self._refuse("")

    def refresh(self) -> None:
        store, fit = self.store, self.store.fit
        self.chart.setFixedHeight(store.theme.pixels(210))
        for each in (self.best, self.play):
            each.setFixedWidth(store.theme.pixels(50))
        kinds = _kinds(store.settings)
        self.against.offer(kinds.items())
        self.against.show_value(store.view.option(AGAINST, list(kinds)))
        self._own_values.setVisible(self.against.value() in store.settings.sweeps())
        own = store.scene.sweep_values.get(self.against.value(), ())
        self.values.show_text(", ".join(map(exact, own)), chosen=True)
        if fit is not None and type(fit.settings) is not type(store.settings):
            self._worker.cancel()  # a click on the old classifier's curve would set the new one
            self._asked = ()
            self._refuse("Working it out…")
        elif fit is None or fit.model is None:
            self._worker.cancel()
            self._asked = ()
            self._refuse(fit.hint if fit else "")
        else:
            self._ask(fit, self.against.value())
        drawn_as = (store.theme, ADVICE not in store.hidden)
        if drawn_as != (self._theme, self._advises) and self._result is not None:
            self._draw(self._result)
        self._ask_expected()
        self._mark()

    def _take_values(self) -> None:
        label, text, settings = self.against.value(), self.values.text(), self.store.settings
        if not self.values.isModified() or label not in settings.sweeps():
            return

        def change(scene: Scene) -> Scene:
            others = {name: own for name, own in scene.sweep_values.items() if name != label}
            typed = {label: parse_list(text, settings.swept(label).values)} if text.strip() else {}
            return replace(scene, sweep_values=others | typed)

        self.values.setModified(False)
        self.store.edit("Choose the values to try", change, handmade=False)
        self.refresh_soon()

    def _choose(self, kind: str) -> None:
        """Choosing the same again restarts a curve that was cancelled."""
        if self._result is None:
            self._worker.cancel()
            self._asked = ()
        self.store.choose(AGAINST, kind)
        self.refresh_soon()

    def _ask(self, fit: Fit, against: str) -> None:
        """The value that is varied is no input, so moving it redraws only the mark."""
        settings, validation = self.store.settings, self.store.scene.validation
        if against == _MAP and (grid := settings.sweep_grid()):
            settings = settings.at(grid[0], 1).at(grid[1], 1)
        elif against == _ROWS:
            validation = replace(validation, max_train_size=None)
        else:
            settings = settings.at(against, 1)
        values = self.store.scene.sweep_values.get(against)
        asked, models = (settings, against, validation, values), self.store.scene.models
        pair = models if len(models) == 2 and against == _ROWS else ()
        if (pair or settings, *asked[1:]) != self._asked:  # after an edit the old curve may stay
            self._asked = (pair or settings, *asked[1:])
            self._refuse("Working it out…")
        if fit.problem is not self._problem:
            self._problem, self._fresh = fit.problem, False
            self._drop_expected()
            self._summarize()
        if pair:
            both = (fit.problem, pair, validation)
            self._worker.request(both, partial(compared_curve, *both))
            return
        key, recipe = (fit.problem, *asked), known_recipe(self.store.scene)
        patience = 0 if self._result is None else _TRUTH_SECONDS
        self._worker.request((*key, recipe), partial(curve_with_truth, recipe, patience, *key))

    @property
    def remedy(self) -> Remedy | None:
        """For the values that have no score."""
        return None if self._result is None else self._result.remedy

    def _say(self, *lines: str) -> None:
        say(self.note, *lines)
        self.noted.emit()

    def _give_up(self, reason: str) -> None:
        self._to_press = ""
        self._refuse(reason)

    def _refuse(self, reason: str) -> None:
        self._result = None
        self._report_stops()
        self._drop_expected()
        self._stop()
        self.chart.show_nothing(self.store.theme)
        self._say(reason)
        for each in (self.best, self.play):
            each.setEnabled(False)

    def _show(self, result: Curve | GridScores) -> None:
        empty = result.validation is None if isinstance(result, GridScores) else not result.values
        if empty:
            self._give_up(result.hint)
            return
        self._result, self._fresh = result, True
        self._draw(result)
        self._stops = self._spread_values(result)
        self._report_stops()
        self._ask_expected()
        name, self._to_press = self._to_press, ""
        if name:
            getattr(self, name).click()

    def _ask_expected(self) -> None:
        result = self._result
        if result is None or result.validation is None or not (self._fresh and self._problem):
            return
        if isinstance(result, GridScores) or result.is_sweep:
            values = () if isinstance(result, GridScores) else result.values
            settings, against, validation, _ = self._asked
            key = (self._problem, settings, against, validation, values)
            self._nested_worker.request(key, partial(expected_error, *key))

    def _show_expected(self, sentence: str) -> None:
        self._expected = sentence
        self._summarize()

    def _drop_expected(self) -> None:
        self._nested_worker.cancel()
        self._expected = None

    def _summarize(self) -> None:
        if (result := self._result) is not None:
            self._say(result.hint, _summary(result, self._expected, self._advises))

    def _draw(self, result: Curve | GridScores) -> None:
        self._theme, self._advises = self.store.theme, ADVICE not in self.store.hidden
        tunes = isinstance(result, GridScores) or result.is_sweep
        if isinstance(result, GridScores):
            self.chart.show_map(result, self._theme)
        else:
            self.chart.show_curve(result, self._theme, self._advises)
        self._summarize()
        self.best.setEnabled(tunes and result.best is not None and self._advises)
        self.play.setEnabled(tunes and isinstance(result, Curve))
        self.chart.setCursor(
            Qt.CursorShape.PointingHandCursor if tunes else Qt.CursorShape.ArrowCursor
        )
        self._mark()

    def press_when_ready(self, name: str) -> None:
        """For the menu's "best" and "play", which may be chosen before there is a curve."""
        if self.against.value() in (_ROWS, _MAP if name == "play" else None):
            self.store.choose(AGAINST, "")
        self.refresh()
        if self._ready:
            getattr(self, name).click()
        elif self._worker.busy or self.store.fitting:
            self._to_press = name

    @property
    def _ready(self) -> bool:
        problem, scene = self._problem, self.store.scene
        current = problem and problem.data is scene.data and problem.features == scene.features
        return self._result is not None and self._fresh and bool(current)

    def _mark(self) -> None:
        store, fit, result = self.store, self.store.fit, self._result
        if fit is None or result is None:
            return
        settings = store.settings
        if isinstance(result, GridScores):
            if settings.sweep_grid() == result.labels:
                x, y = (setting_of(settings, label, fit) for label in result.labels)
                if x and y:
                    self.chart.mark_cell(x, y)
            return
        name = result.parameter
        limit = store.scene.validation.max_train_size
        values: list[float | None] = [limit if name == _ROWS else None]
        if name in settings.sweeps():
            # The model beside this one is on the same curve if it differs in that value alone.
            values = [
                setting_of(model, name, fit)
                for model in dict.fromkeys((settings, *store.scene.models))
                if name in model.sweeps() and model.at(name, 1) == settings.at(name, 1)
            ]
        self.chart.mark([value for value in values if value is not None])

    def _pick(self, x: float, y: float) -> None:
        self._stop()
        if self._result is not None:
            curve = isinstance(self._result, Curve)
            self._set(self.chart.nearest(x) if curve else self.chart.nearest_cell(x, y))

    def _set(self, value: Any) -> None:
        store, result, settings = self.store, self._result, self.store.settings
        if isinstance(result, GridScores) and settings.sweep_grid() == result.labels:
            values = dict(zip(result.labels, value, strict=True))
        elif isinstance(result, Curve) and result.parameter in settings.sweeps():
            values = {result.parameter: value}
        else:
            return
        for label, each in values.items():
            settings = settings.at(label, each)
        side = store.view.side
        store.edit(f"Change {' and '.join(values)}", lambda s: s.with_model(side, settings), self)

    def _ask_for_best(self) -> None:
        """Just after an edit the old curve is still up, and its best may no longer be."""
        self._stop()
        if not self._ready:
            self._to_press = "best"
        elif self._result is not None and self._result.best is not None:
            self._set(self._result.best)
            self.store.end_gesture()

    def _toggle_play(self) -> None:
        if self._player.isActive():
            self._stop()
        elif isinstance(self._result, Curve):
            self._to_play, self._played = list(self._result.values), self.store.settings
            self.play.setText("Stop")
            self._player.start()
            self._advance()

    def _advance(self) -> None:
        if not self._to_play or self.store.settings != self._played:  # the user has taken over
            self._stop()
        elif not self.store.fitting:
            self._set(self._to_play.pop(0))
            self._played = self.store.settings

    def _stop(self) -> None:
        if self._player.isActive():
            self._player.stop()
            self.play.setText("Play")
            self.store.end_gesture()

    def _spread_values(self, result: Curve | GridScores) -> Sequence[float]:
        """A few of a sweep's values, evenly spread along the chart."""
        if not (isinstance(result, Curve) and result.is_sweep):
            return ()
        if len(result.values) <= _WALK_STOPS:
            return result.values
        first, last = (self.chart.place(result.values[end]) for end in (0, -1))
        return sorted({self.chart.nearest(x) for x in np.linspace(first, last, _WALK_STOPS)})

    def _report_stops(self) -> None:
        self.store.stops["sweep"] = self._stops if self._ready else ()

    def _drop_requests(self) -> None:
        """Stop playing, and forget a "Best" that still waits for its curve."""
        self._stop()
        self._to_press = ""

    def hideEvent(self, event: QHideEvent) -> None:
        self._drop_requests()
        for worker in (self._worker, self._nested_worker):
            if worker.busy:
                worker.cancel()


def _swept_label(store: Store) -> str:
    return store.view.option(AGAINST, list(store.settings.sweeps()) or [""])


def _swept_value(store: Store) -> float:
    label = _swept_label(store)
    return (setting_of(store.settings, label, store.fit) or 0) if label else 0


def _sweep_to(store: Store, value: float) -> None:
    if label := _swept_label(store):
        side, settings = store.view.side, store.settings
        store.edit(f"Change {label}", lambda s: s.with_model(side, settings.at(label, value)))


WALKS["sweep"] = Walk(
    "The sweep along the curve", "scores", ends_on_result=False, place=_swept_value, go_to=_sweep_to
)


def _kinds(settings: Learner) -> dict[str, str]:
    """What the error can be drawn against, each with its title."""
    kinds = {label: f"Error against {label}" for label in settings.sweeps()}
    if grid := settings.sweep_grid():
        kinds[_MAP] = f"{grid[0]} by {grid[1]} map"
    return kinds | {_ROWS: "Learning curve"}


def _summary(curve: Curve | GridScores, expected: str | None, advises: bool) -> str:
    """Unless it `advises`, it does not tell the best value."""
    if expected is None and curve.validation is not None:  # keeps its room, so that nothing jumps
        labels = curve.labels if isinstance(curve, GridScores) else [curve.parameter]
        expected = expectation(" and ".join(labels))
    expected = expected or ""
    if isinstance(curve, GridScores):
        unit = "error, in per cent" if isinstance(curve.target, Classes) else "MSE"
        legend = f"Cross-validated {unit}. Click a cell to use it."
        return f"{legend} {curve.verdict(expected)}" if advises else legend
    if curve.validation is None or curve.is_sweep:
        return curve.verdict(expected) if advises else ""
    lines = [(f"{name}: the", right) for name, right in curve.compared]
    name, text_of = curve.target.error_name, curve.target.error_text
    return " ".join(
        f"{opening} cross-validated {name} is {text_of(right[0])} with {curve.values[0]:,} "
        f"{curve.parameter}, and {text_of(right[-1])} with {curve.values[-1]:,}."
        for opening, right in lines or [("The", curve.validation)]
    )
