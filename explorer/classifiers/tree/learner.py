"""A decision tree, from scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.errors import InputError
from explorer.core.progress import Progress, blocks, unwatched
from explorer.core.settings import Normalize, Validation
from explorer.core.viewport import Bounds, Plane, Viewport
from explorer.core.wording import counted, figure
from explorer.learn.encoding import Examples, TrainingRows
from explorer.learn.learner import Learner
from explorer.learn.model import Model, Raster, as_class_targets
from explorer.learn.parameters import normalization, parameter
from explorer.learn.pixel_grid import aligned_grid
from explorer.learn.pixel_labels import OPEN, PixelLabels
from explorer.learn.ranges import WholeRange
from explorer.learn.registry import register
from explorer.learn.space import is_dense, recentred_space
from explorer.learn.tallies import lead, top_class

# scikit-learn's trees work in single precision, and add the values up to check them.
LARGEST_VALUE = 1e30
LEAF = -1
_DEEPEST_SWEPT = 30


@dataclass(frozen=True, eq=False)
class Splits:
    """Where the tree cuts the canvas."""

    segments: Floats  # (splits, 2, 2): two ends, each (x, y)
    depths: Ints  # (splits,), 0 at the root


def single_precision(points: Matrix) -> Matrix:
    """Rows in model space as the tree compares them."""
    if is_dense(points):
        return np.ascontiguousarray(points.clip(-2 * LARGEST_VALUE, 2 * LARGEST_VALUE), np.float32)
    own = points.astype(np.float32)
    own.indices, own.indptr = own.indices.astype(np.int32), own.indptr.astype(np.int32)
    return own


class TreeModel(Model):
    """A fitted tree, with its rules and its cuts."""

    recentring = "each and widened"

    def __init__(self, rows: TrainingRows, settings: "DecisionTree") -> None:
        from sklearn.tree import DecisionTreeClassifier

        vectors, labels, seed = rows.vectors, rows.labels, rows.seed
        super().__init__(rows, recentred_space(vectors, settings.normalize, self.recentring))
        points = self.space.transform(vectors)
        if abs(points).max() > LARGEST_VALUE:
            raise InputError(f"A tree cannot split values above {LARGEST_VALUE:g}; normalize them.")
        # Limits above the rows change nothing, and could overflow a C integer.
        self.estimator: Any = DecisionTreeClassifier(
            max_depth=settings.max_depth and min(settings.max_depth, len(labels)),
            min_samples_leaf=min(settings.min_leaf, len(labels)),
            class_weight="balanced" if settings.class_weights == "balanced" else None,
            random_state=seed,
        ).fit(*as_class_targets(single_precision(points), self.codes))
        self._shares: Floats = self.estimator.tree_.value[:, 0]
        self._weights = settings.weights_of(labels)
        self.node_winners, self.node_tied = top_class(self._shares)

    def class_counts(self, node: int) -> Ints:
        """How many training rows of each class reach a node."""
        rows = self._shares[node] / self._weights
        return np.asarray(
            np.rint(rows / rows.sum() * self.estimator.tree_.n_node_samples[node]), int
        )

    def _leaves(self, queries: Matrix, progress: Progress) -> Ints:
        leaves = np.empty(queries.shape[0], np.intp)
        for part in blocks(len(leaves), 1 << 15, progress):
            points = single_precision(self.space.transform(queries[part]))
            leaves[part] = self.estimator.tree_.apply(points)
        return leaves

    def classify(self, queries: Matrix, progress: Progress = unwatched) -> tuple[Ints, Bools]:
        leaves = self._leaves(queries, progress)
        return self.node_winners[leaves], self.node_tied[leaves]

    def confidence(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        return lead(self._shares)[self._leaves(queries, progress)]

    def _paint(
        self, plane: Plane, viewport: Viewport, progress: Progress, previous: Raster | None
    ) -> PixelLabels:
        axes = None if self.space.radial else aligned_grid(self.space, plane, viewport)
        if axes is None:
            return super()._paint(plane, viewport, progress, previous)
        # Between one threshold and the next nothing changes, so one pixel answers for all.
        columns, widths = self._runs(axes.x_feature, axes.xs)
        lines, heights = self._runs(axes.y_feature, axes.ys)
        labels = np.full((len(lines), len(columns)), OPEN, np.uint8)
        self.settle(labels, plane, viewport.xs[columns], viewport.ys[lines], progress)
        return labels.repeat(widths, axis=1).repeat(heights, axis=0)

    def _runs(self, feature: int, coordinates: Floats) -> tuple[Ints, Ints]:
        """The start and the length of each run of coordinates that no threshold divides."""
        firsts = np.flatnonzero(np.diff(self.thresholds_below(feature, coordinates), prepend=-1))
        return firsts, np.diff(firsts, append=len(coordinates))

    def thresholds_below(self, feature: int, values: Floats) -> Ints:
        """How many of a feature's thresholds each value, in model space, exceeds."""
        tree = self.estimator.tree_
        thresholds = np.sort(tree.threshold[tree.feature == feature])
        return np.asarray(np.searchsorted(thresholds, single_precision(values).astype(float)))

    def _thresholds(self) -> Floats:
        """Per node, in data units; under `length`, as a share of the row's length."""
        tree = self.estimator.tree_
        features = np.maximum(tree.feature, 0)
        return np.asarray(
            tree.threshold * self.space.spread[features] + self.space.offset[features]
        )

    def rules(self, feature_names: Sequence[str], class_names: Sequence[str]) -> str:
        """The tree as indented text. `class_names` has a name for each of `classes`."""
        tree, thresholds = self.estimator.tree_, self._thresholds()
        suffix = " / length" if self.space.radial else ""
        # Six digits of what varies, which is more for a feature that lies far from 0.
        spans = np.ptp(self.vectors, axis=0) if is_dense(self.vectors) else self.space.spread
        reach = abs(self.space.offset) / np.where(spans > 0, spans, np.inf)
        digits = (6 + np.log10(reach.clip(1, 1e11))).astype(int)
        lines = []
        pending = [(0, 0, "")]
        while pending:
            node, depth, heading = pending.pop()
            if heading:
                lines.append("    " * (depth - 1) + heading)
            if tree.children_left[node] == LEAF:
                winner, size = self.node_winners[node], int(tree.n_node_samples[node])
                share = f"{self.class_counts(node)[winner]:,} of {counted(size, 'row')}"
                tie = ", a tie" if self.node_tied[node] else ""
                lines.append(f"{'    ' * depth}{class_names[winner]} ({share}{tie})")
                continue
            feature = tree.feature[node]
            test = f"{feature_names[feature]}{suffix} ≤ {figure(thresholds[node], digits[feature])}"
            pending.append((tree.children_right[node], depth + 1, "else:"))
            pending.append((tree.children_left[node], depth + 1, f"if {test}:"))
        return "\n".join(lines)

    def rule_lines(self, query: Matrix) -> list[int]:
        """The lines of `rules` that a one-row query follows, counted from 0."""
        tree = self.estimator.tree_
        nodes = tree.decision_path(single_precision(self.space.transform(query))).indices
        # Nodes are numbered in the order of the text, where each right child follows an "else".
        after_else = np.isin(np.arange(tree.node_count), tree.children_right)
        lines = nodes + after_else.cumsum()[nodes]
        skipped = np.append(after_else[nodes[1:]], False)  # a test that failed
        return sorted([*lines[~skipped].tolist(), *(lines[after_else[nodes]] - 1).tolist()])

    def boxes(self, plane: Plane, bounds: Bounds) -> Splits:
        """The cuts within `bounds`. There are none under `length`, where leaves are not boxes."""
        tree, thresholds = self.estimator.tree_, self._thresholds().tolist()
        lefts, rights = tree.children_left.tolist(), tree.children_right.tolist()
        features = tree.feature.tolist()
        x0, x1, y0, y1 = bounds
        segments, depths = [], []
        pending = [] if self.space.radial else [(0, 0, [(x0, y0), (x1, y0), (x1, y1), (x0, y1)])]
        while pending:
            node, depth, corners = pending.pop()
            if lefts[node] == LEAF or len(corners) < 3:
                continue
            feature = features[node]
            start, across, up = plane.origin[feature], plane.across[feature], plane.up[feature]
            excess = [start + x * across + y * up - thresholds[node] for x, y in corners]
            below, above, ends = _cut(corners, excess)
            if len(ends) == 2 and ends[0] != ends[1]:
                segments.append(ends)
                depths.append(depth)
            pending += [(rights[node], depth + 1, above), (lefts[node], depth + 1, below)]
        return Splits(np.array(segments, float).reshape(-1, 2, 2), np.array(depths, np.intp))


