"""Gradient descent's part of the Steps tab: the falling objective, its map, and one step."""

from dataclasses import dataclass
from functools import partial

from explorer.core.errors import InputError
from explorer.core.rounding import Rounded
from explorer.core.wording import figure
from explorer.explain.losses import Separation, against_optimum
from explorer.learn.losses import Weights
from explorer.ui.charts.step_chart import Course, StepChart
from explorer.ui.jobs.task import Task
from explorer.ui.panels.linear.training import RunSection, step_through
from explorer.ui.panels.registry import MODEL_ACTIONS, TRAINING_SECTIONS, Section
from explorer.ui.state.store import Store
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.text import paragraph, say, unbroken_terms

from ..explanation import diagnosis, model_of, step_working
from ..learner import Descent, DescentModel
from ..objective_map import ObjectiveMap, objective_map
from ..run import DescentRun
from .map_chart import MapChart

_START = "It starts with w = 0 and b = 0. Each step goes against the slope of the objective."
_MAP_KEY = "Each ring joins weights that have the same objective, at the current b = {}."
_BEST_B = " The best line has b = {}."


@dataclass(frozen=True, eq=False)
class _Shown:
    run: DescentRun
    step: int
    least: float | None
    verdict: str
    diagnosis: str
    working: list[str]
    map: ObjectiveMap | None
    map_key: str


def _optimum(separation: Separation, run: DescentRun, task: Task) -> Weights | None:
    try:
        return separation.optimum(run.objective, task.progress)
    except InputError:
        return None


def _work_out(separation: Separation, place: int, task: Task) -> _Shown:
    model, problem = model_of(separation.fit), separation.fit.problem
    run = model.runs[place]
    step, best = model.steps_of(run), _optimum(separation, run, task)
    value, least = run.objectives[step], best and run.objective.at(run.rows, *best)
    axes = [problem.names.index(name) for name in problem.axis_names if name in problem.names]
    mapped = len(set(axes)) == 2 and not problem.kind.sparse
    key = _MAP_KEY.format(Rounded(run.weights_after(step, task.progress)[1], 3))
    key += _BEST_B.format(Rounded(round(best[1], 9), 3)) if best else ""
    return _Shown(
        run,
        step,
        least,
        f"The objective is {figure(value)}." if least is None else against_optimum(value, least),
        diagnosis(model, run, least),
        step_working(run, step) if step else [_START],
        objective_map(run, step, axes, best, task.progress) if mapped else None,
        key * mapped,
    )


class DescentPanel(RunSection):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.verdict, self.diagnosis = paragraph("verdict"), paragraph()
        self.chart, self.map = StepChart("Objective at each step"), MapChart()
        self._key, self.working = paragraph(quiet=True), paragraph("working")
        set_id(self.chart, "descent-chart")
        set_id(self.map, "objective-map")
        self.chart.picked.connect(self._go_to_step)
        self.add(self.chart, self.verdict, self.diagnosis, self.map, self._key, self.working)
        self._course: Course | None = None
        self._worker = self.new_worker("Mapping the objective", grace=0.25)
        self._worker.done.connect(self._show)
        self._clear()

    def refresh(self) -> None:
        if (chosen := self.chosen_run(DescentModel)) is None:
            self._worker.cancel()
            self._clear()
        else:
            key = (chosen[0].fit, chosen[1], self.store.theme)
            self._worker.request(key, partial(_work_out, *chosen))

    def _clear(self) -> None:
        for widget in (self.chart, self.verdict, self.diagnosis, self.map, self._key, self.working):
            widget.hide()

    def _show(self, shown: _Shown) -> None:
        theme = self.store.theme
        if self._course is None or self._course.values is not shown.run.objectives:
            self._course = Course("step", "objective", shown.run.objectives, 0, shown.least)
        self.chart.setFixedHeight(theme.pixels(140))
        self.chart.show()
        self.chart.show_course(self._course, shown.step, theme)
        say(self.verdict, shown.verdict)
        say(self.diagnosis, shown.diagnosis)
        say(self._key, shown.map_key)
        say(self.working, *map(unbroken_terms, shown.working))
        self.map.setFixedHeight(theme.pixels(190))
        self.map.setVisible(shown.map is not None)
        if shown.map is not None:
            self.map.show_map(shown.map, theme)

    def _go_to_step(self, x: float, y: float) -> None:
        self.go_to(round(x))


TRAINING_SECTIONS.append(Section(DescentPanel, lambda store: isinstance(store.settings, Descent)))
MODEL_ACTIONS.append(
    lambda store, tabs: [step_through(store, tabs, Descent, "Step through gradient descent")]
)
