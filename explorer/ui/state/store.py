"""Holds the scene, the view and the newest results, and signals when they change."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from explorer.core.arrays import Floats, Ints
from explorer.core.dataset import LARGEST_VALUE
from explorer.core.errors import InputError
from explorer.core.memo import Memo
from explorer.core.targets import Quantity
from explorer.core.viewport import Bounds
from explorer.core.wording import figure
from explorer.explain.explanation import Explanation
from explorer.explain.rows import ExplainedRow
from explorer.learn.learner import Learner
from explorer.learn.registry import is_registered, learners
from explorer.scene.edits.choices import choose_algorithm
from explorer.scene.history import History
from explorer.scene.last_settings import LastSettings
from explorer.scene.scene import Probe, Scene
from explorer.scene.stages.fit import Fit, unfitted
from explorer.scene.stages.framing import fitted_view, positions_of
from explorer.scene.stages.scores import Scores
from explorer.scene.stages.shown_fold import ShownFold
from explorer.scene.stages.truth import known_recipe
from explorer.ui.jobs.stage_jobs import explain_job, explain_row_job, fit_job, fit_key, score_job
from explorer.ui.jobs.worker import Worker, WorkerPool
from explorer.ui.state.highlights import Highlights, ProbedRow
from explorer.ui.theme import Theme
from explorer.view.hiding import SCORES, hidden_by_guessing, shown_explanations
from explorer.view.view import Choice, View

Change = Callable[[Scene], Scene]
CACHED_VALUES = 64
NEW_VALUE = "new-value"  # its id among the view's choices
_CACHED_BYTES = 100_000_000
_MODE = attrgetter("controls", "hidden", "tool", "side", "label")
_LAYOUT = attrgetter("parts", "widths", "tab", "sections", "scroll", "enlarged", "beside")
_CHOICES = attrgetter("walk", "places", "choices")


def _axes(scene: Scene) -> object:
    """A quantity is an axis too, by height or by colour."""
    return scene.features.axes, isinstance(scene.data.target, Quantity) and scene.data.label


@dataclass(frozen=True)
class OwnWork:
    """The user's own scene and view, while another is visited."""

    history: History
    view: View


