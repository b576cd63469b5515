"""Feature weights: set by hand, or learnt round by round."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats
from explorer.core.progress import portion
from explorer.core.settings import Validation
from explorer.core.targets import Classes
from explorer.core.wording import figure, listed, percent
from explorer.learn.ranges import log_stops
from explorer.scene.features import feature_names
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit
from explorer.scene.stages.problem import Problem
from explorer.tables.text_table import TextTable
from explorer.ui.charts.chart import Chart
from explorer.ui.jobs.task import Task
from explorer.ui.jobs.worker import Worker
from explorer.ui.panels.registry import Tab, add_tab
from explorer.ui.state.store import Store
from explorer.ui.state.walks import WALKS, Walk
from explorer.ui.theme import Theme
from explorer.ui.widgets.controls import NumberSlider, SegmentedButtons, button
from explorer.ui.widgets.form import Form, editing_slider, order_tabs, stack
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.player import WalkPlayer
from explorer.ui.widgets.text import heading, paragraph, say, shortened, tooltip
from explorer.view.hiding import SCORES

from ..feature_weights import LearntWeights, classroom_rule, score_learning, search_weights
from ..learner import Knn
from .actions import is_knn_on_points

_STOPS = [0.0, *log_stops(0.01, 100)]
_MOST_SLIDERS = 100
_METHODS = (
    ("search", "Search", "Scales one weight at a time, and keeps what helps."),
    (
        "classroom",
        "Mistake rule",
        "After each mistake, raises the weight of the feature on which the two rows are most "
        "alike.",
    ),
)
_RULES = {
    "search": "Scale one weight at a time, and keep what raises the cross-validated accuracy.",
    "classroom": "Classify half of the rows by their nearest neighbour in the other half. For each "
    "mistake, raise the weight of the feature on which the two are most alike.",
}


class WeightsPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed, margin=10)
        self._names: tuple[str, ...] = ()
        self._form = Form()
        self.sliders: list[NumberSlider] = []
        self._note = paragraph(quiet=True)
        self.reset = button("Make them equal", "Sets every weight back to 1.", self._reset)
        self.learning = LearningPanel(store)
        self._by_hand = stack(heading("Set them by hand"), self._note, self._form, self.reset)
        self.add(self._by_hand, self.learning)
        self.column.addStretch(1)

    def refresh(self) -> None:
        scene, settings = self.store.scene, self.store.settings
        if not isinstance(settings, Knn):
            return
        self.learning.setVisible(isinstance(scene.data.target, Classes))
        names = feature_names(scene.data, scene.features)
        if names != self._names:
            self._names = names
            self._form.clear()
            self.sliders = [self._slider(place, n) for place, n in enumerate(names[:_MOST_SLIDERS])]
            # A long list of sliders goes last, or it would push the learning out of sight.
            last = len(names) > 3
            self.column.insertWidget(int(last), self._by_hand)
            parts = (self._by_hand, self.learning)
            order_tabs(*(reversed(parts) if last else parts))
        cut = f" The first {_MOST_SLIDERS} are shown." if len(names) > _MOST_SLIDERS else ""
        say(
            self._note,
            "A feature with a larger weight counts for more in every distance; 0 ignores it." + cut,
        )
        for slider, weight in zip(self.sliders, self._weights(), strict=False):
            slider.show_value(weight)
        self.reset.setEnabled(settings.feature_weights is not None)

    def _slider(self, place: int, name: str) -> NumberSlider:
        changed = partial(_set_weight, self.store, self._names, place)
        slider = editing_slider(
            self.store, f"Weight of {name}", f"How much {name} counts.", _STOPS, changed
        )
        slider.settled.connect(self.refresh_soon)  # a refused weight goes back to what it was
        return self._form.add(shortened(name, 16), slider)

    def _weights(self) -> list[float]:
        return _weights(self.store, len(self._names))

    def _reset(self) -> None:
        self.store.tune("Make the weights equal", feature_weights=None)


def _weights(store: Store, count: int) -> list[float]:
    return list(getattr(store.settings, "feature_weights", None) or [1.0] * count)


def _set_weight(store: Store, names: tuple[str, ...], place: int, weight: float) -> None:
    """Does nothing if the slider is left over from other features or another classifier."""
    scene = store.scene
    if not isinstance(store.settings, Knn) or names != feature_names(scene.data, scene.features):
        return
    weights = _weights(store, len(names))
    weights[place] = weight
    store.tune("Change a weight", place, feature_weights=None if set(weights) == {1} else weights)


class LearningPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted, store.choices_changed)
        store.replaced.connect(self._start_afresh)
        self.methods = SegmentedButtons(_METHODS)
        self.methods.chosen.connect(self._choose)
        self._rule = paragraph(quiet=True)
        self._options = Form()
        tip = "Each round multiplies a weight by 1 + step × its share of the mistakes."
        self.step = self._options.add("Step", NumberSlider("Step size", tip, log_stops(0.01, 5)))
        self.rounds = self._options.add(
            "Rounds", NumberSlider("Rounds", "How often the rule is applied.", range(1, 101), True)
        )
        for slider, value in ((self.step, 1.0), (self.rounds, 30)):
            slider.show_value(value)
            slider.changed.connect(slider.show_value)
            slider.changed.connect(self._start_over)
            slider.refused.connect(store.told)
        self.learn = button("Learn", "Learns the weights, and shows each round.", self.start)
        self.chart = Chart("Accuracy per round")
        set_id(self.chart, "weights-chart")
        self.chart.setToolTip(
            tooltip(
                "The accuracy after each round, on the same rows that the weights are learnt from."
            )
        )
        self.chart.picked.connect(self._go_to)
        self.player = WalkPlayer(store, "weights", "round", 250, first=0)
        self.player.moved.connect(self._use_round)
        self.sentence, self.summary = paragraph("working"), paragraph()
        self._played = stack(self.chart, self.player)
        self.add(heading("Learn them"), self.methods, self._rule, self._options)
        self.add(self.learn, self._played, self.summary, self.sentence)
        self._worker = Worker(store.workers, "Learning weights")
        self._worker.done.connect(self._take)
        self._worker.refused.connect(self._forget)
        self._fit: Fit | None = None
        self._history = store.history  # a lesson's next step has another, and its own weights
        self.result: LearntWeights | None = None
        self._verdict = ""
        self._walked = self._awaits_fit = False  # the view asks for the walk through the rounds

    @property
    def _method(self) -> str:
        return self.store.view.option("weights-method", list(_RULES))

    def refresh(self) -> None:
        fit = self.store.fit
        if self._fit is not None and (fit is None or _task_of(fit) != _task_of(self._fit)):
            self._forget("")
        if self._awaits_fit and not self.store.fitting:
            self._awaits_fit = False
            self._learn()
        self.methods.show_value(self._method)
        say(self._rule, _RULES[self._method] if self.result is None else "")
        self._options.setVisible(self._method == "classroom")
        self.learn.setEnabled(fit is not None and fit.model is not None)
        self._played.setVisible(self.result is not None)
        self._show_round(self.player.index)

    def _choose(self, method: str) -> None:
        self._start_over()
        self.store.choose("weights-method", method)

    def _start_over(self) -> None:
        self._forget("")

    def _go_to(self, number: float) -> None:
        self.player.go_to(round(number))

    def _forget(self, reason: str) -> None:
        self._worker.cancel()
        self.player.pause()
        self.player.set_length(0)
        self._fit = self.result = None
        say(self.summary, reason)
        say(self.sentence)
        self.refresh_soon()

    def _start_afresh(self) -> None:
        self._walked = self._awaits_fit = self.store.view.walk == "weights"
        self._start_over()

    def start(self) -> None:
        self._walked = False
        self.player.go_to(0)
        self._learn()

    def _learn(self) -> None:
        self._forget("Learning…")
        fit = self.store.fit
        if fit is None or fit.model is None or not isinstance(fit.settings, Knn):
            self._forget(fit.hint if fit else "")
        else:
            self._fit, self._history = fit, self.store.history
            rule = partial(classroom_rule, step=self.step.value(), rounds=self.rounds.value())
            learn = rule if self._method == "classroom" else search_weights
            self._worker.request(
                object(), partial(_learnt, fit, learn, self.store.scene.validation)
            )

    def _take(self, learnt: tuple[LearntWeights, str]) -> None:
        learning, self._verdict = learnt
        if learning is self.result:  # only its score is new
            self.refresh_soon()
            return
        self.result = learning
        say(self.summary)
        self.player.set_length(len(learning.rounds))
        self.refresh_soon()
        self._played.show()
        if not self._walked:
            self.player.toggle()

    def _show_round(self, index: int) -> None:
        if self.result is None or self._fit is None:
            return
        chart, theme, rounds = self.chart, self.store.theme, self.result.rounds
        accuracies = np.array([100 * each.accuracy for each in rounds])
        chart.setFixedHeight(theme.pixels(150))
        table = TextTable.of_numbers({"round": range(len(rounds)), "accuracy": accuracies / 100})
        summary = (
            f"The accuracy after each round of learning, tested on {self.result.tested_on}. With "
            f"equal weights it is {percent(rounds[0].accuracy)}, and at round {index} it is "
            f"{percent(rounds[index].accuracy)}."
        )
        named = sorted(
            zip(rounds[index].weights, self._fit.problem.names, strict=True), reverse=True
        )
        heaviest = named[0][1] if named[0][0] > named[-1][0] else ""
        drawing = partial(_draw_rounds, accuracies, self.result.tested_on, index, heaviest)
        chart.show_drawing(drawing, table, theme, summary)
        weights = listed(
            [f"{shortened(name, 24)} = {figure(weight, 2)}" for weight, name in named], 5
        )
        say(self.sentence, rounds[index].sentence, f"Weights: {weights}.")
        ended = index == len(rounds) - 1
        say(self.summary, *((self._verdict, *self.result.notes) if ended else ()))

    def _use_round(self, index: int) -> None:
        """Give the model that round's weights, so that the canvas follows. It is one undo step."""
        store, fit = self.store, self._fit
        same = fit and _rows_of(fit.problem) == _rows_of(store.scene)
        if self.result and same and store.history is self._history and type(store.settings) is Knn:
            weights = self.result.rounds[index].weights if index else None
            store.tune("Learn the weights", self, feature_weights=weights)
        self._show_round(index)


