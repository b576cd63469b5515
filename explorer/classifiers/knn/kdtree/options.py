"""What a scene holds about the kd-tree, and when the tree can be drawn."""

from dataclasses import dataclass

from explorer.learn.parameters import Parameterized, parameter
from explorer.learn.ranges import WholeRange
from explorer.scene.axis_units import has_no_circle
from explorer.scene.scene import OPTION_TYPES, Scene

MOST_LEVELS = 12


@dataclass(frozen=True)
class KdOptions(Parameterized):
    kd_depth: int = parameter(
        4,
        WholeRange(0, MOST_LEVELS, most=64),
        "How many levels of the tree are drawn; each level halves every cell.",
    )


OPTION_TYPES.append(KdOptions)


def why_no_partitions(scene: Scene, side: int) -> str:
    """The reason that the kd-tree cannot be drawn on the canvas, or ""."""
    if scene.features.text is not None:
        return "With thousands of terms a kd-tree prunes nothing, so documents do without one."
    if has_no_circle(scene, side):
        return "The cells of unit vectors can be drawn only for two features."
    return ""
