"""Bias and variance: the figures of the present model, and a chart over a setting or the size."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from explorer.core.targets import Quantity
from explorer.core.wording import brief
from explorer.learn.evaluation.curves import TRAINING_ROWS
from explorer.learn.learner import Learner
from explorer.scene.edits.choices import regenerate
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.truth import fresh_samples, why_no_truth
from explorer.truth.bias_variance import (
    RESAMPLES,
    BiasVariance,
    BiasVarianceCurve,
    FreshSamples,
    bias_and_variance,
    over_sizes,
    over_values,
)
from explorer.ui.charts.bias_variance_chart import PARTS, BiasVarianceChart, part_colours
from explorer.ui.charts.curve_chart import setting_of
from explorer.ui.jobs.task import Task
from explorer.ui.state.store import Store
from explorer.ui.theme import Theme
from explorer.ui.widgets.controls import DropDown, switch
from explorer.ui.widgets.form import stack
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import describe, paragraph, plain_label, say

_LAYERS = frozenset({"resample", "bayes-boundary"})
_TIPS = (
    "The error that no model can avoid.",
    "The extra error of the average model. It is the same for every sample.",
    "The extra error that comes from the model changing with each sample.",
    "The mean true error of the models from fresh samples.",
)


def show_boundaries(store: Store, shown: bool) -> None:
    """Those from fresh samples, and the truth to hold them against."""
    layers = store.scene.layers
    store.set("Resample", layers=layers | _LAYERS if shown else layers - {"resample"})


class _Sum(QWidget):
    """noise + bias + variance = mean true error, in large figures."""

    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        self.figures = [plain_label() for _ in _TIPS]
        for place, name in enumerate((*PARTS, "error")):
            for line, label in enumerate((self.figures[place], plain_label(name, quiet=True))):
                label.setAlignment(Qt.AlignmentFlag.AlignCenter)
                describe(label, "", _TIPS[place])
                grid.addWidget(label, line, 2 * place)
            grid.setColumnStretch(2 * place, 1)
        for place, sign in enumerate("++="):
            grid.addWidget(plain_label(sign), 0, 2 * place + 1)

    def show_parts(self, parts: BiasVariance | None, theme: Theme) -> None:
        texts = list(parts.texts() if parts else "––––")
        colours = (*part_colours(theme), theme.ink)
        if parts and max(map(len, texts)) > 7:  # they would widen the whole tab
            figures = (parts.bayes_error, parts.bias, parts.variance, parts.mean_error)
            texts = [brief(each, 2) for each in figures]
        for label, text, colour in zip(self.figures, texts, colours, strict=True):
            label.setText(text)
            size = theme.pixels(17 if max(map(len, texts)) < 6 else 15)
            sheet = f"QLabel {{ font-size: {size}px; font-weight: bold; color: {colour} }}"
            if label.styleSheet() != sheet:
                label.setStyleSheet(sheet)


class BiasVariancePanel(Panel):
    """It works only while it can be seen."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted, store.changed, store.choices_changed)
        self.sum = _Sum()
        self.against = DropDown("Bias and variance against", "What is varied along the chart.")
        self.against.chosen.connect(self._choose)
        self.chart = BiasVarianceChart()
        set_id(self.chart, "bias-variance-chart")
        describe(self.chart, "Bias and variance chart", "Click or drag to set the value.")
        self.chart.picked.connect(self._pick)
        self.chart.released.connect(store.end_gesture)
        tip = "The models from the same fresh samples, their average, and the best possible model."
        self.boundaries = switch("Draw the boundaries", tip, self._show_boundaries)
        self.note = paragraph(quiet=True)
        self._known = stack(self.sum, self.against, self.chart, self.boundaries)
        self.add(self._known, self.note)
        self._counter = self.new_worker("Counting bias and variance", delay=0.1)
        self._counter.done.connect(self._take_parts)
        self._counter.refused.connect(self._drop_parts)
        self._charter = self.new_worker("Charting bias and variance", delay=0.3)
        self._charter.done.connect(self._take_curve)
        self._charter.refused.connect(self._drop_curve)
        self.parts: BiasVariance | None = None
        self.result: BiasVarianceCurve | None = None
        self._no_parts = self._no_curve = ""
        self._charted: tuple[object, ...] = ()
        self._drawn: tuple[object, ...] = ()

    def refresh(self) -> None:
        store, scene, fit = self.store, self.store.scene, self.store.fit
        reason = why_no_truth(scene) or (fit.hint if fit else "")
        self._known.setVisible(not reason)
        if reason:
            self._forget()
            say(self.note, reason)
            return
        kinds = {label: f"Against {label}" for label in store.settings.sweeps()}
        kinds[TRAINING_ROWS] = "Against the training size"
        self.against.offer(kinds.items())
        self.against.show_value(store.view.option("bias-variance-against", list(kinds)))
        title = f"Draw the {'boundaries' if scene.data.classes else 'curves'}"
        self.boundaries.setText(title)
        self.boundaries.setAccessibleName(title)
        self.boundaries.setChecked("resample" in scene.layers)
        self.chart.setFixedHeight(store.theme.pixels(230))
        if fit is not None and fit.settings == store.settings and not store.fitting:
            self._ask(scene, fit, self.against.value())
        elif self._charted and type(self._charted[0]) is not type(store.settings):
            self._forget()  # a click on that chart would set this classifier
        self._show()

    def _ask(self, scene: Scene, fit: Fit, against: str) -> None:
        """Neither the sample in view nor the value that is varied is an input of the chart."""
        samples, settings = fresh_samples(scene, fit), fit.settings
        self._counter.request((samples, settings), partial(_parts, samples, settings))
        if against == TRAINING_ROWS:
            samples = replace(samples, recipe=replace(samples.recipe, size=2))
        else:
            settings = settings.at(against, 1)
        if (settings, against) != self._charted:  # under a new recipe the old chart may stay
            self._charted, self.result, self._no_curve = (settings, against), None, ""
        key = (samples, settings, against, scene.sweep_values.get(against))
        self._charter.request(key, partial(_curve, *key))

    def _show(self) -> None:
        store, fit, result = self.store, self.store.fit, self.result
        self.sum.show_parts(self.parts, store.theme)
        if (result, store.theme) != self._drawn:
            self._drawn = (result, store.theme)
            if result is None:
                self.chart.show_nothing(store.theme)
            else:
                self.chart.show_parts(result, store.theme)
        if result is not None and fit is not None:
            name, value = result.curve.parameter, float(len(fit.problem.train))
            marked = (
                setting_of(store.settings, name, fit) if name in store.settings.sweeps() else value
            )
            self.chart.mark([marked] if marked else [])
        working = "Working it out…" if result is None and not self._no_curve else ""
        reasons = dict.fromkeys((self._no_parts, self._no_curve))
        say(self.note, *reasons, working or _source(self.parts))

    def _take_parts(self, parts: BiasVariance) -> None:
        self.parts, self._no_parts = parts, ""
        self._show()

    def _drop_parts(self, reason: str) -> None:
        self.parts, self._no_parts = None, reason
        self._show()

    def _take_curve(self, result: BiasVarianceCurve) -> None:
        self.result, self._no_curve = result, ""
        self._show()

    def _drop_curve(self, reason: str) -> None:
        self.result, self._no_curve = None, reason
        self._show()

    def _forget(self) -> None:
        for worker in (self._counter, self._charter):
            worker.cancel()
        self.parts, self.result, self._charted = None, None, ()

    def _choose(self, kind: str) -> None:
        """Choosing the same again restarts what was cancelled."""
        if self.result is None or self.parts is None:
            self._forget()
        self.store.choose("bias-variance-against", kind)
        self.refresh_soon()

    def _show_boundaries(self, shown: bool) -> None:
        show_boundaries(self.store, shown)

    def _pick(self, x: float, y: float) -> None:
        if self.result is None:
            return
        store, name, value = self.store, self.result.curve.parameter, self.chart.nearest(x)
        if name in store.settings.sweeps():
            side, settings = store.view.side, store.settings.at(name, value)
            store.edit(f"Change {name}", lambda scene: scene.with_model(side, settings), self)
        elif name == TRAINING_ROWS:
            store.edit("Generate points", partial(_with_rows, int(value)), self, handmade=False)

    def hideEvent(self, event: QHideEvent) -> None:
        for worker in (self._counter, self._charter):
            if worker.busy:
                worker.cancel()


def _with_rows(training: int, scene: Scene) -> Scene:
    """Enough points that so many are left once the test share is held out."""
    recipe, size = scene.recipe, round(training / max(0.01, 1 - scene.test_share))
    if recipe is None or recipe.size == size:
        return scene
    return replace(regenerate(scene, replace(recipe, size=size)), view=scene.view)


def _source(parts: BiasVariance | None) -> str:
    if parts is None:
        return ""
    average = "what most of their models do."
    if isinstance(parts.target, Quantity):
        average = "the mean of what their models do. The bias is squared, as the errors are."
    failed = RESAMPLES - parts.samples
    return (
        f"From {parts.samples} fresh samples"
        + (f"; {failed} more could not be fitted" if failed else "")
        + f". The average model predicts {average}"
    )


def _parts(samples: FreshSamples, settings: Learner, task: Task) -> BiasVariance:
    return bias_and_variance(samples, settings, RESAMPLES, task.progress)


def _curve(
    samples: FreshSamples,
    settings: Learner,
    against: str,
    values: tuple[float, ...] | None,
    task: Task,
) -> BiasVarianceCurve:
    if against == TRAINING_ROWS:
        return over_sizes(samples, settings, task.progress)
    return over_values(samples, settings, against, values, task.progress)
