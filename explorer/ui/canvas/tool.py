"""What a mouse tool is. Each lives in a file of `tools/`."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats, Ints
from explorer.core.errors import InputError
from explorer.scene.edits.rows import move_points
from explorer.scene.scene import Scene
from explorer.scene.stages.framing import panned
from explorer.ui.canvas.canvas import Canvas
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.layers.grid import SnapGrid, placed
from explorer.ui.state.store import Change

REACH = 9  # pixels within which the pointer is on a point
BRUSH = 22
_DRAG_THRESHOLD = 4


@dataclass(frozen=True, eq=False)
class MousePress:
    pixel: Floats
    other: bool = False  # the right button
    extend: bool = False  # with Shift


class Tool:
    """One use of a tool, from press to release, and one undo step."""

    name: ClassVar[str]
    title: ClassVar[str]
    key: ClassVar[str]
    tip: ClassVar[str]
    cursor: ClassVar[Qt.CursorShape] = Qt.CursorShape.CrossCursor
    places_points: ClassVar[bool] = False
    has_brush: ClassVar[bool] = False
    snaps: ClassVar[bool] = True  # to the grid, where that is shown

    def __init__(self, canvas: Canvas, press: MousePress) -> None:
        self.canvas, self.store, self.press = canvas, canvas.store, press
        self.last = press.pixel
        self.dragged = False
        self._step = object()
        self.begin()

    @property
    def pans(self) -> bool:
        """Other drags stop at the plot's edge, so that nothing is edited out of sight."""
        return False

    def begin(self) -> None:
        pass

    def drag(self, pixel: Floats) -> None:
        pass

    def finish(self) -> None:
        pass

    def paint(self, plot: PlotPainter) -> None:
        pass

    def move_to(self, pixel: Floats) -> None:
        """A hand that shakes a little still makes a click."""
        self.dragged |= bool(np.hypot(*(pixel - self.press.pixel)) > _DRAG_THRESHOLD)
        if self.dragged:
            pixel = pixel if self.pans else self.canvas.mapping.nearest_inside(pixel)
            self.drag(pixel)
            self.last = pixel

    def edit(self, label: str, change: Change) -> bool:
        return self.store.edit(label, change, self._step)

    def position(self, pixels: Floats) -> Floats:
        mapping = self.canvas.mapping
        if mapping.units.moves_points:
            raise InputError("This normalization cannot be undone: place points in data units.")
        return placed(mapping, pixels, self.snaps and SnapGrid.name in self.store.scene.layers)

    def label(self) -> int:
        """The current class, or under the right button the next."""
        count = len(self.store.scene.data.classes)
        if not count:
            raise InputError("Add a class first.")
        return (self.store.mode.label + self.press.other) % count

    def pan(self, pixel: Floats) -> None:
        shift = (self.last - pixel) * self.canvas.mapping.per_pixel
        self.canvas.set_view(panned(self.canvas.view, shift))

    def rows_brushed(self, pixel: Floats) -> Ints:
        """All along the way from the last pixel, so that a quick hand misses nothing."""
        way = pixel - self.last
        point_pixels = row_pixels(self.canvas)
        offsets = point_pixels - self.last
        along = np.clip(offsets @ way / (way @ way or 1), 0, 1)
        gaps = np.linalg.norm(offsets - along[:, None] * way, axis=1)
        return np.flatnonzero(
            (gaps <= self.store.theme.pixels(BRUSH)) & self.canvas.mapping.holds(point_pixels)
        )


class DraggedRows:
    """Rows being dragged, which keep their places relative to the pointer."""

    def __init__(self, gesture: Tool, rows: Ints) -> None:
        self._spots = row_pixels(gesture.canvas)[rows]
        shown = np.isfinite(self._spots[:, 0])
        self._rows, self._spots = rows[shown], self._spots[shown]

    def carry(self, gesture: Tool, pixel: Floats) -> None:
        def moved(scene: Scene) -> Scene:
            positions = gesture.position(self._spots + pixel - gesture.press.pixel)
            return move_points(scene, self._rows, positions)

        gesture.edit("Move a point" if len(self._rows) == 1 else "Move points", moved)


def row_pixels(canvas: Canvas) -> Floats:
    """The pixel of every row of the scene; NaN where it has none."""
    positions = canvas.store.positions
    if positions is None:
        return np.full((len(canvas.store.scene.data), 2), np.nan)
    return canvas.mapping.point_pixels(positions)


def row_at(canvas: Canvas, pixel: Floats) -> int | None:
    """The nearest within reach; of stacked rows, the one on top."""
    offsets = row_pixels(canvas)[::-1] - pixel
    gaps = np.nan_to_num(np.hypot(offsets[:, 0], offsets[:, 1]), nan=np.inf)
    if gaps.min(initial=np.inf) > canvas.store.theme.pixels(REACH):
        return None
    return len(gaps) - 1 - int(gaps.argmin())
