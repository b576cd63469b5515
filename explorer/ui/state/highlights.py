"""What the user is pointing at or stepping through. None of it is saved or undone."""

from dataclasses import dataclass, field, replace

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.by_type import ByType
from explorer.core.dataset import Dataset
from explorer.scene.scene import Scene
from explorer.scene.stages.shown_fold import ShownFold


@dataclass(frozen=True, eq=False)
class ProbedRow:
    """The probe is pinned on this row, which is to be explained as cross-validation saw it."""

    number: int
    scene: Scene  # as it was pinned

    def holds_for(self, scene: Scene) -> bool:
        """True until the probe is pinned anew, or the data or the features change."""
        same = scene.probe is self.scene.probe and scene.data is self.scene.data
        return same and scene.features == self.scene.features


@dataclass(frozen=True, eq=False)
class Highlights:
    """What layers draw besides the scene. `selection` and `neighbour` follow the store's view.

    Rows are named by their numbers, which stay true when other rows come and go.
    """

    selection: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    neighbour: int | None = None  # the row that is picked in a list of the probe's nearest
    pointed: int | None = None  # the row whose dot is lit in a chart
    stepping: bool = False  # steps are being shown, which the probe's lines and label would hide
    fold: ShownFold | None = (
        None  # of the cross-validation; the canvas shows it in the scene's place
    )
    cross_validated: bool = False  # the selection is from the cross-validated confusion matrix
    probed_row: ProbedRow | None = None
    others: ByType = field(default_factory=ByType)  # what a folder's panels tell its layers

    def selected_rows(self, data: Dataset) -> Ints:
        return np.flatnonzero(np.isin(data.row_numbers, self.selection))

    def shown_scene(self, scene: Scene) -> Scene:
        """That of the fold which is being stepped through, if it is a fold of this scene."""
        return self.fold.scene(scene) if self.fold is not None and self.fold.is_of(scene) else scene

    def with_other(self, value: object) -> "Highlights":
        return replace(self, others=self.others.with_value(value))