@register
@dataclass(frozen=True)
class DecisionTree(Learner):
    """A decision tree: yes-or-no questions about one feature at a time."""

    name = "dt"
    title = "Decision tree"
    tip = "Decision tree: yes-or-no questions about one feature at a time."
    order = 30
    imports = ("sklearn.tree",)
    default_layers = ("tree-boxes",)

    max_depth: int | None = parameter(
        None,
        WholeRange(1, 21, words={"any": None, "none": None}, last="any"),
        "The most questions in a row; fewer prune the tree.",
        title="Depth",
        label="depth",
        simpler="lower",
        control="tree",
    )
    min_leaf: int = parameter(
        1,
        WholeRange(1, 50),
        "The fewest points that a box may hold; more prune the tree.",
        title="Leaf size",
        label="leaf size",
        control="tree",
    )
    normalize: Normalize = normalization(rare=True)  # rescaling a feature does not change a tree

    def fit(self, rows: TrainingRows) -> TreeModel:
        return TreeModel(rows, self)

    def summary(self) -> str:
        return "Decision tree" + (f", depth {self.max_depth}" if self.max_depth else "")

    def sweep_values(
        self, label: str, examples: Examples, validation: Validation
    ) -> Sequence[float]:
        """From a stump to the depth at which the tree stops growing."""
        rows = TrainingRows(examples.vectors(), examples.labels, validation.seed)
        grown = self.with_values(max_depth=_DEEPEST_SWEPT).fit(rows)
        return range(1, max(2, grown.estimator.get_depth()) + 1)


_Corners = list[tuple[float, float]]


def _cut(corners: _Corners, excess: list[float]) -> tuple[_Corners, _Corners, _Corners]:
    """A convex polygon's parts where a linear `excess` is at most and above 0, and the cut."""
    below: _Corners = []
    above: _Corners = []
    ends: _Corners = []
    for place, (x, y) in enumerate(corners):
        (last_x, last_y), before, now = corners[place - 1], excess[place - 1], excess[place]
        if (before > 0) != (now > 0):
            share = before / (before - now)
            crossing = (last_x + share * (x - last_x), last_y + share * (y - last_y))
            for part in (below, above, ends):
                part.append(crossing)
        (above if now > 0 else below).append((x, y))
    return below, above, ends
