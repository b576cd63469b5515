"""Drags a handle of the Gaussian generator. It takes over from the tool in hand."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.settings import FURTHEST_MEAN, LEAST_SHARE, LEAST_SPREAD, MOST_SPREAD
from explorer.scene.edits.recipes import change_gaussian, change_share, most_share, share_covariance
from explorer.scene.scene import Scene
from explorer.scene.stages.truth import true_classes
from explorer.tables.generators import shares_of
from explorer.ui.canvas.canvas import Canvas
from explorer.ui.canvas.layers.gaussian_handles import (
    DEVIATIONS,
    HANDLES,
    GaussianHandles,
    Handle,
    handle_pixels,
)
from explorer.ui.canvas.tool import REACH, Tool
from explorer.ui.state.store import Change

_LABELS = {
    "mean": "Move a Gaussian",
    "along": "Stretch a Gaussian",
    "across": "Stretch a Gaussian",
    "share": "Change the shares",
}


def handle_at(canvas: Canvas, pixel: Floats) -> tuple[int, Handle] | None:
    """The nearest handle within reach, with its class."""
    scene, theme = canvas.store.scene, canvas.store.theme
    if scene.recipe is None or not GaussianHandles().is_on(scene, canvas.side):
        return None
    gaps = np.linalg.norm(handle_pixels(scene.recipe, canvas.mapping, theme) - pixel, axis=2)
    code, place = divmod(int(gaps.argmin()), len(HANDLES))
    return (code, HANDLES[place]) if gaps.min() <= theme.pixels(1.4 * REACH) else None


class DragGaussian(Tool):
    def begin(self) -> None:
        scene, handle = self.store.scene, handle_at(self.canvas, self.press.pixel)
        assert handle is not None and scene.recipe is not None
        self._code, self._handle = handle
        self._recipe = scene.recipe
        pixels = handle_pixels(scene.recipe, self.canvas.mapping, self.store.theme)[self._code]
        self._mean = pixels[0]
        self._grip = pixels[HANDLES.index(self._handle)] - self.press.pixel
        self._turn = float(shares_of(scene.recipe)[self._code])
        if (style := true_classes(scene.recipe, scene.data)[self._code]) in scene.data.classes:
            self.store.edit_view(label=scene.data.classes.index(style))

    def drag(self, pixel: Floats) -> None:
        self.edit(_LABELS[self._handle], lambda scene: self._dragged(scene, pixel + self._grip))

    def edit(self, label: str, change: Change) -> bool:
        return self.store.edit(label, change, self._step, handmade=False)

    def _dragged(self, scene: Scene, pixel: Floats) -> Scene:
        code, positions = self._code, self.canvas.mapping.positions
        if self._handle == "share":
            return change_share(scene, code, self._share(pixel))
        if self._handle == "mean":
            x, y = positions(pixel).clip(-FURTHEST_MEAN, FURTHEST_MEAN).round(2).tolist()
            return change_gaussian(scene, code, x=x, y=y)
        right, up = positions(pixel) - positions(self._mean)
        spread = float(np.clip(np.hypot(right, up) / DEVIATIONS, LEAST_SPREAD, MOST_SPREAD))
        angle = round(np.degrees(np.arctan2(up, right))) - 90 * (self._handle == "across")
        values = {self._handle: round(spread, 2), "tilt": (angle + 180) % 360 - 180}
        scene = change_gaussian(scene, code, **values)
        return share_covariance(scene, code) if self.press.extend else scene

    def _share(self, pixel: Floats) -> float:
        """The knob stops at twelve o'clock, and does not jump from all to nothing."""
        right, down = pixel - self._mean
        self._turn += (np.arctan2(right, -down) / (2 * np.pi) - self._turn + 0.5) % 1 - 0.5
        return float(np.clip(round(self._turn, 2), LEAST_SHARE, most_share(self._recipe)))
