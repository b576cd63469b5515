"""A decision tree, from scikit-learn."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, Matrix
from explorer.core.glossary import definition
from explorer.core.progress import Progress, blocks, unwatched
from explorer.core.settings import Normalize, Validation
from explorer.core.targets import Classes, Quantity
from explorer.core.viewport import Bounds, Plane, Viewport
from explorer.core.wording import counted, figure
from explorer.learn.estimator import fitted
from explorer.learn.learner import Learner
from explorer.learn.model import Classifier, Model, Raster, as_class_targets
from explorer.learn.parameters import normalization
from explorer.learn.pixels.pixel_grid import aligned_grid
from explorer.learn.pixels.pixel_labels import OPEN, PixelLabels
from explorer.learn.registry import register
from explorer.learn.regressor import Regressor
from explorer.learn.tallies import lead, top_class
from explorer.learn.trees import (
    DEEPEST_SWEPT,
    LEAF,
    depth_limit,
    leaf_size,
    leaf_size_for,
    pruning,
    single_precision,
    splittable,
)
from explorer.learn.vectors.encoding import Examples, TrainingRows
from explorer.learn.vectors.space import is_dense, recentred_space


@dataclass(frozen=True, eq=False)
class Splits:
    """Where the tree cuts the canvas."""

    segments: Floats  # (splits, 2, 2): two ends, each (x, y)
    depths: Ints  # (splits,), 0 at the root


class FittedTree(Model):
    """What a tree is for any target: its nodes, its rules and its cuts."""

    recentring = "each and widened"
    estimator: Any

    @abstractmethod
    def answer(self, node: int, class_names: Sequence[str]) -> str:
        """What a node would predict as a leaf, as it is printed."""

    @abstractmethod
    def _grounds(self, leaf: int) -> str:
        """The rows that a leaf's answer rests on, as its rule gives them."""

    def _leaves(self, queries: Matrix, progress: Progress) -> Ints:
        leaves = np.empty(queries.shape[0], np.intp)
        for part in blocks(len(leaves), 1 << 15, progress):
            points = single_precision(self.space.transform(queries[part]))
            leaves[part] = self.estimator.tree_.apply(points)
        return leaves

    def importances(self) -> Floats:
        return np.asarray(self.estimator.feature_importances_)

    def _runs(self, feature: int, coordinates: Floats) -> tuple[Ints, Ints]:
        """The start and the length of each run of coordinates that no threshold divides."""
        firsts = np.flatnonzero(np.diff(self.thresholds_below(feature, coordinates), prepend=-1))
        return firsts, np.diff(firsts, append=len(coordinates))

    def thresholds_below(self, feature: int, values: Floats) -> Ints:
        """How many of a feature's thresholds each value, in model space, exceeds."""
        tree = self.estimator.tree_
        thresholds = np.sort(tree.threshold[tree.feature == feature])
        return np.asarray(np.searchsorted(thresholds, single_precision(values).astype(float)))

    @cached_property
    def _thresholds(self) -> Floats:
        """Per node, in data units; under `length`, as a share of the row's length."""
        tree = self.estimator.tree_
        features = np.maximum(tree.feature, 0)
        return np.asarray(
            tree.threshold * self.space.spread[features] + self.space.offset[features]
        )

    @cached_property
    def _shared_digits(self) -> Ints:
        """Per feature, the leading digits that all its values share by lying far from 0."""
        spans = np.ptp(self.vectors, axis=0) if is_dense(self.vectors) else self.space.spread
        reach = abs(self.space.offset) / np.where(spans > 0, spans, np.inf)
        return np.asarray(np.log10(reach.clip(1, 1e11)), int)

    def question(self, node: int, feature_names: Sequence[str], digits: int = 6) -> tuple[str, str]:
        """What a node asks about, and the most that goes left, to `digits` of what varies."""
        feature = self.estimator.tree_.feature[node]
        limit = figure(self._thresholds[node], digits + self._shared_digits[feature])
        return feature_names[feature] + " / length" * self.space.radial, limit

    def children(self, node: int) -> tuple[int, ...]:
        """Those for yes and no; a leaf has none."""
        tree = self.estimator.tree_
        pair = int(tree.children_left[node]), int(tree.children_right[node])
        return () if pair[0] == LEAF else pair

    def path_to(self, node: int) -> list[int]:
        """From the root. Nodes are numbered depth first, yes before no."""
        path = [0]
        while path[-1] != node:
            yes, no = self.children(path[-1])
            path.append(no if node >= no else yes)
        return path

    def leaf_of(self, query: Matrix) -> int:
        return int(self._leaves(query, unwatched)[0])

    def rows_at(self, node: int) -> Ints:
        """The training rows that reach a node."""
        last, leaves = node, self._leaves(self.vectors, unwatched)
        while below := self.children(last):
            last = below[1]
        return np.flatnonzero((node <= leaves) & (leaves <= last))

    def rules(self, feature_names: Sequence[str], class_names: Sequence[str]) -> str:
        """The tree as indented text. `class_names` has a name for each of the model's classes."""
        tree = self.estimator.tree_
        lines = []
        pending = [(0, 0, "")]
        while pending:
            node, depth, heading = pending.pop()
            if heading:
                lines.append("    " * (depth - 1) + heading)
            if tree.children_left[node] == LEAF:
                lines.append(
                    f"{'    ' * depth}{self.answer(node, class_names)} ({self._grounds(node)})"
                )
                continue
            test = " ≤ ".join(self.question(node, feature_names))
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
        tree, thresholds = self.estimator.tree_, self._thresholds.tolist()
        lefts, rights = tree.children_left.tolist(), tree.children_right.tolist()
        features = tree.feature.tolist()
        x0, x1, y0, y1 = bounds
        segments, depths = [], []
        pending = [] if self.space.radial else [(0, 0, [(x0, y0), (x1, y0), (x1, y1), (x0, y1)])]
        while pending:
            node, depth, corners = pending.pop()
            if lefts[node] == LEAF or len(corners) < 3:
                continue
            below, above, ends = _cut(corners, plane, features[node], thresholds[node])
            if len(ends) == 2 and ends[0] != ends[1]:
                segments.append(ends)
                depths.append(depth)
            pending += [(rights[node], depth + 1, above), (lefts[node], depth + 1, below)]
        return Splits(np.array(segments, float).reshape(-1, 2, 2), np.array(depths, np.intp))

    def box(self, node: int, plane: Plane, bounds: Bounds) -> Floats:
        """The corners of the part of `bounds` that reaches a node; none under `length`."""
        x0, x1, y0, y1 = bounds
        corners = [] if self.space.radial else [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
        for above, below in pairwise(self.path_to(node)):
            parts = _cut(
                corners, plane, self.estimator.tree_.feature[above], self._thresholds[above]
            )
            corners = parts[self.children(above).index(below)]
        return np.array(corners, float).reshape(-1, 2)


class TreeModel(FittedTree, Classifier):
    """A leaf answers with the class that most of its rows have."""

    def __init__(self, rows: TrainingRows, settings: "DecisionTree") -> None:
        from sklearn.tree import DecisionTreeClassifier

        vectors, labels, seed = rows.vectors, rows.labels, rows.seed
        space = recentred_space(vectors, settings.normalize, self.recentring)
        super().__init__(rows, space, settings.threshold)
        points = splittable(self.space.transform(vectors))
        tree = DecisionTreeClassifier(
            **pruning(settings.max_depth, settings.min_leaf, len(labels)),
            class_weight="balanced" if settings.class_weights == "balanced" else None,
            random_state=seed,
        )
        self.estimator = fitted(tree, *as_class_targets(points, self.codes))
        self._shares: Floats = self.estimator.tree_.value[:, 0]
        self._weights = settings.weights_of(labels)
        self.node_winners, self.node_tied = top_class(self._shares)

    def answer(self, node: int, class_names: Sequence[str]) -> str:
        return class_names[int(self.node_classes[node])]

    def _grounds(self, leaf: int) -> str:
        size = counted(int(self.estimator.tree_.n_node_samples[leaf]), "row")
        tie = ", a tie" if self.node_tied[leaf] and self.threshold is None else ""
        return f"{self.class_counts(leaf)[self.node_classes[leaf]]:,} of {size}{tie}"

    def class_counts(self, node: int) -> Ints:
        """How many training rows of each class reach a node."""
        rows = self._shares[node] / self._weights
        return np.asarray(
            np.rint(rows / rows.sum() * self.estimator.tree_.n_node_samples[node]), int
        )

    @property
    def node_classes(self) -> Ints:
        """What each node would predict as a leaf, under any threshold in force."""
        if self.threshold is None:
            return self.node_winners
        return (self._shares[:, 1] >= self.threshold).astype(np.intp)

    def classify(self, queries: Matrix, progress: Progress = unwatched) -> tuple[Ints, Bools]:
        leaves = self._leaves(queries, progress)
        return self.node_winners[leaves], self.node_tied[leaves]

    def confidence(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        return lead(self._shares)[self._leaves(queries, progress)]

    def probabilities(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        return self._shares[self._leaves(queries, progress)]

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


class TreeRegressor(FittedTree, Regressor):
    """A leaf answers with the mean of its rows' values."""

    has_steps = True

    def __init__(self, rows: TrainingRows, settings: "DecisionTree") -> None:
        from sklearn.tree import DecisionTreeRegressor

        super().__init__(rows, recentred_space(rows.vectors, settings.normalize, self.recentring))
        limits = pruning(settings.max_depth, settings.min_leaf, len(rows.labels))
        points = splittable(self.space.transform(rows.vectors))
        self.estimator = fitted(
            DecisionTreeRegressor(**limits, random_state=rows.seed), points, self.labels
        )
        self.node_values: Floats = self.estimator.tree_.value[:, 0, 0]

    def predict(self, queries: Matrix, progress: Progress = unwatched) -> Floats:
        return self.node_values[self._leaves(queries, progress)]

    def answer(self, node: int, class_names: Sequence[str]) -> str:
        return Quantity().value_text(self.node_values[node])

    def _grounds(self, leaf: int) -> str:
        return f"the mean of {counted(int(self.estimator.tree_.n_node_samples[leaf]), 'row')}"


@register
@dataclass(frozen=True)
class DecisionTree(Learner):
    """A decision tree: yes-or-no questions about one feature at a time."""

    name = "dt"
    title = "Decision tree"
    tip = definition("decision-tree")
    targets = (Classes, Quantity)
    order = 30
    imports = ("sklearn.tree",)
    default_layers = ("tree-boxes",)
    tabs = ("diagram",)

    max_depth: int | None = depth_limit()
    min_leaf: int = leaf_size()
    normalize: Normalize = normalization(rare=True)  # rescaling a feature does not change a tree

    def for_other_data(self, rows: int) -> Self:
        return super().for_other_data(rows).with_values(min_leaf=leaf_size_for(self.min_leaf, rows))

    def fit(self, rows: TrainingRows) -> TreeModel | TreeRegressor:
        return (TreeRegressor if isinstance(rows.target, Quantity) else TreeModel)(rows, self)

    def summary(self) -> str:
        return "Decision tree" + (f", depth {self.max_depth}" if self.max_depth else "")

    def sweep_values(
        self, label: str, examples: Examples, validation: Validation
    ) -> Sequence[float]:
        """From a stump to the depth at which the tree stops growing."""
        rows = TrainingRows(examples.vectors(), examples.labels, validation.seed)
        grown = self.with_values(max_depth=DEEPEST_SWEPT).fit(rows)
        return range(1, max(2, grown.estimator.get_depth()) + 1)


_Corners = list[tuple[float, float]]


def _cut(
    corners: _Corners, plane: Plane, feature: int, threshold: float
) -> tuple[_Corners, _Corners, _Corners]:
    """A convex polygon's parts where a feature is at most and above a threshold, and the cut."""
    start, across, up = plane.origin[feature], plane.across[feature], plane.up[feature]
    excess = [start + x * across + y * up - threshold for x, y in corners]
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
