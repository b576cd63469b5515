"""Pins the probe."""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats
from explorer.scene.scene import Probe
from explorer.ui.canvas.canvas import Canvas
from explorer.ui.canvas.layers.grid import SnapGrid, placed
from explorer.ui.canvas.tool import REACH, Tool, row_at


def probe_at(canvas: Canvas, pixel: Floats, snap: bool = False) -> Probe | None:
    """A document can only be pointed at. With `snap`, a row lends the probe its hidden values."""
    store, mapping = canvas.store, canvas.mapping
    if not store.fits or not store.fits[0].problem.names:
        return None
    problem = store.fits[0].problem
    documents = problem.vocabulary is not None
    if documents or (snap and problem.is_slice):
        row = row_at(canvas, pixel) if problem.data is store.scene.data else None
        if row is not None:
            return problem.probe_on(row)
    if documents:
        return None
    x, y = placed(mapping, pixel, SnapGrid.name in store.scene.layers)
    return problem.probe_at(x, y, store.scene.probe)


def pin(gesture: Tool, pixel: Floats, snap: bool = False) -> None:
    if probe := probe_at(gesture.canvas, pixel, snap):
        gesture.edit("Pin the probe", lambda scene: replace(scene, probe=probe))


def on_pinned_probe(canvas: Canvas, pixel: Floats) -> bool:
    store = canvas.store
    if store.scene.probe is None or store.explanation is None or store.scene.features.text:
        return False
    spot = canvas.mapping.point_pixels(store.explanation.position[None])[0]
    return bool(np.hypot(*(spot - pixel)) <= store.theme.pixels(REACH + 2))


class Pin(Tool):
    name, title, key = "probe", "Pin the probe", "P"
    tip = "Click to pin the probe, and right-click to let it follow the pointer again."

    def begin(self) -> None:
        if self.press.other:
            self.edit("Unpin the probe", lambda scene: replace(scene, probe=None))
        else:
            pin(self, self.press.pixel, snap=True)

    def drag(self, pixel: Floats) -> None:
        if not self.press.other:
            pin(self, pixel)
