"""What the kd-tree tab tells the kd-tree's layers."""

from dataclasses import dataclass

from ..kdtree.steps import StepSequence


@dataclass(frozen=True)
class KdHighlight:
    walk: StepSequence | None = None  # the tree being built or searched
    step: int = 0  # of `walk`
    narrated: bool = False  # the step's sentence is written on the canvas, as in a GIF
    by_hand: bool = False  # only the splits that the user chose are drawn
    node: tuple[StepSequence, int] | None = None  # the node under the pointer
