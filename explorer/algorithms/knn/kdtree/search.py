"""The search of a kd-tree for the k nearest rows, with a record of each step."""

import math
from bisect import bisect_left, insort
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from explorer.core.arrays import Floats, Ints, Matrix
from explorer.core.progress import Progress, unwatched
from explorer.learn.vectors.space import is_dense

from ..neighbours import COSINE_ZERO, TIE_TOLERANCE, distances, in_order, p_norm, tie_reach
from ..settings import Metric
from .tree import NO_NODE, KdTree, splitting_columns

# descend: on to the probe's side of the node. keep, pass: its row is measured, and is or is not
# among the best so far. enter, prune: the node's cell is on the far side of its parent.
MoveKind = Literal["descend", "keep", "pass", "enter", "prune"]
NO_ROW = -1
_ROWS_PER_REPORT = 256


class SearchMove(NamedTuple):
    kind: MoveKind
    node: int
    distance: float  # to the node's row if measured, to its cell if entered or pruned, else NaN
    radius: float  # the k-th best distance after the move; inf until k rows are measured
    dropped: int = NO_ROW  # the row that a kept one pushes out of the best


@dataclass(frozen=True, eq=False)
class KdSearch:
    rows: Ints  # the k nearest, nearest first, as indices into the tree's points
    distances: Floats
    measured_nodes: Ints  # in the order of the search
    measured_distances: Floats
    moves: tuple[SearchMove, ...]  # empty unless they were asked for

    @property
    def distances_computed(self) -> int:
        return len(self.measured_nodes)


def nearest_of(rows: Ints, measured: Floats, k: int) -> tuple[Ints, Floats]:
    """The k nearest of these rows and their distances, by the classifier's rule for ties."""
    if not len(rows):
        return rows, measured
    by_row = np.argsort(rows)
    chosen = by_row[in_order(measured[by_row])[:k]]
    return rows[chosen], measured[chosen]


def search(
    tree: KdTree,
    query: Matrix,
    k: int,
    metric: Metric,
    record: bool = False,
    progress: Progress = unwatched,
) -> KdSearch:
    """`query` is one row (1, features) in the space of the tree, which must be built in full."""
    if len(tree) != tree.points.shape[0]:
        raise ValueError("A tree cut off at a depth cannot be searched.")
    searcher = _Searcher(tree, query, k, metric, record, progress)
    searcher.visit(0, {})
    nodes, measured = np.array(searcher.nodes, dtype=np.intp), np.array(searcher.measured)
    rows, nearest = nearest_of(tree.row[nodes], measured, k)
    return KdSearch(rows, nearest, nodes, measured, tuple(searcher.moves))


def _across(gaps: list[float], metric: Metric) -> float:
    """The least distance to anything that is at least these gaps away along distinct axes."""
    if isinstance(metric, float):
        return float(p_norm(list(np.array(gaps)), metric))
    if metric == "manhattan":
        return sum(gaps)
    if metric == "chebyshev":
        return max(gaps)
    squared = sum(gap * gap for gap in gaps)
    # Between unit vectors the cosine distance is half the squared distance. A zero vector is
    # further from everything than this says, so the bound holds for it too.
    return squared / 2 if metric == "cosine" else math.sqrt(squared)


class _Searcher:
    def __init__(
        self, tree: KdTree, query: Matrix, k: int, metric: Metric, record: bool, progress: Progress
    ) -> None:
        self.tree, self.query, self.k, self.record = tree, query, k, record
        self.metric: Metric = metric
        self.progress = progress
        self.coordinates: list[float] = splitting_columns(query, tree.axes_used)[0].tolist()
        # Among documents hardly a cell is pruned, and one sparse product beats a product a row.
        self.known = None if is_dense(query) else distances(tree.points, query, metric)
        self.best: list[tuple[float, int]] = []  # (distance, row), nearest first
        self.nodes: list[int] = []
        self.measured: list[float] = []
        self.moves: list[SearchMove] = []

    @property
    def radius(self) -> float:
        return self.best[-1][0] if len(self.best) == self.k else math.inf

    def note(self, kind: MoveKind, node: int, distance: float, dropped: int = NO_ROW) -> None:
        if self.record:
            self.moves.append(SearchMove(kind, node, distance, self.radius, dropped))

    def visit(self, node: int, gaps: dict[int, float]) -> None:
        """`gaps` says, by axis, how far the query lies outside the node's cell."""
        axis = int(self.tree.axis[node])
        beyond = self.coordinates[axis] - float(self.tree.split[node])
        low, high = self.tree.children[node].tolist()
        near, far = (high, low) if beyond > 0 else (low, high)
        if near != NO_NODE:
            self.note("descend", node, math.nan)
            self.visit(near, gaps)
        self.measure(node)
        if far == NO_NODE:
            return
        gaps = gaps | {axis: abs(beyond)}
        distance = _across(list(gaps.values()), self.metric)
        # Only a cell clearly out of reach is pruned, since a tied row in it could still win.
        rounding = 2 * COSINE_ZERO if self.metric == "cosine" else 0.0
        if distance > self.radius * (1 + tie_reach(len(self.tree))) + rounding:
            self.note("prune", far, distance)
        else:
            self.note("enter", far, distance)
            self.visit(far, gaps)

    def measure(self, node: int) -> None:
        if len(self.nodes) % _ROWS_PER_REPORT == 0:
            self.progress(len(self.nodes) / len(self.tree))
        row = int(self.tree.row[node])
        if self.known is None:
            distance = float(distances(self.tree.points[row : row + 1], self.query, self.metric)[0])
        else:
            distance = float(self.known[row])
        self.nodes.append(node)
        self.measured.append(distance)
        insort(self.best, (self.levelled(distance), row))
        dropped = self.best.pop()[1] if len(self.best) > self.k else NO_ROW
        if dropped == row:
            self.note("pass", node, distance)
        else:
            self.note("keep", node, distance, dropped)

    def levelled(self, distance: float) -> float:
        """One of the best distances if this differs from it by rounding alone, so rows decide."""
        place = bisect_left(self.best, (distance, NO_ROW))
        for other, _ in self.best[max(0, place - 1) : place + 1]:
            if abs(other - distance) <= TIE_TOLERANCE * max(other, distance):
                return other
        return distance
