"""Why a decision tree gives the probe its prediction: the tests on the way to its leaf."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np

from explorer.core.progress import Progress
from explorer.core.rounding import apart
from explorer.core.wording import counted
from explorer.explain.explanation import (
    EXPLANATIONS,
    Explanation,
    class_in_sentence,
    importance_entries,
    tie_sentence,
)
from explorer.explain.formulas import mean_working
from explorer.learn.trees import single_precision
from explorer.scene.scene import Scene

from .learner import DecisionTree, FittedTree, TreeModel, TreeRegressor


@dataclass(frozen=True, eq=False)
class TreeExplanation(Explanation):
    """Its `working` holds the tests from the root down, as they came out."""

    tests: int | None = None  # how many lines they take, if a quantity's mean follows them

    tally_key, tally_title = "leaf_shares", "Share of the points in its box"

    def _way_down(self, model: FittedTree) -> tuple[list[str], int]:
        """The tests, and the leaf that they lead to."""
        fit, tree, space = self.fit, model.estimator.tree_, model.space
        nodes = tree.decision_path(single_precision(space.transform(self.vector))).indices.tolist()
        shown = space.normalized(self.vector) if space.radial else self.vector
        path = []
        for node, child in pairwise(nodes):
            feature = tree.feature[node]
            threshold = tree.threshold[node] * space.spread[feature] + space.offset[feature]
            name = fit.problem.names[feature] + (" / length" if space.radial else "")
            sign = "≤" if child == tree.children_left[node] else ">"
            value, limit = apart(shown[0, feature], threshold, 6)
            # The tree compares in single precision, which can put a value on its threshold.
            limit = value if sign == "≤" and value > limit else limit
            path.append(f"{name} = {value} {sign} {limit}")
        return path, nodes[-1]

    def estimated(self, value: float, progress: Progress) -> Self:
        model = self.fit.model
        assert isinstance(model, TreeRegressor)
        path, leaf = self._way_down(model)
        values = self.fit.memo.get("leaf values", lambda: model.labels[model.rows_at(leaf)], leaf)
        verdict = (
            f"{self.predicts}: after {counted(len(path), 'test')} the probe reaches a leaf, and "
            f"that is the mean of its {counted(len(values), 'training row')}."
        )
        return replace(
            self, verdict=verdict, working=(*path, *mean_working(values, value)), tests=len(path)
        )

    def worked_out(self, progress: Progress) -> Self:
        fit, model = self.fit, self.fit.model
        assert isinstance(model, TreeModel)
        (path, leaf), tree = self._way_down(model), model.estimator.tree_
        winner, tied = int(model.node_winners[leaf]), bool(model.node_tied[leaf])
        shares, size = np.array(tree.value[leaf, 0]), int(tree.n_node_samples[leaf])
        held = model.class_counts(leaf)[winner]
        verdict = (
            f"{class_in_sentence(fit, winner)} wins: after {counted(len(path), 'test')} the probe "
            "reaches a "
            f"leaf where that class has {held:,} of {counted(size, 'training row')}."
        )
        if tied:
            verdict = tie_sentence(fit, shares, winner, f"{held:,} of the leaf's {size:,} rows")
        return replace(
            self, winner=winner, verdict=verdict, tied=tied, tally=shares, working=tuple(path)
        )

    def json_entries(self, scene: Scene) -> dict[str, Any]:
        return {"path": list(self.working[: self.tests])} | importance_entries(self.fit)


EXPLANATIONS.register(DecisionTree, TreeExplanation)
