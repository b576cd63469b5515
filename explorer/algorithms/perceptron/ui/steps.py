"""The perceptron's part of the Steps tab: one update, the mistakes of each pass, and the ending."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.scene.stages.fit import Fit
from explorer.ui.charts.step_chart import Course, StepChart
from explorer.ui.jobs.task import Task
from explorer.ui.panels.linear.training import RunSection, step_through
from explorer.ui.panels.registry import MODEL_ACTIONS, TRAINING_SECTIONS, Section
from explorer.ui.state.store import Store
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.text import paragraph, say, unbroken_terms

from ..explanation import ending, model_of, update_sentence, update_working
from ..learner import Perceptron, PerceptronModel
from ..run import PerceptronRun

_RULE = (
    "It goes through the rows in order. A row is a mistake if y × f(x) is not above 0, where "
    "f(x) = w · x + b, and y is +1 for {} and −1 for {}. Each step is one mistake, which is added "
    "to w and b."
)


@dataclass(frozen=True)
class _Words:
    verdict: str
    working: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    pass_number: int | None = 1  # None is the last


def _words(fit: Fit, place: int, task: Task) -> _Words:
    model = model_of(fit)
    run = model.runs[place]
    if model.has_ended or model.step > run.length:
        verdict, *notes = ending(fit, place, task.progress)
        return _Words(verdict, (), tuple(notes), None)
    if not model.step:
        other = fit.class_names[0] if len(model.runs) == 1 else "the rest"
        rule = _RULE.format(fit.class_names[model.run_codes[place]], other)
        return _Words("It starts with w = 0 and b = 0.", (), (rule,))
    update = run.update(model.step, task.progress)
    working = tuple(update_working(fit, place, update))
    return _Words(update_sentence(fit, update), working, (), update.pass_number)


def _course(run: PerceptronRun, task: Task) -> Course:
    return Course("pass", "mistakes", np.array(run.mistakes_by_pass(task.progress), float), 1)


class UpdatePanel(RunSection):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.verdict, self.working = paragraph("verdict"), paragraph("working")
        self.notes, self.chart = paragraph(quiet=True), StepChart("Mistakes in each pass")
        set_id(self.chart, "perceptron-chart")
        self.chart.picked.connect(self._go_to_pass)
        self.add(self.chart, self.verdict, self.working, self.notes)
        self._course: Course | None = None
        self._pass_number: int | None = 1
        self._wording = self.new_worker("Working out the update", grace=0.25)
        self._wording.done.connect(self._show_words)
        self._counting = self.new_worker("Counting the mistakes", delay=0.05)
        self._counting.done.connect(self._show_course)

    def refresh(self) -> None:
        chosen = self.chosen_run(PerceptronModel)
        self.chart.setFixedHeight(self.store.theme.pixels(160))
        self.chart.setVisible(chosen is not None)
        if chosen is None:
            self._wording.cancel()
            self._counting.cancel()
            self._show_words(_Words(""))
            return
        fit, place = chosen[0].fit, chosen[1]
        run = model_of(fit).runs[place]
        self._wording.request((fit, place), partial(_words, fit, place))
        self._counting.request(run, partial(_course, run))
        self._draw()

    def _show_words(self, words: _Words) -> None:
        say(self.verdict, words.verdict)
        say(self.working, *map(unbroken_terms, words.working))
        say(self.notes, "\n\n".join(words.notes))
        self._pass_number = words.pass_number
        self._draw()

    def _show_course(self, course: Course) -> None:
        self._course = course
        self._draw()

    def _draw(self) -> None:
        if (course := self._course) is not None:
            last = len(course.values)
            self.chart.show_course(course, min(self._pass_number or last, last), self.store.theme)

    def _go_to_pass(self, x: float, y: float) -> None:
        """To its first update."""
        if (course := self._course) is not None:
            self.go_to(int(course.values[: max(0, round(x) - 1)].sum()) + 1)


TRAINING_SECTIONS.append(Section(UpdatePanel, lambda store: isinstance(store.settings, Perceptron)))
MODEL_ACTIONS.append(
    lambda store, tabs: [step_through(store, tabs, Perceptron, "Step through the perceptron")]
)
