"""The plot on screen: keeps each layer's result fresh, and paints the newest."""

from dataclasses import replace

from PySide6.QtCore import (
    QEasingCurve,
    QElapsedTimer,
    QEvent,
    QPoint,
    QSizeF,
    Qt,
    QTimer,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from explorer.core.arrays import Floats
from explorer.core.memo import Memo
from explorer.core.viewport import Bounds
from explorer.scene.stages.axis_units import AxisUnits, axis_units, plots_predictions
from explorer.scene.stages.framing import EMPTY_VIEW, between, zoomed
from explorer.scene.stages.predicted_actual import row_positions
from explorer.scene.stages.scores import Scores
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.layer import PlotState, all_layers
from explorer.ui.canvas.layer_workers import LayerWorker, LayerWorkers
from explorer.ui.canvas.layers.fitted import Fitted
from explorer.ui.canvas.layers.points import Points
from explorer.ui.canvas.layers.regions import Regions
from explorer.ui.canvas.legend import legend_of
from explorer.ui.canvas.picture import (
    SCORE_LINE,
    TITLE,
    Picture,
    plot_rect,
    shows_score_line,
    with_board,
)
from explorer.ui.canvas.view import PlotView
from explorer.ui.jobs.staleness import Staleness
from explorer.ui.jobs.task import slow_jobs_paused
from explorer.ui.jobs.tracking import track
from explorer.ui.state.store import Store

_ANIMATION_MILLISECONDS = 650
_FRAME_WAIT_MILLISECONDS = 55  # for its results, so that it is not painted twice
_LEGEND_LINES = 2


def _still_highlights(state: PlotState) -> list[object]:
    return [layer.highlight_key(state) for layer in all_layers() if not layer.live]


class Canvas(PlotView):
    painted = Signal()
    _paint_wanted = Signal()

    def __init__(self, store: Store, side: int) -> None:
        super().__init__()
        self.store, self.side = store, side
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAcceptDrops(False)  # a dropped file is the window's
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(220, 200)
        self.headroom = 0  # for the banner
        self._workers = LayerWorkers(store, self)
        self._workers.added.connect(self._follow_worker)
        self._units = self._former_units = AxisUnits()
        self._units_choice: object = None
        self._units_held = False
        self._model_space_view: Bounds | None = None
        self._former_bounds = EMPTY_VIEW
        self._animation = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        track(self._animation)
        self._animation.setDuration(_ANIMATION_MILLISECONDS)
        self._animation.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._memo = Memo()
        self._changed = True  # in more than what follows the pointer
        self._unpainted = False
        self._busy_for = QElapsedTimer()
        self._deadline = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._deadline.timeout.connect(self.viewport().update)
        # Not `QTimer.singleShot`: a call still waiting would keep a closed window in memory.
        self._paint_wanted.connect(self._paint_if_ready, Qt.ConnectionType.QueuedConnection)
        self._legend_inputs: object = None
        self._lay_out()
        store.fitted.connect(self._fitted)
        store.fit_worker.state_changed.connect(self._paint_if_ready)
        for signal in (store.theme_changed, store.mode_changed, store.replaced):
            signal.connect(self.refresh)
        self._animation.valueChanged.connect(self.refresh)
        self._animation.finished.connect(self.refresh)
        store.changed.connect(self._scene_changed)
        store.viewport_changed.connect(self._view_changed)
        self._scene = store.scene
        store.prefetch_changed.connect(self._prefetch)
        store.scored.connect(self._result_came)
        store.explained.connect(self._explained)
        self._probe = store.probe
        store.highlighted.connect(self._highlights_changed)
        self._highlights: list[object] = []
        self._fits = Staleness(self, store.fit_worker)
        self._explanation = Staleness(self, store.explain_worker)
        for staleness in (self._fits, self._explanation):
            staleness.changed.connect(self._redraw)
        self._fits.changed.connect(self._stop_old_layers)

    @property
    def view(self) -> Bounds:
        """Points that the normalization has moved get a view that is no part of the scene."""
        return self._model_space_view or self.store.scene.view or EMPTY_VIEW

    def set_view(self, view: Bounds | None) -> None:
        """None fits the points."""
        if self._model_space_view is None or view is None:
            self._model_space_view = None
            self.store.set_viewport(view)
        else:
            self._model_space_view = view
            self.refresh()

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        """`factor` above 1 shows less; `about` stays where it is."""
        self.set_view(zoomed(self.view, factor, about))

    def hold_units(self, held: bool) -> None:
        """Dragging an outermost point changes the normalization; the axes must not move with it."""
        self._units_held = held
        if not held:
            self.refresh()

    @property
    def busy(self) -> bool:
        return self.store.fitting or self._workers.busy

    @property
    def _animating(self) -> bool:
        return self._animation.state() == QVariantAnimation.State.Running

    @property
    def _scores(self) -> Scores | None:
        return self.store.scores[self.side] if self.side < len(self.store.scores) else None

    @property
    def positions(self) -> Floats | None:
        """Of the scene's rows on this canvas, once known."""
        return row_positions(self.store.scene, self.store.positions, self._scores)

    def state(self) -> PlotState:
        """The same object while nothing changes, so that it finds its layers only once."""
        store, side, mapping = self.store, self.side, self.mapping
        state = PlotState(
            scene=store.scene,
            side=side,
            fits=store.fits,
            positions=self.positions,
            explanation=store.explanations[side] if side < len(store.explanations) else None,
            highlights=store.highlights,
            theme=store.theme,
            viewport=mapping.viewport,
            ratio=mapping.ratio,
            hidden=store.hidden,
            memo=store.memo,
        )
        inputs = vars(state) | {"positions": id(state.positions)}  # arrays have no plain `==`
        return self._memo.get("state", state.in_fold, inputs)

    def picture(self) -> Picture:
        results = {name: worker.result for name, worker in self._workers.by_name.items()}
        size, state = QSizeF(self.size()), self.state()
        scores = self._scores if shows_score_line(self.store.view) else None
        return Picture(
            size, self.mapping, self._legend, state, results, scores, stale=self._stale(state)
        )

    def _stale(self, state: PlotState) -> frozenset[str]:
        """Scores fade at once, since they wait for a pause and so cannot flicker."""
        parts = {TITLE: self._fits.stale, SCORE_LINE: self.store.score_worker.outdated}
        for layer in state.layers:
            own = self._workers.by_name.get(layer.name)
            inputs = self._explanation if layer.live or self.store.row_fold else self._fits
            parts[layer.name] = bool(own and own.staleness.stale) or (
                layer.needs_model and inputs.stale
            )
        parts[Points.name] |= parts[SCORE_LINE] and plots_predictions(state.scene)
        return frozenset(name for name, stale in parts.items() if stale)

    def _stop_old_layers(self) -> None:
        """Work on the old model would only delay a slow fit."""
        for worker in self._workers.by_name.values():
            if self._fits.stale and worker.follows and worker.busy:
                worker.await_inputs()

    @property
    def _in_use(self) -> bool:
        return self.side < len(self.store.scene.models)

    def _scene_changed(self) -> None:
        """A new setting shows nothing until its fit comes, which painting would only delay."""
        before, scene = self._scene, self.store.scene
        self._scene = scene
        only_settings = (
            scene.models != before.models and replace(before, models=scene.models) == scene
        )
        if not only_settings or list(map(type, scene.models)) != list(map(type, before.models)):
            self.refresh()

    def _view_changed(self) -> None:
        """The old picture, moved, is an answer in itself."""
        self.refresh()
        self.viewport().update()

    def _fitted(self) -> None:
        if self._deadline.isActive() and self.store.fitting:
            self.viewport().update()  # before this model's results replace those that wait
        self.request_layers()
        self._result_came()

    def refresh(self) -> None:
        self.request_layers()
        self._paint_soon()

    def request_layers(self) -> None:
        self._scene = self.store.scene
        if not self._in_use or not self.isVisible():
            self._memo = Memo()
            self._workers.clear()
            return
        self._choose_units()
        self._lay_out()
        self._changed = True
        state = self.state()
        self._highlights = _still_highlights(state)
        self._workers.request(state)

    def _prefetch(self) -> None:
        if self._in_use and self.store.highlights.fold is None:
            self._workers.prefetch(self.state())

    def _follow_worker(self, worker: LayerWorker) -> None:
        worker.done.connect(self._result_came)
        worker.refused.connect(self._redraw)
        worker.staleness.changed.connect(self._redraw)
        worker.state_changed.connect(self._paint_if_ready)

    def _choose_units(self) -> None:
        store, scene = self.store, self.store.scene
        if self._units_held:
            return
        fit = store.fits[self.side] if self.side < len(store.fits) else None
        units = axis_units(scene, fit, self.side)
        space = units.space
        choice = space and (space.normalize, space.cosine, tuple(space.weights))
        if choice != self._units_choice:
            self._former_units, self._former_bounds = self._units, self.mapping.bounds
            self._units_choice, self._model_space_view = choice, None
            if store.fits and not (units.unrelated or self._units.unrelated):
                self._units = units
                self._animation.stop()
                self._animation.start()
        if units.values != self._units.values:
            self._model_space_view = None
        self._units = units
        if not units.moves_points:
            self._model_space_view = None
        elif self._model_space_view is None and fit is not None:
            self._model_space_view = units.own_view(fit.problem.positions)

    def _lay_out(self) -> None:
        store, ratio = self.store, self.devicePixelRatioF()
        side = min(self.side, len(store.scene.models) - 1)
        shown = store.highlights.shown_scene(store.scene)
        inputs = (replace(shown, view=None), side, store.theme, self.width())
        if inputs != self._legend_inputs:
            self._legend = legend_of(shown, *inputs[1:], _LEGEND_LINES)
            self._legend_inputs = inputs
        origin = self.mapTo(self.window(), QPoint()).toTuple()
        headroom = with_board(self.headroom, store.scene, self.width(), store.theme)
        left, top, width, height = plot_rect(
            QSizeF(self.size()), store.theme, self._legend, ratio, headroom, origin
        )
        bounds = self._units.framed(self.view, width, height)
        arrived = float(self._animation.currentValue()) if self._animating else 1.0
        if arrived < 1:
            bounds = between(self._former_bounds, bounds, arrived)
        self.mapping = PlotMapping(
            left, top, width, height, ratio, bounds, self._units, self._former_units, arrived
        )

    def _highlights_changed(self) -> None:
        before, self._highlights = self._highlights, _still_highlights(self.state())
        if before != self._highlights:
            self.refresh()
        else:
            self._paint_soon()

    def _redraw(self) -> None:
        self._changed = True
        self._paint_soon()

    def _explained(self) -> None:
        """A probe that has moved is followed at once."""
        before, self._probe = self._probe, self.store.probe
        if before == self._probe:
            self._paint_with_regions()
        else:
            self._paint_soon()

    def _result_came(self) -> None:
        self._changed = True
        self._paint_with_regions()

    def _paint_with_regions(self) -> None:
        """A model's results share a frame: its regions, and the others if they come in time."""
        self._unpainted = True
        workers = self._workers.by_name
        regions = workers.get((Regions if self.store.scene.offers(Regions) else Fitted).name)
        if regions and regions.outdated and not regions.overdue and self.sender() is not regions:
            return
        # While a newer model is being fitted the canvas stays busy, so it cannot wait for a rest.
        if not self.store.fitting:
            self._paint_soon()
        elif not any(each.busy for each in workers.values() if each is not regions):
            self.viewport().update()
        elif not self._deadline.isActive():
            self._deadline.start(_FRAME_WAIT_MILLISECONDS)

    def _paint_soon(self) -> None:
        """Paint when the results are all there, or the canvas has been busy for too long."""
        self._unpainted = True
        if not self._busy_for.isValid():
            self._busy_for.start()
        self._deadline.start(max(0, _FRAME_WAIT_MILLISECONDS - self._busy_for.elapsed()))
        self._paint_wanted.emit()

    def _paint_if_ready(self) -> None:
        if not self.busy:
            self._busy_for.invalidate()
            if self._unpainted:
                self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._in_use:
            return
        self._unpainted = False
        self._deadline.stop()
        with slow_jobs_paused():
            changed, self._changed = self._changed, False
            (self.show_picture if changed else self.show_live)(self.picture())
            super().paintEvent(event)
        self.painted.emit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:  # pyqtgraph calls it while the view is still being built
            self.refresh()

    def event(self, event: QEvent) -> bool:
        kinds = (
            QEvent.Type.Show,
            QEvent.Type.Hide,
            QEvent.Type.Move,
            QEvent.Type.DevicePixelRatioChange,
        )
        if event.type() in kinds:
            self.refresh()
        return bool(super().event(event))
