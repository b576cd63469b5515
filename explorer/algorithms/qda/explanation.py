"""Why QDA gives the probe its class."""

from dataclasses import dataclass, replace
from typing import Self

from explorer.core.progress import Progress
from explorer.explain.explanation import EXPLANATIONS, Explanation
from explorer.explain.gaussian_working import covariance_lines, gaussian_lines

from .learner import Qda


@dataclass(frozen=True, eq=False)
class QdaExplanation(Explanation):
    def worked_out(self, progress: Progress) -> Self:
        why = super().worked_out(progress)
        if len(self.fit.classes) < 2:
            return why
        lines = (*covariance_lines(why, shared=False), *gaussian_lines(why, shared=False))
        return replace(why, working=lines)


EXPLANATIONS.register(Qda, QdaExplanation)
