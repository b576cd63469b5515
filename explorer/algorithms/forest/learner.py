"""A random forest, from scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from explorer.core.arrays import Array, Bools, Floats, Ints, Matrix
from explorer.core.glossary import definition
from explorer.core.progress import Progress, blocks, unwatched
from explorer.core.settings import Normalize, Validation
from explorer.core.targets import Classes, Quantity
from explorer.core.viewport import Plane, Viewport
from explorer.core.wording import counted
from explorer.learn.estimator import EstimatorModel, EstimatorRegressor, fitted, is_slow_fit
from explorer.learn.learner import Learner
from explorer.learn.model import Model, Raster
from explorer.learn.parameters import normalization, parameter
from explorer.learn.pixels.pixel_grid import AlignedGrid, aligned_grid
from explorer.learn.pixels.pixel_labels import PixelLabels
from explorer.learn.ranges import WholeRange
from explorer.learn.registry import register
from explorer.learn.tallies import top_class
from explorer.learn.trees import (
    DEEPEST_SWEPT,
    depth_limit,
    leaf_size,
    leaf_size_for,
    pruning,
    single_precision,
    splittable,
)
from explorer.learn.vectors.encoding import Examples, TrainingRows

from .regions import paint_forest, paint_tree

_ROWS_AT_ONCE = 20_000  # rows times trees, between two reports of progress
_SWEPT_DEPTHS = (1, 2, 3, 4, 6, 8, 12, 16, 22)


class FittedForest(Model):
    """What a forest is for any target: its trees, and how they are grown."""

    recentring = "each and widened"
    estimator: Any

    def _grow(self, points: Matrix, labels: Array, progress: Progress) -> None:
        """A few trees at a time, which gives the very forest that one call would."""
        points, count = splittable(points), self.estimator.n_estimators
        at_once = count if is_slow_fit(points) else _ROWS_AT_ONCE // len(labels)
        for part in blocks(count, at_once, progress):
            self.estimator.set_params(n_estimators=part.stop, warm_start=part.start > 0)
            self.estimator = fitted(self.estimator, points, labels)
        self.estimator.set_params(warm_start=False)

    @cached_property
    def trees(self) -> list[Any]:
        """scikit-learn's arrays of nodes; none where there is only one class."""
        return [each.tree_ for each in getattr(self.estimator, "estimators_", [])]

    @property
    def nbytes(self) -> int:
        return super().nbytes + sum(64 * tree.node_count + tree.value.nbytes for tree in self.trees)

    def leaf_shares(self, query: Matrix) -> Floats:
        """Each class's share of the leaf that one query reaches, (trees, classes).

        For a quantity it is the leaf's mean, (trees, 1).
        """
        point = single_precision(self.space.transform(query))
        return np.array([tree.predict(point)[0] for tree in self.trees])

    def importances(self) -> Floats | None:
        return np.asarray(self.estimator.feature_importances_) if self.trees else None


class ForestRegressor(FittedForest, EstimatorRegressor):
    """The prediction is the mean of the trees' predictions."""

    has_steps = True

    def __init__(self, rows: TrainingRows, settings: "RandomForest") -> None:
        from sklearn.ensemble import RandomForestRegressor

        limits = pruning(settings.max_depth, settings.min_leaf, len(rows.labels))
        self._query_cost = settings.trees
        super().__init__(
            rows, settings, RandomForestRegressor(settings.trees, random_state=rows.seed, **limits)
        )

    def _fit(self, points: Matrix, rows: TrainingRows) -> None:
        self._grow(points, self.labels, rows.progress)

    def _predict(self, points: Matrix) -> Floats:
        points = single_precision(points)
        return np.asarray(sum(tree.predict(points)[:, 0] for tree in self.trees) / len(self.trees))


