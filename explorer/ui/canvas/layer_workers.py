"""The work behind one canvas: each slow layer's result, and what is worked out ahead."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from explorer.ui.canvas.layer import Layer, PlotState
from explorer.ui.canvas.layers.regions import Regions
from explorer.ui.canvas.picture import Refusal
from explorer.ui.jobs.staleness import Staleness
from explorer.ui.jobs.task import QUICK_SECONDS, Task
from explorer.ui.jobs.worker import Worker
from explorer.ui.state.store import Store

_CACHED_PIXELS = 40_000_000  # for each layer
_PAUSE_SECONDS = 0.25  # after which the user is taken to be looking at the picture


class LayerWorker(Worker):
    """Holds the newest result of one layer, or its refusal."""

    def __init__(self, store: Store, layer: Layer) -> None:
        follows = store.fit_worker if layer.needs_model else None
        super().__init__(
            store.workers, layer.title, QUICK_SECONDS, needs_scikit_learn=False, follows=follows
        )
        self.layer = layer
        self.result: Any = None
        self.staleness = Staleness(self, self)
        self.done.connect(self._keep)
        self.refused.connect(self._keep_reason)

    def _keep(self, result: object) -> None:
        self.result = result

    def _keep_reason(self, reason: str) -> None:
        self.result = Refusal(reason)

    def clear(self) -> None:
        self.cancel()
        self.forget()
        self.result = None


class LayerWorkers(QObject):
    """A worker for each slow layer that has been drawn so far."""

    added = Signal(LayerWorker)  # before its first request

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self.by_name: dict[str, LayerWorker] = {}
        self._preparer = Worker(store.workers, "", delay=_PAUSE_SECONDS, needs_scikit_learn=False)
        self._cached_for: object = None

    @property
    def busy(self) -> bool:
        """Whether some layer's result is still to come."""
        return any(worker.busy for worker in self.by_name.values())

    def request(self, state: PlotState) -> None:
        """Start the work of each layer that draws, and drop the results of the others."""
        viewport = state.viewport
        cache_size = min(
            self._store.fit_worker.cache_size, _CACHED_PIXELS // (viewport.width * viewport.height)
        )
        cached_for, self._cached_for = self._cached_for, (state.scene.data, viewport)
        keys = {layer: layer.key(state) for layer in state.layers}
        for worker in self.by_name.values():
            if keys.get(worker.layer) is None:
                worker.clear()
        for layer, key in keys.items():
            if key is not None:
                worker = self._worker(layer)
                worker.cache_size = cache_size
                if cached_for != self._cached_for:
                    worker.forget()
                worker.request(key, partial(layer.compute, state))
        self._prepare(state)

    def prefetch(self, present: PlotState) -> None:
        """Fill the caches for the values that a slider is heading for."""
        states = [
            replace(present, scene=scene, fits=fits) for scene, fits in self._store.likely_next
        ]
        for worker in self.by_name.values():
            if worker.result is not None and not (layer := worker.layer).live:
                worker.prefetch(
                    [(layer.key(s), partial(layer.compute, s)) for s in states if layer.draws(s)]
                )

    def clear(self) -> None:
        self._preparer.cancel()
        for worker in self.by_name.values():
            worker.clear()

    def _worker(self, layer: Layer) -> LayerWorker:
        if layer.name not in self.by_name:
            self.by_name[layer.name] = LayerWorker(self._store, layer)
            self.added.emit(self.by_name[layer.name])
        return self.by_name[layer.name]

    def _prepare(self, state: PlotState) -> None:
        """In a pause, the model does the work that other values of its settings would share."""
        drawn = any(layer.name == Regions.name for layer in state.layers)
        if drawn and state.fold is None and (shared := state.model.preparation_key) is not None:
            key = (shared, state.fit.problem, state.plane, state.viewport)
            self._preparer.request(key, partial(_prepare_job, state))
        else:
            self._preparer.cancel()


def _prepare_job(state: PlotState, task: Task) -> None:
    problem = state.fit.problem
    queries = problem.vectors[np.flatnonzero(problem.usable)]  # those of `Fit.predictions`
    state.model.prepare(state.plane, state.viewport, queries, task.progress)
