"""Where a kd-tree stops paying: distances computed against the number of dimensions."""

from dataclasses import dataclass

import numpy as np

from explorer.core.progress import Progress, unwatched
from explorer.core.wording import counted
from explorer.learn.vectors.space import unit_rows

from ..settings import Metric
from .search import search
from .tree import build_tree

DIMENSIONS = (1, 2, 3, 4, 6, 8, 10, 12, 16, 20)
MOST_ROWS = 1000
_QUERIES = 8


@dataclass(frozen=True)
class DimensionCurve:
    dimensions: tuple[int, ...]
    distances_computed: tuple[float, ...]  # by one search, on average
    brute_force: int  # the number of rows
    k: int

    @property
    def sentence(self) -> str:
        setting = f"On {counted(self.brute_force, 'random point')} with k = {self.k}"
        for dimensions, computed in zip(self.dimensions, self.distances_computed, strict=True):
            if computed > self.brute_force / 2:
                return (
                    f"{setting}, by {counted(dimensions, 'dimension')} the tree computes more "
                    "than half of the distances that brute force does."
                )
        return f"{setting}, the tree skips half of the distances or more in every case."


def dimension_curve(
    rows: int = 500,
    k: int = 1,
    metric: Metric = "euclidean",
    seed: int = 0,
    progress: Progress = unwatched,
) -> DimensionCurve:
    """Real searches among up to MOST_ROWS points spread evenly through a cube."""
    rows = max(1, min(rows, MOST_ROWS))
    k = min(k, rows)
    random = np.random.default_rng(seed)
    # On a line there are only two directions, so nearly every cosine distance is a tie.
    dimensions = DIMENSIONS[1:] if metric == "cosine" else DIMENSIONS
    means = []
    for index, width in enumerate(dimensions):
        points = random.uniform(-1, 1, (rows + _QUERIES, width))
        if metric == "cosine":
            points = unit_rows(points)
        tree = build_tree(points[:rows])
        computed = []
        for done, query in enumerate(points[rows:]):
            progress((index + done / _QUERIES) / len(dimensions))
            computed.append(search(tree, query[None], k, metric).distances_computed)
        means.append(float(np.mean(computed)))
    return DimensionCurve(dimensions, tuple(means), rows, k)
