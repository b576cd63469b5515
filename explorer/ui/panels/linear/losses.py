"""The Loss tab: what each point costs a line, and the objective that those costs add up to."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent

from explorer.core.errors import InputError
from explorer.core.targets import Classes
from explorer.core.wording import figure
from explorer.explain.losses import LineCost, Separation, against_optimum
from explorer.learn.losses import LOSSES, LossName, Objective
from explorer.scene.options import Line
from explorer.scene.stages.framing import EMPTY_VIEW, centre_and_span
from explorer.ui.charts.loss_chart import LossChart
from explorer.ui.jobs.task import Task
from explorer.ui.panels.linear.line_choice import LineChoice, chosen_separation
from explorer.ui.panels.registry import Tab
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import SegmentedButtons
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import paragraph, say, unbroken_terms
from explorer.view.hiding import MARGIN, NOT_YET, NOTHING

_REACH = 0.016  # of the canvas, within which the pointer is on a point
_NO_LINE = (
    "These losses are for a line between two classes, and this model scores all its classes "
    "together. Keep two classes, choose the SVM, or draw a line of your own with the G key."
)
_SCALE = "A line does not say how long w is, so yours gets the length that suits it best."


@dataclass(frozen=True, eq=False)
class _Shown:
    cost: LineCost
    verdict: str
    notes: tuple[str, ...]


def _work_out(
    separation: Separation, objective: Objective, drawn: Line | None, compares: bool, task: Task
) -> _Shown:
    """Of the drawn line if there is one, and else of the model's."""
    if drawn is not None:
        cost = LineCost.of(separation, objective, *separation.drawn_weights(drawn, objective))
    elif (own := separation.own_line) is not None:
        cost = LineCost.of(separation, objective, own.w, own.b)
    else:
        raise InputError(_NO_LINE)
    whose = "The model's line." if drawn is None else "Your line."
    verdict = f"The objective is {figure(cost.value).replace('inf', '∞')}."
    if not LOSSES[objective.loss].penalized:
        verdict = f"The losses add up to {figure(cost.value)}."
    elif compares:
        with suppress(InputError):
            verdict = against_optimum(cost.value, separation.least(objective, task.progress))
    notes = (cost.lesson(), *[_SCALE] * (drawn is not None))
    return _Shown(cost, f"{whose} {verdict}", notes)


class LossPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted, store.choices_changed, margin=10)
        self.line = LineChoice(store)
        self.losses = SegmentedButtons(
            [
                (name, loss.title.capitalize(), f"The {loss.title} loss is {loss.formula}.")
                for name, loss in LOSSES.items()
            ]
        )
        self.losses.chosen.connect(self._choose)
        self.verdict, self.working = paragraph("verdict"), paragraph("working")
        self.point, self.notes = paragraph(quiet=True), paragraph(quiet=True)
        self.chart = LossChart()
        set_id(self.chart, "loss-chart")
        self.chart.pointed.connect(self._light)
        self.chart.chosen.connect(self._select)
        self.add(self.line, self.losses, self.chart, self.point, self.verdict, self.working)
        self.add(self.notes)
        self.column.addStretch(1)
        self._cost: LineCost | None = None
        self._worker = self.new_worker("Adding up the losses", grace=0.25)
        self._worker.done.connect(self._show)
        self._worker.refused.connect(self._refuse)
        store.hovered.connect(self._follow_pointer)
        store.changed.connect(self._follow_drawing)

    @property
    def _choice(self) -> str:
        """A choice for each kind of model, so that each opens on its own loss."""
        return f"loss-for-{(self.store.settings.objective or Objective()).loss}"

    def _choose(self, loss: LossName) -> None:
        self.store.choose(self._choice, loss)

    def _follow_drawing(self) -> None:
        """A line that is dragged is followed at once, as it refits nothing."""
        self.refresh_soon()
        if self.store.scene.drawn_line is not None and not self.store.fitting:
            self.refresh_if_waiting()

    def refresh(self) -> None:
        store, separation = self.store, chosen_separation(self.store)
        own = (separation and separation.fit.settings.objective) or Objective()
        loss, drawn = store.view.option(self._choice, [own.loss, *LOSSES]), store.scene.drawn_line
        self.line.refresh()
        self.losses.show_value(loss)
        self.chart.setFixedHeight(store.theme.pixels(205))
        if separation is None or (drawn is None and store.hidden):
            self._worker.cancel()
            fit = store.fit
            self._refuse(NOT_YET if separation else (fit and (fit.hint or fit.next_step)) or "")
            return
        asked = (own.with_loss(loss), drawn, not store.view.hidden & MARGIN)
        key = (separation.fit, separation.earlier, separation.later, *asked, store.theme)
        self._worker.request(key, partial(_work_out, separation, *asked))

    def _show(self, shown: _Shown) -> None:
        cost = self._cost = shown.cost
        loss = LOSSES[cost.objective.loss]
        say(self.verdict, shown.verdict)
        say(self.working, f"loss = {loss.formula}", *map(unbroken_terms, cost.working()))
        say(self.notes, "\n\n".join(shown.notes))
        self.chart.show()
        self.chart.show_cost(cost, self.store.theme)
        self._follow_pointer()

    def _refuse(self, reason: str) -> None:
        self._cost = None
        self.chart.hide()
        self._light(None)
        say(self.notes, reason)
        say(self.verdict)
        say(self.working)

    def _follow_pointer(self) -> None:
        """Light the dot of the point that the pointer is on, on the canvas."""
        cost, probe = self._cost, self.store.hover
        if cost is None or probe is None or not self.isVisible():
            self._light(None)
            return
        problem = cost.separation.fit.problem
        spot = problem.probe_position(probe)
        if problem.project:
            spot = problem.project(problem.probe_vector(probe))[0]
        span = centre_and_span(self.store.scene.view or EMPTY_VIEW)[1]
        gaps = np.hypot(*((problem.positions[cost.separation.rows] - spot) / span).T)
        self._light(int(gaps.argmin()) if gaps.min() <= _REACH else None)

    def _light(self, place: int | None) -> None:
        """`place` is among the rows of the chart."""
        cost, number = self._cost, None
        text = "y·f(x) is above 0 on a point's own side. Point at a dot or at a point."
        if cost is not None and place is not None:
            number = int(cost.separation.fit.problem.data.row_numbers[cost.separation.rows[place]])
            margin, loss = figure(cost.margins[place]), figure(cost.losses[place])
            text = f"Row {number} has y·f(x) = {margin},\nso its loss is {loss}.".replace("-", "−")
        say(self.point, text if cost else "")
        self.chart.light(place if cost else None)
        if number != self.store.highlights.pointed:
            self.store.highlight(pointed=number)

    def _select(self, place: int) -> None:
        if (cost := self._cost) is not None:
            numbers = cost.separation.fit.problem.data.row_numbers
            self.store.select_numbers(numbers[cost.separation.rows[[place]]])

    def hideEvent(self, event: QHideEvent) -> None:
        self._light(None)


LOSS_TAB = Tab(
    "losses",
    "Loss",
    "The loss of each point: the hinge loss, the log loss and others.",
    LossPanel,
    lambda store: store.settings.is_linear or store.scene.drawn_line is not None,
    NOTHING,  # it hides the model's line by itself, and goes on showing a drawn one
    targets=(Classes,),
)
