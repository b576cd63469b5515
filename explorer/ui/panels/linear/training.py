"""The Steps tab: a walk through the training of a model that is learnt in steps.

The place in the walk is the model's `stop_after`. So the regions, the scores, the working and every
export are those of the model at that step, and an edit shows the same step of the new run.
"""

from PySide6.QtGui import QHideEvent

from explorer.explain.losses import Separation
from explorer.learn.stepwise import StepwiseLearner, StepwiseModel
from explorer.ui.actions import Action
from explorer.ui.panels.linear.line_choice import LineChoice, chosen_separation
from explorer.ui.panels.registry import TRAINING_SECTIONS, Sections, Tab, TabHost
from explorer.ui.state.store import Store
from explorer.ui.state.walks import WALKS, Walk, walk_to
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.player import WalkPlayer
from explorer.ui.widgets.text import paragraph, say
from explorer.view.view import END

_WALK = "training"
_PLAY_MILLISECONDS = 25_000  # for a whole run, as far as the two limits on a step allow
_QUICKEST, _SLOWEST = 50, 1200


class TrainingPanel(Panel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted, store.changed, store.choices_changed, margin=10)
        self.player = WalkPlayer(store, _WALK, "step", _SLOWEST, first=0)
        self.player.last_word = "End"
        self.line, self.hint = LineChoice(store), paragraph(quiet=True)
        self.sections = Sections(store, TRAINING_SECTIONS)
        self.add(self.player, self.line, self.hint)
        self.add(self.sections, stretch=1)
        store.replaced.connect(self._forget_length)

    def _forget_length(self) -> None:
        self.player.set_length(0)

    def refresh(self) -> None:
        store, fit = self.store, self.store.fit
        model = fit.model if fit else None
        self.line.refresh()
        self.sections.refresh()
        if isinstance(model, StepwiseModel) and model.runs:
            say(self.hint)
            if not store.fitting:  # or it might be the length of the last scene's run
                self.player.set_length(model.length + 2)  # with the start, and the end
                pace = _PLAY_MILLISECONDS // (model.length + 1)
                self.player.set_interval(min(max(pace, _QUICKEST), _SLOWEST))
        else:
            say(self.hint, fit.hint or fit.next_step if fit else "")
            self._forget_length()

    def hideEvent(self, event: QHideEvent) -> None:
        self.store.end_gesture()


class RunSection(Panel):
    """The base of a `Section` in `TRAINING_SECTIONS`. It shows one run of the model."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted, store.choices_changed)

    def chosen_run(self, kind: type[StepwiseModel]) -> tuple[Separation, int] | None:
        """The job of the chosen run and its place in `model.runs`, if the model is of that kind."""
        separation = chosen_separation(self.store)
        if separation is None or not isinstance(model := separation.fit.model, kind):
            return None
        return separation, model.run_codes.index(separation.later)

    def go_to(self, step: int) -> None:
        walk_to(self.store, _WALK, step)


def step_through(store: Store, tabs: TabHost, kind: type[StepwiseLearner], title: str) -> Action:
    """A menu entry that chooses the algorithm, and opens its walk at the start."""

    def start() -> None:
        store.choose_algorithm(kind.name)
        _stop_at(store, 0)
        tabs.open_tab(_WALK)

    return Action(f"step-{kind.name}", title, start, row_kinds=kind.row_kinds, targets=kind.targets)


def _place(store: Store) -> float:
    settings = store.settings
    stop = settings.stop_after if isinstance(settings, StepwiseLearner) else None
    return END if stop is None else stop


def _stop_at(store: Store, place: float) -> None:
    stops = store.stops.get(_WALK)
    stop = None if stops and place >= stops[-1] else max(0, int(place))
    if isinstance(store.settings, StepwiseLearner):
        store.tune("Step through the training", _WALK, stop_after=stop)


WALKS[_WALK] = Walk(
    "The steps of the perceptron or of gradient descent",
    _WALK,
    place=_place,
    go_to=_stop_at,
    start=0,
)
TRAINING_TAB = Tab(
    _WALK,
    "Steps",
    "How the line is learnt, one step at a time.",
    TrainingPanel,
    lambda store: isinstance(store.settings, StepwiseLearner),
)
