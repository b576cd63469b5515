"""Exact regions for the layers that need them, shared and computed once."""

import threading
from collections import deque
from weakref import WeakKeyDictionary

import numpy as np

from explorer.core.arrays import Array, Bools
from explorer.core.progress import Progress
from explorer.core.viewport import Plane, Viewport
from explorer.learn.model import Classifier, Raster
from explorer.ui.canvas.drawing.images import PlotImage, packed


class RecentRasters:
    """The last few exact pictures of a window. Threads may share it."""

    def __init__(self) -> None:
        self._recent: deque[Raster] = deque(maxlen=4)  # two canvases, before and after an edit
        self._turns: WeakKeyDictionary[Classifier, threading.Lock] = WeakKeyDictionary()

    def raster(
        self, model: Classifier, plane: Plane, viewport: Viewport, progress: Progress
    ) -> Raster:
        """As `model.raster`. After a drag, only what differs from the last picture is redone."""
        turn = self._turns.setdefault(model, threading.Lock())
        while not turn.acquire(timeout=0.01):
            progress(0)
        try:
            alike = [
                each
                for each in self._recent.copy()
                if (each.viewport, each.plane) == (viewport, plane) and model.is_like(each.model)
            ]
            for raster in alike:
                if raster.model is model:
                    return raster
            raster = model.raster(plane, viewport, progress, alike[-1] if alike else None)
            self._recent.append(raster)
            return raster
        finally:
            turn.release()


def edges(cells: Array, both_sides: bool = True, thickness: int = 1) -> Bools:
    """The pixels beside a change of value, `thickness` deep."""
    edge = np.zeros(cells.shape, dtype=bool)
    for reach in range(1, thickness + 1):
        across, down = cells[:, reach:] != cells[:, :-reach], cells[reach:] != cells[:-reach]
        edge[:, reach:] |= across
        edge[reach:] |= down
        if both_sides:
            edge[:, :-reach] |= across
            edge[:-reach] |= down
    return edge


def boundary_image(raster: Raster, colour: str, thickness: float) -> PlotImage:
    """The boundary alone, as a line about `thickness` device pixels wide."""
    line = edges(raster.winners, both_sides=False, thickness=max(1, round(thickness)))
    return PlotImage(line * packed(colour), raster.viewport.bounds)
