"""The objective over the weights of the two plotted features, with the path of a run."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress, blocks
from explorer.core.viewport import Viewport
from explorer.learn.losses import LOSSES, Weights
from explorer.learn.vectors.space import BLOCK

from .run import DescentRun

_CELLS = 41  # each way
_MOST_DRAWN = 400  # steps of the path
_FURTHEST = 30  # times the first step or the optimum: a run that diverges leaves the map there


@dataclass(frozen=True, eq=False)
class ObjectiveMap:
    """All places are pairs of weights. The other weights and b are held as they are at the step.

    Attributes:
        values: The objective at each cell of `grid`, (height, width).
        path: The whole run, (steps, 2), of which `travelled` lie behind.
    """

    grid: Viewport
    values: Floats
    path: Floats
    travelled: int
    here: Floats
    best: Floats | None


def objective_map(
    run: DescentRun, step: int, axes: list[int], best: Weights | None, progress: Progress
) -> ObjectiveMap:
    """`axes` are the places of two features, whose rows must be dense."""
    every = 1 + 2 * (len(run.checkpoints) // _MOST_DRAWN)  # odd, so that a zigzag stays one
    path, goal = run.checkpoints[::every, axes], np.zeros(2) if best is None else best[0][axes]
    reach = _FURTHEST * max(abs(run.checkpoints[:2, axes]).max(), abs(goal).max())
    if run.diverges:
        reach = max(reach, abs(run.checkpoints[:3, axes]).max())  # so that it is seen to swing
        path = path[np.logical_and.accumulate(abs(path).max(axis=1) <= reach)]
    seen = np.vstack([path, goal])
    low, high = seen.min(axis=0), seen.max(axis=0)
    spare = 0.3 * np.where(high > low, high - low, (high - low).max() or 1)
    (x0, y0), (x1, y1) = (low - spare).tolist(), (high + spare).tolist()
    grid, (w, b) = Viewport((x0, x1, y0, y1), _CELLS, _CELLS), run.weights_after(step, progress)
    return ObjectiveMap(
        grid,
        _objectives(run, w, b, axes, grid.positions, progress).reshape(_CELLS, _CELLS),
        path,
        min(len(path), 1 + step // (every * run.stride)),
        w[axes],
        None if best is None else goal,
    )


def _objectives(
    run: DescentRun, w: Floats, b: float, axes: list[int], pairs: Floats, progress: Progress
) -> Floats:
    rows, others = run.rows, w.copy()
    others[axes] = 0
    held, signed = rows.margins(others, b), rows.sides * rows.points[:, axes].T
    loss, sums = LOSSES[run.objective.loss], np.empty(len(pairs))
    for part in blocks(len(pairs), BLOCK // len(held), progress):
        sums[part] = loss.of(pairs[part] @ signed + held) @ rows.row_weights
    squares = np.square(pairs).sum(axis=1) + others @ others
    return np.array(
        [run.objective.total(*each, len(held)) for each in zip(sums, squares, strict=True)]
    )
