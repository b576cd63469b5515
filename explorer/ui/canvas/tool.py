"""What a mouse tool is. `view/tools.py` tells where their files are found."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt

from explorer.core.arrays import Floats, Ints
from explorer.core.errors import InputError
from explorer.core.row_kinds import ANY_ROWS, ANY_TARGET, RowKinds, Targets
from explorer.core.targets import Quantity
from explorer.scene.edits.rows import move_points
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import plots_predictions
from explorer.scene.stages.framing import panned
from explorer.ui.canvas.canvas import Canvas
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.layers.grid import SnapGrid, placed
from explorer.ui.state.store import Change
from explorer.view.tools import TOOL_MODULES

REACH = 9  # pixels within which the pointer is on a point
BRUSH = 22
_DRAG_THRESHOLD = 4


@dataclass(frozen=True, eq=False)
class MousePress:
    pixel: Floats
    other: bool = False  # the right button
    extend: bool = False  # with Shift


def can_place_points(scene: Scene) -> bool:
    """Whether the axes are columns of the table."""
    return scene.features.plots_columns and not plots_predictions(scene)


class Tool:
    """One use of a mouse tool, from the press to the release. All its edits are one undo step.

    The canvas makes an instance at each press, which calls `begin`. Then `drag` is called for each
    move, and `finish` at the release. Pixels are arrays of shape (2,), and `position` turns them
    into data units. Change the scene only through `edit`.

    Attributes:
        name: Its id in views and lessons, which is the name of its file.
        title: Its entry in the Edit > Tool menu.
        also: Other words by which the search finds it.
        key: The key that chooses it, which no other tool or menu entry may have.
        tip: One sentence that says how to use it.
        quantity_tip: The same for a quantity, if `tip` speaks of classes.
        icon: The name of an SVG file in assets/icons. A tool that has one is on the toolbar.
        order: Its place in the menu and on the toolbar.
        row_kinds: The kinds of row that it is offered for.
        targets: The kinds of target that it is offered for.
        cursor: The pointer's shape over the canvas.
        places_points: Whether it needs axes that are columns of the table.
        has_brush: Whether a circle of radius `BRUSH` follows the pointer.
        snaps: Whether `position` rounds to the grid, where that is shown.
        press: Where and how the button was pressed.
        last: The pixel of the previous call of `drag`, or of the press.
        dragged: Whether the pointer has moved too far for this to be a click.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    also: ClassVar[tuple[str, ...]] = ()
    key: ClassVar[str]
    tip: ClassVar[str]
    quantity_tip: ClassVar[str] = ""
    icon: ClassVar[str] = ""
    order: ClassVar[int] = 100
    row_kinds: ClassVar[RowKinds] = ANY_ROWS
    targets: ClassVar[Targets] = ANY_TARGET
    cursor: ClassVar[Qt.CursorShape] = Qt.CursorShape.CrossCursor
    places_points: ClassVar[bool] = False
    has_brush: ClassVar[bool] = False
    snaps: ClassVar[bool] = True

    def __init_subclass__(cls) -> None:
        cls.name = cls.__module__.rpartition(".")[2]

    @classmethod
    def suits(cls, scene: Scene) -> bool:
        """Whether it can be used on this scene."""
        return scene.offers(cls) and (can_place_points(scene) or not cls.places_points)

    def __init__(self, canvas: Canvas, press: MousePress) -> None:
        self.canvas, self.store, self.press = canvas, canvas.store, press
        self.last = press.pixel
        self.dragged = False
        self._step = object()
        self.begin()

    @property
    def pans(self) -> bool:
        """Whether this drag moves the view. Others stop at the edge, so no edit is unseen."""
        return False

    def begin(self) -> None:
        """The button has been pressed, at `press.pixel`."""

    def drag(self, pixel: Floats) -> None:
        """The pointer has moved from `last` to `pixel`, with the button down."""

    def finish(self) -> None:
        """The button has been released."""

    def paint(self, plot: PlotPainter) -> None:
        """Draw over the canvas while the button is down, such as a selection box."""

    def move_to(self, pixel: Floats) -> None:
        """Call `drag`, unless the pointer is still within a few pixels of the press."""
        self.dragged |= bool(np.hypot(*(pixel - self.press.pixel)) > _DRAG_THRESHOLD)
        if self.dragged:
            pixel = pixel if self.pans else self.canvas.mapping.nearest_inside(pixel)
            self.drag(pixel)
            self.last = pixel

    def edit(self, label: str, change: Change) -> bool:
        """Apply `change` to the scene, under the undo label `label`.

        Returns:
            False if `change` raised an InputError, whose message the user then sees.
        """
        return self.store.edit(label, change, self._step)

    def position(self, pixels: Floats) -> Floats:
        """Pixels of shape (..., 2) in data units. Call it within the change given to `edit`.

        Raises:
            InputError: If the canvas shows a space that has no way back to data units.
        """
        mapping = self.canvas.mapping
        if plots_predictions(self.store.scene):
            raise InputError("Switch off “Predicted against actual” to place points.")
        if mapping.units.moves_points:
            raise InputError("This normalization cannot be undone: place points in data units.")
        return placed(mapping, pixels, self.snaps and SnapGrid.name in self.store.scene.layers)

    def label(self) -> float:
        """The current class, or under the right button the next; or a quantity's new value."""
        if isinstance(self.store.scene.data.target, Quantity):
            return self.store.new_value
        count = len(self.store.scene.data.classes)
        if not count:
            raise InputError("Add a class first.")
        return (self.store.view.label + self.press.other) % count

    def pan(self, pixel: Floats) -> None:
        shift = (self.last - pixel) * self.canvas.mapping.per_pixel
        self.canvas.set_view(panned(self.canvas.view, shift))

    def rows_brushed(self, pixel: Floats) -> Ints:
        """The indices of the rows that the brush touches on its way from `last` to `pixel`."""
        way = pixel - self.last
        point_pixels = row_pixels(self.canvas)
        offsets = point_pixels - self.last
        along = np.clip(offsets @ way / (way @ way or 1), 0, 1)
        gaps = np.linalg.norm(offsets - along[:, None] * way, axis=1)
        return np.flatnonzero(
            (gaps <= self.store.theme.pixels(BRUSH)) & self.canvas.mapping.holds(point_pixels)
        )


@cache
def tool_named(name: str) -> type[Tool]:
    """The tool that the file of that name defines."""
    module = import_module(TOOL_MODULES[name])
    tools = (each for each in vars(module).values() if isinstance(each, type))
    return next(
        each for each in tools if issubclass(each, Tool) and each.__module__ == module.__name__
    )


def all_tools() -> list[type[Tool]]:
    """In the order in which they are listed."""
    return sorted(map(tool_named, TOOL_MODULES), key=lambda tool: tool.order)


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
    positions = canvas.positions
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