class ForestModel(FittedForest, EstimatorModel):
    """A class's probability is its share of the query's leaf, averaged over the trees."""

    def __init__(self, rows: TrainingRows, settings: "RandomForest") -> None:
        from sklearn.ensemble import RandomForestClassifier

        limits = pruning(settings.max_depth, settings.min_leaf, len(rows.labels))
        estimator = RandomForestClassifier(settings.trees, random_state=rows.seed, **limits)
        self._query_cost = max(1, settings.trees // 4)
        super().__init__(rows, settings, estimator)

    def _fit(self, points: Matrix, rows: TrainingRows) -> None:
        self._grow(points, self.codes, rows.progress)

    def _predict_proba(self, points: Matrix) -> Floats:
        """The estimator's own sum, without the checks that it repeats for every tree."""
        points, total = single_precision(points), np.zeros((points.shape[0], len(self.classes)))
        for tree in self.trees:
            total += tree.predict(points)
        return total / len(self.trees)

    def classify(self, queries: Matrix, progress: Progress = unwatched) -> tuple[Ints, Bools]:
        shares = self.probabilities(queries, progress)
        assert shares is not None
        winners, (first, tied) = shares.argmax(axis=1), top_class(shares)
        return winners, tied & (winners == first)

    def _axes(self, plane: Plane, viewport: Viewport) -> AlignedGrid | None:
        """None where the leaves are not upright boxes on the canvas."""
        return None if self.space.radial else aligned_grid(self.space, plane, viewport)

    def _paint(
        self, plane: Plane, viewport: Viewport, progress: Progress, previous: Raster | None
    ) -> PixelLabels:
        if (axes := self._axes(plane, viewport)) is None:
            return super()._paint(plane, viewport, progress, previous)
        return paint_forest(self.trees, axes, progress)

    def tree_regions(
        self, index: int, plane: Plane, viewport: Viewport, progress: Progress
    ) -> PixelLabels:
        """The class that one tree alone gives each pixel."""
        tree = self.trees[index]
        if (axes := self._axes(plane, viewport)) is not None:
            return paint_tree(tree, axes)
        positions = viewport.positions
        winners = np.empty(len(positions), np.uint8)
        for part in blocks(len(positions), (1 << 18) // len(plane.origin), progress):
            points = single_precision(self.space.transform(plane.lift(positions[part])))
            winners[part] = tree.predict(points).argmax(axis=1)
        return winners.reshape(viewport.height, -1)


@register
@dataclass(frozen=True)
class RandomForest(Learner):
    """A random forest: many trees, each grown on a random redraw of the rows, take a vote."""

    title = "Random forest"
    tip = definition("forest")
    quantity_tip = (
        "Random forest: the mean of many trees. Each learns from a random sample of the points."
    )
    targets = (Classes, Quantity)
    order = 90
    imports = ("sklearn.ensemble",)
    default_layers = ("forest-trees",)

    trees: int = parameter(
        100,
        WholeRange(1, 200, most=2000),
        "How many trees there are. More trees make the answer more stable, and do not cause "
        "overfitting.",
        control="tree",
    )
    max_depth: int | None = depth_limit()
    min_leaf: int = leaf_size()
    normalize: Normalize = normalization(rare=True)

    def for_other_data(self, rows: int) -> Self:
        return super().for_other_data(rows).with_values(min_leaf=leaf_size_for(self.min_leaf, rows))

    def fit(self, rows: TrainingRows) -> ForestModel | ForestRegressor:
        return (ForestRegressor if isinstance(rows.target, Quantity) else ForestModel)(rows, self)

    def summary(self) -> str:
        depth = f", depth {self.max_depth}" if self.max_depth else ""
        return f"Random forest, {counted(self.trees, 'tree')}{depth}"

    def sweep_values(
        self, label: str, examples: Examples, validation: Validation
    ) -> Sequence[float]:
        """Ever fewer depths, since each is a forest per fold, up to that of the first trees."""
        rows = TrainingRows(examples.vectors(), examples.labels, validation.seed)
        grown = self.with_values(trees=min(self.trees, 10), max_depth=DEEPEST_SWEPT).fit(rows)
        deepest = max([2, *(tree.max_depth for tree in grown.trees)])
        return [*(depth for depth in _SWEPT_DEPTHS if depth < deepest), deepest]
