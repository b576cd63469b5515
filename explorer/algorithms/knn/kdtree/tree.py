"""A kd-tree with a point at each node. Rows that tie on an axis are ordered by row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.progress import Progress, unwatched
from explorer.learn.vectors.space import is_dense

NO_NODE = -1
KdAxis = Literal["first", "second", "widest"]
KdMedian = Literal["lower", "upper"]


@dataclass(frozen=True, eq=False)
class KdTree:
    """Each array has an entry per node. Nodes are numbered level by level, low side first."""

    points: Matrix  # the training rows in the model's space
    row: Ints  # the node's point, an index into `points`
    axis: Ints
    split: Floats  # its point's value on that axis
    depth: Ints  # 0 at the root
    children: Ints  # (nodes, 2): the low side and the high side, or NO_NODE
    parent: Ints  # NO_NODE at the root
    size: Ints  # rows in the node's cell, its own and any below `max_depth` included

    def __len__(self) -> int:
        return len(self.row)

    @property
    def levels(self) -> int:
        return int(self.depth[-1]) + 1 if len(self) else 0

    @property
    def axes_used(self) -> int:
        """No node splits on a later axis than this many."""
        return int(self.axis.max(initial=0)) + 1

    def nodes_above(self, depth: int) -> int:
        """How many nodes the first `depth` levels hold; those are nodes 0, 1, ..."""
        return int(np.searchsorted(self.depth, depth))

    def path_to(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        path = [node]
        while self.parent[path[-1]] != NO_NODE:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def cells(self, nodes: Ints) -> tuple[Floats, Floats]:
        """The low and high corners (nodes, features) of what each node divides; ±inf if open."""
        shape = (len(nodes), self.points.shape[1])
        low, high = np.full(shape, -np.inf), np.full(shape, np.inf)
        places = np.arange(len(nodes))
        below: Ints = np.asarray(nodes, dtype=np.intp)
        while len(places):
            climbing = self.parent[below] != NO_NODE
            places, below = places[climbing], below[climbing]
            above = self.parent[below]
            on_high_side = self.children[above, 1] == below
            at, split = (places, self.axis[above]), self.split[above]
            low[at] = np.maximum(low[at], np.where(on_high_side, split, -np.inf))
            high[at] = np.minimum(high[at], np.where(on_high_side, np.inf, split))
            below = above
        return low, high

    def cell(self, node: int) -> tuple[Floats, Floats]:
        low, high = self.cells(np.array([node]))
        return low[0], high[0]

    def below(self, tops: Ints) -> Bools:
        """Per node, whether it is one of `tops` or lies under one."""
        pixel_labels = np.zeros(len(self), dtype=bool)
        pixel_labels[tops] = True
        for depth in range(1, self.levels):
            level = slice(self.nodes_above(depth), self.nodes_above(depth + 1))
            pixel_labels[level] |= pixel_labels[self.parent[level]]
        return pixel_labels


def splitting_columns(points: Matrix, count: int) -> Floats:
    """The first columns, dense even for documents."""
    columns = points[:, :count]
    return np.asarray(columns if is_dense(points) else columns.toarray(), dtype=float)


def build_tree(
    points: Matrix,
    max_depth: int | None = None,
    progress: Progress = unwatched,
    first_axis: KdAxis = "first",
    median: KdMedian = "lower",
    chosen: Sequence[int] = (),
) -> KdTree:
    """The tree, or only its first `max_depth` levels, which are the same either way.

    From `first_axis` the axes take turns; "widest" takes the widest spread in each cell. A cell
    that holds one of the `chosen` rows splits at the earliest of them, and the others at a median.
    """
    count, width = points.shape
    widest = first_axis == "widest" and is_dense(points)
    columns = splitting_columns(points, width if widest else count.bit_length() + len(chosen) + 1)
    ranks: dict[int, Ints] = {}
    priority = np.full(count, len(chosen))
    priority[list(chosen)[::-1]] = np.arange(len(chosen))[::-1]
    row, axis, depth, size = (np.zeros(count, dtype=np.intp) for _ in range(4))
    parent, children = np.full(count, NO_NODE), np.full((count, 2), NO_NODE)
    # `waiting` holds the rows not yet at a node, cell after cell; `sizes` says where cells end.
    waiting, sizes, built, level = np.arange(count), np.array([count]), 0, 0
    while len(waiting) and level != max_depth:
        progress(level / (level + int(sizes.max()).bit_length()))
        nodes, starts = built + np.arange(len(sizes)), np.cumsum(sizes) - sizes
        if widest:
            cells = columns[waiting]
            axis[nodes] = (
                np.maximum.reduceat(cells, starts) - np.minimum.reduceat(cells, starts)
            ).argmax(axis=1)
        else:
            axis[nodes] = (level + (first_axis == "second")) % width
        keys, axes = np.repeat(nodes, sizes).astype(np.int64) * count, np.repeat(axis[nodes], sizes)
        for each in np.unique(axis[nodes]).tolist():
            if each not in ranks:
                ranks[each] = _ranks(columns[:, each])
            keys[axes == each] += ranks[each][waiting[axes == each]]
        waiting = waiting[np.argsort(keys)]
        lower = sizes // 2 if median == "upper" else (sizes - 1) // 2
        if len(chosen):
            earliest, place = np.divmod(
                np.minimum.reduceat(priority[waiting] * count + np.arange(len(waiting)), starts),
                count,
            )
            lower = np.where(earliest < len(chosen), place - starts, lower)
        row[nodes], depth[nodes], size[nodes] = waiting[starts + lower], level, sizes
        built, level = built + len(nodes), level + 1
        halves = np.column_stack([lower, sizes - 1 - lower])
        owners, sides = np.nonzero(halves)
        if level != max_depth:
            offspring = built + np.arange(len(owners))
            children[nodes[owners], sides] = offspring
            parent[offspring] = nodes[owners]
        waiting, sizes = np.delete(waiting, starts + lower), halves[owners, sides]
    row, axis, depth, size, parent, children = (
        each[:built] for each in (row, axis, depth, size, parent, children)
    )
    return KdTree(points, row, axis, columns[row, axis], depth, children, parent, size)


def _ranks(values: Floats) -> Ints:
    ranks = np.empty(len(values), dtype=np.intp)
    ranks[np.argsort(values, kind="stable")] = np.arange(len(values))
    return ranks