def _task_of(fit: Fit) -> object:
    """All that the learnt weights depend on. Learning starts from equal weights."""
    settings = fit.settings
    unweighted = replace(settings, feature_weights=None) if isinstance(settings, Knn) else settings
    return _rows_of(fit.problem), unweighted, fit.seed


def _rows_of(source: Problem | Scene) -> object:
    """The first weights make a pair that the program chose the user's own. It is the same pair."""
    return source.data, replace(source.features, chosen_from=())


def _learnt(
    fit: Fit, learn: Callable[..., LearntWeights], validation: Validation, task: Task
) -> tuple[LearntWeights, str]:
    """The rounds, which are shown first, and the sentence on their score on new rows."""
    problem, settings = fit.problem, fit.settings
    assert isinstance(settings, Knn)
    given = (problem.vectors[problem.train], problem.labels[problem.train], settings, problem.names)
    learning = learn(*given, seed=fit.seed, progress=portion(task.progress, 0, 6))
    task.publish((learning, "Scoring it on new rows…"))
    score = score_learning(
        problem.examples,
        settings,
        learn,
        validation,
        lambda share: task.progress((1 + 5 * share) / 6),
    )
    return learning, score.sentence() if score else "There are too few rows to test it on new ones."


WALKS["weights"] = Walk("The learning of feature weights", "weights")
add_tab(
    Tab(
        "weights",
        "Weights",
        "How much each feature counts.",
        WeightsPanel,
        is_knn_on_points,
        SCORES,
    )
)


