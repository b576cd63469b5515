"""Row numbers or names beside the points."""

from collections.abc import Callable

import numpy as np

from explorer.core.dataset import Dataset
from explorer.core.row_kinds import ANY_ROWS, ANY_TARGET
from explorer.scene.scene import Scene
from explorer.ui.canvas.drawing.mapping import PlotMapping
from explorer.ui.canvas.drawing.painter import PlotPainter
from explorer.ui.canvas.layer import Layer, PlotState, add_layers
from explorer.ui.widgets.text import shortened

MOST_NUMBERED = 12  # so few rows are numbered without being asked
_MOST_LABELS = 150


def name_column(data: Dataset) -> str | None:
    """The identifiers; or else a column of words that tells all the rows apart."""
    distinct = (
        name
        for name in data.names("text", "category")
        if len(data) <= 1000 and len(set(data.column(name).values)) == len(data)
    )
    return next(iter(data.names("identifier")), None) or next(distinct, None)


class _RowLabels(Layer):
    order = 52
    rare = True
    row_kinds, targets, any_axes = ANY_ROWS, ANY_TARGET, True
    needs_model = False

    def label_of(self, data: Dataset) -> Callable[[int], str]:
        return lambda row: str(data.row_numbers[row])

    def paint(self, plot: PlotPainter, state: PlotState, result: None) -> None:
        """Stacked rows share a label."""
        if state.positions is None:
            return
        pixels = plot.mapping.point_pixels(state.positions)
        rows = np.flatnonzero(plot.mapping.holds(pixels))
        if len(rows) <= _MOST_LABELS:
            label, seen = self.label_of(state.scene.data), pixels[rows]
            for pixel in np.unique(seen, axis=0):
                names = [label(row) for row in rows[(seen == pixel).all(axis=1)]]
                plot.label(pixel, shortened(", ".join(names), 30), plot.theme.quiet, avoid=seen)

    def caption(self, state: PlotState, mapping: PlotMapping, result: None) -> str:
        seen = (
            0
            if state.positions is None
            else mapping.holds(mapping.point_pixels(state.positions)).sum()
        )
        return (
            f"Zoom in to {_MOST_LABELS} points to see their labels." if seen > _MOST_LABELS else ""
        )


class RowNames(_RowLabels):
    name = "row-names"
    title = "Row names"
    tip = "Writes beside each point its name, from the table's column of names."

    def unavailable(self, scene: Scene, side: int) -> str:
        return "" if name_column(scene.data) else "The table has no column of names."

    def label_of(self, data: Dataset) -> Callable[[int], str]:
        return data.column(name_column(data) or "").text


class RowNumbers(_RowLabels):
    name = "row-numbers"
    title = "Row numbers"
    tip = (
        f"Writes beside each point its row in the table. With {MOST_NUMBERED} points or fewer, "
        "the numbers are always shown."
    )

    def draws(self, state: PlotState) -> bool:
        wanted = super().draws(state) or len(state.scene.data) <= MOST_NUMBERED
        return wanted and not RowNames().draws(state)


add_layers(RowNumbers(), RowNames())