class Store(QObject):
    changed = Signal()  # the scene, apart from its viewport
    controls_changed = Signal()  # other controls may apply now, such as another classifier's
    viewport_changed = Signal()
    fitted = Signal()
    prefetch_changed = Signal()  # `likely_next` has changed
    explained = Signal()
    scored = Signal()
    highlighted = Signal()  # also when the view's selection or neighbour changes
    hovered = Signal()
    # The view has a signal for each group of its entries, so that a small edit redraws little.
    mode_changed = Signal()  # what is offered or hidden, the tool, the side or the class in hand
    layout_changed = Signal()  # what is open, scrolled to or enlarged, or the widths
    choices_changed = Signal()  # a choice within a panel, or the place in a walk
    replaced = Signal()  # a whole scene and view have been set, so panels drop what they held
    coming_back = Signal()  # a visit is about to end
    theme_changed = Signal()
    work_changed = Signal()  # the scene or an extension's document, or whether it is saved
    action_wanted = Signal(str)  # a panel asks for the menu entry of this name
    announced = Signal(str)  # for the status bar, such as that a file was written
    told = Signal(str)  # one line for the user, such as why an edit was refused

    def __init__(self, scene: Scene, workers: WorkerPool, theme: Theme | None = None) -> None:
        super().__init__(workers)
        self.workers = workers
        self.history = History(scene)
        self.put_aside: OwnWork | None = None
        # Each is given the scene before and after an edit, which it may refuse by an InputError.
        self.edit_checks: list[Callable[[Scene, Scene], None]] = []
        self._last_settings = LastSettings()
        self.theme = theme or Theme()
        self._own_estimator = next((m for m in scene.models if not is_registered(m)), None)
        self.view = View()
        self.highlights = Highlights()
        self.memo = Memo()  # for the canvases' work
        self.stops: dict[str, Sequence[float]] = {}  # of each walk, ascending, once worked out
        self.hover: Probe | None = None
        self.fits: tuple[Fit, ...] = ()
        self._explanations: tuple[Explanation, ...] = ()
        self._scores: tuple[Scores, ...] = ()
        self.positions: Floats | None = None  # of the scene's rows on the canvas, once known
        self.fit_worker = Worker(workers, "Fitting", grace=0.25, needs_scikit_learn=False)
        self.explain_worker = Worker(
            workers, "Explaining", grace=0.1, needs_scikit_learn=False, follows=self.fit_worker
        )
        self.score_worker = Worker(
            workers, "Scoring", delay=0.12, needs_scikit_learn=False, follows=self.fit_worker
        )
        self._stages = (self.fit_worker, self.explain_worker, self.score_worker)
        self._reusable: tuple[Fit, ...] = ()
        self._expected: list[Scene] = []
        self._loader = Worker(workers, "", delay=0.2)
        self.fit_worker.done.connect(self._keep_fits)
        self.explain_worker.done.connect(self._take_explanations)
        self.score_worker.done.connect(self._take_scores)
        for worker in (self.explain_worker, self.score_worker):
            worker.refused.connect(self.told)
        self.fit_worker.refused.connect(self._drop_fits)
        self.fit_worker.prefetched.connect(self.prefetch_changed)
        self.explain_worker.refused.connect(self._drop_explanations)
        self.score_worker.refused.connect(self._drop_scores)
        self.changed.connect(self.work_changed)
        self._place_points()

    @property
    def own(self) -> History:
        """The user's own work, even during a visit."""
        return (self.put_aside or self).history

    @property
    def own_view(self) -> View:
        return (self.put_aside or self).view

    @property
    def scene(self) -> Scene:
        return self.history.scene

    @property
    def settings(self) -> Learner:
        return self.scene.models[self.view.side]

    @property
    def fit(self) -> Fit | None:
        return self.fits[self.view.side] if self.view.side < len(self.fits) else None

    @property
    def row_fold(self) -> ShownFold | None:
        """The fold that is shown because one of its rows is probed; see `probe_row`."""
        fold = self.highlights.fold
        return fold if fold and fold.probe and fold.is_of(self.scene) else None

    @property
    def shown_fit(self) -> Fit | None:
        """The fit that explains the probe: that of the `row_fold`, or else the scene's."""
        return self.row_fold.fits[self.view.side] if self.row_fold else self.fit

    def is_current(self, fit: Fit | None) -> bool:
        """Whether it is of the scene's rows and kind of classifier. A lagging result may not be.

        Ask this before a result is used to edit the scene.
        """
        if fit is None or type(fit.settings) is not type(self.settings):
            return False
        return fit.problem.data is self.scene.data and fit.problem.features == self.scene.features

    @property
    def hidden(self) -> frozenset[str]:
        """What nothing on the screen may give away at present."""
        return self.view.hidden | hidden_by_guessing(self.scene, self.view.tool)

    @property
    def explanations(self) -> tuple[Explanation, ...]:
        return shown_explanations(self._explanations, self.hidden, self.scene)

    @property
    def scores(self) -> tuple[Scores, ...]:
        return () if self.hidden & SCORES else self._scores

    @property
    def explanation(self) -> Explanation | None:
        side = self.view.side
        return self.explanations[side] if side < len(self.explanations) else None

    @property
    def score(self) -> Scores | None:
        return self.scores[self.view.side] if self.view.side < len(self.scores) else None

    @property
    def probe(self) -> Probe | None:
        return self.row_fold.probe if self.row_fold else self.scene.probe or self.hover

    @property
    def fitting(self) -> bool:
        return self.fit_worker.busy

    @property
    def scoring(self) -> bool:
        return self.score_worker.busy

    def edit(
        self, label: str, change: Change, gesture: Hashable | None = None, handmade: bool = True
    ) -> bool:
        """One undo step, shared by edits in a row with one `gesture`. False if it was refused."""
        before = self.scene
        try:
            after = change(before)
            for check in self.edit_checks:
                check(before, after)
        except InputError as error:
            self.told.emit(str(error))
            return False
        if after != before:
            self._last_settings.note(before, after, self.history.source)
            self.history.edit(label, after, gesture, handmade)
            self._follow(before)
        return True

    def set(self, label: str, gesture: Hashable | None = None, **entries: Any) -> bool:
        """Edit entries of the scene."""
        return self.edit(label, lambda scene: replace(scene, **entries), gesture)

    def tune(self, label: str, gesture: Hashable | None = None, **entries: Any) -> bool:
        """Edit settings of the model that the panels are about."""
        side, settings = self.view.side, self.settings
        return self.edit(
            label, lambda scene: scene.with_model(side, settings.with_values(**entries)), gesture
        )

    def expect(self, settings: Iterable[Learner]) -> None:
        """A slider is heading for these, so their results are worked out while there is time."""
        self._expected = [self.scene.with_model(self.view.side, each) for each in settings]
        self.fit_worker.prefetch(
            [(fit_key(each), partial(fit_job, each, self._reusable)) for each in self._expected]
        )
        self.prefetch_changed.emit()

    @property
    def likely_next(self) -> list[tuple[Scene, tuple[Fit, ...]]]:
        """The expected scenes that have been fitted."""
        known = ((each, self.fit_worker.cached(fit_key(each))) for each in self._expected)
        return [(scene, fits) for scene, fits in known if fits]

    def last_settings(self, name: str) -> Learner | None:
        """How that classifier was set when it was last left, if it has been used."""
        earlier = self._last_settings.recall(name, self.scene, self.history.source)
        return earlier or (None if name in learners() else self._own_estimator)

    def choose_algorithm(self, name: str) -> None:
        """Each classifier comes back as it was left."""
        earlier = self.last_settings(name)
        change = partial(choose_algorithm, side=self.view.side, algorithm=name, earlier=earlier)
        self.edit("Change the model", change)

    def probe_row(self, row: int, cross_validated: bool) -> None:
        """Pin the probe on a row of the scene's data.

        If `cross_validated`, the canvas and the tabs show the model of the row's other folds.
        """
        scene, fit = self.scene, self.fit
        if fit is None or fit.problem.data is not scene.data:
            return
        probe = fit.problem.probe_on(row)
        pinned = scene if probe == scene.probe else replace(scene, probe=probe)
        probed = ProbedRow(int(scene.data.row_numbers[row]), pinned)
        self.highlight(probed_row=probed if cross_validated else None)
        self.edit("Pin the probe", lambda _: pinned)
        self._explain()

    def end_gesture(self) -> None:
        self.history.end_gesture()

    def open(
        self, label: str, scene: Scene, path: Path | None = None, handmade: bool = False
    ) -> None:
        before = self.scene
        self.history.open(label, scene, path, handmade)
        self._follow(before, afresh=True)

    def swap_history(self, history: History) -> None:
        """Go on with another scene and its undo steps."""
        before, self.history = self.scene, history
        self._follow(before, afresh=history.scene.data is not before.data)

    def show(self, history: History, view: View) -> None:
        """Set a scene and a view together."""
        # What the view hides must be hidden before the first result of its scene comes.
        self.edit_view(hidden=view.hidden, controls=view.controls, tool=view.tool, side=0, label=0)
        self.swap_history(history)
        numbers = np.intersect1d(np.array(view.selection, np.int64), self.scene.data.row_numbers)
        self.highlight(**vars(Highlights(numbers, view.neighbour)))
        self._set_view(replace(view.within(self.scene), selection=tuple(numbers.tolist())))
        self.replaced.emit()
        self.controls_changed.emit()

    def visit(self, history: History, view: View) -> None:
        """Show a scene and a view, with the user's own put aside until `come_back`."""
        self.put_aside = self.put_aside or OwnWork(self.history, self.view)
        self.show(history, view)

    def come_back(self) -> None:
        """End a visit, if there is one."""
        if (own := self.put_aside) is not None:
            self.coming_back.emit()
            self.put_aside = None
            self.show(own.history, own.view)

    def edit_own_view(self, **entries: Any) -> None:
        """As `edit_view`, but during a visit the edit waits with the work that is put aside."""
        if self.put_aside is None:
            self.edit_view(**entries)
        else:
            self.put_aside = OwnWork(self.own, replace(self.own_view, **entries))

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def _travel(self, step: Callable[[], None]) -> None:
        before, source = self.scene, self.history.source
        step()
        self._follow(before, afresh=self.history.source is not source)
        self.controls_changed.emit()

    def set_viewport(self, view: Bounds | None) -> None:
        """Pan or zoom the canvas; None fits the points. It is no undo step, and refits nothing."""
        self.history.scene = replace(self.scene, view=view or fitted_view(self.scene, self.fits))
        self.viewport_changed.emit()

    def set_hover(self, probe: Probe | None) -> None:
        self.hover = probe
        self.hovered.emit()
        self._explain()

    def edit_view(self, **entries: Any) -> None:
        """Replace entries of the view. It is no undo step."""
        self._set_view(replace(self.view, **entries))

    def choose(self, name: str, value: Choice) -> None:
        """Set one of the view's `choices`."""
        self.edit_view(choices=self.view.choices | {name: value})

    def _set_view(self, view: View) -> None:
        before, self.view = self.view, view
        if view.selection is not before.selection:
            self.highlight(selection=np.array(view.selection, np.intp), neighbour=view.neighbour)
        elif view.neighbour != before.neighbour:
            self.highlight(neighbour=view.neighbour)
        self._signal_changes(before)

    def _signal_changes(self, before: View) -> None:
        for signal, entries in (
            (self.mode_changed, _MODE),
            (self.layout_changed, _LAYOUT),
            (self.choices_changed, _CHOICES),
        ):
            if entries(self.view) != entries(before):
                signal.emit()
        if self.view.side != before.side:
            self.controls_changed.emit()

    def set_theme(self, theme: Theme) -> None:
        if theme != self.theme:
            self.theme = theme
            self.theme_changed.emit()

    def highlight(self, **entries: Any) -> None:
        self.highlights = replace(self.highlights, **entries)
        self.highlighted.emit()

    def highlight_other(self, value: object) -> None:
        self.highlight(others=self.highlights.others.with_value(value))

    def select(self, rows: Ints) -> None:
        """Select rows by their places in the scene's data."""
        self.select_numbers(self.scene.data.row_numbers[rows])

    def select_numbers(self, numbers: Ints) -> None:
        self.edit_view(selection=tuple(numbers.tolist()))

    def selected_rows(self) -> Ints:
        return self.highlights.selected_rows(self.scene.data)

    def _follow(self, before: Scene, afresh: bool = False) -> None:
        """Bring everything else in line with a new scene."""
        scene, view, self._expected = self.scene, self.view, []
        afresh_axes = afresh or _axes(scene) != _axes(before)
        if afresh:
            self.view = replace(view, label=0, selection=(), neighbour=None)
            self.highlights = Highlights()
        elif len(scene.data) < len(before.data) and view.selection:
            numbers = scene.data.row_numbers[self.selected_rows()]
            self.view = replace(view, selection=tuple(numbers.tolist()))
            self.highlights = replace(self.highlights, selection=numbers)
        self.view = self.view.within(scene)
        if afresh_axes:  # old results would be drawn on axes that they do not belong to
            for worker in self._stages:
                worker.cancel()
            self._reusable = ()
            self.fits, self._explanations, self._scores, self.hover = (), (), (), None
        if scene.data is not before.data or scene.features != before.features or afresh:
            for worker in self._stages:
                worker.forget()
            self._place_points()
        elif scene.view is None:
            self.history.scene = replace(scene, view=fitted_view(scene, self.fits))
        self.changed.emit()
        self._signal_changes(view)
        if afresh_axes:
            for signal in (self.fitted, self.explained, self.scored, self.highlighted):
                signal.emit()
        self.derive()
        other_kinds = list(map(type, scene.models)) != list(map(type, before.models))
        if afresh or other_kinds or scene.features != before.features:
            self.controls_changed.emit()

    def _place_points(self) -> None:
        self.positions = positions_of(self.scene, self.fits)
        if self.scene.view is None:
            self.history.scene = replace(self.scene, view=fitted_view(self.scene, self.fits))

    @property
    def new_value(self) -> float:
        """A quantity's value for a point that is added where no axis gives one."""
        values = self.scene.data.labels[self.scene.data.labelled]
        usual = float(figure(np.median(values), 3)) if len(values) else 0.0
        return self.view.number(NEW_VALUE, usual, -LARGEST_VALUE, LARGEST_VALUE)

    def derive(self) -> None:
        """Start whichever stages have new inputs."""
        scene = self.scene
        self.fit_worker.request(fit_key(scene), partial(fit_job, scene, self._reusable))
        if self.fitting:
            self.score_worker.await_inputs()
        self._explain()
        self._score()

    def _keep_fits(self, fits: tuple[Fit, ...]) -> None:
        """A slider that goes back over its values finds their results cached."""
        size = sum(fit.model.nbytes for fit in fits if fit.model is not None)
        for worker in self._stages:
            worker.cache_size = min(CACHED_VALUES, _CACHED_BYTES // max(size, 1))
        self._reusable = fits
        self._take_fits(fits)

    def _drop_fits(self, reason: str) -> None:
        """The old model must not stand in for one that could not be fitted."""
        if reason == self.fit_worker.cancelled_text:
            reason += " Change a setting to fit again."
        self._take_fits(unfitted(self.scene, self._reusable, reason))

    def _take_fits(self, fits: tuple[Fit, ...]) -> None:
        self.fits = fits
        self._place_points()
        self.fitted.emit()
        self._explain()
        self._score()

    def _explain(self) -> None:
        row = self.highlights.probed_row
        if row is not None and row.holds_for(self.scene) and self.fits:
            asked = (self.fits, self.scene.validation, row.number)
            self.explain_worker.forget()  # each result holds a copy of the data
            self.explain_worker.request(asked, partial(explain_row_job, *asked))
            return
        if (fold := self.highlights.fold) is not None and fold.probe is not None:
            self.explain_worker.cancel()
            self._take_explanations(())
        if self.probe is not None and self.fits:
            key = (self.fits, self.probe)
            self.explain_worker.request(key, partial(explain_job, *key))
            return
        self.explain_worker.cancel()
        if self.explanations:
            self._take_explanations(())

    def _take_explanations(self, result: tuple[Explanation, ...] | ExplainedRow) -> None:
        row = result if isinstance(result, ExplainedRow) else ExplainedRow(result, None)
        self._explanations = row.explanations
        self._show_row_fold(row.fold)
        self.explained.emit()

    def _show_row_fold(self, fold: ShownFold | None) -> None:
        """None takes a probed row's fold away, but not one that is being stepped through."""
        shown = self.highlights.fold
        if fold is not None or (shown is not None and shown.probe is not None):
            self.highlight(fold=fold)
            self.fitted.emit()  # `shown_fit` has changed

    def _drop_explanations(self) -> None:
        self._take_explanations(())

    def _drop_scores(self) -> None:
        """Those of an earlier model must not stand in for the ones that were refused."""
        self._take_scores(tuple(each for each in self._scores if each.fit in self.fits))

    def _score(self) -> None:
        if self.fits and not self.fitting:  # or it would compete with the fit that replaces them
            key = (self.fits, self.scene.validation, known_recipe(self.scene))
            self.score_worker.request(key, partial(score_job, *key))

    def _take_scores(self, scores: tuple[Scores, ...]) -> None:
        self._scores = scores
        self.scored.emit()
        if len(self.scene.data):  # the empty scene may only stand in while a file is read
            self._loader.request(True, lambda task: None)  # scikit-learn, before anything needs it
