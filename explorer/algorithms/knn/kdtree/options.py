"""What a scene holds about the kd-tree, and when the tree can be drawn."""

from dataclasses import dataclass, replace
from typing import Any

from explorer.core.checks import require_whole
from explorer.core.errors import InputError
from explorer.learn.parameters import parameter
from explorer.learn.ranges import Choices, Values, WholeRange
from explorer.scene.features import axis_categories
from explorer.scene.options import OPTION_TYPES, SceneOptions
from explorer.scene.scene import Scene
from explorer.scene.stages.axis_units import has_no_circle

from .tree import KdAxis, KdMedian

MOST_LEVELS = 12


_MOST_CHOSEN = 200
_AXES = {
    "first": "x first, then in turn",
    "second": "y first, then in turn",
    "widest": "Widest spread",
}


class RowNumberList(Values):
    metavar = "ROW,ROW,..."

    def checked(self, name: str, value: Any) -> Any:
        for number in value:
            require_whole(f"A row in {name}", number, 1)
        if len(value) > _MOST_CHOSEN:
            raise InputError(f"At most {_MOST_CHOSEN} splits can be chosen by hand.")
        return tuple(value)

    def parse(self, text: str) -> Any:
        return tuple(map(WholeRange(1, 1).parse, text.split(",")))


@dataclass(frozen=True)
class KdOptions(SceneOptions):
    kd_depth: int = parameter(
        4,
        WholeRange(0, MOST_LEVELS, most=64),
        "How many levels of the tree are drawn; each level halves every cell.",
    )

    kd_axis: KdAxis = parameter(
        "first",
        Choices(_AXES),
        "Which axis each cell is split on: the axes take turns, or each cell uses its widest.",
        title="Axis",
    )
    kd_median: KdMedian = parameter(
        "lower",
        Choices({"lower": "Lower", "upper": "Upper"}),
        "A cell with an even number of rows has two middle rows. This says which one splits it.",
        title="Median",
    )
    kd_splits: tuple[int, ...] = parameter(
        (), RowNumberList(), "Rows for the kd-tree to split at in place of medians, in order."
    )

    @property
    def rule(self) -> "KdOptions":
        """What shapes the tree, as against how much of it is drawn."""
        return replace(self, kd_depth=0)


OPTION_TYPES.append(KdOptions)


def why_no_partitions(scene: Scene, side: int) -> str:
    """The reason that the kd-tree cannot be drawn on the canvas, or ""."""
    if scene.features.kind.sparse:
        return "Documents have no kd-tree: with thousands of terms it could not skip any rows."
    if any(axis_categories(scene.data, scene.features)):
        return "The cells can be drawn only where both axes show numbers."
    if has_no_circle(scene, side):
        return "The cells of unit vectors can be drawn only for two features."
    return ""