def _draw_rounds(
    accuracies: Floats, tested_on: str, index: int, heaviest: str, chart: Chart, theme: Theme
) -> None:
    """`heaviest` names the feature with the most weight in round `index`, unless all are equal."""
    chart.begin(theme, f"round (tested on {tested_on})", "accuracy %")
    equal = chart.pen(theme.quiet, 1, Qt.PenStyle.DashLine)
    chart.line([0, len(accuracies) - 1], accuracies[[0, 0]], equal)
    away = (1, int(accuracies[-1] < accuracies[0] < 95))  # from the curve, if there is room
    chart.words("equal weights", len(accuracies) - 1, accuracies[0], away, theme.quiet)
    chart.line(np.arange(index + 1), accuracies[: index + 1], chart.pen(theme.accent, 2.5))
    whole = range(0, len(accuracies), 1 if len(accuracies) < 9 else 5 * (1 + len(accuracies) // 45))
    chart.set_ticks("bottom", [(number, str(number)) for number in whole])
    chart.dot(index, accuracies[index], theme.accent)
    room = max(2, np.ptp(accuracies) / 3)  # for the words by the dashed line
    low, high = accuracies.min() - room, min(100 + room / 3, accuracies.max() + room)
    if heaviest:
        chart.words(f"most weight: {shortened(heaviest, 12)}", 0, low, (0, 1), theme.ink)
    chart.set_limits(-0.5, len(accuracies) - 0.5, low, high)
