"""What the user is pointing at or stepping through. None of it is saved or undone."""

from dataclasses import dataclass, field

import numpy as np

from explorer.classifiers.knn.kdtree.steps import Walk
from explorer.core.arrays import Ints
from explorer.core.dataset import Dataset
from explorer.scene.fit import Fit


@dataclass(frozen=True, eq=False)
class Highlights:
    """Rows are named by their numbers, which stay true when other rows come and go."""

    selection: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    neighbour: int | None = None  # the row lit in the list of neighbours
    walk: Walk | None = None  # the kd-tree being built or searched
    step: int = 0  # of `walk`
    narrated: bool = False  # the step's sentence is written on the canvas, as in a GIF
    node: tuple[Fit, int] | None = None  # the kd-tree node under the pointer
    draw: int = 0  # how often "sample from the model" was repeated

    def selected_rows(self, data: Dataset) -> Ints:
        return np.flatnonzero(np.isin(data.row_numbers, self.selection))
