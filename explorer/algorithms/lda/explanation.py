"""Why LDA gives the probe its class."""

from dataclasses import dataclass, replace
from typing import Self

from explorer.core.progress import Progress
from explorer.explain.explanation import EXPLANATIONS, Explanation
from explorer.explain.gaussian_working import covariance_lines, gaussian_lines
from explorer.explain.probability_working import linear_lines

from .learner import Lda, LdaModel


@dataclass(frozen=True, eq=False)
class LdaExplanation(Explanation):
    """From the Gaussians where a calculator can invert the covariance, else from the weights."""

    def worked_out(self, progress: Progress) -> Self:
        why, model = super().worked_out(progress), self.fit.model
        assert isinstance(model, LdaModel)
        if len(model.classes) < 2:
            return why
        by_hand = model.vectors.shape[1] == 2 and model.is_invertible
        lines = gaussian_lines(why, shared=True) if by_hand else linear_lines(why)
        return replace(why, working=(*covariance_lines(why, shared=True), *lines))


EXPLANATIONS.register(Lda, LdaExplanation)
