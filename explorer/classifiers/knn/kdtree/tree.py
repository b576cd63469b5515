"""The one kd-tree: a point at each node, axes in turn, the lower median, ties by row."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.progress import Progress, unwatched
from explorer.learn.space import is_dense

NO_NODE = -1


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
        places, below = np.arange(len(nodes)), np.asarray(nodes, dtype=np.intp)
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


def splitting_columns(points: Matrix, levels: int) -> Floats:
    """The columns that a tree of so many levels splits on, dense even for documents."""
    columns = points[:, :levels]
    return np.asarray(columns if is_dense(points) else columns.toarray(), dtype=float)


def build_tree(
    points: Matrix, max_depth: int | None = None, progress: Progress = unwatched
) -> KdTree:
    """The tree, or only its first `max_depth` levels, which are the same either way."""
    count, width = points.shape
    levels = count.bit_length() if max_depth is None else min(count.bit_length(), max_depth)
    columns = splitting_columns(points, levels)
    ranks = [_ranks(column) for column in columns.T]
    total = min(count, 2**levels - 1)
    row, depth, size = (np.zeros(total, dtype=np.intp) for _ in range(3))
    parent, children = np.full(total, NO_NODE), np.full((total, 2), NO_NODE)

    # `waiting` holds the rows not yet at a node, cell after cell; `sizes` says where cells end.
    waiting, sizes, first = np.arange(count), np.array([count]), 0
    for level in range(levels):
        progress(level / levels)
        nodes = first + np.arange(len(sizes))
        keys = np.repeat(nodes, sizes).astype(np.int64) * count + ranks[level % width][waiting]
        waiting = waiting[np.argsort(keys)]
        lower = (sizes - 1) // 2
        medians = np.cumsum(sizes) - sizes + lower
        row[nodes], depth[nodes], size[nodes] = waiting[medians], level, sizes
        if level + 1 < levels:
            halves = np.column_stack([lower, sizes - 1 - lower])
            owners, sides = np.nonzero(halves)
            first += len(nodes)
            offspring = first + np.arange(len(owners))
            children[nodes[owners], sides] = offspring
            parent[offspring] = nodes[owners]
            waiting, sizes = np.delete(waiting, medians), halves[owners, sides]
    axis = depth % width
    return KdTree(points, row, axis, columns[row, axis], depth, children, parent, size)


def _ranks(values: Floats) -> Ints:
    ranks = np.empty(len(values), dtype=np.intp)
    ranks[np.argsort(values, kind="stable")] = np.arange(len(values))
    return ranks
