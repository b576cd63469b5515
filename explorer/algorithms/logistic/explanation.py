"""Logistic regression's equation, with the probe's numbers filled in."""

from dataclasses import dataclass, replace
from typing import Self

from explorer.core.progress import Progress
from explorer.explain.explanation import EXPLANATIONS, Explanation
from explorer.explain.probability_working import linear_lines

from .learner import Logistic


@dataclass(frozen=True, eq=False)
class LogisticExplanation(Explanation):
    def worked_out(self, progress: Progress) -> Self:
        why = super().worked_out(progress)
        return why if len(self.fit.classes) < 2 else replace(why, working=linear_lines(why))


EXPLANATIONS.register(Logistic, LogisticExplanation)
