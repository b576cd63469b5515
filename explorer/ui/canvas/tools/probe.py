"""Pins the probe."""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats
from explorer.scene.scene import Probe
from explorer.scene.stages.axis_units import plots_predictions
from explorer.ui.canvas.canvas import Canvas
from explorer.ui.canvas.layers.grid import SnapGrid, placed
from explorer.ui.canvas.tool import REACH, Tool, row_at


def probe_at(canvas: Canvas, pixel: Floats, snap: bool = False) -> Probe | None:
    """The probe for the pointer at that pixel, or None.

    Where a place on the canvas is not a row, as with documents, only the row under the pointer can
    be the probe. With `snap`, such a row also gives the values of the features that are not shown.
    """
    store, mapping = canvas.store, canvas.mapping
    if not store.fits or not store.fits[0].problem.names:
        return None
    problem = store.fits[0].problem
    rows_only = not problem.kind.fills_plane or plots_predictions(store.scene)
    if rows_only or (snap and problem.is_slice):
        row = row_at(canvas, pixel) if problem.data is store.scene.data else None
        if row is not None:
            return problem.probe_on(row)
    if rows_only:
        return None
    x, y = placed(mapping, pixel, SnapGrid.name in store.scene.layers)
    return problem.probe_at(x, y, store.scene.probe)


def pin(gesture: Tool, pixel: Floats, snap: bool = False) -> None:
    if probe := probe_at(gesture.canvas, pixel, snap):
        gesture.edit("Pin the probe", lambda scene: replace(scene, probe=probe))


def on_pinned_probe(canvas: Canvas, pixel: Floats) -> bool:
    store = canvas.store
    if (
        store.scene.probe is None
        or store.explanation is None
        or not store.scene.features.kind.fills_plane
        or plots_predictions(store.scene)
    ):
        return False
    spot = canvas.mapping.point_pixels(store.explanation.position[None])[0]
    return bool(np.hypot(*(spot - pixel)) <= store.theme.pixels(REACH + 2))


class Pin(Tool):
    title, key = "Pin the probe", "P"
    icon, order = "probe", 60
    tip = "Click to pin the probe, and right-click to let it follow the pointer again."

    def begin(self) -> None:
        if self.press.other:
            self.edit("Unpin the probe", lambda scene: replace(scene, probe=None))
        else:
            pin(self, self.press.pixel, snap=True)

    def drag(self, pixel: Floats) -> None:
        if not self.press.other:
            pin(self, pixel)
