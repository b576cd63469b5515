"""Why a forest gives the probe its prediction: the vote or the mean of its trees."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress
from explorer.core.rounding import Rounder, with_enough_digits
from explorer.core.wording import counted, percent
from explorer.explain.explanation import EXPLANATIONS, Explanation, importance_entries
from explorer.explain.formulas import mean_working
from explorer.scene.scene import Scene

from .learner import ForestModel, ForestRegressor, RandomForest


@dataclass(frozen=True, eq=False)
class ForestExplanation(Explanation):
    leaf_shares: Floats = field(default_factory=lambda: np.empty((0, 0)))  # (trees, classes)

    tally_title = "Share of the trees' vote"

    def worked_out(self, progress: Progress) -> Self:
        why, model = super().worked_out(progress), self.fit.model
        assert isinstance(model, ForestModel) and why.winner is not None
        if not model.trees:
            return why
        shares = model.leaf_shares(self.vector)
        working = _vote_lines(
            self.fit.class_names[why.winner], shares[:, why.winner], why.tally[why.winner]
        )
        return replace(why, leaf_shares=shares, working=working)

    def estimated(self, value: float, progress: Progress) -> Self:
        model = self.fit.model
        assert isinstance(model, ForestRegressor)
        means = model.leaf_shares(self.vector)
        verdict = f"{self.predicts}, the mean of the answers of {counted(len(means), 'tree')}."
        return replace(
            self, verdict=verdict, leaf_shares=means, working=mean_working(means[:, 0], value)
        )

    def json_entries(self, scene: Scene) -> dict[str, Any]:
        return super().json_entries(scene) | importance_entries(self.fit)


def _vote_lines(name: str, shares: Floats, chance: float) -> tuple[str, ...]:
    trees, whole, mixed = len(shares), int(np.sum(shares == 1)), shares[(shares > 0) & (shares < 1)]
    opening = f"Leaves that hold only {name}: {whole:,} of {trees:,}"
    if not len(mixed):
        return opening, f"P({name}) = {whole} / {trees} = {percent(chance)}"

    def work(rounded: Rounder) -> tuple[tuple[str, ...], list[float]]:
        rest = rounded(mixed.sum())
        return (
            opening,
            f"Its shares of {counted(len(mixed), 'mixed leaf', 'mixed leaves')} add up to {rest}",
            f"P({name}) = ({whole} + {rest}) / {trees} = {percent(chance)}",
        ), [(whole + rest) / trees]

    return with_enough_digits(work, [chance], percent)


EXPLANATIONS.register(RandomForest, ForestExplanation)
