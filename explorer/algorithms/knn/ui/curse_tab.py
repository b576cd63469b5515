"""The curse of dimensionality: distances, a kd-tree's work and the error, as noise is added."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent

from explorer.core.arrays import Floats
from explorer.core.progress import portion
from explorer.core.row_kinds import Numbers
from explorer.core.settings import Validation
from explorer.core.targets import Classes
from explorer.core.wording import counted, figure, percent
from explorer.learn.evaluation.curves import Curve, noise_curve
from explorer.learn.learner import Learner
from explorer.scene.scene import Probe
from explorer.ui.actions import Action
from explorer.ui.charts.chart import Chart
from explorer.ui.charts.curve_chart import CurveChart
from explorer.ui.jobs.task import Task
from explorer.ui.panels.registry import MODEL_ACTIONS, Tab, TabHost, add_tab
from explorer.ui.panels.scores.curve_jobs import on_one_chart
from explorer.ui.state.store import Store
from explorer.ui.state.walks import WALKS, Walk
from explorer.ui.widgets.controls import SegmentedButtons
from explorer.ui.widgets.ids import id_of, set_id
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.player import WalkPlayer
from explorer.ui.widgets.text import describe, heading, paragraph, say
from explorer.view.hiding import NOTHING, SCORES

from ..curse import (
    RANDOM_ROWS,
    Experiment,
    as_shares,
    on_random_points,
    probe_distances,
    tree_work,
)
from ..learner import Knn
from .curse_charts import places, show_histogram, show_trends

CURSE = "curse"  # the id of the tab, of its walk and of its menu entry
TITLE = "The curse of dimensionality"
_ROWS = "curse-rows"
_SOURCES = (
    ("own", "These points", "Adds features of pure noise to the ones that the model uses."),
    (
        "random",
        "Random points",
        f"{RANDOM_ROWS} random points, whose class depends on one feature.",
    ),
)
_STEP_MILLISECONDS = 900


class CursePanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted, store.hovered, store.changed, store.choices_changed)
        store.layout_changed.connect(self.refresh_soon)
        self.column.setSpacing(4)
        self.column.setContentsMargins(10, 2, 10, 2)
        self.sources = SegmentedButtons(_SOURCES)
        self.sources.chosen.connect(self._choose_rows)
        self.player = WalkPlayer(store, CURSE, "number of dimensions", _STEP_MILLISECONDS)
        self.headline, self.sentence = paragraph("verdict"), paragraph()
        self.note = paragraph(quiet=True)
        self.histogram, self.trends, self.errors = Chart(), Chart(), CurveChart()
        set_id(self.histogram, "distances-histogram")
        tip = "How far the rows are from the probe. The dotted outline is without noise."
        describe(self.histogram, "The probe's distances", tip)
        set_id(self.trends, "dimensions-chart")
        tip = (
            "Near 100%, the nearest row is hardly nearer than any other, and a kd-tree cannot "
            "skip any."
        )
        describe(self.trends, "Distances against dimensions", tip)
        set_id(self.errors, "noise-curve")
        describe(self.errors, "Error against noise", "Click or drag to add or remove dimensions.")
        for chart in (self.trends, self.errors):
            chart.picked.connect(self._pick)
        self.add(heading(TITLE), self.sources, self.player, self.headline, *self._charts)
        self.add(self.sentence, self.note)
        self.column.addStretch(1)
        self._experiment: Experiment | None = None
        self._distances: Floats | None = None
        self._work: Floats | None = None
        self._curve: Curve | None = None
        self._hint, self._from_probe = "", False
        self._workers = (
            self.new_worker("Measuring distances", grace=0.2, needs_scikit_learn=False),
            self.new_worker("Scoring in more dimensions", delay=0.2),
            self.new_worker("Searching in more dimensions", delay=0.3, needs_scikit_learn=False),
        )
        takers = (self._take_distances, self._take_curve, self._take_work)
        for worker, take in zip(self._workers, takers, strict=True):
            worker.done.connect(take)
            worker.refused.connect(self._refuse)

    def refresh(self) -> None:
        store, fit, validation = self.store, self.store.fit, self.store.scene.validation
        # The random points have classes, so they are for a model that classifies.
        has_classes = fit is None or isinstance(fit.problem.target, Classes)
        source = (
            store.view.option(_ROWS, [name for name, _, _ in _SOURCES]) if has_classes else "own"
        )
        self.sources.setVisible(has_classes)
        self.sources.show_value(source)
        models, probe, seed = [each.settings for each in store.fits], store.probe, validation.seed
        experiment = None
        if source == "random":
            experiment = store.memo.get("random points", partial(on_random_points, seed), seed)
            models, probe = [each.without_feature_lists() for each in models], None
        elif fit is not None and fit.problem.names:
            experiment = Experiment(fit.problem, seed)
        self._from_probe = probe is not None
        counts = experiment.counts if experiment else ()
        if counts != (self._experiment.counts if self._experiment else ()):
            self._cancel()  # otherwise the old charts stay until the new ones come
            self._distances = self._work = self._curve = None
            self.player.set_length(len(counts))
        self._experiment = experiment
        if experiment is None or fit is None:
            self._cancel()
            self._hint = fit.hint if fit else ""
        else:
            self._request(experiment, tuple(models), probe or Probe(), validation)
        self._draw()

    def _request(
        self, rows: Experiment, models: tuple[Learner, ...], probe: Probe, validation: Validation
    ) -> None:
        own = models[self.store.view.side]
        knn = own if isinstance(own, Knn) else Knn(1, normalize=own.normalize)
        measuring, scoring, searching = self._workers
        measuring.request((rows, knn, probe), lambda _: probe_distances(rows, knn, probe))
        scoring.request((rows, models, validation), partial(_error_curve, rows, models, validation))
        searching.request((rows, knn), lambda task: tree_work(rows, knn, task.progress))

    def _take_distances(self, table: Floats) -> None:
        self._distances, self._hint = table, ""
        self._draw()

    def _take_curve(self, curve: Curve) -> None:
        self._curve = curve
        self._draw()

    def _take_work(self, work: Floats) -> None:
        self._work = work
        self._draw()

    def _refuse(self, reason: str) -> None:
        self._distances, self._work, self._curve, self._hint = None, None, None, reason
        self._draw()

    def _draw(self) -> None:
        store, theme, step = self.store, self.store.theme, self.player.index
        experiment, table = self._experiment, self._distances
        curve = None if store.hidden & SCORES else self._curve
        scored = curve is not None and curve.validation is not None
        for chart, shown in zip(self._charts, (table is not None,) * 2 + (scored,), strict=True):
            chart.setFixedHeight(theme.pixels(190 if id_of(chart) == store.view.enlarged else 128))
            chart.setVisible(shown)
        say(self.note, self._hint or (curve.hint if curve else ""))
        if experiment is None or table is None:
            say(self.headline)
            say(self.sentence)
            return
        shares = as_shares(table)
        show_histogram(self.histogram, shares, step, theme)
        show_trends(self.trends, experiment, shares.min(axis=1), self._work, step, theme)
        accuracy = ""
        if curve is not None and curve.validation is not None:
            if self.errors.curve is not curve or self.errors.theme != theme:
                self.errors.show_curve(curve, theme)
            self.errors.mark([experiment.counts[step]])
            own = curve.compared[store.view.side][1] if curve.compared else curve.validation
            accuracy = f": {curve.target.score_name} {curve.target.score_text(own[step])}"
        say(self.headline, counted(experiment.dimensions[step], "dimension") + accuracy)
        say(self.sentence, _in_words(experiment, table, self._work, step, self._from_probe))

    @property
    def _charts(self) -> tuple[Chart, ...]:
        return self.histogram, self.trends, self.errors

    def _choose_rows(self, source: str) -> None:
        self.store.choose(_ROWS, source)

    def _pick(self, x: float, y: float) -> None:
        if self._experiment is not None:
            self.player.go_to(int(np.abs(places(self._experiment) - x).argmin()))

    def _cancel(self) -> None:
        for worker in self._workers:
            worker.cancel()

    def hideEvent(self, event: QHideEvent) -> None:
        self._cancel()


def _error_curve(
    experiment: Experiment, models: Sequence[Learner], validation: Validation, task: Task
) -> Curve:
    examples, counts = experiment.problem.examples, experiment.counts
    curves = [
        noise_curve(examples, each, validation, portion(task.progress, side, len(models)), counts)
        for side, each in enumerate(models)
    ]
    return curves[0] if len(curves) == 1 else on_one_chart(curves, models)


def _in_words(
    experiment: Experiment, table: Floats, work: Floats | None, step: int, from_probe: bool
) -> str:
    added, own, count = experiment.counts[step], table[step], len(experiment.problem.train)
    rows = counted(count, "row") if len(own) == count else f"a sample of {len(own):,} rows"
    start = "the probe" if from_probe else "the middle"
    sentences = [
        f"With {counted(added, 'noise feature')}," if added else "Without noise features,",
        f"the nearest of {rows} is {figure(own.min(), 3)} from {start}, and the farthest "
        f"{figure(own.max(), 3)}.",
    ]
    if work is not None:
        sentences.append(f"A kd-tree computes {percent(work[step])} of the distances.")
    return " ".join(sentences)


def _is_wanted(store: Store) -> bool:
    """The tab is not on the first screen. It comes with its menu entry or with a lesson step."""
    return store.view.tab == CURSE or _ROWS in store.view.choices


def _actions(store: Store, tabs: TabHost) -> list[Action]:
    def toggle() -> None:
        if store.view.tab == CURSE:
            others = {name: value for name, value in store.view.choices.items() if name != _ROWS}
            store.edit_view(tab="why", choices=others)
        else:
            store.choose(_ROWS, store.view.choices.get(_ROWS, "own"))
            tabs.open_tab(CURSE)

    tip = "Adds dimensions of pure noise, until all rows are about equally far away."
    return [
        Action(
            CURSE,
            TITLE,
            toggle,
            tip=tip,
            goal="fail",
            checked=lambda: store.view.tab == CURSE,
            row_kinds=(Numbers,),
        )
    ]


add_tab(Tab(CURSE, "Curse", f"{TITLE}.", CursePanel, _is_wanted, NOTHING, (Numbers,)))
MODEL_ACTIONS.append(_actions)
WALKS[CURSE] = Walk("More and more dimensions", CURSE)
