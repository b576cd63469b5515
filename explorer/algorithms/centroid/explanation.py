"""Why nearest centroid gives the probe its class: the distance to each class's mean."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import Progress
from explorer.core.rounding import Rounded, Rounder, apart, with_enough_digits
from explorer.core.wording import listed
from explorer.explain.explanation import EXPLANATIONS, Explanation, class_in_sentence
from explorer.explain.formulas import flat, joined_terms, largest_terms, left_out

from .learner import TIE_TOLERANCE, CentroidModel, NearestCentroid

_MOST_WORKED = 4  # of more classes, the nearest
_DECISION = "The decision value runs from −1 at the centroid of {} to 1 at that of {}."


@dataclass(frozen=True, eq=False)
class CentroidExplanation(Explanation):
    tally_key, tally_title, tally_is_shares = "distances", "", False

    @property
    def shows_tally(self) -> bool:
        """The longest bar would read as the winner."""
        return False

    def worked_out(self, progress: Progress) -> Self:
        model = self.fit.model
        assert isinstance(model, CentroidModel)
        winners, tied = model.classify(self.vector)
        why = replace(
            self, winner=int(winners[0]), tied=bool(tied[0]), tally=model.distances(self.vector)
        )
        x, centroids = flat(model.space.transform(self.vector)), model.centroids
        lines = ["With the features normalized:"]
        if model.space.normalize == "none":  # undo any recentring
            lines, x, centroids = [], flat(self.vector), centroids + model.space.offset
        lines.append("distance = √(sum of (probe − centroid)²)")
        for code in np.argsort(why.tally, kind="stable")[:_MOST_WORKED]:
            work = partial(why._distance_lines, code, x, centroids[code])
            lines += with_enough_digits(work, [why.tally[code]])
        if model.threshold is not None:
            lines.append(_DECISION.format(*self.fit.class_names))
        return replace(why, verdict=why._verdict(), working=tuple(lines))

    def _verdict(self) -> str:
        assert self.winner is not None
        names, distances = self.fit.class_names, self.tally
        name, own = class_in_sentence(self.fit, self.winner), distances[self.winner]
        if len(names) == 1:
            return f"{name} is the only class."
        if self.tied:
            level = [names[code] for code in np.flatnonzero(distances <= own * (1 + TIE_TOLERANCE))]
            return (
                f"A tie between {listed(level)}, whose centroids are each {Rounded(own)} away. A "
                f"tie goes to the class that comes first in order: {names[self.winner]}."
            )
        second = np.argsort(distances, kind="stable")[1]
        near, far = apart(own, distances[second])
        return f"{name} wins: its centroid is {near} away, against {far} for {names[second]}."

    def _distance_lines(
        self, code: int, x: Floats, centroid: Floats, rounded: Rounder
    ) -> tuple[list[str], list[float]]:
        squares, features = (x - centroid) ** 2, self.fit.problem.names
        shown = largest_terms(squares)
        others = left_out(squares, shown)
        pairs, rest = (
            [(rounded(x[at]), rounded(centroid[at])) for at in shown],
            rounded(others.sum()),
        )
        terms = joined_terms([f"({a} − {b.operand})²" for a, b in pairs], len(others), rest)
        named = f" ({', '.join(features[at] for at in shown)}, …)" if len(others) else ""
        line = f"To {self.fit.class_names[code]}{named}: √({terms}) = {Rounded(self.tally[code])}"
        return [line], [math.sqrt(sum((a - b) ** 2 for a, b in pairs) + rest)]


EXPLANATIONS.register(NearestCentroid, CentroidExplanation)
